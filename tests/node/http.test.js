import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { certificate, exported, folderFor, mock, program, serve, sleep, until } from "./support.js";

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

test("an alert reaches a failing webhook in the end, across a kill, and the address stays out of the log", async (t) => {
  const folder = folderFor(t);
  const hook = await mock(t, (_, count) => ({ status: count < 3 ? 500 : 200 }));
  const env = { LIMNO_WEBHOOK_URL: `${hook.url}/secret-path` };
  const first = await serve(folder, { env });
  await first.post("write", line(0, "do=2.5"));
  await until("the failure is logged", () => first.log.includes("webhook"));
  await first.stop();
  const second = await serve(folder, { env });
  await second.post("write", line(7200, "do=6"));
  const taken = () => hook.requests.filter((request) => request.status === 200).map((request) => JSON.parse(request.body).event);
  await until("both are taken", () => taken().length === 2);
  assert.deepEqual(taken(), ["raised", "cleared"]);
  assert.doesNotMatch(first.log, /secret-path/);
});

test("an alert that a webhook refuses with status 200 and an errcode is sent again", async (t) => {
  const hook = await mock(t, (_, count) => ({ status: 200, body: JSON.stringify({ errcode: count === 1 ? 45009 : 0 }) }));
  const server = await serve(folderFor(t), { env: { LIMNO_WEBHOOK_URL: hook.url } });
  await server.post("write", line(0, "do=2.5"));
  await until("it is sent twice", () => hook.requests.length === 2);
  assert.deepEqual(hook.requests[0].body, hook.requests[1].body);
  assert.match(server.log, /errcode 45009/);
});
