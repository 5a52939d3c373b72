/** What a room's racers hear and feel. Spectators get none of it. */

import { within } from "../ui/dom.js";
import { awakeSwitch } from "./awake.js";
import { call, callBack } from "./call.js";
import { sound } from "./sound.js";
import { vibrate } from "./vibration.js";

/**
 * @import { Racer } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 */

/** Only the end of a long countdown ticks. */
const TICKS = 5;

/**
 * Alert the player to what happens from now on, so that a reload replays nothing.
 * @param {Room} room One that has been entered.
 * @param {AbortSignal} signal
 */
export function alertsFor(room, signal) {
  const stayAwake = awakeSwitch(signal);
  let { phase } = room.info;
  /** A call is withdrawn when the phase that it was made in ends. */
  let phaseLife = within(signal);
  let known = new Map(room.mirror.racers);

  function notePhase() {
    if (room.info.phase === phase) return;
    phase = room.info.phase;
    phaseLife.abort();
    phaseLife = within(signal);
    if (!room.me) return;
    if (phase === "countdown") {
      tickDown(room, phaseLife.signal);
      callBack({ title: "Your race is about to start", signal: phaseLife.signal });
    } else if (phase === "running") {
      call({ kind: "start", title: "Your race has started", signal: phaseLife.signal });
    }
  }

  function noteRacers() {
    const before = known;
    known = new Map(room.mirror.racers);
    const wasRacing = room.me && before.get(room.me.seat)?.status === "racing";
    for (const racer of known.values()) {
      const earlier = before.get(racer.seat);
      if (earlier?.player !== racer.player) announceArrival(room, racer, phaseLife.signal);
      else if (wasRacing && racer.status === "finished" && earlier.status !== "finished") {
        const isMine = racer.seat === room.seat;
        sound(isMine ? "win" : "rival");
        vibrate(isMine ? [60, 60, 60, 60, 160] : [60]);
      }
    }
  }

  const noteSeat = () => stayAwake(room.me !== null && !room.isOver && !room.connection.failure);

  room.listen((message) => {
    notePhase();
    if (message?.t === "racer" || message?.t === "gone" || message?.t === "snapshot") noteRacers();
    noteSeat();
  }, signal);
  noteSeat();
  if (phase === "countdown" && room.me) tickDown(room, phaseLife.signal);
}

/** @param {Room} room @param {Racer} racer @param {AbortSignal} signal */
function announceArrival(room, racer, signal) {
  // A quick race's players have been called by the queue.
  const isMyLobby = (room.me || room.isHost) && room.info.phase === "open" && !room.info.quick;
  const isGuest = racer.player !== room.player?.id && !racer.strength && !racer.ghost;
  if (!document.hidden || !isMyLobby || !isGuest) return;
  call({ kind: "opponent", title: `${racer.name} has joined`, body: `Room ${room.code}`, signal });
}

/** Tick as each second of the countdown begins. @param {Room} room @param {AbortSignal} signal */
function tickDown(room, signal) {
  let timer = 0;
  let ticked = Infinity;
  function tick() {
    const left = (room.info.starts_at ?? 0) - room.connection.now();
    if (left <= 0 || !room.me) return;
    const seconds = Math.ceil(left / 1000);
    if (seconds < ticked && seconds <= TICKS) sound("tick");
    ticked = seconds;
    timer = setTimeout(tick, left % 1000);
  }
  signal.addEventListener("abort", () => clearTimeout(timer));
  tick();
}
