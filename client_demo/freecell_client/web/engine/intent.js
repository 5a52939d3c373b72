/** The move that a player means by a gesture. The rules still judge it. */

import { CELLS, COLUMNS, emptyAmong, FIRST_CELL, HOME } from "./board.js";
import { impliedCount } from "./notation.js";
import { capacity, whyIllegal } from "./rules.js";

/**
 * @import { Board, Move } from "./board.js"
 * @import { Supermove } from "./rules.js"
 * @typedef {{ place: number, cards: number }} Grip The last `cards` cards of a place.
 */

/**
 * Sending picked cards to `target`: as much of the run as belongs there.
 * @param {Board} board
 * @param {Grip} grip
 * @param {number} target
 * @param {Supermove} supermove
 * @returns {Move}
 */
export function moveTo(board, { place, cards }, target, supermove) {
  if (target >= FIRST_CELL) return [place, Math.min(target, HOME), 1];
  if (!board[target].length) return [place, target, Math.min(cards, capacity(board, supermove, true))];
  /** @type {Move} */
  const fitting = [place, target, impliedCount(board, place, target)];
  // When nothing fits, the reason should speak of the card that the player picked.
  return fitting[2] > 1 || !whyIllegal(board, fitting, supermove) ? fitting : [place, target, cards];
}

/**
 * The obvious move: home, else onto a card, else to a free cell, else to an empty column.
 * @param {Board} board
 * @param {Grip} grip
 * @param {Supermove} supermove
 * @returns {Move | null}
 */
export function obviousMove(board, { place, cards }, supermove) {
  const inColumn = place < FIRST_CELL;
  const targets = [
    HOME,
    ...COLUMNS.filter((column) => board[column].length),
    ...(inColumn ? CELLS : []),
    ...(inColumn && cards === board[place].length ? [] : emptyAmong(board, COLUMNS)),
  ];
  const moves = targets.map((target) => /** @type {Move} */ ([place, target, cards]));
  return moves.find((move) => !whyIllegal(board, move, supermove)) ?? null;
}
