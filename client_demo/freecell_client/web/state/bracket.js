/** Arranging matches: into rounds, and a knockout's rounds into a tree. */

/**
 * @import { Match } from "../net/types.js"
 * @typedef {{ key: string, title: string, matches: Match[] }} Round
 * @typedef {object} Spot Where a match is drawn.
 * @property {Match} match
 * @property {number} row From 0, in heights of a match. It can be a fraction.
 * @property {{ match: Match, row: number } | null} next Where its winner goes.
 */

/** The match for third place goes under the final. @param {Match[]} matches @returns {Round[]} */
export function roundsOf(matches) {
  /** @type {Map<string, Round>} */
  const rounds = new Map();
  for (const match of matches.filter(({ stage }) => stage !== "third")) {
    const key = `${match.stage}-${match.round}`;
    // A league match's own title may name its group.
    const title = match.stage === "league" ? `Round ${match.round}` : match.title;
    const round = rounds.get(key) ?? { key, title, matches: [] };
    round.matches.push(match);
    rounds.set(key, round);
  }
  const all = [...rounds.values()];
  all.at(-1)?.matches.push(...matches.filter(({ stage }) => stage === "third"));
  return all;
}

/** @param {Match} match @param {number | undefined} entrant */
export const involves = (match, entrant) => match.slots.some((slot) => slot.entrant === entrant);

/** A bye in a knockout's first round is not drawn: its player starts in the second. @param {Match} match */
export const isOpeningBye = ({ stage, round, slots }) =>
  round === 1 && (stage === "winners" || stage === "losers") && slots.some((slot) => slot.bye);

/**
 * The index of the round to look at: that of the match `due`, or else the first that is not over.
 * @param {Round[]} rounds
 * @param {string | null | undefined} due
 */
export function currentRound(rounds, due) {
  const first = (/** @type {(match: Match) => boolean} */ test) =>
    rounds.findIndex((round) => round.matches.some(test));
  const found = [first(({ id }) => id === due), first(({ status }) => status !== "done")];
  return found.find((index) => index >= 0) ?? rounds.length - 1;
}

/**
 * Each match level with the middle of those that feed it, packed as closely as the first of `rounds` allows.
 * @param {Round[]} rounds
 * @returns {{ columns: Spot[][], rows: number }}
 */
export function layOut(rounds) {
  /** @type {Spot[][]} */
  const columns = rounds.map(() => []);
  let rows = 0;

  /** @param {Match} match @param {number} column @returns {Spot} */
  function place(match, column) {
    const feeders = (rounds[column - 1]?.matches ?? [])
      .filter(({ id }) => match.slots.some((slot) => slot.source === id && slot.source_place === 1))
      .map((earlier) => place(earlier, column - 1));
    const row = feeders.length ? feeders.reduce((sum, each) => sum + each.row, 0) / feeders.length : rows++;
    for (const feeder of feeders) feeder.next = { match, row };
    const spot = { match, row, next: null };
    columns[column].push(spot);
    return spot;
  }

  const last = rounds.length - 1;
  const [final, third] = rounds[last].matches;
  const { row } = place(final, last);
  if (!third) return { columns, rows };
  columns[last].push({ match: third, row: row + 1.25, next: null });
  return { columns, rows: Math.max(rows, row + 2.25) };
}
