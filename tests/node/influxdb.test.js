// Against a real InfluxDB 1.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { folderFor, freePort, launch, needs, repository, seeded, serve, sleep, until } from "./support.js";

const influxd = needs("influxd");
const login = "limno:open-sesame";

async function influx(folder) {
  const [port, rpc] = [await freePort(), await freePort()];
  const config = folder.write("influxdb.conf", `reporting-enabled = false\nreporting-disabled = true\nbind-address = "127.0.0.1:${rpc}"
    [meta]\ndir = "${folder.path("meta")}"\n[data]\ndir = "${folder.path("data")}"\nwal-dir = "${folder.path("wal")}"\n[monitor]\nstore-enabled = false
    [http]\nbind-address = "127.0.0.1:${port}"\nauth-enabled = true\nlog-enabled = false\n`);
  const post = (target, body) => fetch(`http://127.0.0.1:${port}/${target}`, { method: "POST", body, headers: { Authorization: `Basic ${btoa(login)}` } });
  const database = {
    post,
    forwarding: { args: ["--forward", `http://127.0.0.1:${port}/write?db=water`], env: { LIMNO_FORWARD_TOKEN: login } },
    async start() {
      this.process = launch(folder.t, influxd, ["-config", config]);
      await until("InfluxDB runs", async () => (await fetch(`http://127.0.0.1:${port}/ping`)).ok).catch(() => assert.fail(this.process.log));
    },
    async rows(q) {
      const { results, error } = await (await post("query?db=water&epoch=ms", new URLSearchParams({ q }))).json();
      assert.equal(error ?? results[0].error, undefined, q);
      return (results[0].series ?? []).flatMap(({ tags, columns, values }) => values.map((row) => ({ ...tags, ...Object.fromEntries(columns.map((name, i) => [name, row[i]])) })));
    },
  };
  await database.start();
  await database.rows("CREATE USER limno WITH PASSWORD 'open-sesame' WITH ALL PRIVILEGES");
  await database.rows("CREATE DATABASE water");
  return database;
}

test("through outages and kills, two instances bring every reading once, with its grade", async (t) => {
  const folder = folderFor(t);
  const database = await influx(folder);
  const random = seeded(3);
  const instances = [{ db: "a.db", names: ["north pier", 'the "weir", left'] }, { db: "b.db", names: ["a=b", "太湖's"] }];
  for (const instance of instances) instance.server = await serve(folder, { db: instance.db, ...database.forwarding });
  for (let round = 0; round < 6; round++) {
    if (round === 2) await database.process.stop("SIGTERM");
    if (round === 4) await database.start();
    for (const instance of instances) {
      const readings = instance.names.flatMap((station) => Array.from({ length: 500 }, (_, n) => ({ station, time: 1700000000 + 60 * (500 * round + n), do: Math.round(55 + 10 * random()) / 10 })));
      assert.equal((await instance.server.post("api/readings", JSON.stringify(readings))).status, 204);
    }
    await sleep(400 + 300 * random());
    const victim = instances[round % 2];
    await victim.server.stop();
    victim.server = await serve(folder, { db: victim.db, ...database.forwarding });
  }
  await until("all have come", async () => (await database.rows("SELECT count(qualifier) FROM water"))[0].count === 12000);
  const own = (await Promise.all(instances.map(({ server }) => server.readings()))).flat();
  assert.deepEqual((await database.rows('SELECT * FROM water')).map((row) => [row.station, row.time, row.do, row.do_flag, row.grade].join()).sort(),
    own.map(({ station, time, values, grade }) => [station, Date.parse(time), values.do.value, values.do.flag, grade].join()).sort());
});

test("lines that InfluxDB refuses are set aside without holding up the rest, and can be sent again", async (t) => {
  const folder = folderFor(t);
  const database = await influx(folder);
  await database.post("write?db=water&precision=s", 'water,station=other depth="deep" 1700000000');
  const server = await serve(folder, database.forwarding);
  await server.post("write", [0, 1, 2, 3, 4].map((n) => `water,station=north ph=7.${n}${n === 2 ? ",depth=3" : ""} ${1700000000 + n}`).join("\n"));
  const count = async () => (await database.rows("SELECT ph FROM water")).length;
  await until("the rest have come", async () => (await count()) === 4);
  assert.match(await (await fetch(`${server.url}api/forward/refused`)).text(), /^water,station=north ph=7.2,.*depth=3.*\n$/);
  assert.match(server.log, /field type conflict/);
  assert.match((await server.get("api/stations")).notes[0], /InfluxDB refused/);
  await database.rows("DROP MEASUREMENT water");
  await server.post("api/forward/retry");
  await until("it is taken", async () => (await database.rows("SELECT depth FROM water"))[0].depth === 3);
});

test("every query of the Grafana dashboards returns data", async (t) => {
  const folder = folderFor(t);
  const database = await influx(folder);
  const stations = { "gb3838-river": "Mill outfall", "gb3838-lake": "Lake (north/east)" };
  const server = await serve(folder, { ...database.forwarding, config: `[stations."${stations["gb3838-lake"]}"]\nstandard = "gb3838-lake"` });
  const now = Math.floor(Date.now() / 1000);
  await server.post("api/readings", JSON.stringify(Object.values(stations).flatMap((station) =>
    [120, 60].map((ago) => ({ station, time: now - ago, ph: 7, do: 8, codmn: 3, nh3n: 1.4, tp: 0.08, temp: 20, cond: 300, turbidity: 5 })))));
  await until("all have come", async () => (await database.rows("SELECT grade FROM water")).length === 4);
  const dashboards = repository("deploy/grafana/dashboards");
  for (const name of fs.readdirSync(dashboards)) {
    const dashboard = JSON.parse(fs.readFileSync(`${dashboards}/${name}`));
    const station = stations[dashboard.uid.replace("limno-", "")] ?? "";
    for (const query of [...dashboard.panels.map((panel) => panel.targets[0].query), ...(dashboard.templating?.list ?? []).map((variable) => variable.query)]) {
      // As Grafana fills them in.
      const filled = query.replace("$timeFilter", "time >= now() - 24h").replace("$__interval", "1m").replace("${station:regex}", () => station.replace(/[\\^$*+?.()|[\]{}/]/g, "\\$&"));
      assert.ok((await database.rows(filled)).length > 0, filled);
    }
  }
});
