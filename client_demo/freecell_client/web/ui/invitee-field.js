/** The field in which an organiser names the players to invite. */

import { field } from "./controls.js";
import { h } from "./dom.js";

/** One name to a line. @param {string} text */
export const namesIn = (text) => [...new Set(text.split("\n").flatMap((line) => line.trim() || []))];

/** Folded away until it is wanted. */
export function inviteeField() {
  const names = h("textarea", { rows: 3, spellcheck: "false" });
  const el = h(
    "details",
    null,
    h("summary", null, "Invite players of this site"),
    h(
      "div",
      "stack",
      field("Players to invite, one to a line", names),
      h("p", "muted fine", "By their names on this site. Each gets a notice. You can invite more later."),
    ),
  );
  // A draft that is put back must not be out of sight.
  names.addEventListener("input", () => (el.open = true));
  return { el, read: () => namesIn(names.value) };
}
