/** Times, places, cards and results as people read them. */

import { rank, suit } from "../engine/cards.js";

/** @import { Racer } from "../net/types.js" */

export const SUIT_NAMES = ["clubs", "diamonds", "hearts", "spades"];

/** `1:07`, or `1:02:07` past an hour. @param {number} ms */
export function clock(ms) {
  const seconds = Math.floor(Math.max(0, ms) / 1000);
  const two = (/** @type {number} */ part) => String(Math.floor(part) % 60).padStart(2, "0");
  const hours = Math.floor(seconds / 3600);
  return `${hours ? `${hours}:${two(seconds / 60)}` : Math.floor(seconds / 60)}:${two(seconds)}`;
}

/** `1:07.4`. @param {number} ms */
export const raceTime = (ms) => `${clock(ms)}.${Math.floor((ms % 1000) / 100)}`;

/** `45 s`, `3 min`, `4 h` or `7 days`. @param {number} seconds */
export function span(seconds) {
  if (seconds > 86_400 && seconds % 86_400 === 0) return `${seconds / 86_400} days`;
  if (seconds >= 3600 && seconds % 3600 === 0) return `${seconds / 3600} h`;
  return seconds > 60 && seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
}

/** @param {number} place */
export function ordinal(place) {
  const teen = place % 100 >= 10 && place % 100 <= 20;
  return place + ((!teen && ["th", "st", "nd", "rd"][place % 10]) || "th");
}

/**
 * `1 move`, `2 moves`.
 * @param {number} count
 * @param {string} noun
 */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** A reason from the server or the rules, as a sentence. @param {string} reason */
export const sentence = (reason) =>
  reason.charAt(0).toUpperCase() + reason.slice(1) + (/[.?!]$/.test(reason) ? "" : ".");

/** Their time if they finished, or else how far they got. @param {Racer} racer */
export function outcome(racer) {
  if (racer.status === "forfeited") return "Forfeited";
  if (racer.status === "disqualified") return "Disqualified";
  return racer.time_ms === null ? `${racer.cards_home}/52` : raceTime(racer.time_ms);
}

/** `queen of hearts`. @param {number} card */
export function cardWords(card) {
  return `${{ 1: "ace", 11: "jack", 12: "queen", 13: "king" }[rank(card)] ?? rank(card)} of ${SUIT_NAMES[suit(card)]}`;
}

/** @param {number} at */
export const day = (at) =>
  new Date(at).toLocaleDateString(undefined, { day: "numeric", month: "short", year: "numeric" });

/** A time where the viewer is, with its zone, and its day unless that is today. @param {number} at */
export function moment(at) {
  const [date, today] = [new Date(at), new Date()];
  /** @type {Intl.DateTimeFormatOptions} */
  const time = { hour: "numeric", minute: "2-digit", timeZoneName: "short" };
  if (date.toDateString() === today.toDateString()) return date.toLocaleTimeString(undefined, time);
  const year = date.getFullYear() === today.getFullYear() ? undefined : "numeric";
  return date.toLocaleString(undefined, { weekday: "short", day: "numeric", month: "short", year, ...time });
}

/** The viewer's, such as `America/New York`. */
export const timeZone = () => Intl.DateTimeFormat().resolvedOptions().timeZone.replaceAll("_", " ");
