/** A tournament's or a trial's description: plain text in lines. */

import { button, field, form } from "./controls.js";
import { openDialog } from "./dialog.js";
import { h, setText, watchSize } from "./dom.js";

/** @param {number} rows */
export const descriptionInput = (rows) =>
  h("textarea", { rows, maxlength: 2000, placeholder: "Who it is for, prizes, house rules" });

/**
 * A long one is folded, so that the play stays in sight on a phone.
 * @param {(text: string) => Promise<unknown>} describe
 * @param {AbortSignal} signal
 */
export function descriptionPanel(describe, signal) {
  const text = h("p", { class: "is-folded", dir: "auto" });
  const more = button("Show all", unfold, { kind: "quiet small" });
  const edit = button("Edit the description", () => openDescribing(text.textContent ?? "", describe), {
    kind: "quiet small",
  });
  const el = h(
    "section",
    { class: "panel description", "aria-label": "Description" },
    text,
    h("div", "row", more, edit),
  );
  const measure = () => (more.hidden = text.scrollHeight <= text.clientHeight + 1);
  function unfold() {
    text.classList.remove("is-folded");
    measure();
  }
  more.hidden = true;
  watchSize(text, signal, measure);

  /** @param {string} description @param {boolean} mayEdit */
  function update(description, mayEdit) {
    el.hidden = !description;
    edit.hidden = !mayEdit;
    if (description === text.textContent) return;
    setText(text, description);
    measure();
  }
  return { el, update };
}

/** @param {string} description @param {(text: string) => Promise<unknown>} describe */
export function openDescribing(description, describe) {
  const input = descriptionInput(8);
  input.value = description;
  const dialog = openDialog(
    "Description",
    form(
      "stack",
      () => describe(input.value).then(dialog.close),
      field("Plain text, which everyone can read", input),
      button("Save the description", null, { kind: "primary" }),
    ),
  );
}
