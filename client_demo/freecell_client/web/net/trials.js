/** Trials and the daily deal in the HTTP API. Each read rejects with a Refusal. */

import { LISTINGS_PAGE, read, readAs } from "./api.js";

/**
 * @import { Daily, TrialInfo, TrialListing } from "./types.js"
 * @typedef {object} Rows Which of the standings.
 * @property {number} [offset]
 * @property {number} [limit]
 * @property {number} [index] Order and place them by this deal alone.
 * @property {string} [player] Only the row of the player with this name.
 */

/** @param {string} code */
export const trialUrl = (code) => `/api/trials/${encodeURIComponent(code)}`;

/** @param {string} code @param {Rows} rows @param {string} [token] @returns {Promise<TrialInfo>} */
export function readTrial(code, rows, token) {
  const query = Object.entries(rows).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
  return readAs(`${trialUrl(code)}?${new URLSearchParams(query)}`, token);
}

/** @param {string} [token] @returns {Promise<Daily>} */
export const readDaily = (token) => readAs("/api/daily", token);

/** The listed ones. @param {boolean} past @param {number} offset @returns {Promise<TrialListing[]>} */
export const readTrials = async (past, offset) =>
  (await read(`/api/trials?past=${Number(past)}&offset=${offset}&limit=${LISTINGS_PAGE}`)).trials;
