# Sensors -> Mosquitto -> Telegraf -> limno -> InfluxDB -> Grafana. Run ./init.sh once, then: docker compose up -d
name: limno

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}

services:
  mosquitto:
    <<: *service
    image: eclipse-mosquitto:2.0
    entrypoint:
      - sh
      - -ec
      - |
        umask 077
        printf 'sensor:%s\ntelegraf:%s\n' "$$MQTT_SENSOR_PASSWORD" "$$MQTT_TELEGRAF_PASSWORD" >/mosquitto/data/passwords
        mosquitto_passwd -U /mosquitto/data/passwords
        printf 'user sensor\ntopic write water/#\nuser telegraf\ntopic read water/#\n' >/mosquitto/data/rights
        chown -R mosquitto:mosquitto /mosquitto/data
        exec mosquitto -c /mosquitto/config/mosquitto.conf
    environment:
      MQTT_SENSOR_PASSWORD: ${MQTT_SENSOR_PASSWORD:?run ./init.sh first}
      MQTT_TELEGRAF_PASSWORD: ${MQTT_TELEGRAF_PASSWORD:?}
    ports: ["${BIND:-127.0.0.1}:8883:8883"]
    secrets: [server.crt, server.key]
    volumes: ["./mosquitto.conf:/mosquitto/config/mosquitto.conf:ro", "mosquitto:/mosquitto/data"]

  telegraf:
    <<: *service
    image: telegraf:1.34
    depends_on: [mosquitto, limno]
    environment:
      MQTT_TELEGRAF_PASSWORD: ${MQTT_TELEGRAF_PASSWORD:?}
      MQTT_TELEGRAF_SESSION: ${MQTT_TELEGRAF_SESSION:?}
      LIMNO_WRITE_TOKEN: ${LIMNO_WRITE_TOKEN:?}
    secrets: [ca.crt]
    volumes: ["./telegraf/to-limno.conf:/etc/telegraf/telegraf.conf:ro"]

  limno:
    <<: *service
    build: {context: .., dockerfile: deploy/Dockerfile}
    command: [serve, --db, /var/lib/limno/water.db, --listen, "0.0.0.0:8086", --config, /etc/limno.toml]
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    environment:
      LIMNO_READ_TOKEN: ${LIMNO_READ_TOKEN:?}
      LIMNO_WRITE_TOKEN: ${LIMNO_WRITE_TOKEN:?}
      LIMNO_WEBHOOK_URL: ${LIMNO_WEBHOOK_URL:-}
      LIMNO_FORWARD_TOKEN: limno:${INFLUXDB_WRITE_PASSWORD:?}
    ports: ["${BIND:-127.0.0.1}:8086:8086"]
    secrets: [server.crt, server.key]
    volumes: ["./limno.toml:/etc/limno.toml:ro", "limno:/var/lib/limno"]

  influxdb:
    <<: *service
    image: influxdb:1.11
    environment:
      INFLUXDB_DB: water
      INFLUXDB_HTTP_AUTH_ENABLED: "true"
      INFLUXDB_HTTP_LOG_ENABLED: "false"
      INFLUXDB_REPORTING_DISABLED: "true"
      INFLUXDB_DATA_INDEX_VERSION: tsi1
      INFLUXDB_ADMIN_USER: admin
      INFLUXDB_ADMIN_PASSWORD: ${INFLUXDB_ADMIN_PASSWORD:?}
      INFLUXDB_WRITE_USER: limno
      INFLUXDB_WRITE_USER_PASSWORD: ${INFLUXDB_WRITE_PASSWORD:?}
      INFLUXDB_READ_USER: grafana
      INFLUXDB_READ_USER_PASSWORD: ${INFLUXDB_READ_PASSWORD:?}
    volumes: ["influxdb:/var/lib/influxdb"]

  grafana:
    <<: *service
    image: grafana/grafana:12.0.2
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_ADMIN_PASSWORD:?}
      GF_SERVER_PROTOCOL: https
      GF_SERVER_CERT_FILE: /run/secrets/server.crt
      GF_SERVER_CERT_KEY: /run/secrets/server.key
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_DASHBOARDS_DEFAULT_HOME_DASHBOARD_PATH: /etc/grafana/dashboards/network.json
      INFLUXDB_READ_PASSWORD: ${INFLUXDB_READ_PASSWORD:?}
    ports: ["${BIND:-127.0.0.1}:3000:3000"]
    secrets: [server.crt, server.key]
    volumes:
      - ./grafana/provisioning:/etc/grafana/provisioning:ro
      - ./grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana

secrets:
  ca.crt: {file: tls/ca.crt}
  server.crt: {file: tls/server.crt}
  server.key: {file: tls/server.key}

volumes:
  mosquitto:
  limno:
  influxdb:
  grafana:
