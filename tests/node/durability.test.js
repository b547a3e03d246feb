import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { broker, exported, folderFor, launch, limitFiles, program, seeded, serve, sleep, until } from "./support.js";

const kills = Number(process.env.LIMNO_KILLS ?? 200);
// Each reading carries its own number.
const line = (n) => `water,station=s${n % 7} n=${n},ph=7.${n % 10} ${1700000000 + n}`;
const stored = (folder) => exported(folder).map((row) => Number(row[2])).sort((a, b) => a - b);
const upTo = (count) => Array.from({ length: count }, (_, n) => n);
const mqtt = ({ port }) => `[mqtt]\nhost = "127.0.0.1"\nport = ${port}\ntopics = ["water"]`;

test("after many kills under load over HTTP, every acknowledged reading is there once", async (t) => {
  const folder = folderFor(t);
  const random = seeded(1);
  const batches = { sent: 0, acknowledged: [], cutOff: 0 };
  for (let kill = 0; kill < kills; kill++) {
    const server = await serve(folder);
    const send = async () => {
      for (;;) {
        const batch = batches.sent++;
        const reply = await server.post("write", upTo(50).map((n) => line(50 * batch + n)).join("\n")).catch(() => null);
        if (!reply) return batches.cutOff++;
        assert.equal(reply.status, 204);
        batches.acknowledged.push(batch);
      }
    };
    const before = batches.acknowledged.length;
    const senders = Promise.all([send(), send(), send()]);
    await until("it is under load", () => batches.acknowledged.length > before);
    await sleep(60 * random());
    await server.stop();
    await senders;
  }
  const numbers = stored(folder);
  const counts = Map.groupBy(numbers, (n) => Math.floor(n / 50));
  assert.equal(new Set(numbers).size, numbers.length);
  assert.deepEqual(batches.acknowledged.filter((batch) => !counts.has(batch)), []);
  assert.ok([...counts.values()].every((batch) => batch.length === 50), "a request is stored whole or not at all");
  t.diagnostic(`${kills} kills, ${50 * batches.acknowledged.length} readings acknowledged, ${batches.cutOff} requests cut off`);
});

test("after many kills under load over MQTT, every published reading is there once", async (t) => {
  const folder = folderFor(t);
  const random = seeded(2);
  const mosquitto = await broker(folder);
  let server = await serve(folder, { config: mqtt(mosquitto) });
  await until("it is subscribed", async () => (await server.get("health")).mqtt === "connected");
  const publisher = launch(t, "mosquitto_pub", [...mosquitto.address, "-t", "water", "-l"]);
  let published = 0;
  let inStore = 0;
  for (let kill = 0; kill < kills; kill++) {
    // A backlog keeps limno busy until the kill.
    while (published < inStore + 1500) publisher.stdin.write(`${line(published++)}\n`);
    await until("it is under load", () => server.metric("readings_stored_total"));
    await sleep(30 * random());
    inStore += await server.metric("readings_stored_total");
    await server.stop();
    server = await serve(folder, { config: mqtt(mosquitto) });
  }
  await until("the last arrives", () => stored(folder).at(-1) === published - 1);
  await sleep(500);
  assert.deepEqual(stored(folder), upTo(published));
  t.diagnostic(`${kills} kills, ${published} readings published`);
});

test("a full disk gives 503, leaves messages with the broker, and is recovered from", async (t) => {
  const folder = folderFor(t);
  const mosquitto = await broker(folder);
  const server = await serve(folder, { config: mqtt(mosquitto) });
  await until("it is subscribed", async () => (await server.get("health")).mqtt === "connected");
  assert.equal((await server.post("write", line(0))).status, 204);
  limitFiles(server, 0);
  const refused = await server.post("write", line(1));
  assert.deepEqual([refused.status, refused.headers.get("Retry-After")], [503, "5"]);
  assert.equal((await fetch(`${server.url}health`)).status, 503);
  for (const n of [2, 3, 4]) mosquitto.publish("water", line(n));
  await until("it has tried them twice", async () => (await server.metric("store_failures_total")) >= 3);
  assert.equal((await server.readings()).length, 1);
  limitFiles(server, "unlimited");
  assert.equal((await server.post("write", line(1))).status, 204);
  await until("the broker's arrive", () => stored(folder).length === 5);
  assert.equal((await server.get("health")).status, "pass");
});

test("a stopped or killed store can be exported when there is no room beside it", async (t) => {
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    const folder = folderFor(t);
    const server = await serve(folder);
    await server.post("write", line(1));
    await server.stop(signal);
    // SQLite's index of its log takes 32 kB.
    execFileSync("prlimit", ["--fsize=2000", program, "export", "--db", folder.path("water.db"), "-o", folder.path("out.csv")]);
    assert.match(fs.readFileSync(folder.path("out.csv"), "utf8"), /\ns1,2023-11-14T22:13:21Z,1,/);
    assert.deepEqual(stored(folder), [1]);
  }
});
