/** Asking a room for the analysis of the boards on the screen, for as long as they are watched. */

import { Refusal, refusedAs } from "../net/protocol.js";
import { every } from "../ui/dom.js";
import { Commentary } from "./commentary.js";

/**
 * @import { Message, Verdict } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 */

/** How often it looks for a change of the boards in view, and for verdicts that have gone out of date. */
const TICK_MS = 400;

/**
 * @param {Room} room
 * @param {AbortSignal} signal
 * @param {() => number[]} seatsInView
 * @param {() => void} changed Called when the passing of time may have changed a verdict.
 */
export function liveAnalysis(room, signal, seatsInView, changed) {
  const commentary = new Commentary();
  /** The seats that this connection has been asked for. Null if it must be asked anew. @type {string | null} */
  let asked = null;
  /** @type {number[]} */
  let seats = [];

  /** @param {number[]} wanted */
  function ask(wanted) {
    if (room.connection.state !== "online" || wanted.join() === (asked ?? "")) return;
    asked = wanted.join();
    room.connection.request({ t: "analyse", seats: wanted }).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      if (refusedAs(error, "limit", "unavailable")) asked = null;
    });
  }

  function tick() {
    const inView = seatsInView();
    // On a phone the splits lie below the boards, and asking for no board would stop them too.
    if (inView.length) seats = inView;
    ask(mayAnalyse(room) && !document.hidden ? seats : []);
    if (commentary.hasVerdicts) changed();
  }

  /** A delayed board's number of actions is not known. @param {Verdict} verdict */
  const isBehind = ({ seat, after }) =>
    (room.mirror.sight === "live" || seat === room.seat) &&
    after < (room.mirror.racers.get(seat)?.moves ?? 0);

  /** @param {Message | null} message */
  function hear(message) {
    const now = performance.now();
    if (room.connection.state !== "online") asked = null;
    if (message?.t === "analysis") commentary.receive(message, now, isBehind);
    else if (message?.t === "delayed" || (message?.t === "m" && (message.m || message.r))) {
      commentary.boardMoved(message.s, now, message.r);
    } else if (message?.t === "snapshot") {
      for (const { seat } of message.racers) commentary.boardMoved(seat, now);
      asked = null;
    }
  }

  room.listen(hear, signal);
  every(TICK_MS, signal, tick);
  signal.addEventListener("abort", () => ask([]));
  return commentary;
}

/** @param {Room} room */
function mayAnalyse({ info, mirror, me }) {
  const hasBegun = info.phase === "running" || info.phase === "finished";
  return hasBegun && mirror.sight !== "none" && me?.status !== "racing";
}
