/** Which of a host's controls are worth offering. The server lets no host decide a rated race, or take away a win. */

import { isScripted } from "./rated.js";

/** @import { Racer, RoomInfo } from "../net/types.js" */

/** @param {RoomInfo} info */
export function canIntervene({ phase, unrated, last_left }) {
  const isOver = phase === "finished" || phase === "cancelled";
  const isRated = phase === "running" && unrated === null;
  return !isOver && !isRated && last_left === null;
}

/** @param {RoomInfo} info @param {Racer[]} racers */
export const canCancel = (info, racers) =>
  canIntervene(info) && racers.every((racer) => racer.status !== "finished" || isScripted(racer));

/** @param {RoomInfo} info @param {Racer} racer */
export const canDisqualify = (info, { status }) =>
  canIntervene(info) && (status === "racing" || status === "forfeited");
