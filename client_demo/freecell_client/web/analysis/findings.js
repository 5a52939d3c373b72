/** What a racer's verdicts prove about their race. */

/** @import { PlayerAnalysis } from "../net/types.js" */

/**
 * @param {PlayerAnalysis} player
 * @param {number} moves How many actions they made.
 * @returns {{ kind: "losing_move" | "lost_deal" | "no_moves" | "clean" | "no_verdicts" }
 *   | { kind: "lost_somewhere", by: number } | { kind: "unproved", open: number }}
 */
export function findingOf({ losing_move, verdicts }, moves) {
  if (losing_move) return { kind: "losing_move" };
  const lost = verdicts.find(({ outlook }) => outlook === "dead_end");
  if (lost) return lost.after ? { kind: "lost_somewhere", by: lost.after } : { kind: "lost_deal" };
  if (!moves) return { kind: "no_moves" };
  const proved = new Set(verdicts.filter(({ outlook }) => outlook === "winnable").map(({ after }) => after));
  if (!proved.size) return { kind: "no_verdicts" };
  const open = moves + 1 - proved.size;
  return open > 0 ? { kind: "unproved", open } : { kind: "clean" };
}
