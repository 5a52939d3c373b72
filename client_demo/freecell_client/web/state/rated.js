/** The figures behind ratings, for explaining them. The server says whether a room that exists is rated. */

/** @import { Racer, Settings, Unrated } from "../net/types.js" */

/** The shortest spectator delay of a rated race, in seconds. */
export const RATED_DELAY = 60;
export const FIRST_RATING = 1500;
/** A rating is provisional until it rests on this many races. */
export const PROVISIONAL_RACES = 10;

/**
 * For a room that is yet to be created, by a host who will race in it or not.
 * @param {Omit<Settings, "deal"> & { deal: unknown }} settings Any deal but null is a chosen one.
 * @param {boolean} seated
 * @returns {Unrated | null}
 */
export function unratedBecause({ size, deal, hints, rivals, spectator_delay, caster }, seated) {
  if (size < 2) return "alone";
  if (deal !== null) return "deal";
  if (hints) return "hints";
  if (rivals === "boards") return "rivals";
  if (spectator_delay !== null && spectator_delay < RATED_DELAY) return "delay";
  return caster && seated ? "caster" : null;
}

/** A bot or a ghost that the server plays, so that no player is in its seat. @param {Racer} racer */
export const isScripted = (racer) => Boolean(racer.strength || racer.ghost);
