# Two wenda nodes behind nginx, sharing PostgreSQL and Redis.
#
# Put settings in a .env file beside this one, so that every `up` has the same ones. The nodes get
# all of wenda's own, such as WENDA_SMTP_URL. These are for Compose:
#   WENDA_BIND     the host's address to publish the proxy on (127.0.0.1)
#   WENDA_PORT     the host's port (8000)
#   WENDA_NETWORK  the first three parts of the proxy's /24 network (172.29.87)

name: wenda

x-node: &node
  build: .
  restart: unless-stopped
  environment:
    WENDA_LISTEN: 0.0.0.0:8000
    WENDA_DATA_DIR: /var/lib/wenda/data
    WENDA_PUBLIC_URL: ${WENDA_PUBLIC_URL:-http://127.0.0.1:${WENDA_PORT:-8000}}
    WENDA_TRUSTED_PROXIES: ${WENDA_NETWORK:-172.29.87}.2,${WENDA_TRUSTED_PROXIES:-}
    WENDA_DATABASE_URL: ${WENDA_DATABASE_URL:-postgres:///wenda?host=/run/postgresql&user=wenda}
    WENDA_REDIS_URL: ${WENDA_REDIS_URL:-redis://redis:6379}
  env_file:
    - { path: .env, required: false }
  volumes:
    - files:/var/lib/wenda/data
    - database-socket:/run/postgresql
  networks: [front, back]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }
  # The image has no HTTP client, and a node listens only once it is ready.
  healthcheck:
    test: [CMD, bash, -c, ": </dev/tcp/127.0.0.1/8000"]
    interval: 5s
    start_period: 1m
  # A node takes up to 20 seconds to finish its requests and close the database.
  stop_grace_period: 25s

services:
  proxy:
    image: nginx:1.28-alpine
    restart: unless-stopped
    ports:
      - ${WENDA_BIND:-127.0.0.1}:${WENDA_PORT:-8000}:8000
    volumes:
      - ./deploy/nginx.conf:/etc/nginx/nginx.conf:ro
    networks:
      front:
        ipv4_address: ${WENDA_NETWORK:-172.29.87}.2
    # nginx looks the nodes up only as it starts, so it restarts when they are replaced.
    depends_on:
      node-a: { condition: service_healthy, restart: true }
      node-b: { condition: service_healthy, restart: true }

  node-a: *node
  node-b: *node

  postgres:
    image: postgres:15-bookworm
    restart: unless-stopped
    # Only the nodes can reach it, through its Unix socket, so there is no password to keep.
    network_mode: none
    environment:
      POSTGRES_USER: wenda
      # The image demands one, but lets nobody in by it.
      POSTGRES_PASSWORD: unused
      POSTGRES_HOST_AUTH_METHOD: reject
    volumes:
      - database:/var/lib/postgresql/data
      - database-socket:/var/run/postgresql
    # Over TCP, because the server that sets up a new volume answers on its Unix socket alone.
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=wenda]
      interval: 2s
      start_period: 1m

  redis:
    image: redis:7-alpine
    restart: unless-stopped
    # It holds only wake-up calls and rate counters.
    command: [redis-server, --save, "", --appendonly, "no"]
    networks: [back]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 2s
      start_period: 30s

networks:
  front:
    ipam:
      config:
        - subnet: ${WENDA_NETWORK:-172.29.87}.0/24
          # Other containers get addresses from the upper half, so never the proxy's trusted one.
          ip_range: ${WENDA_NETWORK:-172.29.87}.128/25
          gateway: ${WENDA_NETWORK:-172.29.87}.1
  back:
    internal: true

volumes:
  database:
  database-socket:
  files:
