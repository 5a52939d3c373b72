/** A player's figures: games, win rate, streaks, times and the trend. */

import { h } from "./dom.js";
import { timesChart } from "./times-chart.js";
import { counted, raceTime } from "./wording.js";

/** @import { Stats } from "../net/types.js" */

/** The server compares two runs of timed wins, each of this many at most and at least. */
const [LONGEST_RUN, SHORTEST_RUN] = [10, 3];
/** A smaller change is no trend. */
const STEADY_MS = 1000;

/** @param {Stats} stats Of someone who has played. @param {AbortSignal} signal */
export function playerFigures(stats, signal) {
  const { games, wins, streak, best_streak, median_ms, best_ms, recent_ms } = stats;
  const time = (/** @type {number | null} */ ms) => (ms === null ? "None" : raceTime(ms));
  const figures = [
    ["Games", games],
    ["Win rate", `${winRate(wins, games)}%`, counted(wins, "win")],
    ["Streak", streak],
    ["Best streak", best_streak],
    ["Median time", time(median_ms)],
    ["Best time", time(best_ms)],
  ].map(([term, value, detail]) =>
    h("div", null, h("dt", null, term), h("dd", null, value, detail && h("small", null, ` ${detail}`))),
  );
  return h(
    "div",
    "stack",
    h("dl", "player-figures", figures),
    h("p", "trend muted", trend(stats)),
    median_ms !== null && recent_ms.length > 1 && timesChart(recent_ms, median_ms, signal),
  );
}

/** It is 100 only with no loss, and 0 only with no win. @param {number} wins @param {number} games */
function winRate(wins, games) {
  const percent = Math.round((100 * wins) / games);
  return wins === 0 || wins === games ? percent : Math.min(99, Math.max(1, percent));
}

/** @param {Stats} stats */
function trend({ trend_ms, recent_ms }) {
  if (trend_ms === null) {
    return [`A trend shows after ${counted(2 * SHORTEST_RUN - recent_ms.length, "more timed win")}.`];
  }
  const run = Math.min(LONGEST_RUN, Math.floor(recent_ms.length / 2));
  const size = Math.abs(trend_ms);
  if (size < STEADY_MS) {
    return [h("b", null, "Steady."), ` The last ${run} timed wins were as fast as the ${run} before.`];
  }
  const way = trend_ms < 0 ? "faster" : "slower";
  const by = size < 60_000 ? `${(size / 1000).toFixed(1)} s` : raceTime(size);
  return [
    h("b", way, `Getting ${way}.`),
    ` The last ${run} timed wins were ${by} ${way} than the ${run} before.`,
  ];
}
