# RECADO_API_KEYS=some-secret RECADO_ADMIN_KEY=another-secret docker compose up --scale agent=4
# Only the API and the dashboard are published. docs/guides/deploy.md lists the variables.
name: recado

x-settings: &settings
  RECADO_CONFIG: /app/config/${RECADO_CONFIG_FILE:-recado.config.ts}
  NATS_URL: nats://nats:4222
  REDIS_URL: redis://redis:6379
  OPS_PORT: "9090"
  LOG_LEVEL: ${LOG_LEVEL:-}
  # All of .env reaches the services, except for these.
  HOST: 0.0.0.0
  PORT: "8080"
  DASHBOARD_PORT: "8081"
  RECADO_DATA_DIR: /data
  OIDC_CLIENT_SECRET: ""
  POSTGRES_PASSWORD: ""
  INGEST_DATABASE_PASSWORD: ""
  AGENT_DATABASE_PASSWORD: ""
  MEMORY_DATABASE_PASSWORD: ""
  EMBEDDING_DATABASE_PASSWORD: ""
  REPORTS_DATABASE_PASSWORD: ""

x-model-keys: &model-keys
  GEMINI_API_KEY: ${GEMINI_API_KEY:-}
  GOOGLE_GEMINI_BASE_URL: ${GOOGLE_GEMINI_BASE_URL:-}
  GOOGLE_GENAI_USE_VERTEXAI: ${GOOGLE_GENAI_USE_VERTEXAI:-}
  GOOGLE_GENAI_USE_ENTERPRISE: ${GOOGLE_GENAI_USE_ENTERPRISE:-}
  GOOGLE_CLOUD_PROJECT: ${GOOGLE_CLOUD_PROJECT:-}
  GOOGLE_CLOUD_LOCATION: ${GOOGLE_CLOUD_LOCATION:-}
  GOOGLE_API_KEY: ${GOOGLE_API_KEY:-}
  GOOGLE_VERTEX_BASE_URL: ${GOOGLE_VERTEX_BASE_URL:-}
  ANTHROPIC_API_KEY: ${ANTHROPIC_API_KEY:-}
  ANTHROPIC_BASE_URL: ${ANTHROPIC_BASE_URL:-}
  OPENAI_API_KEY: ${OPENAI_API_KEY:-}
  OPENAI_BASE_URL: ${OPENAI_BASE_URL:-}

x-database-passwords: &database-passwords
  INGEST_DATABASE_PASSWORD: ${INGEST_DATABASE_PASSWORD:-ingest}
  AGENT_DATABASE_PASSWORD: ${AGENT_DATABASE_PASSWORD:-agent}
  EMBEDDING_DATABASE_PASSWORD: ${EMBEDDING_DATABASE_PASSWORD:-embedding}
  REPORTS_DATABASE_PASSWORD: ${REPORTS_DATABASE_PASSWORD:-reports}

x-often: &often
  interval: 5s
  timeout: 5s
  retries: 5
  start_period: 60s

x-on-postgres: &on-postgres
  nats: { condition: service_healthy }
  redis: { condition: service_healthy }
  postgres: { condition: service_healthy }

