/** One card as an element. Styles choose between its plain middle, for small sizes, and its ornate one. */

import { parseCard, rank, RANKS, suit } from "../engine/cards.js";
import { h, svg } from "../ui/dom.js";
import { cardWords } from "../ui/wording.js";
import { CARD, COURT_PATHS, pipPlaces, RANK_PATHS, SUIT_PATHS } from "./art.js";

/** @param {number} card */
export function cardFace(card) {
  const drawing = svg(
    "svg",
    { viewBox: `0 0 ${CARD.width} ${CARD.height}`, "aria-hidden": "true" },
    svg("path", { class: "rank", d: RANK_PATHS[rank(card) - 1] }),
    svg("path", { class: "corner", d: SUIT_PATHS[suit(card)] }),
    svg("g", "plain", pip(card, 50, 94, 62)),
    svg("g", "ornate", ornament(card)),
  );
  return h("div", { class: `card suit-${suit(card)}`, "data-card": card }, drawing);
}

/** @param {number} card @param {number} x @param {number} y @param {number} size */
function pip(card, x, y, size) {
  const transform = `translate(${x - size / 2} ${y - size / 2}) scale(${size / 100})`;
  return svg("path", { d: SUIT_PATHS[suit(card)], transform });
}

/** @param {number} card */
function ornament(card) {
  if (rank(card) === 1) {
    return [svg("circle", { class: "wash", cx: 50, cy: 84, r: 37 }), pip(card, 50, 84, 46)];
  }
  if (rank(card) <= 10) {
    const [top, reach, size] = rank(card) < 9 ? [56, 60, 24] : [52, 69, 20];
    return pipPlaces(rank(card)).map(([column, row]) => pip(card, 50 + column * 23, top + row * reach, size));
  }
  return [
    svg("rect", { class: "wash", x: 9, y: 39, width: 82, height: 92, rx: 5 }),
    svg("path", {
      class: "regalia",
      d: COURT_PATHS[rank(card) - 11],
      transform: "translate(21.5 48) scale(.95)",
    }),
    pip(card, 50, 108, 32),
  ];
}

/** @param {number} which */
export function suitMark(which) {
  const mark = { class: "suit-mark", viewBox: "0 0 100 100", "aria-hidden": "true" };
  return svg("svg", mark, svg("path", { d: SUIT_PATHS[which] }));
}

/** A text from the rules, with names such as `TD` turned into little cards. @param {string} text */
export function withCards(text) {
  return text.split(/\b([A2-9TJQK][CDHS])\b/).map((part, i) => {
    if (i % 2 === 0) return part;
    const card = parseCard(part);
    const label = { class: `card-name suit-${suit(card)}`, role: "img", "aria-label": cardWords(card) };
    return h("span", label, RANKS[rank(card) - 1].replace("T", "10"), suitMark(suit(card)));
  });
}
