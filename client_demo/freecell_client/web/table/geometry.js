/** Where every pile and card lies on a table of a given size. It touches no element. */

import { FIRST_CELL, HOME } from "../engine/board.js";
import { CARD } from "./art.js";

/**
 * @import { Board } from "../engine/board.js"
 * @typedef {{ x: number, y: number, width: number, height: number }} Box
 */

const TALL = CARD.height / CARD.width;
/** From this width a card has pips and a smaller index. */
const ORNATE_WIDTH = 68;
const WIDEST = 150;

export class Geometry {
  /**
   * @param {number} width
   * @param {number} height
   * @param {number} margin Above each pile, for its label.
   * @param {boolean} leftHanded The cells and the foundations change sides.
   */
  constructor(width, height, margin = 0, leftHanded = false) {
    this.leftHanded = leftHanded;
    this.height = height;
    /** On a low, wide table the cells and the foundations flank the columns. */
    this.flanked = width / height > 1.55 && height < 460;
    const [across, down] = this.flanked ? [11.4, 5.9] : [8.75, width < 620 ? 5.6 : 6.5];
    const fitting = Math.min(WIDEST, width / across, (height - margin * (this.flanked ? 1 : 2)) / down);
    this.cardWidth = Math.max(8, Math.floor(fitting));
    this.cardHeight = Math.round(this.cardWidth * TALL);
    this.ornate = this.cardWidth >= ORNATE_WIDTH;
    /** How much of a covered card must show for its index to be whole. */
    this.indexHeight = this.cardWidth * (this.ornate ? 0.31 : 0.44);
    const lanes = this.flanked ? 10.3 : 8;
    this.pitch = Math.min(width / lanes, this.cardWidth * 1.17);
    const left = (width - this.pitch * lanes + this.pitch - this.cardWidth) / 2;
    const gap = this.pitch - this.cardWidth;
    /** The corner of each place. */
    this.origins = Array.from({ length: 16 }, (_, place) => {
      const { lane, y } = this.#slot(this.#position(place), margin, gap);
      return { x: Math.round(left + lane * this.pitch), y: Math.round(y) };
    });
  }

  /** Whose right-handed position a place has. @param {number} place */
  #position(place) {
    if (!this.leftHanded || place < FIRST_CELL) return place;
    return place < HOME ? place + 4 : place - 4;
  }

  /** The cell or foundation above a column, or the column under one of those. @param {number} place */
  facing(place) {
    return place < FIRST_CELL ? this.#position(place + FIRST_CELL) : this.#position(place) - FIRST_CELL;
  }

  /** @param {number} place @param {number} margin @param {number} gap */
  #slot(place, margin, gap) {
    if (this.flanked) {
      if (place < FIRST_CELL) return { lane: place + 1.15, y: margin };
      const down = Math.min(this.cardHeight + gap, (this.height - margin - this.cardHeight) / 3);
      return { lane: place < HOME ? 0 : 9.3, y: margin + (place % 4) * down };
    }
    if (place >= FIRST_CELL) return { lane: place - FIRST_CELL, y: margin };
    return { lane: place, y: margin + this.cardHeight + Math.max(margin + gap / 2, this.cardWidth * 0.25) };
  }

  /**
   * How far each card of a pile lies below the last. A long column closes up to fit.
   * @param {number} place
   * @param {number} length
   */
  step(place, length) {
    if (place >= FIRST_CELL) return 0;
    const room = this.height - this.origins[place].y - this.cardHeight;
    const roomy = this.ornate
      ? this.cardWidth * 0.36
      : Math.min(this.cardWidth * 0.6, Math.max(this.indexHeight, room / 13));
    return Math.min(roomy, room / Math.max(1, length - 1));
  }

  /**
   * How far the index of a covered card must shrink to stay whole.
   * @param {number} place
   * @param {number} length
   */
  indexScale(place, length) {
    return place < FIRST_CELL ? Math.min(1, this.step(place, length) / this.indexHeight) : 1;
  }

  /** @param {number} place @param {number} index @param {number} length @returns {Box} */
  cardBox(place, index, length) {
    const { x, y } = this.origins[place];
    return {
      x,
      y: Math.round(y + index * this.step(place, length)),
      width: this.cardWidth,
      height: this.cardHeight,
    };
  }

  /**
   * All that counts as a place for a tap or a drop: a column reaches the foot of the table.
   * @param {number} place
   * @returns {Box}
   */
  zone(place) {
    const { x, y } = this.origins[place];
    const height = place < FIRST_CELL ? this.height - y : this.cardHeight;
    return { x: x - (this.pitch - this.cardWidth) / 2, y, width: this.pitch, height };
  }

  /**
   * The place at a point, and how many cards a hand there would hold: 0 on bare felt.
   * @param {Board} board
   * @param {number} x
   * @param {number} y
   */
  hit(board, x, y) {
    const place = this.origins.findIndex(
      (_, each) => overlap(this.zone(each), { x, y, width: 1, height: 1 }) > 0,
    );
    if (place < 0) return null;
    const { length } = board[place];
    if (place >= FIRST_CELL || !length) return { place, cards: Math.min(1, length) };
    if (y > this.cardBox(place, length - 1, length).y + this.cardHeight) return { place, cards: 0 };
    const index = Math.max(0, Math.floor((y - this.origins[place].y) / this.step(place, length)));
    return { place, cards: Math.max(1, length - index) };
  }
}

/**
 * The area that two boxes share.
 * @param {Box} a
 * @param {Box} b
 */
export function overlap(a, b) {
  const width = Math.min(a.x + a.width, b.x + b.width) - Math.max(a.x, b.x);
  const height = Math.min(a.y + a.height, b.y + b.height) - Math.max(a.y, b.y);
  return Math.max(0, width) * Math.max(0, height);
}
