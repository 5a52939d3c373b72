/** Ghosts: the links that lead to one, challenging a friend, and how a race against one went. */

import { about, readRace } from "../net/api.js";
import { attempt, button, copyField, isLoopback, linkButton, sharingAdvice } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { raceTime } from "../ui/wording.js";
import { isVoid } from "./voids.js";

/**
 * @import { Ghost, Racer } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 */

/** The moves that a run needs to be offered as a ghost, unless it won. */
const SHORTEST_RUN = 10;

/** @param {Ghost} ghost */
export const ghostPath = ({ race, seat }) => `/ghost/${race}/${seat}`;

/** A small link for a row of a table. @param {string} label @param {Ghost} ghost */
export const ghostLink = (label, ghost) =>
  linkButton(label, ghostPath(ghost), { icon: "ghost", bare: true, kind: "quiet small" });

/**
 * The run in a seat of a finished race, or null if it is too short to race. A ghost's seat gives its original.
 * @param {string} race
 * @param {Racer} racer
 * @returns {Ghost | null}
 */
export const runOf = (race, { ghost, seat, moves, status }) =>
  ghost ?? (status === "finished" || moves >= SHORTEST_RUN ? { race, seat } : null);

/** @param {Ghost} run @param {Racer} me */
export async function openChallenge(run, me) {
  const url = (await about()).url + ghostPath(run);
  const text =
    me.time_ms === null
      ? `I got ${me.cards_home} cards home on this FreeCell deal. Can you do better?`
      : `I won this FreeCell deal in ${raceTime(me.time_ms)}. Can you beat that?`;
  // It rejects if the person closes the sheet.
  const share = () => navigator.share({ text, url }).catch(() => {});
  openDialog(
    "Challenge a friend",
    h(
      "p",
      "muted",
      "Whoever opens this link races your ghost: your run, at its real pace, whenever they like.",
    ),
    copyField("Challenge link", url),
    isLoopback(url) && h("p", "callout", sharingAdvice(url)),
    "share" in navigator && button("Share", share, { kind: "primary", icon: "send" }),
  );
}

/**
 * How your result compares with the ghost's recorded one, which the race itself may have cut short. Null
 * if the room has no ghost.
 * @param {Room} room
 */
export function ghostComparison({ racers, me }) {
  const ghost = racers.find((racer) => racer.ghost)?.ghost;
  if (!ghost) return null;
  const el = h("p", "lead comparison");
  const load = async () => {
    const { standings, after_voids } = await readRace(ghost.race);
    const original = standings.find(({ seat }) => seat === ghost.seat);
    if (isVoid(after_voids, ghost.seat)) fill(el, "This ghost's run is void, so its time does not count.");
    else if (original) fill(el, compare(me, original));
  };
  // The results are whole without it.
  attempt(load, () => {});
  return el;
}

/** @param {Racer | null} me @param {Racer} original */
function compare(me, { name, time_ms, cards_home }) {
  const who = h("bdi", null, name);
  if (time_ms === null) return [who, `'s recorded run ended with ${cards_home} of 52 cards home.`];
  const theirs = [who, `'s recorded ${raceTime(time_ms)}`];
  if (me?.status !== "finished" || me.time_ms === null) return ["The time to beat is ", ...theirs, "."];
  // In the tenths that are shown, so that the figures add up.
  const lead = Math.floor(time_ms / 100) - Math.floor(me.time_ms / 100);
  if (!lead) return ["You were within a tenth of a second of ", ...theirs, "."];
  const gap = Math.abs(lead) < 600 ? `${(Math.abs(lead) / 10).toFixed(1)} s` : raceTime(Math.abs(lead) * 100);
  return ["You were ", h("b", null, `${gap} ${lead > 0 ? "faster" : "slower"}`), " than ", ...theirs, "."];
}
