/** Saying whether a room's race is rated, and if it is not, why. */

import { RATED_DELAY } from "../state/rated.js";
import { h, redrawing } from "../ui/dom.js";
import { tag } from "../ui/people.js";

/**
 * @import { Ruling, Unrated } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 */

/** @type {Record<Unrated, string>} */
const REASONS = {
  deal: "The deal is chosen, not drawn.",
  hints: "Hints are allowed.",
  rivals: "Racers can see each other's boards.",
  delay: `A rated race keeps spectators at least ${RATED_DELAY} s behind.`,
  caster: "A racer holds the caster link.",
  bots: "A bot or a ghost has a seat.",
  alone: "It takes two people or more.",
  pace: "A win came faster than a person can play.",
  interrupted: "The server was out for part of the race.",
};

/** @type {Record<Ruling, [mark: string, words: string]>} */
const RULINGS = {
  corrected: [
    "Corrected",
    "An organiser or a moderator corrected this result. The places are as raced, and the ratings as corrected.",
  ],
  voided: ["Void", "An organiser or a moderator voided this result, so it changes no rating."],
};

export const ratedTag = () => tag("Rated", "gold");

/** Call `update` when the room changes. @param {Room} room */
export function ratedNote(room) {
  const el = h("p", "rated-note");
  const draw = redrawing(
    el,
    (/** @type {[Unrated | null, Ruling | null, boolean]} */ [why, ruling, hasVoid]) => {
      if (hasVoid && ruling !== "voided") {
        return [
          tag("Corrected", "warn"),
          " A result in this race is void, and the others are placed without it.",
        ];
      }
      if (why && ruling !== "voided") return [tag("Not rated"), " ", REASONS[why] ?? why];
      if (ruling) return [tag(RULINGS[ruling][0], "warn"), " ", RULINGS[ruling][1]];
      return [ratedTag(), " ", !room.isOver && "The result changes everyone's rating."];
    },
  );
  return {
    el,
    update: () =>
      draw([room.info.unrated, room.ratings?.ruling ?? null, Boolean(room.ratings?.after_voids?.length)]),
  };
}
