/**
 * Calling a player to the quick race that they waited for.
 *
 * To enter its room is to be ready for a rated race. So only someone who has used the page lately, and is
 * not busy with something that matters, is taken there. Anyone else has to press a button.
 */

import { call } from "../alerts/call.js";
import { button } from "../ui/controls.js";
import { deadline, tickDeadlines } from "../ui/deadline.js";
import { fill } from "../ui/dom.js";
import { navigate, routerEvents } from "../ui/router.js";
import { noticeRow } from "./notice-row.js";
import { lastPractice, shownRoom } from "./practice.js";

const ROLL_CALL_MS = 20_000;
const AWAY_MS = 60_000;
/** Time to put a card down and read the notice. */
const WARNING_MS = 3000;

let usedAt = Date.now();
for (const type of ["pointerdown", "pointermove", "keydown", "wheel"]) {
  addEventListener(type, () => (usedAt = Date.now()), { capture: true, passive: true });
}

export const isOnQueuePage = () => /^\/quick\/?$/.test(location.pathname);

function isBusy() {
  if (shownRoom() && shownRoom() !== lastPractice()) return true;
  return document.querySelector("dialog[open], textarea:focus, input:focus") !== null;
}

/**
 * @param {string} code
 * @param {HTMLElement} bar Where the notice goes.
 * @param {AbortSignal} signal Must abort once `ended` is called.
 * @param {(isMissed: boolean) => void} ended
 */
export function callToMatch(code, bar, signal, ended) {
  const path = `/r/${code}`;
  // The room takes the queue page's place, so that a step back does not join the queue again.
  const go = () => navigate(path, { replace: isOnQueuePage() });
  if (location.pathname === path) return ended(false);
  // The call outlasts the notice: a hidden tab goes on calling after it has gone to the room.
  const calling = new AbortController();
  setTimeout(() => calling.abort(), ROLL_CALL_MS);
  call({ kind: "opponent", title: "Rival found", body: "Your quick race is ready.", signal: calling.signal });
  routerEvents.addEventListener("change", () => location.pathname === path && ended(false), { signal });

  const isTaken = Date.now() - usedAt < AWAY_MS && !isBusy();
  if (isTaken && (isOnQueuePage() || document.hidden)) return go();
  const ms = isTaken ? WARNING_MS : ROLL_CALL_MS;
  const timer = setTimeout(isTaken ? go : () => ended(true), ms);
  signal.addEventListener("abort", () => clearTimeout(timer));
  function decline() {
    calling.abort();
    ended(false);
  }
  const left = deadline(Date, Date.now() + ms);
  const row = noticeRow(
    "due",
    "Rival found",
    isTaken ? ["Going there in ", left] : [left, " to join"],
    button("Race now", go, { kind: "small primary" }),
    button("Not now", decline, { kind: "small" }),
  );
  fill(bar, row);
  tickDeadlines(Date, signal, bar);
}
