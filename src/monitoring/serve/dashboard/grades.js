// The names and colours of grades and standards, which every part of the page takes from here.
/** @import {Standard} from "./api.js" */

/** style.css has this many colours for grades that miss the objective. */
const badTones = 3;

/** @param {string} name As the standard's file has it. */
function className(name) {
  return name.replace(/\b[IVX]+$/, (numeral) => (/class/i.test(name) ? numeral : `Class ${numeral}`)).replace(/^./, (first) => first.toUpperCase());
}

/**
 * @param {number} grade
 * @param {Standard} standard
 */
export function gradeName(grade, standard) {
  return className(standard.classes[grade - 1]);
}

/**
 * Renames a grade that opens an alert's message, as in "Grade 4 (IV): DO is 4.1 mg/L".
 * @param {string} message
 */
export function withGradeName(message) {
  return message.replace(/^Grade \d+ \((.+?)\):/, (_, name) => `${className(name)}:`);
}

/**
 * Places a grade on a scale that standards share: 0 is the objective, 1 is the worst grade, and better grades are negative.
 * @param {number} grade
 * @param {Standard} standard
 */
export function severity(grade, standard) {
  return (grade - standard.objective) / Math.max(1, standard.classes.length - standard.objective);
}

/**
 * The CSS class of a current grade. Only a grade that misses the objective has a strong colour.
 * @param {number} grade
 * @param {Standard} standard
 */
export function gradeTone(grade, standard) {
  return grade > standard.objective ? `tone-bad-${Math.ceil(badTones * severity(grade, standard))}` : "tone-good";
}

/** @param {Standard} standard */
export function standardText(standard) {
  const caveat = standard.verified ? "" : "; its limits are unverified";
  return `${standard.title} (objective: ${gradeName(standard.objective, standard)}${caveat})`;
}
