/** When each racer first had 13, 26 and 39 cards home, with the best of each marked. */

import { h } from "../ui/dom.js";
import { dataTable } from "../ui/layout.js";
import { racerName } from "../ui/people.js";
import { raceTime } from "../ui/wording.js";

/**
 * @import { Racer, Split } from "../net/types.js"
 * @typedef {{ racer: Racer, times: (number | null)[], best: boolean[] }} SplitRow
 */

const SPLITS = [13, 26, 39];

/**
 * The first `most` racers, and after them whoever holds a best split or sits in `ownSeat`.
 * @param {Racer[]} racers Best first.
 * @param {Map<number, Split[]>} splits By seat.
 * @param {number} most
 * @param {number | null} ownSeat
 * @returns {SplitRow[]}
 */
export function splitRows(racers, splits, most, ownSeat = null) {
  const times = racers.map(({ seat }) =>
    SPLITS.map((cards) => splits.get(seat)?.find((split) => split.cards === cards)?.time_ms ?? null),
  );
  const least = SPLITS.map((_, i) => Math.min(...times.map((each) => each[i] ?? Infinity)));
  const isBest = (/** @type {number | null} */ time, /** @type {number} */ i) =>
    racers.length > 1 && time === least[i];
  return racers
    .map((racer, i) => ({ racer, times: times[i], best: times[i].map(isBest) }))
    .filter(({ racer, best }, i) => i < most || best.includes(true) || racer.seat === ownSeat);
}

/** @param {SplitRow[]} rows */
export function splitsTable(rows) {
  /** @param {number | null} time @param {boolean} isBest */
  const cell = (time, isBest) =>
    time === null
      ? h("span", "muted", "–")
      : isBest
        ? h("mark", null, raceTime(time), h("span", "unseen", ", best"))
        : raceTime(time);
  const { el } = dataTable(
    [["Cards", "grow"], ...SPLITS.map((cards) => /** @type {[string, string]} */ ([`${cards}`, "number"]))],
    rows.map(({ racer, times, best }) => [racerName(racer), ...times.map((time, i) => cell(time, best[i]))]),
  );
  el.classList.add("splits");
  el.setAttribute("aria-label", "Splits");
  return el;
}
