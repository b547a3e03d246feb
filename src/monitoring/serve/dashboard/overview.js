// The view of all stations.
/** @import {Standard} from "./api.js" */
/** @import {Condition} from "./condition.js" */
import { alertRow, inOrder } from "./alerts.js";
import { stationCard } from "./cards.js";
import { byUrgency, conditionOf } from "./condition.js";
import { byId, onClick, setText, show } from "./dom.js";
import { plan } from "./figures.js";
import { drawFilters, filtered, onFilter } from "./filters.js";
import { standardText } from "./grades.js";
import { network } from "./network.js";
import { onSort, stationRows } from "./table.js";

/** Long lists are drawn this many items at a time, so that thousands of stations or alerts do not slow the page. */
const pageSize = 60;

const pages = { stations: 1, alerts: 1 };
let layout = sessionStorage.getItem("layout") ?? "cards";

/**
 * Offers the rest of a list, and gives the number of items to draw.
 * @param {keyof typeof pages} list
 * @param {number} length
 */
function paginate(list, length) {
  const count = pageSize * pages[list];
  byId(`more-${list}`).hidden = length <= count;
  setText(`more-${list}`, `Show more ${list} (${length - count} left)`);
  return count;
}

/**
 * @param {Condition[]} found
 * @param {Standard[]} standards
 */
function drawStations(found, standards) {
  const count = paginate("stations", found.length);
  const isTable = layout === "table" && found.length > 0;
  for (const button of document.querySelectorAll("[data-layout]")) button.ariaPressed = String(button.getAttribute("data-layout") === layout);
  show(byId("cards"), isTable ? [] : found.slice(0, count).map((condition) => stationCard(condition, network.legend, true)));
  byId("table").hidden = !isTable;
  const { heading, rows } = stationRows(isTable ? found : [], count, standards, network.legend);
  show(byId("table-heading"), [heading]);
  show(byId("table-rows"), rows);
}

/**
 * @param {Condition[]} found
 * @param {boolean} isFiltered
 */
function drawAlerts(found, isFiltered) {
  const names = new Set(found.map(({ station }) => station.name));
  const open = found.flatMap(({ alerts }) => alerts);
  const listed = inOrder([...open, ...network.clearedAlerts.filter(({ station }) => names.has(station))]);
  setText("alert-count", `${open.length || "None"} open${isFiltered ? " at the stations found" : ""}.`);
  byId("to-alerts").hidden = open.length === 0;
  setText("to-alerts", `Go to alerts (${open.length})`);
  show(byId("alerts"), listed.slice(0, paginate("alerts", listed.length)).map(alertRow));
}

export function drawOverview() {
  const { stations, legend, openAlerts } = network;
  const all = [...stations.values()].map((station) => conditionOf(station, legend, openAlerts.get(station.name) ?? [])).sort(byUrgency);
  const inUse = new Set(all.map(({ standard }) => standard));
  const standards = Object.values(legend.standards).filter((standard) => inUse.has(standard));
  setText("standards", standards.length ? `Graded by ${standards.map(standardText).join(" and ")}.` : "");
  drawFilters(all, standards);

  const found = filtered(all);
  const isFiltered = found.length < all.length;
  byId("empty").hidden = all.length > 0;
  byId("clear-filters").hidden = !isFiltered;
  setText("found", isFiltered ? `${found.length} of ${all.length} stations match.` : "");
  drawStations(found, standards);
  drawAlerts(found, isFiltered);

  const placed = found.filter(({ station }) => station.lon !== null);
  byId("plan-panel").hidden = placed.length === 0;
  if (placed.length) show(byId("plan"), [plan(placed, byId("plan").clientWidth)]);
}

onFilter(() => {
  pages.stations = pages.alerts = 1;
  drawOverview();
});
onSort(drawOverview);
onClick("data-layout", (chosen) => {
  layout = chosen;
  sessionStorage.setItem("layout", layout);
  drawOverview();
});
for (const list of /** @type {const} */ (["stations", "alerts"])) {
  byId(`more-${list}`).addEventListener("click", () => {
    pages[list]++;
    drawOverview();
  });
}
byId("to-alerts").addEventListener("click", () => {
  byId("alerts-heading").scrollIntoView();
  byId("alerts-heading").focus();
});
