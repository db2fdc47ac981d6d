FROM rust:1.100-bookworm AS build
WORKDIR /source
COPY . .
# The binary is copied out because a cache mount is not part of the image.
RUN --mount=type=cache,target=/usr/local/cargo/registry \
    --mount=type=cache,target=/source/target,sharing=locked \
    cargo build --release --locked --bin wenda \
    && cp target/release/wenda /usr/local/bin/wenda

FROM debian:bookworm-slim
RUN apt-get update && apt-get install -y --no-install-recommends ca-certificates \
    && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 wenda \
    && useradd --uid 10001 --gid wenda --home-dir /var/lib/wenda --shell /usr/sbin/nologin wenda \
    && install -d -o wenda -g wenda -m 700 /var/lib/wenda /var/lib/wenda/data
COPY --from=build /usr/local/bin/wenda /usr/local/bin/wenda
USER 10001:10001
# The default data folder is ./data, which holds the uploads and a SQLite site.
WORKDIR /var/lib/wenda
VOLUME /var/lib/wenda/data
ENV WENDA_LISTEN=0.0.0.0:8000
EXPOSE 8000
ENTRYPOINT ["wenda"]
CMD ["serve"]
