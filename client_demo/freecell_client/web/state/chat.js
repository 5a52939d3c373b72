/** A chat's lines. Their numbers can begin again, so a line is known by its number and its time. */

/** @import { ChatLine } from "../net/types.js" */

const KEPT = 200;

/** @param {{ n: number, at: number }} line */
export const lineKey = ({ n, at }) => `${n} ${at}`;

/**
 * A line that is both hidden and heard is replaced, as when its author has a new name.
 * @param {ChatLine[]} had
 * @param {ChatLine[]} heard
 * @param {[n: number, at: number][]} hidden
 */
export function withLines(had, heard, hidden = []) {
  const gone = new Set(hidden.map(([n, at]) => lineKey({ n, at })));
  const kept = had.filter((line) => !gone.has(lineKey(line)));
  const seen = new Set(kept.map(lineKey));
  return [...kept, ...heard.filter((line) => !seen.has(lineKey(line)))]
    .sort((a, b) => a.at - b.at || a.n - b.n)
    .slice(-KEPT);
}
