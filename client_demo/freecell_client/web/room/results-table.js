/** Everyone's result, what it did to their rating, and the way to their ghost. */

import { fill, h } from "../ui/dom.js";
import { dataTable, withExtra } from "../ui/layout.js";
import { racerName, tag } from "../ui/people.js";
import { PROVISIONAL, ratingChange } from "../ui/ratings.js";
import { counted, outcome } from "../ui/wording.js";
import { ghostLink, runOf } from "./ghosts.js";

/**
 * @import { Racer, RatingChange } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 */

/** @param {Room} room @param {{ counting: Racer[], voided: Racer[] }} racers @param {boolean} isRated */
export function resultsTable({ seat, info, code }, { counting, voided }, isRated) {
  const standings = [...counting, ...voided];
  const slots = new Map(standings.map((racer) => [racer.seat, h("span")]));
  const rows = standings.map((racer) => {
    const who = racerName(racer, { you: racer.seat === seat, linked: !info.fixture });
    if (racer.hints) who.append(tag(counted(racer.hints, "hint")));
    if (racer.too_fast) who.append(tag("Too fast", "warn"));
    const isVoid = voided.includes(racer);
    if (isVoid) who.append(tag("Void", "warn"));
    const [run, moves] = [!isVoid && runOf(code, racer), counted(racer.moves, "move")];
    const result = isVoid ? h("s", null, outcome(racer)) : outcome(racer);
    return [
      racer.place ?? "–",
      withExtra(who, `${isVoid ? "Does not count" : outcome(racer)} · ${moves}`),
      h("div", null, result, h("small", "under", moves)),
      ...(isRated ? [slots.get(racer.seat)] : []),
      run && ghostLink(`Race the ghost of ${racer.name}`, run),
    ];
  });
  /** @type {[string, string][]} */
  const rating = isRated ? [["Rating", "number"]] : [];
  const table = dataTable(
    [
      ["Place", "place-column"],
      ["Racer", "grow"],
      ["Result", "number extra"],
      ...rating,
      ["Ghost", "number acts"],
    ],
    rows,
  );
  const note = h("p", { class: "muted fine", hidden: true }, PROVISIONAL);
  /** @param {RatingChange[]} changes */
  function showRatings(changes) {
    const bySeat = new Map(changes.map((change) => [change.seat, ratingChange(change)]));
    for (const [each, slot] of slots) fill(slot, bySeat.get(each));
    note.hidden = !changes.some(({ provisional }) => provisional);
  }
  const pace =
    standings.some((racer) => racer.too_fast) &&
    h("p", "muted fine", "Too fast: no person can play at that pace, so the time is in no record.");
  return { el: h("div", "stack", table.el, pace, note), showRatings };
}
