import { askForToken, tokenFor } from "./tokens.js";

/**
 * @typedef {{name: string, value: number, raw?: number, flag: number, tests?: string, bound?: string,
 *   grade: number | null, settled: boolean, last_seen: string, status: string, uptime: number | null}} Sensor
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

/** Downloads and test alerts have no time limit. Other requests have this one, in milliseconds. */
const patience = 15000;

/** The server answered, but with an error. */
export class Refusal extends Error {}

/**
 * Asks for a token when the server wants one. The message of any error is a clause for the user.
 * @param {string} path
 * @param {Record<string, string>} parameters
 */
export async function call(path, parameters = {}, method = "GET") {
  const right = method === "GET" ? "reading" : "writing";
  for (;;) {
    const token = tokenFor(right);
    const headers = { Authorization: `Bearer ${token}` };
    const signal = path.endsWith(".csv") || path.endsWith("/test") ? null : AbortSignal.timeout(patience);
    const reply = await fetch(`${path}?${new URLSearchParams(parameters)}`, { method, headers, signal }).catch(() => {
      throw new Error("the server did not answer");
    });
    if (reply.ok) return reply;
    if (reply.status !== 401) {
      const { error } = await reply.json().catch(() => ({}));
      throw new Refusal(error ?? `the server answered with status ${reply.status}`);
    }
    if (!(await askForToken(right, token))) throw new Refusal(`the token for ${right} is needed`);
  }
}
