/** Showing a rating, and what a race did to one. */

import { readPlayer } from "../net/api.js";
import { identity } from "../state/identity.js";
import { PROVISIONAL_RACES } from "../state/rated.js";
import { attempt } from "./controls.js";
import { fill, h } from "./dom.js";
import { playerPath } from "./people.js";

/** @import { RatingChange } from "../net/types.js" */

export const PROVISIONAL = `A rating with ? is provisional: it rests on fewer than ${PROVISIONAL_RACES} races, and still moves fast.`;

export const HELD_BACK =
  "Points won from new names are held back: the leaderboard does not count them yet, so throwaway names lift nobody.";

/** `1563`, or `1563?` while it is provisional. @param {number} rating @param {boolean} provisional */
export function ratingFigure(rating, provisional) {
  const mark = h("span", { class: "provisional", title: "Provisional", "aria-hidden": "true" }, "?");
  return h("span", "rating", rating, provisional && [mark, h("span", "unseen", " (provisional)")]);
}

/** `+63`, `−12` or `±0`. @param {RatingChange} change */
export function ratingShift({ before, after }) {
  const [kind, sign] = after > before ? ["gain", "+"] : after < before ? ["loss", "−"] : ["level", "±"];
  return h("span", `shift ${kind}`, `${sign}${Math.abs(after - before)}`);
}

/** The difference, with the rating before and after it. @param {RatingChange} change */
export function ratingChange(change) {
  const to = [h("span", { "aria-hidden": "true" }, " → "), h("span", "unseen", " to ")];
  return h(
    "span",
    "rating-change",
    ratingShift(change),
    " ",
    h("small", null, change.before, to, ratingFigure(change.after, change.provisional)),
  );
}

/** This browser's player's rating, as a link to their page. It stays hidden if they have none. */
export function ownRating() {
  const name = identity()?.name;
  const el = h("a", { class: "own-rating", href: name && playerPath(name), hidden: true });
  async function load() {
    const rating = name && (await readPlayer(name, 0, 1)).rating;
    if (!rating) return;
    // In a sentence, the mark would read as a question.
    fill(el, "Your rating: ", ratingFigure(rating.rating, false), rating.provisional && " (provisional)");
    el.hidden = false;
  }
  // The page is whole without it.
  attempt(load, () => {});
  return el;
}
