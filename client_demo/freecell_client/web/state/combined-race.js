/** Several solo runs of one deal, put together as if they had been one race. A run's seat is its position. */

import { ranked } from "./standings.js";

/** @import { RaceAnalysis, Racer, Replay } from "../net/types.js" */

/** @param {Replay[]} replays At least one. @returns {Replay} */
export function combinedReplay(replays) {
  /** @type {Racer[]} */
  const racers = replays.map(
    (
      {
        report: {
          standings: [racer],
        },
      },
      seat,
    ) => ({
      ...racer,
      seat,
      place: null,
      merit: racer.time_ms ?? Number.MAX_SAFE_INTEGER,
    }),
  );
  return {
    ...replays[0],
    report: { ...replays[0].report, standings: ranked(racers) },
    runs: replays.map(({ runs }, seat) => ({ ...runs[0], seat })),
  };
}

/** @param {Map<number, RaceAnalysis>} analyses By seat, those that have come: at least one. @returns {RaceAnalysis} */
export function combinedAnalysis(analyses) {
  const players = [...analyses].flatMap(([seat, each]) =>
    each.players.map((player) => ({ ...player, seat })),
  );
  return { ...[...analyses.values()][0], lead_changes: [], players };
}
