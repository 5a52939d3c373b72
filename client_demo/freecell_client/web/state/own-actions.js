/** A racer's own actions: made at once, sent without waiting, and squared with the server afterwards. */

import { IllegalMove } from "../engine/game.js";

/**
 * @import { Action, Game } from "../engine/game.js"
 * @import { Act } from "../net/types.js"
 */

/** It keeps every action of the race, so that it can also mend a tail that the server's store lost. */
export class OwnActions {
  /** @type {Action[]} */
  actions = [];
  confirmed = 0;
  #games;
  #sent = 0;
  /** @type {number | null} */
  #epoch = null;

  /** @param {Game} opening @param {Action[]} saved What was played before a reload. */
  constructor(opening, saved = []) {
    this.#games = [opening];
    try {
      for (const action of saved) this.play(action);
    } catch (error) {
      if (!(error instanceof IllegalMove)) throw error;
      this.cut(0);
    }
  }

  get opening() {
    return this.#games[0].start;
  }

  get game() {
    return this.#games[this.actions.length];
  }

  /** Throws IllegalMove. @param {Action} action */
  play(action) {
    this.#games.push(this.game.play(action));
    this.actions.push(action);
  }

  /** @returns {Act[]} */
  takeUnsent() {
    const [first, epoch] = [this.#sent, this.#epoch];
    if (epoch === null) return [];
    this.#sent = this.actions.length;
    return this.actions.slice(first).map((action, i) => ({ t: "act", epoch, n: first + i + 1, action }));
  }

  disconnect() {
    this.#epoch = null;
  }

  /**
   * Go on from the server's actions: with ours if they continue them, or else without.
   * @param {number} epoch
   * @param {Action[]} stored
   */
  resume(epoch, stored) {
    if (stored.some((action, i) => String(action) !== String(this.actions[i]))) {
      this.cut(0);
      for (const action of stored) this.play(action);
    }
    this.#epoch = epoch;
    this.#sent = this.confirmed = stored.length;
  }

  /** @param {number} n */
  confirm(n) {
    this.confirmed = Math.max(this.confirmed, Math.min(n, this.#sent));
  }

  /** @param {number} n @param {number} epoch */
  refuse(n, epoch) {
    this.cut(n - 1);
    this.#epoch = epoch;
  }

  /** Go back to the game after `kept` actions. @param {number} kept */
  cut(kept) {
    this.actions.splice(kept);
    this.#games.splice(kept + 1);
    this.#sent = Math.min(this.#sent, kept);
    this.confirmed = Math.min(this.confirmed, kept);
  }
}
