/** The keys that play the game, as a list and as a dialog. */

import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

/** @type {[keys: string[], does: string][]} */
const KEYS = [
  [["1-8", "a-d", "h"], "Columns, free cells, home. Type from, then to: 3a, 5h, 72"],
  [["3", "3"], "The same place twice makes the obvious move"],
  [["v", "4"], "After a move to an empty column: how many cards. Enter takes the most"],
  [
    ["Arrows"],
    "Walk the piles. Enter picks up and puts down, and Shift with up or down takes more or fewer cards",
  ],
  [["Enter"], "On a foundation, with nothing picked up: find the card that it takes next"],
  [["Esc"], "Put the cards back"],
  [["u"], "Undo"],
  [["y"], "Redo"],
  [["r"], "Restart"],
  [["i"], "Hint, if the room allows it"],
  [["f"], "Finish, once every card can go home"],
];

export function keyList() {
  const row = (/** @type {(typeof KEYS)[0]} */ [keys, does]) =>
    h(
      "div",
      null,
      h(
        "dt",
        null,
        keys.map((key) => h("kbd", null, key)),
      ),
      h("dd", null, does),
    );
  return h("dl", "keys", KEYS.map(row));
}

export function openKeys() {
  openDialog("Keys", keyList());
}
