/** @import {Alert, Legend, Station} from "./api.js" */
import { call } from "./api.js";
import { alertRow, describe, gradeText, sensorTable, shade, stationCard } from "./cards.js";
import { byId, make, show, when } from "./dom.js";
import { chart, plan } from "./figures.js";
import { refreshService } from "./service.js";

const pageSize = 60;
const mostCharts = 24;

/** @type {Map<string, Station>} */
const stations = new Map();
/** @type {Alert[]} */
let alerts = [];
/** @type {Legend} */
let legend = { standards: {}, parameters: {} };
let revision = -1;
let shown = pageSize;
let charted = { what: "", time: "", next: 0 };

function chosenStation() {
  try {
    return stations.get(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return undefined;
  }
}

/** @param {Station} station */
function period(station) {
  const from = new Date(Math.max(0, Date.parse(station.time) - 3600e3 * Number(byId("period").value)));
  return { station: station.name, from: from.toISOString() };
}

function drawOverview() {
  const alerting = new Set(alerts.filter((alert) => !alert.cleared).map((alert) => alert.station));
  const urgency = (/** @type {Station} */ station) => (alerting.has(station.name) ? 100 : 0) + (station.grade ?? 0);
  const all = [...stations.values()].sort((a, b) => urgency(b) - urgency(a) || a.name.localeCompare(b.name));
  const tally = Map.groupBy(all, (station) => gradeText(station, legend.standards[station.standard]));
  const order = (/** @type {Station[]} */ [one]) => (one.silent ? 99 : (one.grade ?? 98));
  show(byId("tally"), [...tally].sort((a, b) => order(a[1]) - order(b[1])).map(([text, group]) =>
    make("span", { class: `badge ${shade(group[0].silent ? null : group[0].grade, legend.standards[group[0].standard])}` }, `${text}: ${group.length}`)));
  show(byId("alerts"), alerts.length ? alerts.map(alertRow) : [make("p", { class: "quiet" }, "None.")]);

  const placed = all.filter((station) => station.lon !== null);
  byId("plan-panel").hidden = placed.length === 0;
  if (placed.length) show(byId("plan"), [plan(placed, legend, byId("plan").clientWidth)]);

  const wanted = byId("search").value.trim().toLowerCase();
  const found = all.filter((station) => station.name.toLowerCase().includes(wanted));
  const hint = make("p", {}, all.length ? "No station has that name." : "No readings yet. Post one to /write, as in: water,station=north ph=7.4,do=8.1");
  show(byId("stations"), found.length ? found.slice(0, shown).map((station) => stationCard(station, legend, true)) : [hint]);
  byId("more").hidden = found.length <= shown;
  byId("more").textContent = `Show more of the other ${found.length - shown}`;
}

/** @param {Station} station */
async function drawCharts(station) {
  const what = JSON.stringify([station.name, byId("period").value, innerWidth]);
  if (charted.what === what && (charted.time === station.time || Date.now() < charted.next)) return;
  if (charted.what !== what) show(byId("charts"), []);
  const own = (charted = { what, time: station.time, next: Infinity });
  const began = Date.now();
  const whole = byId("charts").clientWidth;
  const width = (whole >= 900 ? whole / 2 - 10 : whole) - 22;
  const figures = [];
  try {
    for (const { name } of station.sensors.slice(0, mostCharts)) {
      const { steps, sampled } = await (await call("api/history", { ...period(station), parameter: name })).json();
      if (charted !== own) return;
      const { label, unit } = describe(name, legend);
      const title = [label, unit, sampled && "from a sample of the readings"].filter(Boolean).join(", ");
      figures.push(make("figure", {}, make("h3", {}, title),
        steps.length ? chart(steps, name, legend.standards[station.standard], width) : "No values in this period."));
      if (byId("charts").children.length < figures.length) show(byId("charts"), figures);
    }
    show(byId("charts"), figures);
    // A long history is redrawn less often.
    own.next = Date.now() + 10 * (Date.now() - began);
  } catch {
    own.time = "";
    own.next = 0;
  }
}

function draw() {
  const station = chosenStation();
  byId("overview").hidden = Boolean(station);
  byId("station").hidden = !station;
  if (!station) return drawOverview();
  show(byId("summary"), [stationCard(station, legend, false)]);
  show(byId("station-alerts"), alerts.filter((alert) => alert.station === station.name).slice(0, 8).map(alertRow));
  show(byId("sensors"), [sensorTable(station, legend)]);
  drawCharts(station);
}

async function refresh() {
  const news = await (await call("api/stations", { since: String(revision) })).json();
  if (news.revision < revision || (revision >= 0 && JSON.stringify(news.standards) !== JSON.stringify(legend.standards))) {
    // The server has another store or other standards now.
    stations.clear();
    revision = -1;
    return refresh();
  }
  show(byId("notes"), news.notes.map((/** @type {string} */ note) => make("p", { class: "alert open sensor" }, note)));
  if (news.revision !== revision) {
    ({ alerts } = await (await call("api/alerts", { limit: "200" })).json());
    for (const station of news.stations) stations.set(station.name, station);
    legend = news;
    revision = news.revision;
    document.title = byId("title").textContent = news.title;
    draw();
  }
  await refreshService();
}

async function keepFresh() {
  let lastHeard = "";
  for (;;) {
    const isLive = await refresh().then(() => true, () => false);
    if (isLive) lastHeard = when(Date.now());
    document.querySelector("header")?.classList.toggle("lost", !isLive);
    const text = isLive ? "● Live" : `✕ No answer from the server${lastHeard && `: this is how things stood at ${lastHeard}`}`;
    if (byId("connection").textContent !== text) byId("connection").textContent = text;
    await new Promise((resolve) => setTimeout(resolve, stations.size > 200 ? 3000 : 1000));
  }
}

document.addEventListener("click", async (event) => {
  const id = event.target instanceof HTMLElement && event.target.dataset.alert;
  if (id) await call("api/alerts/acknowledge", { id }, "POST").catch(() => alert("The alert was not acknowledged."));
});
byId("download").addEventListener("click", async () => {
  const station = chosenStation();
  if (!station) return;
  const href = URL.createObjectURL(await (await call("api/readings.csv", period(station))).blob());
  Object.assign(document.createElement("a"), { href, download: `${station.name}.csv` }).click();
  URL.revokeObjectURL(href);
});
byId("more").addEventListener("click", () => {
  shown += pageSize;
  draw();
});
byId("search").addEventListener("input", draw);
byId("period").addEventListener("change", draw);
addEventListener("hashchange", draw);
addEventListener("resize", draw);
keepFresh();
