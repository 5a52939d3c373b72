/** A board of 52 elements that slide to wherever the position puts them. It fills the box it is given. */

import { FIRST_CELL, HOME } from "../engine/board.js";
import { rank } from "../engine/cards.js";
import { PLACES } from "../engine/notation.js";
import { h, watchSize } from "../ui/dom.js";
import { cardFace, suitMark } from "./face.js";
import { Geometry } from "./geometry.js";

/** @import { Board } from "../engine/board.js" */

export const LABEL_HEIGHT = 16;
const LONGEST_CASCADE_MS = 900;

export class BoardView {
  /** @type {Board | null} */
  board = null;
  geometry = new Geometry(360, 480);
  cards = Array.from({ length: 52 }, (_, card) => cardFace(card));
  slots = Array.from({ length: 16 }, (_, place) =>
    place < HOME ? h("div", "slot") : h("div", "slot foundation", suitMark(place - HOME)),
  );
  el = h("div", { class: "board still", "aria-hidden": "true" }, this.slots, this.cards);
  /** Cards that a hand is dragging, which the position does not place. @type {Set<number>} */
  #held = new Set();
  /** A card that moves gets the next layer, which keeps every pile in order and the moving card on top. */
  #layer = 0;

  #size = { width: 0, height: 0 };
  #leftHanded = false;
  #margin;
  #resized;

  /** @param {AbortSignal} signal @param {{ margin?: number, resized?: () => void }} options */
  constructor(signal, { margin = 0, resized } = {}) {
    this.#margin = margin;
    this.#resized = resized;
    watchSize(this.el, signal, (width, height) => {
      this.#size = { width, height };
      this.#layOut();
    });
  }

  /** @param {boolean} leftHanded */
  setLeftHanded(leftHanded) {
    this.#leftHanded = leftHanded;
    if (this.#size.width) this.#layOut();
  }

  #layOut() {
    this.geometry = new Geometry(this.#size.width, this.#size.height, this.#margin, this.#leftHanded);
    this.el.classList.add("still");
    this.el.classList.toggle("is-ornate", this.geometry.ornate);
    this.el.classList.toggle("is-flanked", this.geometry.flanked);
    this.el.style.setProperty("--card", `${this.geometry.cardWidth}px`);
    this.slots.forEach((slot, place) => moveTo(slot, this.geometry.origins[place]));
    this.#place();
    this.#resized?.();
    // Reading the layout settles the cards where they are, so that they do not slide there.
    this.el.getBoundingClientRect();
    this.el.classList.remove("still");
  }

  /** Write each column's number and each cell's letter beside it. It needs a margin of LABEL_HEIGHT. */
  label() {
    this.slots.slice(0, HOME).forEach((slot, place) => {
      slot.dataset.label = PLACES[place];
      slot.classList.toggle("upper", place >= FIRST_CELL);
    });
  }

  /** @param {Board | null} board */
  show(board) {
    const earlier = this.board;
    if (board === earlier) return;
    this.board = board;
    this.el.classList.toggle("is-dealt", board !== null);
    const arrivals = (board ?? []).flatMap((pile, place) => {
      const first = pile.findIndex((card, i) => earlier?.[place][i] !== card);
      return first < 0 ? [] : pile.slice(first).map((card) => ({ card, home: place >= HOME }));
    });
    // Cards leave for home one after another, lowest first.
    const homing = arrivals.filter(({ home }) => home).sort((a, b) => rank(a.card) - rank(b.card));
    const others = arrivals.filter(({ home }) => !home);
    const beat = earlier ? Math.min(70, LONGEST_CASCADE_MS / homing.length) : 0;
    for (const { card } of others) this.#lift(card, 0);
    homing.forEach(({ card }, i) => this.#lift(card, (i + Math.sign(others.length)) * beat));
    this.#held.clear();
    this.#place();
  }

  /**
   * Drag cards to these corners.
   * @param {readonly number[]} cards
   * @param {{ x: number, y: number }[]} corners
   */
  hold(cards, corners) {
    cards.forEach((card, i) => {
      if (!this.#held.has(card)) this.#lift(card, 0);
      this.#held.add(card);
      this.cards[card].classList.add("held");
      moveTo(this.cards[card], corners[i]);
    });
  }

  /** Let whatever is still held slide back. */
  release() {
    this.#held.clear();
    this.#place();
  }

  /**
   * Give a class to these cards and slots, and take it from the rest.
   * @param {string} name
   * @param {HTMLElement[]} elements
   */
  mark(name, elements) {
    for (const each of [...this.cards, ...this.slots]) each.classList.toggle(name, elements.includes(each));
  }

  /** The last `count` cards of a place, or its slot if it is empty. @param {number} place */
  endOf(place, count = 1) {
    const cards = this.board?.[place].slice(-count) ?? [];
    return cards.length ? cards.map((card) => this.cards[card]) : [this.slots[place]];
  }

  /** @param {number} card @param {number} delay */
  #lift(card, delay) {
    this.cards[card].style.transitionDelay = `${delay}ms`;
    this.cards[card].style.zIndex = String(++this.#layer);
  }

  #place() {
    const { geometry } = this;
    this.board?.forEach((pile, place) => {
      const scale = geometry.indexScale(place, pile.length).toFixed(2);
      pile.forEach((card, i) => {
        if (this.#held.has(card)) return;
        const el = this.cards[card];
        moveTo(el, geometry.cardBox(place, i, pile.length));
        el.classList.remove("held");
        el.classList.toggle("buried", place >= HOME && i < pile.length - 1);
        el.style.setProperty("--index", i < pile.length - 1 ? scale : "1");
      });
    });
  }
}

/** @param {HTMLElement} el @param {{ x: number, y: number }} corner */
function moveTo(el, { x, y }) {
  el.style.transform = `translate(${x}px, ${y}px)`;
}
