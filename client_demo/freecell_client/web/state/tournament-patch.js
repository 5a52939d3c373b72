/** Keeping a copy of a tournament from the patches that the server sends. */

/** @import { Match, Standing, TournamentInfo, TournamentPatch } from "../net/types.js" */

/**
 * A row that is known already comes with only its key and the fields that changed.
 * @param {TournamentInfo} before
 * @param {TournamentPatch} patch
 * @returns {TournamentInfo}
 */
export function patched(before, { fields, standings = [], matches = [], audit = [], order, gone = [] }) {
  const entrants = new Map(before.standings.map((each) => [each.entrant, each]));
  const drawn = new Map(before.matches.map((each) => [each.id, each]));
  for (const row of standings) {
    entrants.set(row.entrant, /** @type {Standing} */ ({ ...entrants.get(row.entrant), ...row }));
  }
  for (const row of matches) drawn.set(row.id, /** @type {Match} */ ({ ...drawn.get(row.id), ...row }));
  for (const id of gone) drawn.delete(id);
  return {
    ...before,
    ...fields,
    standings: (order ?? before.standings.map((each) => each.entrant)).flatMap(
      (entrant) => entrants.get(entrant) ?? [],
    ),
    matches: [...drawn.values()].sort((a, b) => a.number - b.number),
    audit: [...before.audit, ...audit],
  };
}
