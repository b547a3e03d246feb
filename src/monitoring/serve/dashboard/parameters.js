// The labels of parameters, and what their abbreviations stand for.
/** @import {Legend} from "./api.js" */
import { make } from "./dom.js";

const meanings = new Map([
  ["do", "dissolved oxygen"],
  ["codmn", "permanganate index, the chemical oxygen demand by permanganate"],
  ["cod", "chemical oxygen demand, by dichromate"],
  ["bod5", "five-day biochemical oxygen demand"],
  ["nh3n", "ammonia nitrogen"],
  ["nitrate", "nitrate nitrogen"],
  ["tn", "total nitrogen"],
  ["tp", "total phosphorus"],
  ["phosphate", "phosphate phosphorus"],
  ["chla", "chlorophyll a"],
  ["tss", "total suspended solids"],
  ["cdom", "coloured dissolved organic matter"],
]);

/**
 * @param {string} name
 * @param {Legend} legend
 */
export function describe(name, legend) {
  if (!Object.hasOwn(legend.parameters, name)) return { label: name, unit: "", meaning: "" };
  return { ...legend.parameters[name], meaning: meanings.get(name) ?? "" };
}

/**
 * @param {string} name
 * @param {Legend} legend
 */
export function labelNode(name, legend) {
  const { label, meaning } = describe(name, legend);
  return meaning ? make("abbr", { title: meaning }, label) : label;
}

/**
 * The label followed by its meaning, for places that have room.
 * @param {string} name
 * @param {Legend} legend
 */
export function longLabel(name, legend) {
  const { label, meaning } = describe(name, legend);
  return meaning ? `${label} (${meaning})` : label;
}

/**
 * The terms and definitions of a description list. A touch screen cannot show the title of an `abbr`.
 * @param {Legend} legend
 */
export function abbreviations(legend) {
  return [...meanings].flatMap(([name, meaning]) => [make("dt", {}, describe(name, legend).label), make("dd", {}, meaning)]);
}
