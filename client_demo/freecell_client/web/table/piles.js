/** A button over each pile, for the keyboard and for screen readers. They share one tab stop. */

import { FIRST_CELL, HOME } from "../engine/board.js";
import { PLACES } from "../engine/notation.js";
import { placeName } from "../engine/rules.js";
import { h } from "../ui/dom.js";
import { cardWords, SUIT_NAMES } from "../ui/wording.js";

/**
 * @import { Board } from "../engine/board.js"
 * @import { Geometry } from "./geometry.js"
 * @import { Hand } from "./hand.js"
 */

/**
 * A pile in words, with the card that can move first.
 * @param {Board} board
 * @param {number} place
 */
export function describePile(board, place) {
  const name = place < HOME ? placeName(place) : `${SUIT_NAMES[place - HOME]} foundation`;
  const cards = board[place].slice(place < HOME ? 0 : -1).reverse();
  return `${name}: ${cards.map(cardWords).join(", ") || "empty"}`;
}

/** @param {Hand} hand @param {(place: number) => number} facing The pile above or below one. */
export function pileButtons(hand, facing) {
  /** @type {HTMLButtonElement[]} */
  const buttons = Array.from({ length: 16 }, (_, place) =>
    h("button", {
      type: "button",
      class: place < FIRST_CELL ? "pile" : "pile upper",
      tabindex: place ? -1 : 0,
      "data-label": place <= HOME && PLACES[place],
      onclick: () => hand.tap({ place, cards: 13 }),
      onfocus: () => buttons.forEach((each, i) => (each.tabIndex = i === place ? 0 : -1)),
      onkeydown: (/** @type {KeyboardEvent} */ event) => steer(event, place),
    }),
  );

  /** @param {KeyboardEvent} event @param {number} place */
  function steer(event, place) {
    const across = { ArrowLeft: 7, ArrowRight: 1 }[event.key];
    const up = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    if (event.altKey || (!across && !up)) return;
    event.preventDefault();
    if (across) buttons[(place & 8) + ((place + across) % 8)].focus();
    else if (up && event.shiftKey && hand.grip) hand.pick(hand.grip.place, hand.grip.cards + up);
    else buttons[facing(place)].focus();
  }

  /** @param {Board | null} board @param {Geometry} geometry */
  function update(board, geometry) {
    buttons.forEach((el, place) => {
      const length = board?.[place].length || 1;
      const { x, y } = geometry.origins[place];
      const height = geometry.cardBox(place, length - 1, length).y + geometry.cardHeight - y;
      Object.assign(el.style, {
        left: `${x}px`,
        top: `${y}px`,
        width: `${geometry.cardWidth}px`,
        height: `${height}px`,
      });
      el.setAttribute(
        "aria-label",
        board ? describePile(board, place) : `${placeName(place)}: not dealt yet`,
      );
      el.setAttribute("aria-pressed", String(hand.grip?.place === place));
    });
  }

  return { el: h("div", { class: "piles", role: "group", "aria-label": "Your board" }, buttons), update };
}
