#!/usr/bin/env bash
# Usage: init.sh [NAME...]
# Makes the passwords (.env) and certificates (tls/) of the stack in this folder, unless they are there. Each NAME is a
# host name or IPv4 address by which sensors and browsers will reach it.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")"
umask 077

if [ ! -f .env ]; then
  for name in LIMNO_READ_TOKEN LIMNO_WRITE_TOKEN MQTT_SENSOR_PASSWORD MQTT_TELEGRAF_PASSWORD MQTT_TELEGRAF_SESSION \
    INFLUXDB_ADMIN_PASSWORD INFLUXDB_WRITE_PASSWORD INFLUXDB_READ_PASSWORD GRAFANA_ADMIN_PASSWORD; do
    secret=$(openssl rand -hex 20)
    echo "$name=$secret"
  done >.env.partial
  echo "BIND=${BIND:-127.0.0.1}" >>.env.partial
  mv .env.partial .env
fi

if [ ! -f tls/server.crt ]; then
  names=DNS:localhost,IP:127.0.0.1,DNS:limno,DNS:mosquitto
  for name in "$@"; do
    if [[ $name =~ ^[0-9.]+$ ]]; then names+=,IP:$name; else names+=,DNS:$name; fi
  done
  mkdir -p tls
  request=(openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 3650)
  [ -f tls/ca.crt ] || "${request[@]}" -subj "/CN=limno stack" -addext keyUsage=critical,keyCertSign -keyout tls/ca.key -out tls/ca.crt
  "${request[@]}" -subj /CN=limno -CA tls/ca.crt -CAkey tls/ca.key -addext "subjectAltName=$names" \
    -addext basicConstraints=critical,CA:false -addext extendedKeyUsage=serverAuth -keyout tls/server.key -out tls/server.crt
  # Each container reads these as a user of its own. On the host, the folder keeps others out.
  chmod 644 tls/ca.crt tls/server.crt tls/server.key
fi
echo "The passwords are in .env, and sensors and browsers should trust tls/ca.crt."
