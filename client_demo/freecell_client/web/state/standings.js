/** The order of racers, by the merit that the server gives each. */

/** @import { Racer } from "../net/types.js" */

/** @param {Racer} a @param {Racer} b */
function compare(a, b) {
  if (a.place && b.place) return a.place - b.place;
  if (a.merit !== b.merit || a.status === "disqualified") return a.merit - b.merit;
  return b.cards_home - a.cards_home || a.home_ms - b.home_ms;
}

/** Best first, each with a place, which is provisional until the end. @param {Iterable<Racer>} racers */
export function ranked(racers) {
  const order = [...racers].sort((a, b) => compare(a, b) || a.seat - b.seat);
  let place = 0;
  return order.map((racer, i) => {
    if (!i || compare(order[i - 1], racer)) place = i + 1;
    return { ...racer, place };
  });
}
