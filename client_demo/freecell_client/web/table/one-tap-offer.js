/** Offers one-tap moves at the start of each game, until the player has said yes or no. */

import { prefer, preferenceEvents, preferences } from "../state/preferences.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @import { Table } from "./table.js" */

/** After this many moves the player is busy, and the columns may need the space. */
const MOVES_SHOWN = 3;

/** Call `update` with the number of moves made. @param {Table} table @param {AbortSignal} signal */
export function oneTapOffer(table, signal) {
  let moves = 0;
  function accept() {
    prefer("taps", "one");
    table.say(["One tap is on. Drag for any other move."]);
  }
  const el = h(
    "div",
    { class: "offer", role: "group", "aria-label": "One-tap moves" },
    h("p", null, h("b", null, "Move with one tap?"), " ", h("span", "muted", "It makes the obvious move.")),
    button("No thanks", () => prefer("taps", "two"), { kind: "quiet" }),
    button("Turn on", accept, { kind: "primary" }),
  );
  let isAnswered = false;
  function follow() {
    isAnswered = preferences().taps !== "unasked";
    update(moves);
  }
  /** @param {number} made */
  function update(made) {
    moves = made;
    el.hidden = isAnswered || moves >= MOVES_SHOWN;
  }
  preferenceEvents.addEventListener("change", follow, { signal });
  follow();
  return { el, update };
}
