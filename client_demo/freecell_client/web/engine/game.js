/** One player's game: a deal, the position now, and the way back. */

import { after, isWon, reverseSteps, stepFor } from "./board.js";
import { canComplete, safeSteps, whyIllegal } from "./rules.js";

/**
 * @import { Board, Move } from "./board.js"
 * @import { Rules } from "./rules.js"
 * @typedef {Move | "undo" | "restart" | "complete"} Action
 * @typedef {{ action: Action, steps: Move[], earlier: Turns | null }} Turns What undo would take back,
 *   newest first.
 * @typedef {{ action: Action, later: Undone | null }} Undone What redo would play again, next first.
 */

/** The rules forbid this. The message is a reason to show to the player. */
export class IllegalMove extends Error {}

/** Immutable: `play` returns the next game, so going back costs nothing. */
export class Game {
  /**
   * @param {Rules} rules
   * @param {Board} start
   * @param {Board} board
   * @param {Turns | null} turns
   * @param {Undone | null} undone
   */
  constructor(rules, start, board = start, turns = null, undone = null) {
    this.rules = rules;
    this.start = start;
    this.board = board;
    this.turns = turns;
    this.undone = undone;
  }

  get canUndo() {
    return this.rules.undo && this.turns !== null && !isWon(this.board);
  }

  /** The action that was undone last, or null. To redo is to play it again: the server knows no redo. */
  get redo() {
    return this.undone?.action ?? null;
  }

  /** The game after `action`. Throws IllegalMove. @param {Action} action */
  play(action) {
    const steps = this.stepsFor(action);
    if (action === "restart") return new Game(this.rules, this.start);
    const { rules, start, turns, undone } = this;
    const board = after(this.board, steps);
    if (action === "undo" && turns) {
      return new Game(rules, start, board, turns.earlier, { action: turns.action, later: undone });
    }
    const later = undone && String(undone.action) === String(action) ? undone.later : null;
    return new Game(rules, start, board, { action, steps, earlier: turns }, later);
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
