/** Watching a room as nobody. Whoever this browser is, it takes no seat and is never refused as a racer. */

import { Connection } from "../net/connection.js";
import { Mirror } from "../state/mirror.js";
import { ranked } from "../state/standings.js";

/** @import { Message } from "../net/types.js" */

export class WatchedRoom {
  /** Null until the room is known. @type {Mirror | null} */
  mirror = null;

  /** @param {string} code @param {AbortSignal} signal */
  constructor(code, signal) {
    this.code = code;
    this.connection = new Connection(`/ws/rooms/${code}`, {
      enter: async (wire) => {
        await wire.request({ t: "hello" });
        await wire.request({ t: "watch", since: this.mirror?.since });
      },
      receive: (message) => this.#receive(message),
      changed() {},
    });
    signal.addEventListener("abort", () => this.connection.close());
  }

  get standings() {
    return ranked(this.mirror?.racers.values() ?? []);
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.t === "snapshot") this.mirror = new Mirror(message);
    else if ("q" in message) this.mirror?.apply(message);
  }
}
