/** What moderators read in the HTTP API. Each read takes a moderator's token, and rejects with a Refusal. */

import { read } from "./api.js";

/** @import { ActPage, PlayerEvidence, RaceEvidence, ReportPage } from "./types.js" */

/** How many reports or acts are read at a time. */
export const PAGE_SIZE = 20;

/** @param {number} offset @param {string} [token] @returns {Promise<ReportPage>} */
export const readReports = (offset, token) =>
  read(`/api/moderation/reports?offset=${offset}&limit=${PAGE_SIZE}`, token);

/** @param {number} offset @param {string} [token] @returns {Promise<ActPage>} */
export const readLog = (offset, token) =>
  read(`/api/moderation/log?offset=${offset}&limit=${PAGE_SIZE}`, token);

/** @param {string} code @param {string} [token] @returns {Promise<RaceEvidence>} */
export const readRaceEvidence = (code, token) =>
  read(`/api/moderation/races/${encodeURIComponent(code)}`, token);

/** @param {string} id @param {string} [token] @returns {Promise<PlayerEvidence>} */
export const readPlayerEvidence = (id, token) =>
  read(`/api/moderation/players/${encodeURIComponent(id)}`, token);
