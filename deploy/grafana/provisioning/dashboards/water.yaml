apiVersion: 1
providers:
  - name: water
    type: file
    updateIntervalSeconds: 30
    options: {path: /etc/grafana/dashboards}
