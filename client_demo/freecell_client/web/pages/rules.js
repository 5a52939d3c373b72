/** How to play, in a minute. */

import { parseCard } from "../engine/cards.js";
import { practise } from "../room/opening.js";
import { cardFace } from "../table/face.js";
import { keyList } from "../table/keys.js";
import { button, linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { pageHead, panel } from "../ui/layout.js";
import { setTitle } from "../ui/router.js";

/** @import { Visit } from "../ui/router.js" */

/** @param {string} title @param {string} text @param {string} cards With `-` for an empty place. */
function lesson(title, text, cards) {
  const faces = cards.split(" ").map((name) => (name === "-" ? h("div", "slot") : cardFace(parseCard(name))));
  return h(
    "section",
    "panel lesson",
    h("div", "card-row felt", faces),
    h("h2", null, title),
    h("p", "muted", text),
  );
}

/** @param {[lead: string, rest: string][]} items */
const points = (...items) =>
  h(
    "ul",
    "points",
    items.map(([lead, rest]) => h("li", null, h("b", null, lead), ` ${rest}`)),
  );

/** @param {Visit} visit */
export function rulesPage({ el }) {
  setTitle("Rules");
  const lessons = [
    lesson(
      "Bring every card home",
      "Each of the four foundations takes one suit, from the ace up to the king.",
      "AH 2H 3H 4H",
    ),
    lesson(
      "Build down, red on black",
      "In a column, a card goes on one a rank higher of the other colour. An empty column takes any card.",
      "9S 8D 7C 6H",
    ),
    lesson(
      "Park cards in free cells",
      "Each of the four cells holds one card. The more you keep free, the longer the run you can move.",
      "QC 5D - -",
    ),
  ];
  const moving = points(
    ["Drag", "a card or a run, or tap it and then tap where it goes."],
    [
      "Double-tap",
      "for the obvious move: home, onto another card, or into a free cell. Under Appearance you can make that one tap.",
    ],
    ["Find a card", "by tapping a foundation or holding a card. What it needs next lights up."],
    [
      "A run",
      "can be one card longer than you have free cells. Each empty column doubles that; in a room with the linear rule, it adds as much again.",
    ],
    ["Autoplay", "sends a card home once no other card could need it."],
    ["Undo", "takes back a move and the autoplay that followed it. Redo plays it again."],
  );
  const racing = points(
    ["One deal for everyone.", "The first to get all 52 cards home wins, by the server's clock."],
    ["When time runs out,", "those still playing are ranked by cards home, then by who got there first."],
    ["A quick race", "pairs you with people of about your rating, and the result changes it."],
    ["A ghost", "is someone's recorded run, at its real pace. Race one from any result or best time."],
    ["Lost your connection?", "Keep playing. Your moves count from when they reach the server."],
    [
      "Fair play is on trust.",
      "Every card is face up, so nothing stops a solver. A spectator delay stops people copying a rival from another tab.",
    ],
  );
  const head = pageHead(
    "How to play",
    "All the cards are face up, and nearly every deal can be won.",
    linkButton("Community rules", "/community"),
    button("Try a deal", () => practise(null), { kind: "primary", icon: "cards" }),
  );
  fill(
    el,
    h(
      "div",
      "page",
      head,
      h("div", "ways", lessons),
      h("div", "halves", panel("Moving cards", moving), panel("Racing", racing)),
      panel("Keys", keyList()),
    ),
  );
}
