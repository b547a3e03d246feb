// A station's card.
/** @import {Legend, Sensor} from "./api.js" */
/** @import {Condition} from "./condition.js" */
import { ago, isOld, when } from "./clock.js";
import { addressOf, make } from "./dom.js";
import { gradeName, standardText } from "./grades.js";
import { describe } from "./parameters.js";
import { valueTile } from "./sensors.js";

/** Two rows of tiles. The station's own page has all of its values. */
const briefValues = 6;

/** @param {Condition} condition */
export function badge({ tone, verdict }) {
  return make("span", { class: `badge ${tone}` }, verdict);
}

/**
 * What the badge leaves unsaid about the grade: that it is past, or how many parameters it rests on.
 * @param {Condition} condition
 */
export function gradeCaveat({ station, graded, grade, verdict, isPast }) {
  if (!grade) return station.qualifier === "undetermined" ? "A non-detect could change the grade" : "";
  const count = station.missing.length ? `${graded.length} of ${graded.length + station.missing.length} parameters` : "";
  if (grade === verdict) return count && `From ${count}`;
  return `${isPast ? "Last grade: " : ""}${grade}${count && `, from ${count}`}`;
}

/**
 * @param {Condition} condition
 * @param {Legend} legend
 */
function gradeFacts(condition, legend) {
  const { station, standard, graded, state, isPast } = condition;
  const label = (/** @type {string} */ name) => describe(name, legend).label;
  const facts = [gradeCaveat(condition)];
  if (station.grade) {
    if (station.missing.length) facts.push(`Without ${station.missing.map(label).join(", ")}`);
    if (station.grade > 1) facts.push(`Limited by ${label(station.limiting_parameter)}`);
    else if (state === "meets") facts.push(`Nearest its limit: ${label(station.limiting_parameter)}`);
  }
  if (isPast) return facts;
  for (const { name, last_seen: time } of graded) if (isOld(time)) facts.push(`The grade uses ${label(name)} from ${ago(time)}`);
  if (station.predicted) {
    const grade = standard.classes.indexOf(station.predicted) + 1;
    const percent = Math.round(100 * (station.probabilities?.[station.predicted] ?? 0));
    facts.push(`The model says ${grade ? gradeName(grade, standard) : station.predicted} (${percent}%)`);
  }
  return facts;
}

/** @param {Condition} condition */
function troubleLine({ alerts, tier }) {
  if (alerts.length === 0 && tier !== "sensor") return "";
  const text = alerts.length ? `${alerts.length} open alert${alerts.length > 1 ? "s" : ""}` : "A sensor needs attention";
  return make("b", { class: "trouble" }, `${text}. `);
}

/**
 * @param {Condition} condition
 * @param {Legend} legend
 * @param {boolean} isBrief A brief card is a link to the station's page.
 */
export function stationCard(condition, legend, isBrief) {
  const { station, standard, tier, isPast } = condition;
  const facts = [...gradeFacts(condition, legend), isBrief ? standard.title : `Graded by ${standardText(standard)}`];
  const limited = Object.keys(standard.limits);
  const rank = (/** @type {Sensor} */ sensor) => limited.indexOf(sensor.name) + 1 || limited.length + 1;
  const sensors = station.sensors.toSorted((a, b) => rank(a) - rank(b));
  const shown = sensors.filter(({ name }, index) => !isBrief || index < briefValues || name === station.limiting_parameter);
  const age = `Last reading ${ago(station.time)}${isBrief ? "" : ` (${when(station.time)})`}. `;
  const link = isBrief && { href: addressOf(station.name), "data-key": station.name };
  return make(isBrief ? "a" : "div", { class: `card tier-${tier}`, ...link },
    make("div", { class: "heading" }, make(isBrief ? "h3" : "h2", {}, station.name), badge(condition)),
    make("p", { class: "quiet" }, troubleLine(condition), make(isPast ? "b" : "span", {}, age), `${facts.filter(Boolean).join(". ")}.`),
    make("div", { class: "values" }, ...shown.map((sensor) => valueTile(sensor, station, legend))));
}
