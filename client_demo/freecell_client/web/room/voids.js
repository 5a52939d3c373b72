/** A finished race as it counts, once a moderator or an organiser has voided a result in it. */

/** @import { Placing, Racer } from "../net/types.js" */

/** @param {Placing[]} afterVoids @param {number | null} seat */
export const isVoid = (afterVoids, seat) =>
  afterVoids.some((each) => each.seat === seat && each.place === null);

/**
 * Those whose results count, with the places that they now have, and the rest, who have none.
 * @param {Racer[]} standings As raced.
 * @param {Placing[]} afterVoids
 * @returns {{ counting: Racer[], voided: Racer[] }}
 */
export function splitByVoids(standings, afterVoids) {
  if (!afterVoids.length) return { counting: standings, voided: [] };
  const places = new Map(afterVoids.map(({ seat, place }) => [seat, place]));
  const placed = standings.map((racer) => ({ ...racer, place: places.get(racer.seat) ?? null }));
  return {
    counting: placed.filter(({ place }) => place !== null).sort((a, b) => (a.place ?? 0) - (b.place ?? 0)),
    voided: placed.filter(({ place }) => place === null),
  };
}
