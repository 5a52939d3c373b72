/** Moves as text: source then destination, with columns `1`-`8`, cells `a`-`d` and `h` for home. */

import { CELLS, emptyAmong, FIRST_CELL, lastCard } from "./board.js";
import { rank } from "./cards.js";
import { runLength } from "./rules.js";

/**
 * @import { Board, Move } from "./board.js"
 * @typedef {"fc-solve" | "catalogue"} Dialect
 */

export const PLACES = "12345678abcdh";
const MOVE = /^([1-8a-dh])([1-8a-dh])(?:v(?:([1-9a-d])|(1[0-3])))?$/;

/**
 * The move that `word` means on `board`, legal or not, or null if it is no move at all.
 * @param {string} word
 * @param {Board} board
 * @param {Dialect} dialect
 * @returns {Move | null}
 */
export function parseMove(word, board, dialect = "fc-solve") {
  const match = MOVE.exec(word.toLowerCase());
  if (!match) return null;
  const [source, target] = [PLACES.indexOf(match[1]), PLACES.indexOf(match[2])];
  const written = match[3] ? parseInt(match[3], 16) : Number(match[4] ?? 0);
  return [source, target, written || impliedCount(board, source, target, dialect)];
}

/** @param {Board} board @param {number} source @param {number} target @param {Dialect} dialect */
export function impliedCount(board, source, target, dialect = "fc-solve") {
  const [pile, onto] = [board[source], board[target]];
  if (source >= FIRST_CELL || target >= FIRST_CELL || !pile.length) return 1;
  if (!onto.length) {
    return dialect === "catalogue" ? Math.min(runLength(pile), emptyAmong(board, CELLS).length + 1) : 1;
  }
  const reaching = rank(lastCard(onto)) - rank(lastCard(pile));
  return reaching >= 1 && reaching <= runLength(pile) ? reaching : 1;
}
