/** For a room with nothing to press before the start. */

import { attempt } from "../ui/controls.js";

/**
 * To be here is to be ready, also after a reload or a lost connection.
 * @param {import("../state/room.js").Room} room
 * @param {AbortSignal} signal
 */
export function readyOnArrival(room, signal) {
  function readyIfDue() {
    if (room.connection.state !== "online" || room.info.phase !== "open" || room.me?.ready !== false) return;
    attempt(
      () => room.sayReady(),
      () => {},
    );
  }
  room.listen((message) => message || readyIfDue(), signal);
  readyIfDue();
}
