apiVersion: 1
providers:
  - name: Interlock
    type: file
    options:
      path: /deploy/grafana
