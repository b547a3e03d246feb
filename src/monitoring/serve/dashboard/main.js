// Keeps the page up to date, and shows the view that the address names.
/** @import {Station} from "./api.js" */
import { alertRow, inOrder } from "./alerts.js";
import { Refusal } from "./api.js";
import { stationCard } from "./cards.js";
import { now, when } from "./clock.js";
import { conditionOf } from "./condition.js";
import { attempt, byId, focusOn, make, setText, show } from "./dom.js";
import { download, drawCharts } from "./history.js";
import { distrustCopy, network, updateNetwork } from "./network.js";
import { drawOverview } from "./overview.js";
import { abbreviations } from "./parameters.js";
import { sensorTable } from "./sensors.js";
import { refreshService } from "./service.js";

/** Values age without any news from the server, so the page is redrawn at least this often, in milliseconds. */
const longestUndrawn = 20000;
/** With more stations than this, the page asks the server every three seconds instead of every second. */
const manyStations = 200;
/** A station's page lists all of its open alerts, and this many cleared ones. */
const clearedPerStation = 8;

let hasAnswered = false;
/** Where the user left the overview. */
let departure = { scroll: 0, key: "", list: "cards" };

function chosenStation() {
  try {
    return network.stations.get(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return undefined;
  }
}

/** @param {Station} station */
function drawStation(station) {
  const open = network.openAlerts.get(station.name) ?? [];
  const cleared = network.clearedAlerts.filter((alert) => alert.station === station.name).slice(0, clearedPerStation);
  show(byId("summary"), [stationCard(conditionOf(station, network.legend, open), network.legend, false)]);
  show(byId("station-alerts"), inOrder([...open, ...cleared]).map(alertRow));
  show(byId("sensors"), [sensorTable(station, network.legend)]);
  drawCharts(station, network.legend);
}

function draw() {
  if (!hasAnswered) return;
  const station = chosenStation();
  byId("overview").hidden = Boolean(station);
  byId("station").hidden = !station;
  show(byId("abbreviations"), abbreviations(network.legend));
  if (station) drawStation(station);
  else drawOverview();
}

/** Changes the view, and moves the focus and the scroll position as a change of page would. */
function navigate() {
  const focused = document.activeElement;
  if (!byId("overview").hidden)
    departure = { scroll: scrollY, key: focused?.getAttribute("data-key") ?? "", list: focused?.closest("[id]")?.id ?? "cards" };
  draw();
  if (chosenStation()) {
    scrollTo(0, 0);
    byId("back").focus();
  } else {
    focusOn(byId(departure.list), departure.key);
    scrollTo(0, departure.scroll);
  }
}

async function refresh() {
  const hasChanged = await updateNetwork();
  document.title = network.title;
  setText("title", network.title);
  show(byId("notes"), network.notes.map((note) => make("p", { class: "alert open sensor" }, note)));
  hasAnswered = true;
  if (hasChanged) draw();
  const station = chosenStation();
  if (station) drawCharts(station, network.legend);
  await refreshService();
}

async function keepFresh() {
  let lastHeard = 0;
  for (;;) {
    let problem = "";
    try {
      await refresh();
      lastHeard = now();
    } catch (error) {
      distrustCopy();
      problem = error instanceof Refusal ? `✕ Not updating, because ${error.message}` : "✕ No answer from the server";
      if (lastHeard) problem += `: this is how things stood at ${when(lastHeard)}`;
    }
    document.querySelector("header")?.classList.toggle("lost", Boolean(problem));
    setText("connection", problem || "● Connected");
    await new Promise((resolve) => setTimeout(resolve, network.stations.size > manyStations ? 3000 : 1000));
  }
}

byId("download").addEventListener("click", () => {
  const station = chosenStation();
  if (station) attempt("Nothing was downloaded", () => download(station));
});
byId("dismiss").addEventListener("click", () => (byId("message").hidden = true));
byId("period").addEventListener("change", draw);
history.scrollRestoration = "manual";
addEventListener("hashchange", navigate);
addEventListener("resize", draw);
setInterval(draw, longestUndrawn);
keepFresh();
