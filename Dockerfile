FROM docker.io/library/rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM docker.io/library/debian:bookworm-slim
# Docker gives a new volume the owner of the folder that it is mounted on. So make that folder
# now, owned by the server's user, or the server could not write its scores.
RUN install -d -o 10001 -g 10001 -m 0700 /var/lib/nimatron
COPY --from=build /src/target/release/nimatron /usr/local/bin/nimatron
USER 10001:10001
ENV STATE_DIRECTORY=/var/lib/nimatron
VOLUME /var/lib/nimatron
EXPOSE 4000 4080
HEALTHCHECK --interval=30s --timeout=5s CMD ["nimatron", "health"]
ENTRYPOINT ["nimatron"]
