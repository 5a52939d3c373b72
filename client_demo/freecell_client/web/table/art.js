/** The shapes on the cards, as SVG path data, so that a card needs no font and looks the same everywhere. */

/** A card is drawn in a box of this size. */
export const CARD = { width: 100, height: 140 };

/** Clubs, diamonds, hearts and spades, to be filled, each in a box of 100 by 100. */
export const SUIT_PATHS = [
  "M50 3a22 22 0 0 1 17 36 22 22 0 1 1-13 31c1 13 5 21 13 28H33c8-7 12-15 13-28a22 22 0 1 1-13-31A22 22 0 0 1 50 3z",
  "M50 1C61 19 74 35 90 50 74 65 61 81 50 99 39 81 26 65 10 50 26 35 39 19 50 1z",
  "M50 96C38 80 4 60 4 32 4 16 15 6 28 6c10 0 18 6 22 16C54 12 62 6 72 6c13 0 24 10 24 26 0 28-34 48-46 64z",
  "M50 2C61 19 94 37 94 60c0 13-9 21-21 21-8 0-15-4-19-10 1 12 5 20 13 27H33c8-7 12-15 13-27-4 6-11 10-19 10C15 81 6 73 6 60 6 37 39 19 50 2z",
];

/** Ace to king, to be stroked, each 14 high and about 10 wide. */
export const RANK_PATHS = [
  "M.2 14 5.2 0l5 14M1.9 9.8h6.6",
  "M.9 3.4C1.2 1.2 2.8 0 5 0c2.4 0 4 1.5 4 3.7 0 1.7-.9 2.9-2.4 4.4L.9 14h8.4",
  "M1 2.4C1.7.9 3.1 0 5 0c2.3 0 3.8 1.3 3.8 3.3S7.2 6.7 4.5 6.7c3 0 4.7 1.4 4.7 3.6S7.5 14 5 14c-2.1 0-3.7-1-4.3-2.7",
  "M7.6 14V0L.2 10.2h10",
  "M8.6 0H2l-.7 6.5C2.2 5.5 3.5 5 5 5c2.5 0 4.2 1.8 4.2 4.4S7.5 14 4.9 14C2.9 14 1.4 13 .8 11.4",
  "M8.4 1.4C7.6.5 6.6 0 5.3 0 2.3 0 .7 2.8.7 7.5v2.2a4.3 4.3 0 1 0 8.6 0 4.3 4.3 0 1 0-8.6 0",
  "M.7 0h8.6L3.5 14",
  "M5 6.4a3.7 3.2 0 1 1 0-6.4 3.7 3.2 0 1 1 0 6.4 4.3 3.8 0 1 0 0 7.6 4.3 3.8 0 1 0 0-7.6",
  "M1.6 12.6c.8.9 1.8 1.4 3.1 1.4 3 0 4.6-2.8 4.6-7.5V4.3a4.3 4.3 0 1 0-8.6 0 4.3 4.3 0 1 0 8.6 0",
  "M0 2 2.5 0v14M7 4.5a3.9 4.5 0 0 1 7.8 0v5A3.9 4.5 0 0 1 7 9.5z",
  "M7.8 0v10c0 2.6-1.4 4-3.6 4S.8 12.8.7 10.6",
  "M.3 7a5.4 7 0 1 0 10.8 0A5.4 7 0 1 0 .3 7M6.6 10l4.4 4.6",
  "M1 0v14M9.2 0 1 8.4M4.2 5.6 9.6 14",
];

/** The jack's shield, the queen's diadem and the king's crown, to be filled, each in a box of 60 by 40. */
export const COURT_PATHS = [
  "M30-2c5 3 11 4 17 4v16c0 11-8 18-17 23-9-5-17-12-17-23V2c6 0 12-1 17-4zM30 9 17 19l2 7 11-9 11 9 2-7z",
  "M11 31 4 14q9 10 13-5 7 13 13-3 6 16 13 3 4 15 13 5l-7 17zM11 34h38v5H11zM1 11a2.6 2.6 0 1 0 0-.1zM14.4 6a2.6 2.6 0 1 0 0-.1zM27.2 2.5a2.8 2.8 0 1 0 0-.1zM40.4 6a2.6 2.6 0 1 0 0-.1zM53.8 11a2.6 2.6 0 1 0 0-.1z",
  "M9 31 4 9l15 11L30 8l11 12L56 9l-5 22zM9 34h42v5H9zM28.7-2h2.6v3h3v2.6h-3V10h-2.6V3.6h-3V1h3z",
];

/**
 * Where the pips of the two to the ten lie: a column from -1 to 1, and a row from 0 to 1.
 * @param {number} rank
 * @returns {[number, number][]}
 */
export function pipPlaces(rank) {
  const sides = rank < 4 ? [] : rank < 6 ? [0, 1] : rank < 9 ? [0, 1 / 2, 1] : [0, 1 / 3, 2 / 3, 1];
  const middle = {
    2: [0, 1],
    3: [0, 0.5, 1],
    5: [0.5],
    7: [0.25],
    8: [0.25, 0.75],
    9: [0.5],
    10: [1 / 6, 5 / 6],
  };
  const columns = [sides, middle[/** @type {2} */ (rank)] ?? [], sides];
  return columns.flatMap((rows, i) => rows.map((row) => /** @type {[number, number]} */ ([i - 1, row])));
}
