// The controls that choose which stations are listed.
/** @import {Standard} from "./api.js" */
/** @import {Condition} from "./condition.js" */
import { severityOf, states } from "./condition.js";
import { byId, make, onClick, show } from "./dom.js";
import { gradeName } from "./grades.js";

/**
 * The buttons that count stations, each of which is a filter too.
 * @type {{key: string, label: string, tone: string, test: (condition: Condition) => boolean}[]}
 */
const groups = Object.entries(states).map(([key, look]) => ({ key, ...look, test: ({ state }) => state === key }));
groups.splice(1, 0, { key: "alerts", label: "With open alerts", tone: "tone-fault", test: ({ alerts }) => alerts.length > 0 });

let chosenGroup = "";

/** @param {string} text The result ignores case, accents and full-width forms. */
function folded(text) {
  return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "").toLowerCase();
}

/** @param {Condition} condition */
function gradeOf({ station, standard }) {
  return station.grade ? gradeName(station.grade, standard) : "";
}

/**
 * A choice that no longer matches any station stays in the list, so that a filter never changes by itself.
 * @param {string} id
 * @param {string} anyLabel
 * @param {string[]} names
 */
function offer(id, anyLabel, names) {
  const chosen = byId(id).value;
  const choices = [...new Set([...names, chosen])].filter(Boolean);
  show(byId(id), [make("option", { value: "" }, anyLabel), ...choices.map((name) => make("option", { value: name }, name))]);
  if (byId(id).value !== chosen) byId(id).value = chosen;
  byId(id).hidden = choices.length < 2 && !chosen;
}

/**
 * @param {Condition[]} all
 * @param {Standard[]} standards Those in use.
 */
export function drawFilters(all, standards) {
  show(byId("tally"), groups.flatMap(({ key, label, tone, test }) => {
    const count = all.filter(test).length;
    if (count === 0 && key !== chosenGroup) return [];
    return make("button", { class: `badge ${tone}`, "data-group": key, "data-key": key, "aria-pressed": String(key === chosenGroup) }, `${label}: ${count}`);
  }));
  offer("grade-filter", "Any grade", all.toSorted((a, b) => (severityOf(b) ?? 0) - (severityOf(a) ?? 0)).map(gradeOf));
  offer("standard-filter", "Any standard", standards.map(({ title }) => title));
}

/** @param {Condition[]} all */
export function filtered(all) {
  const words = folded(byId("search").value).split(/\s+/).filter(Boolean);
  const group = groups.find(({ key }) => key === chosenGroup);
  const [grade, standard] = [byId("grade-filter").value, byId("standard-filter").value];
  return all.filter((condition) => (!group || group.test(condition))
    && (!grade || gradeOf(condition) === grade)
    && (!standard || condition.standard.title === standard)
    && words.every((word) => folded(condition.station.name).includes(word)));
}

/** @param {() => void} changed */
export function onFilter(changed) {
  const inputs = ["search", "grade-filter", "standard-filter"].map(byId);
  for (const input of inputs) input.addEventListener("input", changed);
  onClick("data-group", (key) => {
    chosenGroup = key === chosenGroup ? "" : key;
    changed();
  });
  byId("clear-filters").addEventListener("click", () => {
    chosenGroup = "";
    for (const input of inputs) input.value = "";
    byId("search").focus();
    changed();
  });
}
