/** Whether a race is rated, as the server will judge it. */

/** @import { Racer, RoomInfo, Settings, Unrated } from "../net/protocol.js" */

/** The shortest spectator delay of a rated race, in seconds. */
export const RATED_DELAY = 60;
export const FIRST_RATING = 1500;
/** A rating is provisional until it rests on this many races. */
export const PROVISIONAL_RACES = 10;

/** A bot or a ghost that the server plays, so that no player is in its seat. @param {Racer} racer */
export const isScripted = (racer) => Boolean(racer.strength || racer.ghost);

/**
 * The setting that keeps a race from being rated, if one does.
 * @param {Pick<Settings, "size" | "deal" | "hints" | "rivals" | "spectator_delay">} settings
 * @returns {Unrated | null}
 */
export function unratedBy({ size, deal, hints, rivals, spectator_delay }) {
  if (size < 2) return "alone";
  if (deal !== null) return "deal";
  if (hints) return "hints";
  if (rivals === "boards") return "rivals";
  return spectator_delay !== null && spectator_delay < RATED_DELAY ? "delay" : null;
}

/**
 * Why a room's race is not rated, or null. Before the start the server judges only the settings, so the
 * seats are judged here.
 * @param {RoomInfo} info
 * @param {Racer[]} racers
 * @returns {Unrated | null}
 */
export function whyUnrated({ unrated, phase, settings, host }, racers) {
  // A ghost's deal is chosen for it, but the ghost is the reason that a person would give.
  if (racers.some((racer) => racer.ghost)) return "bots";
  if (unrated || (phase !== "open" && phase !== "countdown")) return unrated;
  if (racers.some((racer) => racer.bot)) return "bots";
  // The caster link goes to the room's creator, who is nearly always still its host.
  return settings.caster && racers.some((racer) => racer.player === host?.id) ? "caster" : null;
}
