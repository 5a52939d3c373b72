/** The card finder: which cards to light up for a touched card or foundation, and the same in words. */

import { HOME } from "../engine/board.js";
import { cardName } from "../engine/cards.js";
import { locate, neededBy, nextHome } from "../engine/finder.js";
import { placeName } from "../engine/rules.js";
import { counted } from "../ui/wording.js";

/**
 * @import { Board } from "../engine/board.js"
 * @import { Grip } from "../engine/intent.js"
 * @typedef {{ cards: number[], words: string }} Found
 */

/** @param {Board} board @param {Grip} touched @returns {Found} */
export function find(board, { place, cards }) {
  if (place >= HOME) return forFoundation(board, place);
  return cards ? forCard(board, board[place][board[place].length - cards]) : { cards: [], words: "" };
}

/** @param {Board} board @param {number} foundation @returns {Found} */
function forFoundation(board, foundation) {
  const card = nextHome(board, foundation);
  if (card === null) return { cards: [], words: "That suit is all home." };
  const { place, covered } = locate(board, card);
  const depth = covered ? `, under ${counted(covered, "card")}` : "";
  return { cards: [card], words: `${cardName(card)} is next: ${placeName(place)}${depth}.` };
}

/** @param {Board} board @param {number} card @returns {Found} */
function forCard(board, card) {
  const { bases, before } = neededBy(board, card);
  const onto = bases.length ? `on ${bases.map(cardName).join(" or ")}, or ` : "";
  const home = before === null ? "straight home" : `home after ${cardName(before)}`;
  return {
    cards: before === null ? bases : [...bases, before],
    words: `${cardName(card)} goes ${onto}${home}.`,
  };
}
