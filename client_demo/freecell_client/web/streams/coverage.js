/** A tournament's live games, kept up to date, and the one to show. The overlay and the follow view share it. */

import { readLiveGames } from "../net/analysis.js";
import { Refusal } from "../net/protocol.js";
import { every } from "../ui/dom.js";
import { Director } from "./director.js";

/**
 * @import { LiveGame } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 */

const POLL_MS = 2000;
/** After this long, a request that has no answer is given up. */
const PATIENCE_MS = 10_000;

export class Coverage {
  /** Closest first, or null until the server has said. @type {LiveGame[] | null} */
  games = null;
  #director = new Director();
  #askedAt = -Infinity;
  #t;
  #changed;
  #mayShow;

  /**
   * @param {Tournament} t Already known.
   * @param {AbortSignal} signal
   * @param {() => void} changed
   * @param {{ pinned?: string | null, mayShow?: (game: LiveGame) => boolean }} options
   */
  constructor(t, signal, changed, { pinned = null, mayShow = () => true } = {}) {
    this.#t = t;
    this.#changed = () => signal.aborted || changed();
    this.#mayShow = mayShow;
    this.#director.pinned = pinned;
    every(POLL_MS, signal, () => this.#poll());
    queueMicrotask(() => this.#poll());
  }

  get game() {
    return this.#director.game;
  }

  get pinned() {
    return this.#director.pinned;
  }

  /** Stay with a match until it is decided. Null goes back to the closest. @param {string | null} match */
  pin(match) {
    this.#director.pinned = match;
    this.#consider();
  }

  async #poll() {
    if (performance.now() - this.#askedAt < PATIENCE_MS) return;
    const askedAt = (this.#askedAt = performance.now());
    const games = this.#t.info.phase === "running" ? await readLiveGames(this.#t.code).catch(unknown) : [];
    if (askedAt !== this.#askedAt) return;
    this.#askedAt = -Infinity;
    this.games = games ?? this.games;
    this.#consider();
  }

  #consider() {
    const match = this.#t.match(this.pinned);
    if (match ? match.status === "done" : !this.#t.isSigningUp) this.#director.pinned = null;
    if (this.games) this.#director.consider(this.games.filter(this.#mayShow), performance.now());
    this.#changed();
  }
}

/** The next poll may do better. @param {unknown} error */
function unknown(error) {
  if (!(error instanceof Refusal)) throw error;
  return null;
}
