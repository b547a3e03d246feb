import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { certificate, exported, folderFor, program, serve, sleep } from "./support.js";

const line = (second, fields = "ph=7.4,do=8.1") => `water,station=north ${fields} ${1700000000 + second}`;
const tokens = { LIMNO_READ_TOKEN: "reading-0123456789", LIMNO_WRITE_TOKEN: "writing-0123456789" };

/** Unlike fetch, it sends whatever headers it is given. */
async function statusOf(url, options, body) {
  const [reply] = await once((url.startsWith("https") ? https : http).request(url, options).end(body), "response");
  reply.resume();
  return reply.statusCode;
}

test("InfluxDB's three addresses take readings, and the API gives them back", async (t) => {
  const server = await serve(folderFor(t));
  assert.equal((await fetch(`${server.url}ping`)).status, 204);
  assert.equal((await fetch(`${server.url}ping?verbose=true`)).status, 200);
  assert.equal((await server.post("write?db=water&precision=s", line(0))).status, 204);
  assert.equal((await server.post("api/v2/write?org=o&bucket=b&precision=ms", gzipSync(`${line(60)}000`), { "Content-Encoding": "gzip" })).status, 204);
  assert.equal((await server.post("api/v3/write_lp?db=water&precision=second", line(120), { "Content-Type": "application/x-www-form-urlencoded" })).status, 204);
  assert.equal((await server.post("api/readings", JSON.stringify({ station: "north", time: "2023-11-14T23:16:20+01:00", do: 7 }))).status, 204);
  const partial = await server.post("write", `${line(240)}\nnonsense\n${line(300)}`);
  assert.equal(partial.status, 400);
  assert.match((await partial.json()).error, /^partial write: 2 stored, 1 refused; line 2:/);
  assert.deepEqual((await server.readings()).map((reading) => reading.grade), [1, 1, 1, 2, 1, 1]);
  assert.equal((await (await fetch(`${server.url}api/readings.csv?station=north&to=2023-11-14T22:14:20Z`)).text()).split("\n").length, 4);
  assert.match(await (await fetch(`${server.url}metrics`)).text(), /^limno_readings_stored_total 6$/m);
  assert.equal((await fetch(`${server.url}api/readings?station=south`)).status, 400);
  assert.deepEqual(await server.stop("SIGTERM"), [0, null]);
});

test("a large body without a declared kind is taken, and one that unpacks past the limit is not", async (t) => {
  const server = await serve(folderFor(t));
  const lines = Array.from({ length: 5000 }, (_, second) => line(second)).join("\n");
  assert.equal((await server.post("write", lines, { "Content-Type": "application/x-www-form-urlencoded" })).status, 204);
  const bomb = gzipSync(`${line(9000)}\n${"\n".repeat(60e6)}`);
  assert.equal((await server.post("write", bomb, { "Content-Encoding": "gzip" })).status, 413);
  const cut = gzipSync(Array.from({ length: 5000 }, (_, second) => line(10000 + second)).join("\n"));
  assert.equal((await server.post("write", cut.subarray(0, cut.length / 2), { "Content-Encoding": "gzip" })).status, 400);
  assert.equal((await server.readings()).length, 5000);
});

test("a foreign page can neither write nor read", async (t) => {
  const server = await serve(folderFor(t));
  for (const headers of [{ Origin: "https://example.org" }, { Origin: "null" }, { "Sec-Fetch-Site": "cross-site" }, { "Sec-Fetch-Site": "same-site" }, { Host: "example.org" }]) {
    assert.equal(await statusOf(`${server.url}write`, { method: "POST", headers }, line(0)), 403);
    assert.equal(await statusOf(`${server.url}api/stations`, { headers }), 403);
  }
  // The body of a refused request must not be taken for a request of its own.
  const inner = `POST /write HTTP/1.1\r\nHost: localhost\r\nContent-Length: ${line(0).length}\r\n\r\n${line(0)}`;
  for (const method of ["POST", "PUT", "GET", "OPTIONS"]) {
    const socket = net.connect(new URL(server.url).port, "127.0.0.1").on("error", () => {}).resume();
    socket.write(`${method} /write HTTP/1.1\r\nHost: localhost\r\nOrigin: https://example.org\r\nContent-Length: ${inner.length}\r\n\r\n`);
    await sleep(100);
    socket.write(inner);
    await sleep(100);
    socket.destroy();
  }
  assert.deepEqual(await server.readings(), []);
});