x-service: &service
  build: { context: ., dockerfile: infra/Dockerfile }
  restart: unless-stopped
  init: true
  env_file:
    - { path: .env, required: false }
  volumes:
    - ${RECADO_CONFIG_DIR:-./examples/shop}:/app/config:ro
  depends_on: *on-postgres
  healthcheck:
    <<: *often
    test: [CMD, node, -e, "fetch('http://127.0.0.1:9090/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]

services:
  ingest:
    <<: *service
    command: [serve, ingest]
    ports:
      - ${RECADO_PUBLISH:-127.0.0.1:8080}:8080
    environment:
      <<: *settings
      RECADO_API_KEYS: ${RECADO_API_KEYS:?set it to a secret for the API}
      RECADO_ADMIN_KEY: ${RECADO_ADMIN_KEY:?set it to a secret for the dashboard}
      SLACK_BOT_TOKEN: ${SLACK_BOT_TOKEN:-}
      SLACK_APP_TOKEN: ${SLACK_APP_TOKEN:-}
      SLACK_SIGNING_SECRET: ${SLACK_SIGNING_SECRET:-}
      CHATWOOT_URL: ${CHATWOOT_URL:-}
      CHATWOOT_ACCOUNT_ID: ${CHATWOOT_ACCOUNT_ID:-}
      CHATWOOT_BOT_TOKEN: ${CHATWOOT_BOT_TOKEN:-}
      CHATWOOT_WEBHOOK_SECRET: ${CHATWOOT_WEBHOOK_SECRET:-}
      WEBHOOK_SECRET: ${WEBHOOK_SECRET:-}
      INGEST_DATABASE_URL: postgres://ingest:${INGEST_DATABASE_PASSWORD:-ingest}@postgres/ingest

  agent:
    <<: *service
    command: [serve, agent]
    environment:
      <<: [*settings, *model-keys]
      AGENT_CONCURRENCY: ${AGENT_CONCURRENCY:-}
      AGENT_DATABASE_URL: postgres://agent:${AGENT_DATABASE_PASSWORD:-agent}@postgres/agent

  memory:
    <<: *service
    command: [serve, memory]
    depends_on:
      nats: { condition: service_healthy }
      redis: { condition: service_healthy }
      mysql: { condition: service_healthy }
    environment:
      <<: *settings
      MEMORY_DATABASE_URL: mysql://memory:${MEMORY_DATABASE_PASSWORD:-memory}@mysql/memory?ssl-mode=REQUIRED

  embedding:
    <<: *service
    command: [serve, embedding]
    environment:
      <<: [*settings, *model-keys]
      EMBEDDING_DATABASE_URL: postgres://embedding:${EMBEDDING_DATABASE_PASSWORD:-embedding}@postgres/embedding

  reports:
    <<: *service
    command: [serve, reports]
    depends_on:
      <<: *on-postgres
      databases: { condition: service_completed_successfully }
    environment:
      <<: *settings
      REPORTS_DATABASE_URL: postgres://reports:${REPORTS_DATABASE_PASSWORD:-reports}@postgres/reports

  dashboard:
    <<: *service
    command: [serve, dashboard]
    ports:
      - ${RECADO_PUBLISH_DASHBOARD:-127.0.0.1:8081}:8081
    depends_on:
      nats: { condition: service_healthy }
      redis: { condition: service_healthy }
    environment:
      <<: *settings
      RECADO_ADMIN_KEY: ${RECADO_ADMIN_KEY:?set it to a secret for the dashboard}
      OIDC_ISSUER: ${OIDC_ISSUER:-}
      OIDC_CLIENT_ID: ${OIDC_CLIENT_ID:-}
      OIDC_CLIENT_SECRET: ${OIDC_CLIENT_SECRET:-}

  nats:
    image: nats:2.12-alpine
    restart: unless-stopped
    command: [--config, /etc/nats/recado.conf]
    volumes:
      - ./infra/compose/nats.conf:/etc/nats/recado.conf:ro
      - nats:/data
    healthcheck:
      <<: *often
      test: [CMD, wget, -qO-, "http://127.0.0.1:8222/healthz"]

  redis:
    image: redis:8-alpine
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --maxmemory-policy, noeviction]
    volumes:
      - redis:/data
    healthcheck:
      <<: *often
      test: [CMD, redis-cli, ping]

  postgres:
    image: pgvector/pgvector:pg17
    restart: unless-stopped
    command: [postgres, -c, max_connections=300]
    environment:
      <<: *database-passwords
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-postgres}
    volumes:
      - ./infra/compose/postgres-init.sh:/docker-entrypoint-initdb.d/recado.sh:ro
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *often
      # Over TCP, which opens only after the init script has run.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]

  # Postgres runs its init script only on an empty volume. This runs it again, for a volume that an earlier release made.
  databases:
    image: pgvector/pgvector:pg17
    entrypoint: [sh, /recado.sh]
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      <<: *database-passwords
      PGHOST: postgres
      PGPASSWORD: ${POSTGRES_PASSWORD:-postgres}
    volumes:
      - ./infra/compose/postgres-init.sh:/recado.sh:ro

  mysql:
    image: mysql:8.4
    restart: unless-stopped
    command: [--max-allowed-packet=256M]
    environment:
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
      MYSQL_DATABASE: memory
      MYSQL_USER: memory
      MYSQL_PASSWORD: ${MEMORY_DATABASE_PASSWORD:-memory}
    volumes:
      - mysql:/var/lib/mysql
    healthcheck:
      <<: *often
      test: [CMD, mysqladmin, ping, -h, 127.0.0.1]

volumes:
  nats:
  redis:
  postgres:
  mysql:
