/** The numbered deals of Microsoft FreeCell and FreeCell Pro. */

/** @import { Board } from "./board.js" */

export const MAX_DEAL = 2 ** 33 - 1;

/**
 * The opening position of a deal.
 * @param {number} number
 * @returns {Board}
 */
export function deal(number) {
  const deck = Array.from({ length: 52 }, (_, card) => card);
  /** @type {number[][]} */
  const piles = Array.from({ length: 16 }, () => []);
  let state = number >>> 0;
  for (let left = 52; left > 0; left--) {
    state = (Math.imul(state, 214013) + 2531011) >>> 0;
    const pick = randomValue(number, state >>> 16) % left;
    piles[(52 - left) % 8].push(deck[pick]);
    deck[pick] = deck[left - 1];
  }
  return piles;
}

/** @param {number} number @param {number} topBits */
function randomValue(number, topBits) {
  if (number < 2 ** 31) return topBits & 0x7fff;
  return number < 2 ** 32 ? topBits | 0x8000 : topBits + 1;
}

/** The deal that someone typed, such as `#11,982`, or null if it is none. @param {string} text */
export function parseDeal(text) {
  const digits = text.trim().replace(/^#|[ ,]/g, "");
  const number = /^\d+$/.test(digits) ? Number(digits) : 0;
  return number >= 1 && number <= MAX_DEAL ? number : null;
}
