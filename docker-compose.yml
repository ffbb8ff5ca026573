# Postgres, Temporal, its UI and an Interlock worker on one host. See docs/operate/deployment.md.
name: interlock

x-password: &password ${POSTGRES_PASSWORD:-interlock}

x-set-up: &set-up
  image: temporalio/admin-tools:1.31.0
  volumes:
    - ./deploy:/deploy:ro

x-telemetry: &telemetry
  profiles: [telemetry]
  restart: unless-stopped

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
      INTERLOCK_WORKER_LISTEN: 0.0.0.0:9464
      # These pass through if they are set.
      INTERLOCK_TASK_QUEUE:
      INTERLOCK_CONCURRENCY: ${INTERLOCK_CONCURRENCY:-100}
      INTERLOCK_POOL_SIZE:
      INTERLOCK_LOG_FORMAT:
      INTERLOCK_LOG_LEVEL:
      OTEL_EXPORTER_OTLP_ENDPOINT:
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT:
      OTEL_EXPORTER_OTLP_HEADERS:
      OPENAI_API_KEY:
      OPENAI_BASE_URL:
      ANTHROPIC_API_KEY:
      ANTHROPIC_BASE_URL:
    healthcheck:
      <<: *health
      interval: 10s
      test:
        - CMD
        - python
        - -c
        - import urllib.request as http; http.urlopen("http://127.0.0.1:9464/readyz")
    depends_on:
      postgres:
        condition: service_healthy
      temporal-namespace:
        condition: service_completed_successfully

  # The profile `telemetry`. See docs/operate/telemetry.md.
  collector:
    <<: *telemetry
    image: otel/opentelemetry-collector-contrib:0.139.0
    command: [--config=/deploy/collector.yaml]
    ports:
      - 127.0.0.1:${OTLP_GRPC_PORT:-4317}:4317
      - 127.0.0.1:${OTLP_HTTP_PORT:-4318}:4318
    volumes:
      - ./deploy:/deploy:ro

  jaeger:
    <<: *telemetry
    image: jaegertracing/jaeger:2.11.0
    ports:
      - 127.0.0.1:${JAEGER_PORT:-16686}:16686

  prometheus:
    <<: *telemetry
    image: prom/prometheus:v3.5.0
    command: [--config.file=/deploy/prometheus.yaml, --storage.tsdb.path=/prometheus]
    ports:
      - 127.0.0.1:${PROMETHEUS_PORT:-9090}:9090
    volumes:
      - ./deploy:/deploy:ro
      - prometheus:/prometheus

  grafana:
    <<: *telemetry
    image: grafana/grafana:12.2.1
    environment:
      # Anyone who reaches the port may look, and there is no account with a default password.
      GF_AUTH_ANONYMOUS_ENABLED: "true"
      GF_SECURITY_DISABLE_INITIAL_ADMIN_CREATION: "true"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /deploy/grafana/dashboard.json
    ports:
      - 127.0.0.1:${GRAFANA_PORT:-3000}:3000
    volumes:
      - ./deploy:/deploy:ro
      - ./deploy/grafana/datasources.yaml:/etc/grafana/provisioning/datasources/interlock.yaml:ro
      - ./deploy/grafana/dashboards.yaml:/etc/grafana/provisioning/dashboards/interlock.yaml:ro

volumes:
  postgres:
  prometheus:
