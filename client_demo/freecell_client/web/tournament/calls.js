/** Telling a player, on whatever page they are, that a tournament is waiting for them or has stopped waiting. */

import { call as callPlayer } from "../alerts/call.js";
import { callTo, lossIn } from "../state/calls.js";
import { StoredMap } from "../state/storage.js";
import { button, linkButton } from "../ui/controls.js";
import { h, redrawing, within } from "../ui/dom.js";
import { noticeBar } from "../ui/notice-bar.js";
import { routerEvents } from "../ui/router.js";
import { span } from "../ui/wording.js";
import { deadline, tickDeadlines } from "../ui/deadline.js";

/**
 * @import { Standing } from "../net/types.js"
 * @import { Call } from "../state/calls.js"
 * @import { Tournament } from "../state/tournament.js"
 * @import { Child } from "../ui/dom.js"
 * @typedef {object} Summons What a player was called to. Both are null for check-in.
 * @property {string | null} match
 * @property {string | null} race
 * @typedef {Summons & { name: string, how: keyof typeof LOSSES }} Loss
 */

const HEADLINES = {
  check_in: "Check-in is open",
  ready: "Your match is ready",
  paused: "Your match is paused",
  begun: "Your game has begun",
};
const LOSSES = {
  absent: "You did not check in, so it started without you.",
  no_show: "You were not there in time, and lost your match.",
  lost: "You lost your match.",
  cut: "The groups are over, and you are not in the knockout.",
};

/** By tournament. Stored, so that a browser that was closed at the deadline still tells. @type {StoredMap<Summons>} */
const lastCalls = new StoredMap("last-calls", 5);
/** By tournament, those that the player has yet to dismiss. @type {StoredMap<Loss>} */
const losses = new StoredMap("losses", 5);

const lossRows = h("div");
const drawLosses = redrawing(lossRows, (/** @type {[string, Loss][]} */ all) => all.map(lossRow));

/** Show the losses that have not been dismissed. */
export function showLosses() {
  if (!lossRows.isConnected) noticeBar.append(lossRows);
  drawLosses(losses.entries());
}

/** It is taken back if they come in as a reserve. @param {Tournament} knockout */
export function showMissedCut({ code, info }) {
  losses.set(code, { match: null, race: null, name: info.name, how: "cut" });
  showLosses();
}

/**
 * Keep a tournament's notices up to date until `signal` aborts.
 * @param {Tournament} t
 * @param {AbortSignal} signal
 */
export function showCalls(t, signal) {
  const el = h("div");
  const draw = redrawing(
    el,
    (/** @type {[Call | null, string, string]} */ [call, path]) => call && callRow(t, call, path),
  );
  const alertTo = callAlerts(t, signal);
  function update() {
    const me = t.isKnown ? t.me : null;
    if (!me) return;
    const call = callTo(t.info, me);
    alertTo(call, me.race);
    noteLoss(t, me);
    if (call) lastCalls.set(t.code, { match: me.race && me.match, race: me.race });
    const path = me.race ? `/r/${me.race}` : `/t/${t.code}`;
    // That page shows the deadline itself.
    draw([location.pathname === path ? null : call, path, t.info.name]);
    showLosses();
  }
  noticeBar.prepend(el);
  signal.addEventListener("abort", () => el.remove());
  routerEvents.addEventListener("change", update, { signal });
  t.listen(update, signal);
  tickDeadlines(t.connection, signal, el);
  update();
}

/**
 * A function that is told the present call and its room, and alerts the player when they are new.
 * @param {Tournament} t
 * @param {AbortSignal} signal
 * @returns {(call: Call | null, race: string | null) => void}
 */
function callAlerts(t, signal) {
  /** @type {{ kind: Call["kind"] | null, race: string | null, life: AbortController } | null} */
  let last = null;
  return (call, race) => {
    const kind = call?.kind ?? null;
    if (last?.kind === kind && last.race === race) return;
    // Whoever has just loaded the page can see the call, and a room announces its own start.
    const isKnown = last ? kind === "begun" && last.race === race : !document.hidden;
    last?.life.abort();
    last = { kind, race, life: within(signal) };
    if (!kind || kind === "paused" || isKnown) return;
    callPlayer({ kind: "match", title: HEADLINES[kind], body: t.info.name, signal: last.life.signal });
  };
}

/** @param {Tournament} t @param {Standing} me */
function noteLoss(t, me) {
  const told = losses.get(t.code);
  // An organiser can take a loss back.
  if (told && !lossOf(t, me, told)) losses.set(t.code, null);

  const last = lastCalls.get(t.code);
  const how = last && lossOf(t, me, last);
  if (!how) return;
  lastCalls.set(t.code, null);
  // The tournament's page says who lost, but only the room says that time ran out.
  const isOnPage = how !== "no_show" && location.pathname === `/t/${t.code}`;
  const isInRoom = location.pathname === `/r/${last.race}`;
  if (!isOnPage && !isInRoom) losses.set(t.code, { ...last, name: t.info.name, how });
}

/** @param {Tournament} t @param {Standing} me @param {Summons} summons */
function lossOf(t, me, summons) {
  if (summons.match === null) return me.status === "absent" ? "absent" : null;
  const match = t.match(summons.match);
  return match && lossIn(match, me.entrant);
}

/** @param {Tournament} t @param {Call} call @param {string} path */
function callRow(t, { kind, until }, path) {
  const left = until !== null && deadline(t.connection, until);
  const detail = {
    check_in: left ? [left, " to check in"] : ["Check in, or it starts without you"],
    ready: [left, " to get ready, or you lose"],
    paused: ["No deadline until play resumes"],
    begun: [`Miss its first ${span(t.info.settings.no_show)} and you lose`],
  }[kind];
  const label = kind === "check_in" ? "Go to check-in" : "Go to match";
  return row(
    "due",
    HEADLINES[kind],
    t.info.name,
    detail,
    linkButton(label, path, { kind: "small", key: "call" }),
  );
}

/** @param {[code: string, loss: Loss]} entry */
function lossRow([code, { name, how }]) {
  function dismiss() {
    losses.set(code, null);
    showLosses();
  }
  const link = h("a", { href: `/t/${code}` }, h("bdi", null, name));
  const close = button("Dismiss", dismiss, { icon: "close", bare: true, kind: "quiet" });
  return row("lost", LOSSES[how], null, [link], close);
}

/**
 * The detail is outside the alert, or a screen reader would read out every second of a countdown.
 * @param {string} kind
 * @param {string} headline
 * @param {string | null} name
 * @param {Child[]} detail
 * @param {HTMLElement} action
 */
function row(kind, headline, name, detail, action) {
  const alert = h("p", { role: "alert" }, h("b", null, headline), name && h("bdi", null, name));
  return h("div", `notice-row ${kind}`, h("div", null, alert, h("p", null, detail)), action);
}
