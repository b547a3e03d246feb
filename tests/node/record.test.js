import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { exported, folderFor, launch, program, repository, seeded, serve, sleep, until } from "./support.js";

const limno = (...words) => JSON.parse(execFileSync(program, [...words, "--json"], { encoding: "utf8" }));

test("entries go through the API with the token for writing, and a running server follows the command line", async (t) => {
  const folder = folderFor(t);
  const [write, read] = ["w".repeat(24), "r".repeat(24)];
  const server = await serve(folder, { env: { LIMNO_WRITE_TOKEN: write, LIMNO_READ_TOKEN: read } });
  const call = (method, path, token = write, body = undefined) =>
    fetch(new URL(path, server.url), { method, body, headers: { authorization: `Bearer ${token}` } });
  const get = async (path) => (await call("GET", path, read)).json();
  await call("POST", "write", write, "water,station=north do=1");
  await until("it alerts", async () => (await get("api/alerts")).alerts.length === 1);

  const mark = "api/mark?station=north&from=1h&to=in%201h&as=maintenance&note=cleaning";
  assert.ok([401, 403].includes((await call("POST", mark, read)).status));
  for (const wrong of [mark.replace("north", "south"), mark.replace("maintenance", "fine"), "api/mark?station=north", "api/undo?id=9"])
    assert.equal((await call("POST", wrong)).status, 400, wrong);
  assert.equal((await call("POST", "api/recheck", write, "station=north")).status, 400);
  assert.equal((await get("health")).status, "pass");
  const entry = await (await call("POST", mark)).json();
  await until("the alert clears", async () => (await get("api/alerts")).alerts[0].cleared);
  assert.equal((await get("api/stations")).stations[0].sensors[0].status, "maintenance");
  assert.match(await (await call("GET", "api/summary.csv?timezone=UTC", read)).text(), /maintenance 1 \(cleaning\)/);

  const db = ["--db", folder.path("water.db")];
  limno("undo", ...db, String(entry.id));
  limno("correct", ...db, "--station", "north", "--parameter", "DO", "--from", "1h", "--to", "now", "--offset", "7");
  limno("station", ...db, "--station", "north", "--rename", "inlet");
  const [station] = (await get("api/stations")).stations;
  assert.deepEqual([station.name, station.grade, station.sensors[0].value, station.sensors[0].raw], ["inlet", 1, 8, 1]);
  assert.deepEqual(await get("api/entries"), limno("undo", ...db));
});

test("a kill leaves an entry done or not done", async (t) => {
  const folder = folderFor(t);
  const rows = (station, start) => Array.from({ length: 30000 }, (_, i) => `${start + 60 * i},${station},${7 + (i % 50) / 100}`);
  const log = folder.write("log.csv", ["time,site,ph", ...rows("a", 1700000000), ...rows("b", 1700000030)].join("\n"));
  limno("import", log, "--db", folder.path("first.db"));
  const state = (db) => JSON.stringify([exported(folder, db), limno("undo", "--db", folder.path(db)).entries.map((one) => !one.undone)]);
  const random = seeded(3);
  let copies = 0;
  for (const words of [["undo", "1"], ["station", "--station", "b", "--merge-into", "a"]]) {
    const begin = () => {
      const db = `copy-${copies++}.db`;
      fs.copyFileSync(folder.path("first.db"), folder.path(db));
      return [db, launch(t, program, [...words, "--db", folder.path(db)])];
    };
    const started = Date.now();
    const [whole, finishing] = begin();
    await finishing.ended;
    const duration = Date.now() - started;
    const allowed = [state("first.db"), state(whole)];
    assert.ok(allowed[0] !== allowed[1]);
    for (let kill = 0; kill < 8; kill++) {
      const [db, child] = begin();
      await sleep(duration * (0.3 + 0.8 * random()));
      await child.stop();
      assert.ok(allowed.includes(state(db)));
    }
  }
});

test("a store of format 1 is whole after a migration that was killed", async (t) => {
  const folder = folderFor(t);
  const expected = fs.readFileSync(repository("tests/stored/store-1.csv"), "utf8");
  const random = seeded(4);
  for (let kill = 0; kill < 20; kill++) {
    const db = folder.path(`old-${kill}.db`);
    fs.copyFileSync(repository("tests/stored/store-1.db"), db);
    const child = launch(t, program, ["serve", "--listen", "127.0.0.1:0", "--db", db]);
    // The log appears as the store is opened, just before it is migrated.
    for (const deadline = Date.now() + 5000; !fs.existsSync(`${db}-wal`) && Date.now() < deadline; );
    await sleep(8 * random());
    await child.stop();
    await (await serve(folder, { db: `old-${kill}.db` })).stop("SIGTERM");
    limno("export", "--db", db, "-o", folder.path("out.csv"));
    assert.equal(fs.readFileSync(folder.path("out.csv"), "utf8"), expected);
  }
});
