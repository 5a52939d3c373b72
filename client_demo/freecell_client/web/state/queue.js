/** Waiting for a quick race. It keeps its place through a reconnect, and draws nothing. */

import { Connection } from "../net/connection.js";
import { greet } from "./identity.js";

/** @import { Message, Queue } from "../net/types.js" */

export class QuickQueue {
  /** What the server last said of the wait. @type {Queue | null} */
  wait = null;
  /** The room to go to, once there is one. @type {string | null} */
  matched = null;

  /**
   * It leaves the queue when `signal` aborts.
   * @param {AbortSignal} signal
   * @param {() => void} changed
   */
  constructor(signal, changed) {
    const notify = () => !signal.aborted && changed();
    this.connection = new Connection("/ws", {
      enter: (wire) => greet(wire).then(() => wire.request({ t: "quick" })),
      receive: (/** @type {Message} */ message) => {
        if (message.t === "queue") this.wait = message;
        else if (message.t === "matched") this.matched = message.code;
        notify();
      },
      changed: notify,
    });
    signal.addEventListener("abort", () => this.connection.close());
  }

  get waitedMs() {
    return this.wait && this.connection.wire ? this.connection.now() - this.wait.since : 0;
  }
}
