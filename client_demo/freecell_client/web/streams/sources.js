/** Where an overlay's scenes come from: a room and its rematches, or a tournament and its games. */

import { refusedAs } from "../net/protocol.js";
import { knockoutOf } from "../state/groups.js";
import { follow } from "../state/tournament.js";
import { within } from "../ui/dom.js";
import { Coverage } from "./coverage.js";
import { LINGER_MS } from "./director.js";
import { WatchedRoom } from "./watched-room.js";
import { plainScene, raceScene, tournamentScene } from "./scenes.js";

/**
 * @import { Refusal } from "../net/protocol.js"
 * @import { Scene } from "./scenes.js"
 * @typedef {() => Scene | null} Source Gives the scene of the moment, or null if there is none yet.
 */

/** A link gives up when the server does not know its code. After this long it is tried again. */
const RETRY_MS = 5000;

/**
 * It never gives up, since nobody is there to reload an overlay.
 * @param {string} code A room's or a tournament's.
 * @param {string | null} match The match to stay with.
 * @param {AbortSignal} signal
 * @returns {Source}
 */
export function sourceOf(code, match, signal) {
  let life = within(signal);
  let source = roomSource(code, life.signal);
  let isRoom = true;
  /** @type {Scene | null} */
  let last = null;
  let retryAt = 0;

  /** @param {boolean} asRoom */
  function begin(asRoom) {
    life.abort();
    [life, isRoom, retryAt] = [within(signal), asRoom, 0];
    source = asRoom ? roomSource(code, life.signal) : tournamentSource(code, match, life.signal);
  }

  return () => {
    const failure = source.failure();
    if (!failure) {
      last = source.scene() ?? last;
      return last;
    }
    const isUnknown = refusedAs(failure, "not_found");
    if (isRoom && isUnknown) begin(false);
    else if (!retryAt) {
      retryAt = performance.now() + RETRY_MS;
      if (isUnknown) last = plainScene("No room or tournament has this code");
    } else if (performance.now() > retryAt) begin(true);
    return last;
  };
}

/** A watched room with a lifetime of its own. @param {string} code @param {AbortSignal} signal */
function look(code, signal) {
  const life = within(signal);
  return { room: new WatchedRoom(code, life.signal), end: () => life.abort() };
}

/** @param {WatchedRoom} room */
const sceneOf = (room) => room.mirror && raceScene(room.mirror.info, room.standings, room.connection.now());

/** @param {string} code @param {AbortSignal} signal */
function roomSource(code, signal) {
  let shown = look(code, signal);
  /** @type {ReturnType<typeof look> | null} */
  let rematch = null;
  return {
    failure: () => shown.room.connection.failure,
    scene() {
      const info = shown.room.mirror?.info;
      if (info?.rematch) rematch ??= look(info.rematch, signal);
      const phase = rematch?.room.mirror?.info.phase;
      const isRead = shown.room.connection.now() - (info?.ends_at ?? 0) > LINGER_MS;
      if (rematch && phase && phase !== "cancelled" && (phase !== "open" || isRead)) {
        shown.end();
        [shown, rematch] = [rematch, null];
      }
      return sceneOf(shown.room);
    },
  };
}

/**
 * From a group stage it goes on to the knockout, once that has begun.
 * @param {string} code
 * @param {string | null} pinned
 * @param {AbortSignal} signal
 * @returns {{ failure(): Refusal | null, scene: Source }}
 */
function tournamentSource(code, pinned, signal) {
  const t = follow(code, signal);
  /** @type {Coverage | null} */
  let coverage = null;
  /** @type {ReturnType<typeof look> | null} */
  let shown = null;
  const knockout = knockoutOf(t, signal, () => {});
  /** @type {ReturnType<typeof tournamentSource> | null} */
  let later = null;

  function cut() {
    const race = coverage?.game?.race;
    if (race === shown?.room.code && !shown?.room.connection.failure) return;
    shown?.end();
    shown = race ? look(race, signal) : null;
  }

  return {
    failure: () => t.connection.failure ?? later?.failure() ?? null,
    scene() {
      if (!t.isKnown) return null;
      const next = knockout();
      if (next?.info.matches.length) later ??= tournamentSource(next.code, null, signal);
      if (later) return later.scene();
      coverage ??= new Coverage(t, signal, cut, { pinned });
      return shown ? sceneOf(shown.room) : coverage.games && tournamentScene(t);
    },
  };
}
