/** Tournaments in the HTTP API. */

import { LISTINGS_PAGE, read } from "./api.js";

/** @import { TournamentListing } from "./types.js" */

/** @param {string} code */
export const tournamentUrl = (code) => `/api/tournaments/${encodeURIComponent(code)}`;

/**
 * Public tournaments, newest first. Rejects with a Refusal.
 * @param {boolean} past
 * @returns {Promise<TournamentListing[]>}
 */
export async function readTournaments(past, offset = 0) {
  const page = await read(`/api/tournaments?past=${Number(past)}&offset=${offset}&limit=${LISTINGS_PAGE}`);
  return page.tournaments;
}
