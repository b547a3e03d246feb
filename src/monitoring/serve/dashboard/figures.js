/** @import {Standard, Step} from "./api.js" */
/** @import {Condition} from "./condition.js" */
import { addressOf, make, short } from "./dom.js";
import { gradeName } from "./grades.js";

/** @type {Record<string, string>} */
const planMarks = { misses: "!", meets: "" };

/** @param {number} limit The result is the largest of 1, 2 and 5 times a power of ten that is at most this. */
function roundStep(limit) {
  const power = 10 ** Math.floor(Math.log10(limit));
  return power * ([5, 2].find((digit) => digit * power <= limit) ?? 1);
}

/**
 * The stations that have a position, north up, with no map behind them.
 * @param {Condition[]} conditions
 * @param {number} width
 */
export function plan(conditions, width) {
  const stations = conditions.map(({ station }) => station);
  const height = 340;
  const squeeze = Math.cos(((stations[0].lat ?? 0) * Math.PI) / 180);
  const east = stations.map((station) => (station.lon ?? 0) * squeeze * 111.2);
  const north = stations.map((station) => (station.lat ?? 0) * 111.2);
  const [left, right, bottom, top] = [Math.min(...east), Math.max(...east), Math.min(...north), Math.max(...north)];
  const scale = Math.min((width - 90) / (right - left || 1), (height - 100) / (top - bottom || 1));
  const isCrowded = stations.length > 40;
  const marks = conditions.map(({ station, state, tone, verdict }, i) => {
    const [x, y] = [width / 2 + scale * (east[i] - (left + right) / 2), height / 2 - 18 - scale * (north[i] - (top + bottom) / 2)];
    const isFlagged = state === "misses";
    const mark = make("g", { class: tone, transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})` },
      make("title", {}, `${station.name}: ${verdict}`), make("circle", { r: isCrowded ? (isFlagged ? 6 : 3) : 12 }));
    if (!isCrowded) {
      mark.append(make("text", { class: "mark", y: 4, "text-anchor": "middle" }, planMarks[state] ?? "?"),
        make("text", { y: 26, "text-anchor": "middle" }, station.name.slice(0, 24)));
    }
    const link = document.createElementNS("http://www.w3.org/2000/svg", "a");
    link.setAttribute("href", addressOf(station.name));
    // The list of stations has the same links, in a useful order.
    link.setAttribute("tabindex", "-1");
    link.append(mark);
    return link;
  });
  const km = roundStep(width / 4 / scale);
  return make("svg", { viewBox: `0 0 ${width} ${height}`, role: "group", "aria-label": "Plan of the stations" }, ...marks.reverse(),
    make("path", { class: "line", d: `M12 ${height - 12}h${km * scale}` }),
    make("text", { x: 12, y: height - 18 }, `${short(km)} km. North is up${isCrowded ? "; large dots miss their objective" : ""}.`));
}

/**
 * @param {Step[]} steps At least one.
 * @param {string} name
 * @param {Standard} standard
 * @param {number} width
 */
export function chart(steps, name, standard, width) {
  const [left, top, plotWidth, plotHeight] = [48, 16, width - 150, 130];
  const drawn = steps.filter((step) => step.mean !== null);
  const [least, most] = [Math.min(...drawn.map((step) => step.min ?? 0)), Math.max(...drawn.map((step) => step.max ?? 0))];
  const margin = 0.15 * (most - least) || 0.05 * Math.abs(most) || 1;
  const [low, high] = drawn.length ? [least - margin, most + margin] : [0, 1];
  const [start, end] = [Date.parse(steps[0].time), Date.parse(steps[steps.length - 1].time)];
  const x = (/** @type {Step} */ step) => (left + (plotWidth * (Date.parse(step.time) - start)) / (end - start || 1)).toFixed(1);
  const y = (/** @type {number | null} */ value) => top + (plotHeight * (high - (value ?? 0))) / (high - low);
  const svg = make("svg", { viewBox: `0 0 ${width} ${top + plotHeight + 22}`, role: "img", "aria-label": `History of ${name}` });

  const tick = roundStep((high - low) / 2.5);
  for (let i = Math.ceil(low / tick), count = 0; i * tick <= high && count < 10; i++, count++) {
    svg.append(make("path", { class: "grid", d: `M${left} ${y(i * tick)}h${plotWidth}` }),
      make("text", { x: left - 6, y: y(i * tick) + 4, "text-anchor": "end" }, String(Number((i * tick).toPrecision(8)))));
  }
  const limits = Object.hasOwn(standard.limits, name) ? standard.limits[name] : { min: [], max: [] };
  for (const [bounds, sign] of /** @type {[number[], string][]} */ ([[limits.min, "≥"], [limits.max, "≤"]])) {
    let labelled = Infinity;
    bounds.forEach((bound, index) => {
      if (bound < low || bound > high || Math.abs(y(bound) - labelled) < 11) return;
      labelled = y(bound);
      const ofClass = standard.classes.length > 2 && bounds[0] !== bounds.at(-1) ? gradeName(index + 1, standard) : "";
      svg.append(make("path", { class: "limit", d: `M${left} ${labelled}h${plotWidth}` }),
        make("text", { x: left + plotWidth + 5, y: labelled + 4 }, `${ofClass} ${sign} ${bound}`));
    });
  }
  // The line breaks where readings stop or fail.
  const gaps = steps.slice(1).map((step, i) => Date.parse(step.time) - Date.parse(steps[i].time));
  const longest = Math.max(4 * (gaps.toSorted((a, b) => a - b)[gaps.length >> 1] ?? 0), (end - start) / 100);
  const line = steps.map((step, i) => {
    const joins = i > 0 && steps[i - 1].mean !== null && gaps[i - 1] <= longest;
    return step.mean === null ? "" : `${joins ? "L" : "M"}${x(step)} ${y(step.mean).toFixed(1)}h0`;
  });
  svg.append(make("path", { class: "spread", d: drawn.map((step) => `M${x(step)} ${y(step.min)}V${y(step.max)}`).join("") }),
    make("path", { class: "line", d: line.join("") }));
  const marked = { fail: -Infinity, suspect: -Infinity };
  for (const step of steps.filter((one) => one.failed + one.suspect > 0)) {
    const kind = step.failed ? "fail" : "suspect";
    if (Number(x(step)) - marked[kind] < 9) continue;
    marked[kind] = Number(x(step));
    svg.append(make("text", { class: kind, x: x(step), y: 10, "text-anchor": "middle" }, step.failed ? "✕" : "▲"));
  }
  for (const [share, anchor] of /** @type {[number, string][]} */ ([[0, "start"], [1, "end"]])) {
    svg.append(make("text", { x: left + share * plotWidth, y: top + plotHeight + 16, "text-anchor": anchor },
      new Date(start + share * (end - start)).toLocaleString([], { dateStyle: "short", timeStyle: "short" })));
  }
  return svg;
}
