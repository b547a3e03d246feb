apiVersion: 1
datasources:
  - name: Water
    # The dashboards know it by this.
    uid: water
    type: influxdb
    access: proxy
    url: http://influxdb:8086
    user: grafana
    jsonData: {dbName: water}
    secureJsonData: {password: "${INFLUXDB_READ_PASSWORD}"}
