// A station's charts, and the download of the period that they show.
/** @import {Legend, Station} from "./api.js" */
import { call, Refusal } from "./api.js";
import { byId, make, setText, show } from "./dom.js";
import { chart } from "./figures.js";
import { describe, longLabel } from "./parameters.js";

/** From this width, in pixels, style.css puts two charts side by side. */
const twoColumns = 900;
/** After drawing, the charts rest this many times as long as it took, so that a long history does not occupy the server. */
const restFactor = 10;

/** @type {{view: string, station: Station | null, next: number}} The station is null if its charts are incomplete. */
let charted = { view: "", station: null, next: 0 };

/** @param {Station} station */
function period(station) {
  const from = new Date(Math.max(0, Date.parse(station.time) - 3600e3 * Number(byId("period").value)));
  return { station: station.name, from: from.toISOString() };
}

/**
 * @param {Station} station
 * @param {string} name
 * @param {Legend} legend
 * @param {number} width
 */
async function figure(station, name, legend, width) {
  const { steps, sampled } = await (await call("api/history", { ...period(station), parameter: name })).json();
  const title = [longLabel(name, legend), describe(name, legend).unit, sampled && "from a sample of the readings"].filter(Boolean).join(", ");
  return make("figure", {}, make("h3", {}, title),
    steps.length ? chart(steps, name, legend.standards[station.standard], width) : "No values in this period.");
}

/**
 * Does nothing while the charts are up to date. Charts that could not be loaded are tried again at the next call.
 * @param {Station} station
 * @param {Legend} legend
 */
export async function drawCharts(station, legend) {
  const view = JSON.stringify([station.name, byId("period").value, innerWidth]);
  if (charted.view === view && (charted.station === station || performance.now() < charted.next)) return;
  if (charted.view !== view) {
    show(byId("charts"), []);
    setText("charts-problem", "");
  }
  const own = (charted = { view, station: /** @type {Station | null} */ (null), next: Infinity });
  const began = performance.now();
  const whole = byId("charts").clientWidth;
  const width = (whole >= twoColumns ? whole / 2 - 10 : whole) - 22;
  const figures = [];
  try {
    for (const { name } of station.sensors) {
      figures.push(await figure(station, name, legend, width));
      if (charted !== own) return;
      if (byId("charts").children.length < figures.length) byId("charts").append(...figures.slice(-1));
    }
    show(byId("charts"), figures);
    setText("charts-problem", "");
    own.station = station;
    own.next = performance.now() + restFactor * (performance.now() - began);
  } catch (error) {
    if (charted !== own) return;
    const cause = error instanceof Refusal ? error.message : "the server did not answer";
    setText("charts-problem", `The charts could not be loaded: ${cause}. The page keeps trying.`);
    own.next = 0;
  }
}

/** @param {Station} station */
export async function download(station) {
  const reply = await call("api/readings.csv", period(station));
  const file = await reply.blob().catch(() => {
    throw new Error("the connection broke before the end of the file");
  });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: `${station.name}.csv` }).click();
  URL.revokeObjectURL(href);
}
