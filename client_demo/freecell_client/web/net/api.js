/** Reads from the HTTP API. Each rejects with a Refusal. */

import { Refusal, unreachable } from "./protocol.js";

/** @import { About, DealPage, PlayerPage, RaceReport, Replay } from "./protocol.js" */

/** @param {string} path */
export async function read(path) {
  const response = await fetch(path).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (!response || !body) throw unreachable();
  if (!response.ok) throw new Refusal(body.error, body.message);
  return body;
}

/** @type {About | null} */
let known = null;

/**
 * The address for links and the server's limits, with stand-ins while it cannot be asked.
 * @returns {Promise<About>}
 */
export async function about() {
  known ??= await read("/api/server").catch(() => null);
  return (
    known ?? { url: location.origin, limits: { max_racers: 64, max_name_length: 32, max_chat_length: 500 } }
  );
}

/** @param {string} code */
export const raceUrl = (code) => `/api/races/${encodeURIComponent(code)}`;

/** @param {string} code @returns {Promise<RaceReport>} */
export const readRace = (code) => read(raceUrl(code));

/** @param {string} code @returns {Promise<Replay>} */
export const readReplay = (code) => read(`${raceUrl(code)}/replay`);

/** @param {string} name @returns {Promise<PlayerPage>} */
export const readPlayer = (name, offset = 0) =>
  read(`/api/players/${encodeURIComponent(name)}?offset=${offset}`);

/** @param {number} deal @returns {Promise<DealPage>} */
export const readDeal = (deal, offset = 0) => read(`/api/deals/${deal}?offset=${offset}`);
