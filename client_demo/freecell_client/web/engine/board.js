/** A position, and the moving of cards in it. Whether a move is allowed is for `rules.js` to say. */

import { suit } from "./cards.js";

/**
 * @typedef {readonly number[]} Pile Buried card first.
 * @typedef {readonly Pile[]} Board Eight columns, four cells and four foundations. Never changed in place.
 * @typedef {[source: number, target: number, cards: number]} Move A step is a move with its exact foundation.
 */

export const FIRST_CELL = 8;
/** The first foundation. As the target of a move: the foundation of the card's own suit. */
export const HOME = 12;
export const COLUMNS = [0, 1, 2, 3, 4, 5, 6, 7];
export const CELLS = [8, 9, 10, 11];

/** @param {Pile} pile */
export const lastCard = (pile) => pile[pile.length - 1];

/** @param {Board} board */
export const cardsHome = (board) => board.slice(HOME).reduce((sum, pile) => sum + pile.length, 0);

/** @param {Board} board */
export const isWon = (board) => cardsHome(board) === 52;

/** @param {Board} board @param {number[]} places */
export const emptyAmong = (board, places) => places.filter((place) => !board[place].length);

/** @param {Board} board @param {Move} move @returns {Move} */
export function stepFor(board, [source, target, cards]) {
  return [source, target >= HOME ? HOME + suit(lastCard(board[source])) : target, cards];
}

/**
 * The position once `steps` are made. Nothing is checked.
 * @param {Board} board
 * @param {Move[]} steps
 */
export function after(board, steps) {
  const piles = [...board];
  for (const [source, target, cards] of steps) {
    piles[target] = piles[target].concat(piles[source].slice(-cards));
    piles[source] = piles[source].slice(0, -cards);
  }
  return /** @type {Board} */ (piles);
}

/**
 * The steps that put everything back.
 * @param {Move[]} steps
 * @returns {Move[]}
 */
export function reverseSteps(steps) {
  return [...steps].reverse().map(([source, target, cards]) => [target, source, cards]);
}

/** Steps as the wire carries them: `source << 4 | target`, then the count. @param {Uint8Array} bytes */
export function unpackSteps(bytes) {
  /** @type {Move[]} */
  const steps = [];
  for (let i = 0; i < bytes.length; i += 2) steps.push([bytes[i] >> 4, bytes[i] & 15, bytes[i + 1]]);
  return steps;
}
