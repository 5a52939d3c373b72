/** Boards in the text form of the rule vectors. */

import { parseCard, rank, suit } from "../../../client_demo/freecell_client/web/engine/cards.js";

const words = (text) => text.split(" ").filter(Boolean);

export function parseBoard(text) {
  const [home, cells, columns] = text.split("/");
  const foundations = [[], [], [], []];
  for (const top of words(home)
    .filter((word) => word !== "-")
    .map(parseCard)) {
    foundations[suit(top)] = Array.from({ length: rank(top) }, (_, i) => i * 4 + suit(top));
  }
  return [
    ...columns.split("|").map((column) => words(column).map(parseCard)),
    ...words(cells).map((word) => (word === "-" ? [] : [parseCard(word)])),
    ...foundations,
  ];
}
