/** Reads from the HTTP API. Each rejects with a Refusal. */

import { Refusal, refusedAs, unreachable } from "./protocol.js";

/**
 * @import { BestTimes, DealPage, Leaderboard, Me, Online, PlayerPage, RaceReport, Replay, Rivalries }
 *   from "./types.js"
 * @typedef {{ url: string, name?: string, limits: { max_racers: number, max_name_length: number,
 *   max_chat_length: number } }} About What the browser reads of `/api/server`.
 */

/** How many tournaments or trials are listed at a time. */
export const LISTINGS_PAGE = 20;

/**
 * With a player's `token`, a race that they are still racing in refuses its moves.
 * @param {string} path
 * @param {string} [token]
 */
export async function read(path, token) {
  const response = await fetch(path, { headers: token ? { "Freecell-Token": token } : {} }).catch(() => null);
  const body = await response?.json().catch(() => null);
  if (!response || !body) throw unreachable();
  if (!response.ok) throw new Refusal(body.error, body.message);
  return body;
}

/** Someone whose token the server has lost can still read as a stranger. @type {typeof read} */
export const readAs = (path, token) =>
  read(path, token).catch((error) => (refusedAs(error, "bad_token") ? read(path) : Promise.reject(error)));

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

/** @param {string} code @param {string} [token] @returns {Promise<RaceReport>} */
export const readRace = (code, token) => read(raceUrl(code), token);

/** @param {string} code @param {string} [token] @returns {Promise<Replay>} */
export const readReplay = (code, token) => read(`${raceUrl(code)}/replay`, token);

/** With no limit, a page is as long as the server makes it. @param {number} offset @param {number} [limit] */
const page = (offset, limit) => `?offset=${offset}${limit ? `&limit=${limit}` : ""}`;

/** @param {string} name */
const playerUrl = (name) => `/api/players/${encodeURIComponent(name)}`;

/** @param {string} name @param {number} [offset] @param {number} [limit] @returns {Promise<PlayerPage>} */
export const readPlayer = (name, offset = 0, limit) => read(playerUrl(name) + page(offset, limit));

/** @param {string} name @param {number} offset @returns {Promise<BestTimes>} */
export const readBestTimes = (name, offset) => read(`${playerUrl(name)}/best${page(offset)}`);

/** @param {string} name @param {number} offset @returns {Promise<Rivalries>} */
export const readRivals = (name, offset) => read(`${playerUrl(name)}/rivals${page(offset)}`);

/** @param {number} [offset] @param {number} [limit] @returns {Promise<Leaderboard>} */
export const readLeaderboard = (offset = 0, limit) => read(`/api/leaderboard${page(offset, limit)}`);

/** @param {number} deal @returns {Promise<DealPage>} */
export const readDeal = (deal, offset = 0) => read(`/api/deals/${deal}${page(offset)}`);

/** @returns {Promise<Online>} */
export const readOnline = () => read("/api/online");

/** Null for someone with no name. @param {string | undefined} token @returns {Promise<Me | null>} */
export const readMe = async (token) => (token ? read("/api/me", token) : null);
