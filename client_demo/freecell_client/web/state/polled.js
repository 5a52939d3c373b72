/** An answer of the HTTP API that is read again and again while its tab is visible. */

import { Refusal, refusedAs } from "../net/protocol.js";
import { identityEvents } from "./identity.js";

const RETRY_MS = 5000;

/** @template T */
export class Polled {
  /** The last answer. @type {T | null} */
  latest = null;
  /** Why the last read failed, if it did. @type {Refusal | null} */
  failure = null;
  #reads = 0;
  #timer = 0;
  #changes = new EventTarget();
  #read;
  #pause;
  #signal;

  /**
   * Nothing is read until the first `refresh`.
   * @param {() => Promise<T>} read
   * @param {(latest: T) => number} pause How long to wait before the next read.
   * @param {AbortSignal} signal
   */
  constructor(read, pause, signal) {
    this.#read = read;
    this.#pause = pause;
    this.#signal = signal;
    document.addEventListener("visibilitychange", () => this.#refreshIfSeen(), { signal });
    identityEvents.addEventListener("change", () => this.refresh(), { signal });
    signal.addEventListener("abort", () => clearTimeout(this.#timer));
  }

  /** Called after each read, also one that failed. @param {() => void} listener */
  listen(listener, signal = this.#signal) {
    this.#changes.addEventListener("change", listener, { signal });
  }

  /** Read now. An earlier read that is still on its way is ignored. */
  async refresh() {
    if (this.#signal.aborted) return;
    clearTimeout(this.#timer);
    const number = ++this.#reads;
    let [latest, failure] = [this.latest, /** @type {Refusal | null} */ (null)];
    try {
      latest = await this.#read();
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      failure = error;
    }
    if (number !== this.#reads || this.#signal.aborted) return;
    [this.latest, this.failure] = [latest, failure];
    if (!refusedAs(failure, "not_found", "banned")) {
      const pause = latest && !failure ? this.#pause(latest) : RETRY_MS;
      this.#timer = setTimeout(() => this.#refreshIfSeen(), pause);
    }
    this.#changes.dispatchEvent(new Event("change"));
  }

  #refreshIfSeen() {
    if (!document.hidden) this.refresh();
  }
}
