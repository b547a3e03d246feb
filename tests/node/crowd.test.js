import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import { test } from "node:test";
import { exported, folderFor, serve, until } from "./support.js";

const upTo = (count) => Array.from({ length: count }, (_, n) => n);
const line = (station, second) => `water,station=s${station} ph=7.${second % 10},do=8.${second % 7} ${1700000000 + second}`;

async function connect(t, server) {
  const socket = net.connect(new URL(server.url).port, "127.0.0.1").on("error", () => {});
  t.after(() => socket.destroy());
  await once(socket, "connect");
  return socket;
}

test("500 sensors that keep their connections are all served, beside clients that stall", async (t) => {
  const folder = folderFor(t);
  const server = await serve(folder);
  const stalled = await Promise.all(upTo(200).map(() => connect(t, server)));
  for (const socket of stalled) socket.resume().write("POST /write HTTP/1.1\r\nHo");
  const sensors = await Promise.all(upTo(500).map(() => connect(t, server)));
  for (const second of upTo(3))
    await Promise.all(sensors.map(async (socket, station) => {
      const body = line(station, second);
      socket.write(`POST /write HTTP/1.1\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
      assert.match(String(await once(socket, "data")), /^HTTP\/1.1 204/);
    }));
  assert.equal(exported(folder).length, 1500);
  assert.equal((await server.get("api/stations")).stations.length, 500);
  await until("the headers' deadline closes the others", () => stalled.every((socket) => socket.closed));
  assert.ok(sensors.every((socket) => !socket.closed));
  assert.deepEqual(await server.stop("SIGTERM"), [0, null]);
});

test("a download that stalls does not make the write-ahead log grow, and is whole in the end", async (t) => {
  const folder = folderFor(t);
  const server = await serve(folder);
  const batch = (second) => upTo(2000).map((station) => line(station, second)).join("\n");
  await server.post("write", upTo(150).map(batch).join("\n"));
  const download = await fetch(`${server.url}api/readings.csv`);
  // Each commit rewrites every station's record, so a log that could not start afresh would pass 100 MB.
  for (const second of upTo(200)) assert.equal((await server.post("write", batch(150 + second))).status, 204);
  assert.ok(fs.statSync(folder.path("water.db-wal")).size < 65e6);
  assert.equal((await download.text()).trim().split("\n").length, 1 + 150 * 2000);
});