test("any address but loopback needs two tokens, and each gives one right", async (t) => {
  const folder = folderFor(t);
  // The refusal comes before anything listens.
  await assert.rejects(async () => execFileSync(program, ["serve", "--db", folder.path("a.db"), "--listen", "192.0.2.1:8086"], { env: {}, stdio: "pipe" }), /needs two different tokens/);
  const server = await serve(folder, { env: tokens });
  const [read, write] = Object.values(tokens);
  for (const Authorization of [`Token ${write}`, `Bearer ${write}`, `Token user:${write}`, `Basic ${btoa(`user:${write}`)}`])
    assert.equal((await server.post("write", line(0), { Authorization })).status, 204);
  assert.equal((await server.post(`write?u=user&p=${write}`, "nonsense")).status, 400);
  for (const Authorization of ["", `Bearer ${read}`, `Bearer ${write}x`]) assert.equal((await server.post("write", line(1), { Authorization })).status, 401);
  for (const target of ["api/stations", "api/readings", "api/readings.csv", "api/alerts", "metrics"]) {
    assert.equal((await fetch(server.url + target, { headers: { Authorization: `Bearer ${write}` } })).status, 401);
    assert.equal((await fetch(server.url + target, { headers: { Authorization: `Bearer ${read}` } })).status, 200);
  }
  assert.doesNotMatch(server.log, /0123456789/);
});

test("with a certificate it speaks TLS", async (t) => {
  const folder = folderFor(t);
  const { crt } = certificate(folder, "limno");
  const server = await serve(folder, { config: '[http]\ntls_certificate = "limno.crt"\ntls_key = "limno.key"' });
  assert.equal(await statusOf(`${server.url}write`, { method: "POST", ca: fs.readFileSync(crt) }, line(0)), 204);
  assert.equal(exported(folder).length, 1);
});

test("refused lines are kept with their text across a restart, until they are discarded", async (t) => {
  const folder = folderFor(t);
  const first = await serve(folder);
  await first.post("write", `${line(0)}\r\n\r\n${line(0, "ph=3")}\r\nnonsense`);
  await first.post("api/readings", '[{"station": "a", "ph": 7}, {"ph": 7}]');
  await first.stop();
  const server = await serve(folder);
  const { refused } = await server.get("api/refused");
  assert.deepEqual(refused.map(({ source, text }) => [source, text]),
    [["/api/readings", '[{"station": "a", "ph": 7}, {"ph": 7}]'], ["/write", "nonsense"], ["/write", line(0, "ph=3")]]);
  assert.match(refused[0].reason, /^item 2: /);
  assert.equal((await server.post("api/refused/discard")).status, 204);
  assert.deepEqual(await server.get("api/refused"), { count: 0, refused: [] });
});

test("it speaks HTTP as small devices do: version 1.0, chunks, Expect, HEAD and several requests at once", async (t) => {
  const server = await serve(folderFor(t));
  const talk = async (text) => {
    const socket = net.connect(new URL(server.url).port, "127.0.0.1");
    socket.write(text);
    return Buffer.concat(await socket.toArray()).toString();
  };
  const post = (second, head = "") => `POST /write HTTP/1.1\r\n${head}Content-Length: ${line(second).length}\r\n\r\n${line(second)}`;
  const chunked = `POST /write HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nwater\r\n${(line(2).length - 5).toString(16)}\r\n${line(2).slice(5)}\r\n0\r\n\r\n`;
  const answers = await talk(`${post(0)}${post(1, "Expect: 100-continue\r\n")}${chunked}HEAD /health HTTP/1.1\r\n\r\nnonsense\r\n\r\n`);
  assert.deepEqual(answers.match(/(?<=HTTP\/1.1 )\d+/g), ["204", "100", "204", "204", "200", "400"]);
  assert.doesNotMatch(answers, /pass/);
  assert.match(await talk("POST /write HTTP/1.1\r\nContent-Length: 26000000\r\n\r\n"), /^HTTP\/1.1 413/);
  await server.post("write", Array.from({ length: 5000 }, (_, second) => line(10 + second)).join("\n"));
  assert.equal((await talk("GET /api/readings.csv HTTP/1.0\r\n\r\n")).match(/^north,/gm).length, 5003);
});
