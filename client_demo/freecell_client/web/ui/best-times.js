/** Showing a best time, and whether it was a first sight of its deal. */

import { h } from "./dom.js";
import { raceTime } from "./wording.js";

/** @param {import("../net/types.js").BestTime} best */
export function bestTime({ race, time_ms, first_sight, first_sight_ms }) {
  return h(
    "div",
    null,
    h("a", { href: `/r/${race}/replay` }, raceTime(time_ms)),
    h("small", "under", first_sight ? "First sight" : "Practised"),
    !first_sight && first_sight_ms !== null && h("small", "under", `First sight ${raceTime(first_sight_ms)}`),
  );
}

export const sightNote = () =>
  h(
    "p",
    "muted fine",
    "First sight is a first try at a deal drawn in secret. Any other may have been practised.",
  );
