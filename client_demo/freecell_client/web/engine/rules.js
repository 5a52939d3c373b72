/** Which moves are legal, and which cards go home by themselves. The reasons match the server's. */

import { after, CELLS, COLUMNS, emptyAmong, FIRST_CELL, HOME, isWon, lastCard } from "./board.js";
import { cardName, isRed, rank, stacksOn, suit } from "./cards.js";

/**
 * @import { Board, Move, Pile } from "./board.js"
 * @typedef {"doubling" | "linear"} Supermove
 * @typedef {{ supermove: Supermove, autoplay: boolean, undo: boolean }} Rules
 */

/**
 * How many cards can move as one run.
 * @param {Board} board
 * @param {Supermove} supermove
 */
export function capacity(board, supermove, toEmptyColumn = false) {
  const empty = Math.max(0, emptyAmong(board, COLUMNS).length - Number(toEmptyColumn));
  return (1 + emptyAmong(board, CELLS).length) * (supermove === "doubling" ? 2 ** empty : 1 + empty);
}

/** How many cards at the end of `pile` descend in alternating colours. @param {Pile} pile */
export function runLength(pile) {
  let first = Math.max(0, pile.length - 1);
  while (first > 0 && stacksOn(pile[first], pile[first - 1])) first--;
  return pile.length - first;
}

/** `column 3`, `cell b` or `the foundation`. @param {number} place */
export function placeName(place) {
  if (place < FIRST_CELL) return `column ${place + 1}`;
  return place < HOME ? `cell ${"abcd"[place - FIRST_CELL]}` : "the foundation";
}

/**
 * The reason that `move` is illegal, or null if it is legal. Every path to a move ends here.
 * @param {Board} board
 * @param {Move} move
 * @param {Supermove} supermove
 */
export function whyIllegal(board, move, supermove) {
  const [source, target, cards] = move;
  if (!(source >= 0 && source < 16 && target >= 0 && target <= HOME)) return "there is no such place";
  if (source >= HOME) return "a card cannot leave its foundation";
  if (source === target) return "the card is already there";
  const pile = board[source];
  if (!pile.length) return `${placeName(source)} is empty`;
  const notARun = cards === 1 ? null : whyNotARun(pile, move);
  if (notARun) return notARun;
  const card = pile[pile.length - cards];
  if (target === HOME) {
    const wanted = board[HOME + suit(card)].length * 4 + suit(card);
    return card === wanted ? null : `${cardName(card)} cannot go home before ${cardName(wanted)}`;
  }
  const onto = board[target];
  if (target >= FIRST_CELL) {
    return onto.length ? `${placeName(target)} already holds ${cardName(onto[0])}` : null;
  }
  if (onto.length && !stacksOn(card, lastCard(onto))) {
    return `${cardName(card)} does not fit on ${cardName(lastCard(onto))}, ${whatFits(lastCard(onto))}`;
  }
  const most = capacity(board, supermove, !onto.length);
  return cards > most ? `that run is ${cards} cards; you can move ${most}` : null;
}

/** @param {Pile} pile @param {Move} move */
function whyNotARun(pile, [source, target, cards]) {
  if (cards < 1) return "a move takes at least one card";
  if (cards > pile.length) {
    return `${placeName(source)} has only ${pile.length} card${pile.length > 1 ? "s" : ""}`;
  }
  if (target >= FIRST_CELL) return target === HOME ? "cards go home one at a time" : "a cell holds one card";
  if (cards <= runLength(pile)) return null;
  return `those ${cards} cards are not a run: a run goes down in alternating colours`;
}

/** @param {number} card */
function whatFits(card) {
  const lower = rank(card) - 1;
  if (!lower) return "which takes nothing";
  const name = { 1: "ace", 11: "jack", 12: "queen" }[lower] ?? lower;
  return `which takes a ${isRed(card) ? "black" : "red"} ${name}`;
}

/**
 * Every legal move, pointless ones included.
 * @param {Board} board
 * @param {Supermove} supermove
 */
export function* legalMoves(board, supermove) {
  for (let source = 0; source < HOME; source++) {
    for (let cards = 1; cards <= runLength(board[source]); cards++) {
      for (let target = 0; target <= HOME; target++) {
        /** @type {Move} */
        const move = [source, target, cards];
        if (!whyIllegal(board, move, supermove)) yield move;
      }
    }
  }
}

/** No legal move is left. A position that is not stuck may still be lost. @param {Board} board */
export const isStuck = (board) => !isWon(board) && Boolean(legalMoves(board, "doubling").next().done);

/** Horne's rule: aces, twos, and cards that no card of the other colour still needs. @param {Board} board */
export function safeSteps(board) {
  /** @type {Move[]} */
  const steps = [];
  for (let made = -1; made < steps.length;) {
    made = steps.length;
    for (let source = 0; source < HOME; source++) {
      const card = board[source].at(-1);
      if (card === undefined || !isSafe(board, card)) continue;
      steps.push([source, HOME + suit(card), 1]);
      board = after(board, steps.slice(-1));
    }
  }
  return steps;
}

/** @param {Board} board @param {number} card */
function isSafe(board, card) {
  const below = rank(card) - 1;
  if (board[HOME + suit(card)].length !== below) return false;
  return below <= 1 || (isRed(card) ? [0, 3] : [1, 2]).every((other) => board[HOME + other].length >= below);
}

/** Whether the game plays itself out: no card lies on one of lower rank. @param {Board} board */
export function canComplete(board) {
  const descends = (/** @type {Pile} */ pile) =>
    pile.every((card, i) => !i || rank(pile[i - 1]) >= rank(card));
  return !isWon(board) && board.slice(0, FIRST_CELL).every(descends);
}
