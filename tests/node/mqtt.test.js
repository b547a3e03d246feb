import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { broker, certificate, folderFor, launch, serve, until } from "./support.js";

const settings = ({ port }, more = "") => `[mqtt]\nhost = "127.0.0.1"\nport = ${port}\ntopics = ["water/#", "zigbee2mqtt/#"]\n${more}`;
const connected = (server) => until("limno is connected", async () => (await server.get("health")).mqtt === "connected");

test("readings come from the broker, also after it restarts, and alerts go to it", async (t) => {
  const folder = folderFor(t);
  const first = await broker(folder);
  first.publish("water/old", '{"ph": 7}', "--retain");
  const server = await serve(folder, { config: settings(first, 'alert_topic = "water/alerts"\n[fields]\noxygen = "do ug/L"') });
  await connected(server);
  first.publish("water/in", "water,station=north ph=7.4 1700000000");
  await until("it is stored", async () => (await server.readings()).length === 1);
  await first.stop();
  await until("limno notices", async () => (await server.get("health")).mqtt === "disconnected");

  const second = await broker(folder, { port: first.port, settings: "allow_anonymous true\nlog_type all" });
  await connected(server);
  const listener = launch(t, "mosquitto_sub", [...second.address, "-i", "listener", "-t", "water/alerts", "-C", "1"]);
  await until("it listens", () => second.log.includes("SUBACK to listener"));
  second.publish("zigbee2mqtt/pond", '{"oxygen": 2500}');
  const alert = JSON.parse(Buffer.concat(await listener.stdout.toArray()));
  assert.deepEqual([alert.event, alert.station, alert.message], ["raised", "pond", "Grade 5 (V): DO is 2.5 mg/L"]);
  assert.deepEqual((await server.readings()).map((reading) => reading.station), ["north", "pond"]);
});

test("TLS checks the broker's certificate, and a password goes with it", async (t) => {
  const folder = folderFor(t);
  const { crt, key } = certificate(folder, "broker");
  certificate(folder, "other");
  execFileSync("mosquitto_passwd", ["-c", "-b", folder.path("passwords"), "limno", "open-sesame"]);
  fs.chmodSync(folder.path("passwords"), 0o644);
  const secure = await broker(folder, { settings: `certfile ${crt}\nkeyfile ${key}\npassword_file ${folder.path("passwords")}` });
  const start = (authority, db) => serve(folder, { db, config: settings(secure, `username = "limno"\nca_file = "${authority}"`), env: { LIMNO_MQTT_PASSWORD: "open-sesame" } });
  const [trusting, doubting] = [await start("broker.crt", "a.db"), await start("other.crt", "b.db")];
  await connected(trusting);
  secure.publish("water/in", "water,station=north ph=7.4 1700000000", "--cafile", crt, "-u", "limno", "-P", "open-sesame");
  await until("it is stored", async () => (await trusting.readings()).length === 1);
  await until("the other complains", () => doubting.log.includes("MQTT broker"));
  assert.deepEqual(await doubting.readings(), []);
  assert.doesNotMatch(trusting.log + doubting.log, /sesame/);
});
