// The page's copy of the server's stations and alerts.
/** @import {Alert, Legend, Station} from "./api.js" */
import { call } from "./api.js";
import { setClock } from "./clock.js";

/** The server sends every open alert, and this many cleared ones. */
const clearedAlerts = 200;

export const network = {
  title: "",
  /** @type {string[]} */
  notes: [],
  /** @type {Legend} */
  legend: { standards: {}, parameters: {} },
  /** @type {Map<string, Station>} A station's object is replaced when the station changes. */
  stations: new Map(),
  /** @type {Map<string, Alert[]>} By the station's name. */
  openAlerts: new Map(),
  /** @type {Alert[]} */
  clearedAlerts: [],
};

/** The revision of an empty copy. Asking for the changes since then gives every station. */
const none = -1;
let revision = none;

/** Makes the next update fetch everything, because a server that was away may return with another store or other settings. */
export function distrustCopy() {
  revision = none;
}

/** @returns {Promise<boolean>} Whether any station or alert has changed. */
export async function updateNetwork() {
  const news = await (await call("api/stations", { since: String(revision) })).json();
  setClock(news.now);
  const hasOtherStandards = JSON.stringify(news.standards) !== JSON.stringify(network.legend.standards);
  if (news.revision < revision || (revision !== none && hasOtherStandards)) {
    distrustCopy();
    return updateNetwork();
  }
  network.title = news.title;
  network.notes = news.notes;
  if (news.revision === revision) return false;

  /** @type {{alerts: Alert[]}} */
  const { alerts } = await (await call("api/alerts", { limit: String(clearedAlerts) })).json();
  network.openAlerts = Map.groupBy(alerts.filter((alert) => !alert.cleared), (alert) => alert.station);
  network.clearedAlerts = alerts.filter((alert) => alert.cleared);
  network.legend = { standards: news.standards, parameters: news.parameters };
  if (revision === none) network.stations.clear();
  for (const station of news.stations) network.stations.set(station.name, station);
  revision = news.revision;
  return true;
}
