/** The cards that a foundation or a card is waiting for, and where they lie. */

import { HOME } from "./board.js";
import { rank, stacksOn, suit } from "./cards.js";

/** @import { Board } from "./board.js" */

/** The card that a foundation takes next, or null once it is full. @param {Board} board @param {number} place */
export function nextHome(board, place) {
  const { length } = board[place];
  return length < 13 ? length * 4 + place - HOME : null;
}

/**
 * Of the cards still in play: those that `card` can lie on, and the one that must go home just before it.
 * @param {Board} board
 * @param {number} card
 */
export function neededBy(board, card) {
  const inPlay = board.slice(0, HOME).flat();
  return {
    bases: inPlay.filter((other) => stacksOn(card, other)).sort((a, b) => a - b),
    before: inPlay.find((other) => suit(other) === suit(card) && rank(other) === rank(card) - 1) ?? null,
  };
}

/** A card's place, and how many cards cover it. @param {Board} board @param {number} card */
export function locate(board, card) {
  const place = board.findIndex((pile) => pile.includes(card));
  return { place, covered: board[place].length - 1 - board[place].indexOf(card) };
}
