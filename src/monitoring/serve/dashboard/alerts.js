// Lists alerts, and acknowledges them.
/** @import {Alert} from "./api.js" */
import { call } from "./api.js";
import { when } from "./clock.js";
import { addressOf, attempt, make, onClick } from "./dom.js";
import { withGradeName } from "./grades.js";

/**
 * Open alerts come first, those that nobody has acknowledged before the others, and bad water before sensors.
 * The order is otherwise kept.
 * @param {Alert[]} alerts
 */
export function inOrder(alerts) {
  const open = alerts.filter((alert) => !alert.cleared);
  open.sort((a, b) => Number(Boolean(a.acknowledged)) - Number(Boolean(b.acknowledged)) || Number(b.kind === "water") - Number(a.kind === "water"));
  return [...open, ...alerts.filter((alert) => alert.cleared)];
}

/** @param {Alert} alert */
export function alertRow(alert) {
  const state = [`Raised ${when(alert.raised)}`, alert.cleared && `cleared ${when(alert.cleared)}`, alert.acknowledged && "acknowledged"];
  return make("div", { class: `alert ${alert.kind} ${alert.cleared ? "" : "open"}` },
    make("div", {}, make("b", {}, alert.kind === "water" ? "Water: " : "Sensor: "),
      make("a", { href: addressOf(alert.station), "data-key": `station of ${alert.id}` }, alert.station), `. ${withGradeName(alert.message)}`,
      make("div", { class: "quiet" }, state.filter(Boolean).join(", "))),
    alert.acknowledged || alert.cleared ? "" : make("button", { "data-alert": alert.id, "data-key": alert.id }, "Acknowledge"));
}

onClick("data-alert", (id) => attempt("The alert was not acknowledged", () => call("api/alerts/acknowledge", { id }, "POST")));
