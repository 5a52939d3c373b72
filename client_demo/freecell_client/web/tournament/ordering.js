/** A list of entrants to put in order: by its buttons, by the arrow keys, or by typing a number. */

import { button } from "../ui/controls.js";
import { h, keyedList, setText } from "../ui/dom.js";

/** @import { Standing } from "../net/types.js" */

/**
 * @param {Standing[]} entrants
 * @param {string} noun What a position in the list is called.
 * @param {(order: number[]) => void} [changed]
 */
export function ordering(entrants, noun, changed) {
  const listed = [...entrants];
  const [list, said] = [h("ol", "rows ordering"), h("p", { class: "unseen", role: "status" })];
  const order = () => listed.map(({ entrant }) => entrant);

  /** @param {Standing} entrant @param {number} wanted */
  function move(entrant, wanted) {
    const [from, to] = [listed.indexOf(entrant), Math.max(0, Math.min(listed.length - 1, wanted))];
    const focused = /** @type {HTMLElement | null} */ (list.querySelector(":focus"));
    listed.splice(to, 0, ...listed.splice(from, 1));
    draw(listed);
    focused?.focus();
    if (from === to) return;
    setText(said, `${entrant.name}: ${noun.toLowerCase()} ${to + 1}`);
    changed?.(order());
  }

  /** @param {Standing} entrant */
  function row(entrant) {
    const step = (/** @type {number} */ by) => move(entrant, listed.indexOf(entrant) + by);
    const input = h("input", { inputmode: "numeric", "aria-label": `${noun} of ${entrant.name}` });
    const update = () => (input.value = String(listed.indexOf(entrant) + 1));
    function jump() {
      const wanted = /^\d+$/.test(input.value.trim()) ? Number(input.value) - 1 : listed.indexOf(entrant);
      // Moving a row that has the focus makes its field fire `change` in the middle of the move.
      if (wanted === listed.indexOf(entrant)) update();
      else move(entrant, wanted);
    }
    input.addEventListener("focus", () => input.select());
    input.addEventListener("change", () => queueMicrotask(jump));
    /** @param {KeyboardEvent} event */
    function onkeydown(event) {
      const by = { ArrowUp: -1, ArrowDown: 1 }[event.key];
      if (by) step(by);
      else if (event.key === "Enter" && event.target === input) jump();
      else return;
      event.preventDefault();
    }
    const look = { bare: true, kind: "quiet small" };
    const el = h(
      "li",
      { onkeydown },
      input,
      h("span", "who", h("bdi", "name", entrant.name)),
      button(`Move ${entrant.name} up`, () => step(-1), { ...look, icon: "up" }),
      button(`Move ${entrant.name} down`, () => step(1), { ...look, icon: "down" }),
    );
    return { el, update };
  }

  const draw = keyedList(list, (/** @type {Standing} */ { entrant }) => entrant, row);
  draw(listed);
  return { el: h("div", null, list, said), order };
}
