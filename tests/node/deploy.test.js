import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import Ajv from "ajv";
import { createGenerator } from "ts-json-schema-generator";
import { folderFor, freePort, launch, needs, program, repository, serve, until } from "./support.js";

const run = (command, args, options) => execFileSync(command, args, { encoding: "utf8", stdio: "pipe", ...options });
const dashboards = repository("deploy/grafana/dashboards");
const dashboard = (name) => JSON.parse(fs.readFileSync(`${dashboards}/${name}`));

function copyOfDeploy(t) {
  const folder = folderFor(t);
  fs.cpSync(repository("deploy"), folder.path("."), { recursive: true, filter: (name) => !/\/(\.env|tls|\.terraform.*)$/.test(name) });
  return folder;
}

test("the shipped dashboards are those that limno writes, and fit Grafana's schema", (t) => {
  const folder = folderFor(t);
  run(program, ["grafana", "-o", folder.path("written")]);
  assert.deepEqual(fs.readdirSync(dashboards), fs.readdirSync(folder.path("written")));
  const types = repository("node_modules/@grafana/schema/dist/types/raw/dashboard/x/types.gen.d.ts");
  const fits = new Ajv({ strict: false }).compile(createGenerator({ path: types, expose: "none", skipTypeCheck: true }).createSchema("Dashboard"));
  for (const name of fs.readdirSync(dashboards)) {
    assert.deepEqual(dashboard(name), JSON.parse(fs.readFileSync(folder.path(`written/${name}`))));
    assert.ok(fits(dashboard(name)), JSON.stringify(fits.errors));
  }
  assert.ok(!fits({ ...dashboard("network.json"), panels: [{ type: "table", gridPos: { x: "left" } }] }));
});

test("a value's colour in Grafana is that of its grade, at the limits too", (t) => {
  const folder = folderFor(t);
  const { panels } = dashboard("station-gb3838-lake.json");
  const grades = panels[0].fieldConfig.overrides[0].properties[0].value[0].options;
  for (const [field, title, values] of [["tp", "TP", [0, 0.01, 0.0101, 0.05, 0.2, 0.21]], ["do", "DO", [1.9, 2, 4.99, 5, 7.5]], ["ph", "pH", [5.99, 6, 9, 9.01]]]) {
    run(program, ["grade", folder.write("in.csv", `id,${field}\n${values.map((value) => `a,${value}`).join("\n")}`), "--standard", "gb3838-lake", "-o", folder.path("out.csv")]);
    const graded = fs.readFileSync(folder.path("out.csv"), "utf8").trim().split("\n").slice(1).map((row) => grades[row.split(",")[2]].color);
    const { steps } = panels.find((panel) => panel.title.startsWith(title)).fieldConfig.defaults.thresholds;
    assert.deepEqual(values.map((value) => steps.findLast((step) => step.value === null || value >= step.value).color), graded);
  }
});

test("the Compose file needs its secrets, and publishes only TLS ports on loopback", (t) => {
  const folder = copyOfDeploy(t);
  const config = () => JSON.parse(run("docker-compose", ["config", "--format", "json"], { cwd: folder.path(".") }));
  assert.throws(config, /required variable/);
  run(folder.path("init.sh"), []);
  const secrets = fs.readFileSync(folder.path(".env"), "utf8");
  run(folder.path("init.sh"), []);
  assert.equal(fs.readFileSync(folder.path(".env"), "utf8"), secrets);
  assert.equal(fs.statSync(folder.path(".env")).mode & 0o77, 0);
  const services = Object.values(config().services);
  assert.deepEqual(services.flatMap(({ ports = [] }) => ports.map((port) => `${port.host_ip}:${port.published}`)).sort(), ["127.0.0.1:3000", "127.0.0.1:8086", "127.0.0.1:8883"]);
  for (const { source } of services.flatMap(({ volumes }) => volumes).filter(({ type }) => type === "bind")) assert.ok(fs.existsSync(source), source);
});

test("Mosquitto and limno start with the stack's settings and certificates", async (t) => {
  const folder = copyOfDeploy(t);
  run(folder.path("init.sh"), ["water.example.org", "192.0.2.1"]);
  fs.chmodSync(folder.path("tls"), 0o755);
  const port = await freePort();
  const local = (name) => fs.readFileSync(folder.path(name), "utf8").replaceAll("/run/secrets", folder.path("tls")).replaceAll("/mosquitto/data", folder.path("."));
  run("mosquitto_passwd", ["-U", folder.write("passwords", "sensor:sesame\n")]);
  folder.write("rights", "user sensor\ntopic write water/#\n");
  const broker = launch(t, "mosquitto", ["-c", folder.write("local.conf", local("mosquitto.conf").replace("8883", `${port} 127.0.0.1`))]);
  await until("the broker runs", () => broker.log.includes("running"));
  const publish = (...login) => run("mosquitto_pub", ["-h", "127.0.0.1", "-p", port, "--cafile", folder.path("tls/ca.crt"), "-q", "1", "-t", "water/a", "-m", "x", ...login]);
  publish("-u", "sensor", "-P", "sesame");
  assert.throws(publish, /not authorised/);
  const server = await serve(folder, { config: local("limno.toml").replace("influxdb:8086", `127.0.0.1:${await freePort()}`) });
  assert.match(run("curl", ["--silent", "--noproxy", "*", "--cacert", folder.path("tls/ca.crt"), `${server.url}health`]), /"pass"/);
});

test("the Terraform module is valid, and passes its tests with a mock of AWS", (t) => {
  const folder = copyOfDeploy(t);
  const mirror = path.join(needs("terraform"), "../../plugins");
  const env = { ...process.env, TF_CLI_CONFIG_FILE: folder.write("terraformrc", ""), CHECKPOINT_DISABLE: "1", AWS_EC2_METADATA_DISABLED: "true" };
  const terraform = (...args) => run("terraform", [...args, "-no-color"], { cwd: folder.path("terraform"), env });
  terraform("init", `-plugin-dir=${mirror}`);
  terraform("validate");
  assert.match(terraform("test"), /5 passed, 0 failed/);
});
