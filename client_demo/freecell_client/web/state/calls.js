/** What a tournament wants of its player now, and how the match that they were last called to went. */

/**
 * @import { Match, Standing, TournamentInfo } from "../net/types.js"
 * @typedef {object} Call
 * @property {"check_in" | "ready" | "paused" | "begun"} kind
 * @property {number | null} until The deadline on the server's clock, if the tournament gives one.
 */

/** @param {TournamentInfo} info @param {Standing} me @returns {Call | null} */
export function callTo(info, me) {
  if (me.status !== "in") return null;
  if (info.phase === "check_in") return me.checked_in ? null : { kind: "check_in", until: info.starts_at };
  const match = me.race ? info.matches.find(({ id }) => id === me.match) : null;
  if (!match) return null;
  if (match.begun) return { kind: "begun", until: null };
  return { kind: match.no_show_at === null ? "paused" : "ready", until: match.no_show_at };
}

/**
 * How an entrant lost a match, if they did.
 * @param {Match} match
 * @param {number} entrant
 * @returns {"no_show" | "lost" | null}
 */
export function lossIn(match, entrant) {
  const slot = match.slots.find((each) => each.entrant === entrant);
  if (!slot || match.status !== "done" || match.draw) return null;
  if (slot.place !== null && slot.place <= match.advance) return null;
  const stayedAway = match.how === "no_show" || (match.how === "played" && slot.place === null);
  return stayedAway ? "no_show" : "lost";
}
