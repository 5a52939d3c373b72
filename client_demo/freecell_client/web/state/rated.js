/** The figures behind ratings, for explaining them. The server says whether a race is rated. */

/** @import { Racer } from "../net/types.js" */

/** The shortest spectator delay of a rated race, in seconds. */
export const RATED_DELAY = 60;
export const FIRST_RATING = 1500;
/** A rating is provisional until it rests on this many races. */
export const PROVISIONAL_RACES = 10;

/** A bot or a ghost that the server plays, so that no player is in its seat. @param {Racer} racer */
export const isScripted = (racer) => Boolean(racer.strength || racer.ghost);
