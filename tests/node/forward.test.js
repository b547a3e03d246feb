// Against mocks of the replies that InfluxDB 2 and 3 document, and replays of the requests that Telegraf's source makes.
import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import readline from "node:readline";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { folderFor, launch, mock, program, serve, until } from "./support.js";

const waterLines = (requests) => requests.filter(({ status }) => status === 204).flatMap(({ body }) => String(body).split("\n")).filter((line) => /^water(_revised)?,/.test(line));

for (const [version, target, precision, refusal] of [[2, "api/v2/write?org=o&bucket=water&precision=s", "ns", 422], [3, "api/v3/write_lp?db=water", "nanosecond", 400]]) {
  test(`a mock of InfluxDB ${version} gets every good line, after a wrong token, Retry-After and a size limit`, async (t) => {
    const times = [];
    const influx = await mock(t, ({ body }, count) => {
      times.push(Date.now());
      if (count === 1) return { status: 401 };
      if (count === 2) return { status: version === 2 ? 429 : 503, headers: { "Retry-After": "2" } };
      if (body.length > 3000) return { status: 413 };
      return body.includes("ph=7.13,") ? { status: refusal, body: '{"message":"field type conflict"}' } : { status: 204 };
    });
    const folder = folderFor(t);
    folder.write("token", "secret-token\n");
    const server = await serve(folder, { config: `[forward]\nurl = "${influx.url}/${target}"\ntoken_file = "token"` });
    await server.post("write", Array.from({ length: 90 }, (_, n) => `water,station=a ph=7.${10 + n} ${1700000000 + n}`).join("\n"));
    await until("the good lines are taken", () => waterLines(influx.requests).length === 89);
    assert.ok(times[2] - times[1] >= 1990);
    assert.equal(influx.requests[0].headers.authorization, "Token secret-token");
    assert.deepEqual(new URL(influx.requests[0].url, influx.url).searchParams.getAll("precision"), [precision]);
    assert.doesNotMatch(server.log, /secret-token/);
  });
}

test("no field of a point is ever sent with two values, whatever comes late", async (t) => {
  const influx = await mock(t, () => ({ status: 204 }));
  const server = await serve(folderFor(t), { args: ["--forward", `${influx.url}/api/v3/write_lp?db=water`] });
  const start = Math.floor(Date.now() / 1000) - 600;
  const send = (second, fields) => server.post("write", `water,station=a ${fields} ${start + second}`);
  const sent = (count) => until(`${count} lines are sent`, () => waterLines(influx.requests).length === count);
  await send(0, "do=8i");
  await send(60, "do=1");
  await sent(1);
  // The jump is held back until this shows it to be a spike.
  await send(120, "do=8.1");
  await send(180, "do=8");
  await sent(4);
  await send(0, "tp=0.35");
  await send(90, "do=1.1");
  await sent(8);
  await until("the station's grade is sent", () => influx.requests.some(({ body }) => body.includes("water_station,station=a grade=")));
  const lines = waterLines(influx.requests).map((line) => line.split(/ (.*) /));
  const fields = lines.flatMap(([series, text, time]) => text.split(",").map((field) => `${series} ${time} ${field.split("=")[0]}`));
  assert.equal(new Set(fields).size, fields.length);
  assert.match(lines[0][1], /^do=8,do_flag=1i,grade=1i,/);
  assert.match(lines[1][1], /^do=1,do_flag=4i,qualifier="not assessed"/);
  assert.deepEqual(lines.filter(([series]) => series.startsWith("water_revised")).map(([, text]) => text.match(/grade=(\d)/)[1]), ["5", "6"]);
});

test("the requests of Telegraf's two InfluxDB outputs are accepted on one connection", async (t) => {
  const server = await serve(folderFor(t), { env: { LIMNO_WRITE_TOKEN: "writing" } });
  const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
  t.after(() => agent.destroy());
  const replay = async (target, headers, body) => {
    const request = http.request(server.url + target, { method: "POST", agent, headers: { "User-Agent": "Telegraf/1.34.0 Go/1.24.1", "Accept-Encoding": "gzip", ...headers } });
    request.write(body);
    const [reply] = await once(request.end(), "response");
    await reply.toArray();
    return reply.statusCode;
  };
  const metrics = (second) => gzipSync(`water,host=gateway,station=north,topic=water/north do=8i,ph=7.4,ok=true,mode="auto" ${1700000000 + second}000000000\n`);
  const text = { "Content-Type": "text/plain; charset=utf-8", "Content-Encoding": "gzip" };
  const basic = { Authorization: `Basic ${btoa("telegraf:writing")}` };
  assert.equal(await replay("query", { ...basic, "Content-Type": "application/x-www-form-urlencoded" }, "q=CREATE+DATABASE+%22telegraf%22"), 200);
  assert.equal(await replay("write?db=telegraf", { ...basic, ...text }, metrics(0)), 204);
  assert.equal(await replay("api/v2/write?bucket=water&org=limno", { Authorization: "Token writing", ...text }, metrics(60)), 204);
  assert.equal((await server.readings()).length, 2);
});

test("as a processor, it answers each line before the next comes, and loses none", async (t) => {
  const pipe = launch(t, program, ["pipe"]);
  const answers = readline.createInterface({ input: pipe.stdout })[Symbol.asyncIterator]();
  const through = async (line) => (pipe.stdin.write(`${line}\n`), (await answers.next()).value);
  const annotated = await through('lake,station=a\\ b,depth=2 do=4i,note="x, y",battery=3i 1700000000000000000');
  assert.equal(annotated, 'lake,station=a\\ b,depth=2 note="x, y",battery=3i,do=4,do_flag=1i,grade=4i,qualifier="at best",limiting_parameter="do",standard="gb3838-river" 1700000000000000000');
  assert.equal(await through(annotated), annotated);
  assert.match(await through("w,station=c do=3,do_flag=1 1700000000"), /^w,station=c do=3,do_flag=1i,grade.* 1700000000000000000$/);
  assert.equal(await through("cpu,host=a idle=99"), "cpu,host=a idle=99");
  assert.equal(await through("w,station=b do=-4"), 'w,station=b do=-4,do_flag=4i,qualifier="not assessed",standard="gb3838-river"');
  pipe.stdin.end();
  assert.deepEqual(await pipe.ended, [0, null]);
  assert.match(pipe.log, /^W! line 4/);
});
