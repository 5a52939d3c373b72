/** A connection that comes back by itself. */

import { Refusal, refusedAs, unreachable } from "./protocol.js";
import { Wire } from "./wire.js";

/**
 * @import { Message, Request } from "./types.js"
 * @typedef {object} Handlers
 * @property {(wire: Wire) => Promise<unknown>} enter Says hello, and whatever follows, on each new
 *   connection.
 * @property {(message: Message) => void} receive
 * @property {() => void} changed Called when `state` does.
 */

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;
/** A browser that says it is offline is nearly always right, and says so when it is back. */
const OFFLINE_PAUSE_MS = 15_000;
const STEADY_MS = 2000;
const REQUEST_PATIENCE_MS = 8000;
const POLL_PATIENCE_MS = 8000;
const PASSING = ["unreachable", "unavailable", "limit", "internal"];
/** @type {Record<number, [string, string]>} */
const FINAL = {
  4001: ["replaced", "you are playing this race somewhere else"],
  1009: ["limit", "a message was too large for the server"],
};

/** A proxy that hides the route answers 403 or 404, which will do. One with no node behind it answers 5xx. */
async function serverAnswers() {
  try {
    const { status } = await fetch("/healthz", {
      method: "HEAD",
      signal: AbortSignal.timeout(POLL_PATIENCE_MS),
    });
    return status < 500 && status !== 429;
  } catch {
    return false;
  }
}

export class Connection {
  /** @type {"connecting" | "online" | "reconnecting" | "closed"} */
  state = "connecting";
  /** Why it closed for good. @type {Refusal | null} */
  failure = null;
  /** The latest connection that was entered, which may be dead. @type {Wire | null} */
  wire = null;
  /** @type {Wire | null} */
  #attempt = null;
  #handlers;
  #life = new AbortController();
  #changes = new EventTarget();
  #wake = () => {};

  /** @param {string} path @param {Handlers} handlers */
  constructor(path, handlers) {
    this.#handlers = handlers;
    const check = () => {
      this.wire?.probe();
      if (navigator.onLine) this.#wake();
    };
    for (const event of ["online", "offline", "visibilitychange"]) {
      addEventListener(event, check, { signal: this.#life.signal });
    }
    // Its owner is still being constructed, so nothing may call back yet.
    queueMicrotask(() => this.#keep(path));
  }

  /** The server's clock. */
  now() {
    return this.wire?.now() ?? Date.now();
  }

  /** Waits a little for a connection first. Rejects with a Refusal. @param {Request} request */
  async request(request) {
    const deadline = performance.now() + REQUEST_PATIENCE_MS;
    while (this.state !== "closed" && this.state !== "online" && performance.now() < deadline) {
      await new Promise((resolve) => {
        this.#changes.addEventListener("change", resolve, { once: true });
        setTimeout(resolve, deadline - performance.now());
      });
    }
    if (this.state !== "online" || !this.wire) throw this.failure ?? unreachable();
    return this.wire.request(request);
  }

  /**
   * Waits however long the connection is down, so it is only for a request that may be made twice.
   * @param {Request} request
   */
  async insist(request) {
    for (;;) {
      try {
        return await this.request(request);
      } catch (error) {
        if (this.state === "closed" || !refusedAs(error, "unreachable")) throw error;
      }
    }
  }

  /** Enter again on a new connection, as is needed to become someone else. */
  renew() {
    if (this.state === "online") this.#become("connecting");
    this.#attempt?.close();
  }

  /** @param {Refusal | null} failure */
  close(failure = null) {
    if (this.state === "closed") return;
    this.failure = failure;
    this.#life.abort();
    this.#attempt?.close();
    this.#wake();
    this.#become("closed");
  }

  /** @param {string} path */
  async #keep(path) {
    const { signal } = this.#life;
    let pause = FIRST_PAUSE_MS;
    while (!signal.aborted) {
      const wire = (this.#attempt = new Wire(path, this.#handlers.receive));
      const entered = await this.#enter(wire);
      const since = performance.now();
      const final = FINAL[(await wire.closed) ?? 0];
      if (final) this.close(new Refusal(...final));
      if (signal.aborted) return;
      if (!entered || this.state === "online") this.#become("reconnecting");
      // A server that accepts and then closes must not be called again at full speed.
      if (performance.now() - since > STEADY_MS) pause = FIRST_PAUSE_MS;
      // Firefox puts off a socket for up to a minute after several have failed, so HTTP does the asking.
      const wasAway = !(await wire.opened);
      do {
        await this.#rest(pause);
        pause = Math.min(LONGEST_PAUSE_MS, pause * 2);
      } while (wasAway && !signal.aborted && !(await serverAnswers()));
    }
  }

  /** For about this long, or until the network or the tab is back. @param {number} pause */
  #rest(pause) {
    return new Promise((resolve) => {
      this.#wake = () => resolve(null);
      setTimeout(resolve, navigator.onLine ? pause * (0.5 + Math.random() / 2) : OFFLINE_PAUSE_MS);
    });
  }

  /** @param {Wire} wire */
  async #enter(wire) {
    try {
      await this.#handlers.enter(wire);
    } catch (error) {
      wire.close();
      if (!(error instanceof Refusal)) throw error;
      if (!refusedAs(error, ...PASSING)) this.close(error);
      return false;
    }
    this.wire = wire;
    if (wire.isOpen) this.#become("online");
    return wire.isOpen;
  }

  /** @param {Connection["state"]} state */
  #become(state) {
    this.state = state;
    this.#changes.dispatchEvent(new Event("change"));
    this.#handlers.changed();
  }
}
