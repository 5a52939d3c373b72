/** One player's game: a deal, the position now, and the way back. */

import { after, isWon, reverseSteps, stepFor } from "./board.js";
import { canComplete, safeSteps, whyIllegal } from "./rules.js";

/**
 * @import { Board, Move } from "./board.js"
 * @import { Rules } from "./rules.js"
 * @typedef {Move | "undo" | "restart" | "complete"} Action
 * @typedef {{ steps: Move[], earlier: Turns | null }} Turns What undo would take back, newest first.
 */

/** The rules forbid this. The message is a reason to show to the player. */
export class IllegalMove extends Error {}

/** Immutable: `play` returns the next game, so going back costs nothing. */
export class Game {
  /** @param {Rules} rules @param {Board} start @param {Board} board @param {Turns | null} turns */
  constructor(rules, start, board = start, turns = null) {
    this.rules = rules;
    this.start = start;
    this.board = board;
    this.turns = turns;
  }

  get canUndo() {
    return this.rules.undo && this.turns !== null && !isWon(this.board);
  }

  /** The game after `action`. Throws IllegalMove. @param {Action} action */
  play(action) {
    const steps = this.stepsFor(action);
    if (action === "restart") return new Game(this.rules, this.start);
    const turns = action === "undo" && this.turns ? this.turns.earlier : { steps, earlier: this.turns };
    return new Game(this.rules, this.start, after(this.board, steps), turns);
  }

  /**
   * What `action` would move, automatic moves included. A restart has no steps. Throws IllegalMove.
   * @param {Action} action
   * @returns {Move[]}
   */
  stepsFor(action) {
    const { board, rules } = this;
    if (isWon(board)) throw new IllegalMove("the game is already won");
    if (action === "restart") return [];
    if (action === "undo") {
      if (!rules.undo) throw new IllegalMove("undo is off in this room");
      if (!this.turns) throw new IllegalMove("there is nothing to undo");
      return reverseSteps(this.turns.steps);
    }
    if (action === "complete") {
      if (!canComplete(board)) throw new IllegalMove("auto-complete needs every column to descend in rank");
      return safeSteps(board);
    }
    const reason = whyIllegal(board, action, rules.supermove);
    if (reason) throw new IllegalMove(reason);
    const steps = [stepFor(board, action)];
    return rules.autoplay ? steps.concat(safeSteps(after(board, steps))) : steps;
  }
}
