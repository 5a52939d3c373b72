/** The order of racers, as the server ranks them. */

/** @import { Racer } from "../net/protocol.js" */

const GROUP = { finished: 0, waiting: 1, racing: 1, unfinished: 1, forfeited: 2, disqualified: 3 };

/** Lowest first. Equal merit is an exact tie. @param {Racer} racer */
function merit(racer) {
  const group = GROUP[racer.status];
  if (racer.status === "finished") return [group, racer.time_ms ?? 0, racer.moves];
  return racer.status === "disqualified" ? [group, 0, 0] : [group, -racer.cards_home, racer.home_ms];
}

/** @param {Racer} a @param {Racer} b */
function compare(a, b) {
  if (a.place && b.place) return a.place - b.place;
  const [ours, theirs] = [merit(a), merit(b)];
  return ours[0] - theirs[0] || ours[1] - theirs[1] || ours[2] - theirs[2];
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
