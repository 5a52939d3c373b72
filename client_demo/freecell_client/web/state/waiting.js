/** Following the matches that the server says an entrant waits for back to those that are being played. */

/** @import { Standing, TournamentInfo } from "../net/types.js" */

/**
 * The matches being played that must end before this entrant's next can begin.
 * @param {TournamentInfo} info
 * @param {Standing} entrant
 */
export function holdingUp({ matches, standings }, entrant) {
  const byId = new Map(matches.map((match) => [match.id, match]));
  const nextMatch = new Map(standings.map((each) => [each.entrant, each.match]));
  const ahead = new Set(entrant.waiting_for);
  // A set's loop also visits what is added to it on the way.
  for (const id of ahead) {
    const match = byId.get(id);
    for (const slot of match?.status === "waiting" ? match.slots : []) {
      const earlier = slot.entrant === null ? slot.source : nextMatch.get(slot.entrant);
      if (earlier) ahead.add(earlier);
    }
  }
  return matches.filter(({ id, status }) => status === "playing" && (entrant.awaits_round || ahead.has(id)));
}
