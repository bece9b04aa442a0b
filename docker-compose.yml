services:
  nimatron:
    build: .
    image: nimatron
    # Build the image if it is missing, and never fetch an image of that name from a registry.
    # Once it is built, `up` needs no network. After an upgrade, rebuild it with `up --build`.
    pull_policy: never
    ports:
      - "4000:4000"
      - "4080:4080"
    # These are variables and not flags, so that the health check and `docker compose exec` see
    # the same settings as the server.
    environment:
      NIMATRON_CONFIG: /etc/nimatron/nimatron.toml
      NIMATRON_WEB_LISTEN: "4080"
      # The time zone in which `nimatron report` and `nimatron classes` give the dates of lessons.
      # To change it, put a line like TZ=Europe/Berlin in a file named .env beside this one.
      TZ: ${TZ:-UTC}
    # The longest that Docker waits for the server to stop before killing it. This leaves room
    # for a shutdown_grace of up to 60 s, and then for saving the scores.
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
