import { byId } from "./dom.js";

/**
 * @typedef {{name: string, value: number, flag: number, tests?: string, bound?: string, grade: number | null,
 *   settled: boolean, last_seen: string, status: string, uptime: number | null}} Sensor
 * @typedef {{name: string, standard: string, time: string, silent: boolean, lon: number | null, lat: number | null,
 *   grade: number | null, qualifier: string, limiting_parameter: string, missing: string[], sensors: Sensor[],
 *   predicted?: string, probabilities?: Record<string, number>}} Station
 * @typedef {{title: string, verified: boolean, classes: string[], objective: number,
 *   limits: Record<string, {min: number[], max: number[]}>}} Standard
 * @typedef {{standards: Record<string, Standard>, parameters: Record<string, {label: string, unit: string}>}} Legend
 * @typedef {{id: number, station: string, kind: string, message: string, raised: string, cleared: string | null,
 *   acknowledged: string | null}} Alert
 * @typedef {{time: string, min: number | null, mean: number | null, max: number | null, suspect: number,
 *   failed: number}} Step
 */

/**
 * @param {string} right
 * @returns {Promise<string>}
 */
function askForToken(right) {
  const dialog = /** @type {HTMLDialogElement} */ (document.querySelector("dialog"));
  byId("token-label").textContent = `The token for ${right}`;
  byId("token").value = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(byId("token").value.trim()), { once: true }));
}

/**
 * Tokens are kept only while the tab is open.
 * @param {string} path
 * @param {Record<string, string>} parameters
 */
export async function call(path, parameters = {}, method = "GET") {
  const right = method === "GET" ? "reading" : "writing";
  for (;;) {
    const headers = { Authorization: `Bearer ${sessionStorage.getItem(right) ?? ""}` };
    const signal = path.endsWith(".csv") || path.endsWith("/test") ? null : AbortSignal.timeout(15000);
    const reply = await fetch(`${path}?${new URLSearchParams(parameters)}`, { method, headers, signal });
    if (reply.ok) return reply;
    const token = reply.status === 401 ? await askForToken(right) : "";
    if (!/^[!-~]+$/.test(token)) throw new Error(`status ${reply.status}`);
    sessionStorage.setItem(right, token);
  }
}
