services:
  nimatron:
    build: .
    image: nimatron
    pull_policy: build
    ports:
      - "4000:4000"
      - "4080:4080"
    # Variables rather than flags, so that the health check and `exec` see the same settings.
    environment:
      NIMATRON_CONFIG: /etc/nimatron/nimatron.toml
      NIMATRON_WEB_LISTEN: "4080"
    # Only an upper bound. It has room for a shutdown_grace of up to 60 s, and the last save.
    stop_grace_period: 70s
    volumes:
      - ./config:/etc/nimatron:ro
      - scores:/var/lib/nimatron
    restart: unless-stopped
    healthcheck:
      test: ["CMD", "nimatron", "health"]
      interval: 30s
      timeout: 5s
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 65536
    logging:
      driver: json-file
      options:
        max-size: 20m
        max-file: "5"

volumes:
  scores:
