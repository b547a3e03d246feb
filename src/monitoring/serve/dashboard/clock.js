// Ages are measured by the server's clock, so that a device with a wrong clock cannot make old values look current.

const minute = 60e3;
const hour = 60 * minute;
const day = 24 * hour;
const year = 365.25 * day;

/** The server waits this long for a sensor whose pace it does not know. It allows for stations that report every four hours. */
const longestCurrent = 6 * hour;

/** Each unit is used from the age given beside its length. */
const units = /** @type {const} */ ([["year", year, 2 * year], ["month", year / 12, year / 6], ["day", day, 2 * day],
  ["hour", hour, 2 * hour], ["minute", minute, minute]]);
const relative = new Intl.RelativeTimeFormat("en");
const timeOfDay = new Intl.DateTimeFormat([], { timeStyle: "medium" });
const dateAndTime = new Intl.DateTimeFormat([], { dateStyle: "medium", timeStyle: "short" });

let serverAhead = 0;

/** @param {string} serverTime */
export function setClock(serverTime) {
  serverAhead = Date.parse(serverTime) - Date.now();
}

export function now() {
  return Date.now() + serverAhead;
}

/** @param {string} time */
export function isOld(time) {
  return now() - Date.parse(time) > longestCurrent;
}

/** @param {string} time */
export function ago(time) {
  const age = now() - Date.parse(time);
  const unit = units.find(([, , from]) => age >= from);
  return unit ? relative.format(-Math.floor(age / unit[1]), unit[0]) : "just now";
}

/** @param {string | number} time */
export function when(time) {
  const date = new Date(time);
  const isToday = date.toDateString() === new Date(now()).toDateString();
  return (isToday ? timeOfDay : dateAndTime).format(date);
}
