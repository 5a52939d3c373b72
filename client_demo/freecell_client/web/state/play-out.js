/** A lost game that goes on in this tab alone. Nothing is sent or stored. */

/** @import { Action, Game } from "../engine/game.js" */

export class PlayOut {
  #changed;

  /** @param {Game} game @param {number} moves @param {() => void} changed */
  constructor(game, moves, changed) {
    this.game = game;
    this.moves = moves;
    /** Whether its table is on screen, in place of the results. */
    this.isShown = false;
    this.#changed = changed;
  }

  /** Throws IllegalMove. @param {Action} action */
  play(action) {
    this.game = this.game.play(action);
    this.moves++;
    this.#changed();
  }

  /** @param {boolean} isShown */
  show(isShown) {
    this.isShown = isShown;
    this.#changed();
  }
}
