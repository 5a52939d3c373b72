/** A room's chat lines. Their numbers can begin again, so a line is known by its number and its time. */

/** @import { ChatLine } from "../net/types.js" */

const KEPT = 200;

/** @param {ChatLine} line */
export const lineKey = ({ n, at }) => `${n} ${at}`;

/**
 * @param {ChatLine[]} had
 * @param {ChatLine[]} heard
 */
export function withLines(had, heard) {
  const seen = new Set(had.map(lineKey));
  return [...had, ...heard.filter((line) => !seen.has(lineKey(line)))].slice(-KEPT);
}
