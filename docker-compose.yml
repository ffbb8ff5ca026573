# Postgres, Temporal, its UI and an Interlock worker on one host. See docs/deployment.md.
name: interlock

x-password: &password ${POSTGRES_PASSWORD:-interlock}

x-set-up: &set-up
  image: temporalio/admin-tools:1.31.0
  volumes:
    - ./deploy:/deploy:ro

x-health: &health
  interval: 2s
  timeout: 5s
  retries: 15
  start_period: 60s

services:
  postgres:
    image: postgres:17.6-bookworm
    restart: unless-stopped
    # The default 100 would leave little for workers once Temporal has filled its pools.
    command: [postgres, -c, max_connections=300]
    shm_size: 256mb
    environment:
      POSTGRES_USER: interlock
      POSTGRES_PASSWORD: *password
      POSTGRES_DB: interlock
    ports:
      - 127.0.0.1:${POSTGRES_PORT:-5432}:5432
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      # Over TCP: on first start the image runs a temporary server that answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=interlock]

  temporal-schema:
    <<: *set-up
    command: [sh, /deploy/temporal-schema.sh]
    environment:
      SQL_PLUGIN: postgres12
      SQL_HOST: postgres
      SQL_PORT: 5432
      SQL_USER: interlock
      SQL_PASSWORD: *password
    depends_on:
      postgres:
        condition: service_healthy

  temporal:
    image: temporalio/server:1.31.0
    restart: unless-stopped
    environment:
      DB: postgres12
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: interlock
      POSTGRES_PWD: *password
      BIND_ON_IP: 0.0.0.0
      DYNAMIC_CONFIG_FILE_PATH: /deploy/temporal-dynamic-config.yaml
    ports:
      - 127.0.0.1:${TEMPORAL_PORT:-7233}:7233
    volumes:
      - ./deploy:/deploy:ro
    healthcheck:
      <<: *health
      # The image has no Temporal client. The namespace step waits for real answers.
      test: [CMD, nc, -z, 127.0.0.1, "7233"]
    depends_on:
      temporal-schema:
        condition: service_completed_successfully

  temporal-namespace:
    <<: *set-up
    command: [sh, /deploy/temporal-namespace.sh]
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      TEMPORAL_NAMESPACE: default
    depends_on:
      temporal:
        condition: service_healthy

  temporal-ui:
    image: temporalio/ui:2.49.1
    restart: unless-stopped
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports:
      - 127.0.0.1:${TEMPORAL_UI_PORT:-8233}:8080
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]
    depends_on:
      temporal-namespace:
        condition: service_completed_successfully

  worker:
    build: .
    restart: unless-stopped
    command: [interlock, worker, "${APP:-examples/quickstart.py}"]
    init: true
    # Twice the worker's 30 s drain, so that Docker does not kill it while it saves a result.
    stop_grace_period: 60s
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      INTERLOCK_DATABASE_URL: postgresql://interlock:${POSTGRES_PASSWORD:-interlock}@postgres:5432/interlock
      # These pass through if they are set.
      INTERLOCK_TASK_QUEUE:
      INTERLOCK_POOL_SIZE:
      OPENAI_API_KEY:
      OPENAI_BASE_URL:
      ANTHROPIC_API_KEY:
      ANTHROPIC_BASE_URL:
    depends_on:
      postgres:
        condition: service_healthy
      temporal-namespace:
        condition: service_completed_successfully

volumes:
  postgres:
