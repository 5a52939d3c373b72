/** The first three of a race, and what it did to their ratings. */

import { suitMark } from "../table/face.js";
import { fill, h } from "../ui/dom.js";
import { racerAvatar, racerName } from "../ui/people.js";
import { ratingFigure, ratingShift } from "../ui/ratings.js";
import { ordinal, outcome } from "../ui/wording.js";

/** @import { Racer, RatingChange } from "../net/types.js" */

/**
 * The ratings follow the end by a moment, so a rated race keeps room for them.
 * @param {Racer[]} standings
 * @param {boolean} isRated
 */
export function podium(standings, isRated) {
  const top = standings.filter((racer) => racer.status !== "disqualified").slice(0, 3);
  const slots = top.map(() => h("span", "podium-rating"));
  const steps = top.map((racer, i) =>
    h(
      "li",
      `place-${racer.place}`,
      racerAvatar(racer),
      racerName(racer),
      isRated && slots[i],
      h("div", "step", h("b", null, ordinal(racer.place ?? 0)), outcome(racer)),
    ),
  );
  /** @param {RatingChange[]} changes */
  function showRatings(changes) {
    top.forEach((racer, i) => {
      const change = changes.find(({ seat }) => seat === racer.seat);
      fill(slots[i], change && [ratingFigure(change.after, change.provisional), " ", ratingShift(change)]);
    });
  }
  return { el: h("ol", { class: "podium", "aria-label": "Podium" }, steps), showRatings };
}

export function confetti() {
  const pieces = Array.from({ length: 28 }, (_, i) => {
    const piece = suitMark(i % 4);
    Object.assign(piece.style, {
      left: `${Math.random() * 100}%`,
      animationDelay: `${Math.random() * 1.2}s`,
    });
    return piece;
  });
  return h("div", "confetti", pieces);
}
