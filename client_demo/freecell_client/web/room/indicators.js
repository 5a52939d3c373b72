/** The race clock, by the server's time, and the state of the connection. */

import { every, h, setText } from "../ui/dom.js";
import { clock, counted } from "../ui/wording.js";

/** @import { Room } from "../state/room.js" */

const URGENT_MS = 30_000;
const SLOW_MS = 1500;
const PING_MS = 4000;
/** Best first, each with the round trip that it stays under. */
const QUALITIES = [
  { word: "Good", bars: 3, under: 150 },
  { word: "Fair", bars: 2, under: 400 },
  { word: "Poor", bars: 1, under: Infinity },
];

/**
 * A number with a word under it.
 * @param {string} label
 * @param {string} kind
 * @param {string} first The number to begin with.
 */
export function gauge(label, kind = "", first = "") {
  const [value, caption] = [h("b", null, first), h("span", null, label)];
  return { el: h("div", `gauge ${kind}`, value, caption), value, caption };
}

/** @param {Room} room @param {AbortSignal} signal */
export function raceClock(room, signal) {
  const { el, value, caption } = gauge("", "clock");
  el.setAttribute("role", "timer");
  const tick = () => {
    const { starts_at, ends_at, settings, phase } = room.info;
    const now = room.connection.now();
    const until = room.isOver ? (ends_at ?? now) : now;
    const left = phase === "countdown" ? settings.time_limit * 1000 : (ends_at ?? now) - now;
    const graced = phase === "running" && (ends_at ?? 0) < (starts_at ?? 0) + settings.time_limit * 1000;
    setText(value, clock(room.me?.time_ms ?? until - (starts_at ?? until)));
    setText(caption, room.isOver || left > 3_600_000 ? "time" : `${clock(left + 999)} left`);
    el.classList.toggle("urgent", !room.isOver && (graced || left < URGENT_MS));
  };
  every(100, signal, tick);
  tick();
  return el;
}

/**
 * The seconds to the start, over whatever it is put in.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function countdown(room, signal) {
  const el = h("div", { class: "countdown", role: "timer", "aria-live": "assertive" });
  let shown = 0;
  const tick = () => {
    el.hidden = room.info.phase !== "countdown";
    const seconds = Math.max(1, Math.ceil(((room.info.starts_at ?? 0) - room.connection.now()) / 1000));
    if (el.hidden || seconds === shown) return;
    shown = seconds;
    el.replaceChildren(h("b", null, seconds));
  };
  every(50, signal, tick);
  room.listen((message) => message?.t === "snapshot" && tick(), signal);
  tick();
  return el;
}

/**
 * How good the connection is, or what is wrong with it. A screen reader hears of changes to the words alone.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function connectionBadge(room, signal) {
  const [words, noun, detail] = [h("span"), h("span", "noun"), h("span", "detail")];
  const bars = h("span", "bars", h("i"), h("i"), h("i"));
  const el = h("div", "connection", bars, h("span", { role: "status" }, words, noun), detail);
  let [confirmed, confirmedAt] = [0, 0];
  const tick = () => {
    const { state, wire } = room.connection;
    if (!room.pending || room.moves - room.pending !== confirmed) {
      [confirmed, confirmedAt] = [room.moves - room.pending, performance.now()];
    }
    const slow = wire?.stalled || performance.now() - confirmedAt > SLOW_MS;
    const kind = state !== "online" ? "lost" : slow ? "slow" : "online";
    // Only racers measure: a crowd of spectators would ping for nothing.
    const isMeasured = kind === "online" && room.me !== null;
    if (isMeasured) wire?.pingIfOlderThan(PING_MS);
    const trip = isMeasured ? (wire?.roundTrip ?? null) : null;
    const quality = trip === null ? null : QUALITIES.find(({ under }) => trip < under);
    el.dataset.state = kind;
    el.dataset.bars = String(quality?.bars ?? (kind === "online" ? 3 : 0));
    const plainly = { online: quality?.word ?? "Online", lost: "Reconnecting", slow: "Waiting" }[kind];
    setText(words, wire?.stalled ? "Server can't save" : plainly);
    setText(noun, quality ? " connection" : "");
    const unsent = kind !== "online" && room.pending ? `${counted(room.pending, "move")} to send` : "";
    setText(detail, trip === null ? unsent : `${Math.ceil(trip)} ms`);
  };
  every(250, signal, tick);
  tick();
  return el;
}
