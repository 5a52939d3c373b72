/** Formats, phases and matches as people read them. */

import { isOpeningBye } from "../state/bracket.js";
import { h } from "../ui/dom.js";
import { tag } from "../ui/people.js";
import { ordinal } from "../ui/wording.js";

/**
 * @import { Format, Match, Slot, TournamentPhase, TournamentSettings } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 */

const RACERS_NAMED = 4;

/** @type {Record<Format, string>} */
const FORMATS = {
  single: "Single elimination",
  double: "Double elimination",
  "round-robin": "Round robin",
  swiss: "Swiss",
  heats: "Heats",
};

/** @param {Format} format */
export const formatName = (format) => FORMATS[format] ?? format;

/** @type {Record<TournamentSettings["seeding"], string>} */
export const SEEDINGS = { list: "By the list", random: "At random", rating: "By rating" };

/** @type {Record<TournamentPhase, [words: string, kind: string]>} */
const PHASES = {
  registration: ["Registration", "you"],
  check_in: ["Check-in", "warn"],
  running: ["Live", "live"],
  finished: ["Finished", ""],
  cancelled: ["Cancelled", ""],
};

/** @param {TournamentPhase} phase */
export const phaseTag = (phase, paused = false) =>
  paused && phase === "running" ? tag("Paused", "warn") : tag(...PHASES[phase]);

/** For a knockout that follows groups, in place of a registration that it does not have. */
export const upNextTag = () => tag("Up next");

/** `3`, `2½` or `4.25`. @param {number | null} value */
export function points(value) {
  if (value === null) return "";
  return value % 1 === 0.5 ? `${Math.floor(value) || ""}½` : String(value);
}

/** `1 pt` or `2½ pts`. @param {number} value */
export const pointsWords = (value) => `${points(value)} ${value === 1 ? "pt" : "pts"}`;

/**
 * Who will fill a slot that is still empty.
 * @param {Tournament} t
 * @param {Slot} slot
 * @returns {string}
 */
export function awaited(t, slot) {
  const source = t.match(slot.source);
  if (slot.bye || !source) return "Bye";
  if (source.stage === "heat") return `${ordinal(slot.source_place ?? 1)} in ${source.id}`;
  const passing = isOpeningBye(source) && source.slots.find((each) => !each.bye);
  if (passing) return awaited(t, passing);
  return `${slot.source_place === 1 ? "Winner" : "Loser"} of ${source.id}`;
}

/**
 * Such as `1–0`, while a match of several games is under way and someone has won one. Otherwise empty.
 * @param {Tournament} t
 * @param {Match | null} match
 * @param {number} [first] The entrant whose games come first.
 */
export function gamesScore(t, match, first) {
  if (match?.status !== "playing" || t.info.settings.best_of === 1) return "";
  const games = match.slots.map(({ score }) => score);
  if (match.slots[1].entrant === first) games.reverse();
  return games.some(Boolean) ? games.join("–") : "";
}

/**
 * `Rook v Lark`, `Rook 1–0 Lark` or a heat's racers, with each name isolated.
 * @param {Tournament} t
 * @param {Match} match
 */
export function pairing(t, match) {
  const isHeat = match.stage === "heat";
  const slots = match.slots.filter((slot) => !(isHeat && slot.bye));
  const names = slots
    .slice(0, RACERS_NAMED)
    .flatMap((slot, i) => [
      i > 0 && h("span", "versus", isHeat ? ", " : ` ${gamesScore(t, match) || "v"} `),
      h("bdi", null, t.entrant(slot.entrant)?.name ?? awaited(t, slot)),
    ]);
  const more = slots.length - RACERS_NAMED;
  return h("span", null, names, more > 0 && h("span", "versus", ` and ${more} more`));
}

/** How a match was settled, where the score does not say. @param {Match} match */
export function verdict({ how, draw }) {
  if (how === "played") return draw ? "Draw" : "";
  const words = {
    bye: "Bye",
    walkover: "Walkover",
    no_show: "No-show",
    seed: "Tie: on seed",
    organiser: "Corrected",
  };
  return how ? (words[how] ?? how) : "";
}
