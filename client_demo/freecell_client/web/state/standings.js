/** The order of racers, by the merit that the server gives each. */

/** @import { Racer } from "../net/protocol.js" */

/** @param {Racer} a @param {Racer} b */
const compare = (a, b) => (a.place && b.place ? a.place - b.place : a.merit - b.merit);

/** Best first, each with a place, which is provisional until the end. @param {Iterable<Racer>} racers */
export function ranked(racers) {
  const order = [...racers].sort((a, b) => compare(a, b) || a.seat - b.seat);
  let place = 0;
  return order.map((racer, i) => {
    if (!i || compare(order[i - 1], racer)) place = i + 1;
    return { ...racer, place };
  });
}
