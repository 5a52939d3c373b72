/** A trial's chat. The rest of a trial is read over HTTP, so this has a connection of its own. */

import { Connection } from "../net/connection.js";
import { withLines } from "./chat.js";
import { greet, identityEvents } from "./identity.js";

/** @import { ChatLine, Player, Request } from "../net/types.js" */

export class TrialChat {
  /** @type {Player | null} */
  player = null;
  /** @type {ChatLine[]} */
  chat = [];
  #connection;

  /** @param {string} code @param {AbortSignal} signal @param {() => void} changed */
  constructor(code, signal, changed) {
    this.code = code;
    this.#connection = new Connection(`/ws/trials/${code}`, {
      enter: async (wire) => {
        this.player = await greet(wire);
        await wire.request({ t: "chat" });
      },
      receive: (message) => {
        if (message.t !== "chat") return;
        this.chat = withLines(this.chat, message.lines, message.hidden);
        changed();
      },
      changed() {},
    });
    identityEvents.addEventListener("change", () => this.#connection.renew(), { signal });
    signal.addEventListener("abort", () => this.#connection.close());
  }

  /** Rejects with a Refusal. @param {Request} request */
  ask(request) {
    return this.#connection.request(request);
  }
}
