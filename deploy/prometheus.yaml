global:
  scrape_interval: 15s
  evaluation_interval: 15s

rule_files: [alerts.yaml]

scrape_configs:
  # By DNS, so that every replica of `docker compose up --scale worker=N` is found.
  - job_name: interlock
    dns_sd_configs:
      - names: [worker]
        type: A
        port: 9464

  # Workers elsewhere, which send their metrics over OTLP.
  - job_name: collector
    honor_labels: true
    static_configs:
      - targets: ["collector:8889"]
