# A site on PostgreSQL and Redis, behind Caddy. docs/admins/deploying.md says what goes in .env.
name: handrail

x-handrail: &handrail
  build: .
  init: true
  restart: unless-stopped
  env_file: .env
  environment:
    HANDRAIL_URL: https://${HANDRAIL_HOST:?Put HANDRAIL_HOST in .env}
    # Only the proxy publishes a port, so nothing else can reach the site from outside.
    HANDRAIL_PROXIES: "*"
    DATABASE_URL: postgresql://handrail:${POSTGRES_PASSWORD:?Put POSTGRES_PASSWORD in .env}@database/handrail
    REDIS_URL: redis://broker:6379/0
  depends_on:
    database: { condition: service_healthy }
    broker: { condition: service_started }

services:
  web:
    <<: *handrail
    command: serve --host 0.0.0.0 --web 2 --quick 0 --long 0

  workers:
    <<: *handrail
    command: serve --web 0 --quick 2 --long 1
    healthcheck: { disable: true }

  proxy:
    image: caddy:2
    restart: unless-stopped
    command: caddy reverse-proxy --from ${HANDRAIL_HOST} --to web:8000
    ports: ["80:80", "443:443"]
    volumes: ["certificates:/data"]

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: handrail
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready --host 127.0.0.1 --username handrail
      interval: 3s
      start_period: 1m

  # Its messages only wake workers, so it keeps nothing.
  broker:
    image: redis:7
    restart: unless-stopped
    command: ["redis-server", "--save", ""]

volumes:
  certificates:
  database:
