/** Waiting for a quick race. It keeps its place through a reconnect, and draws nothing. */

import { Link } from "../net/link.js";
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
    this.link = new Link("/ws", {
      enter: (wire) => greet(wire).then(() => wire.request({ t: "quick" })),
      receive: (/** @type {Message} */ message) => {
        if (message.t === "queue") this.wait = message;
        else if (message.t === "matched") this.matched = message.code;
        notify();
      },
      changed: notify,
    });
    signal.addEventListener("abort", () => this.link.close());
  }

  get waitedMs() {
    return this.wait && this.link.wire ? this.link.now() - this.wait.since : 0;
  }
}
