/** Cards are the numbers 0 to 51, in the order AC AD AH AS 2C ... KS. */

export const RANKS = "A23456789TJQK";
const SUITS = "CDHS";

/** 1 for an ace to 13 for a king. @param {number} card */
export const rank = (card) => (card >> 2) + 1;

/** 0 clubs, 1 diamonds, 2 hearts, 3 spades. @param {number} card */
export const suit = (card) => card & 3;

/** @param {number} card */
export const isRed = (card) => suit(card) === 1 || suit(card) === 2;

/**
 * Whether `card` may lie on `below` in a column.
 * @param {number} card
 * @param {number} below
 */
export const stacksOn = (card, below) => rank(card) + 1 === rank(below) && isRed(card) !== isRed(below);

/** Two characters, such as `TD`. @param {number} card */
export const cardName = (card) => RANKS[card >> 2] + SUITS[card & 3];

/** The reverse of `cardName`. @param {string} name */
export const parseCard = (name) => RANKS.indexOf(name[0]) * 4 + SUITS.indexOf(name[1]);
