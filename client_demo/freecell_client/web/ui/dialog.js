/** Modal dialogs. Leaving the page closes them. */

import { button, newId } from "./controls.js";
import { h } from "./dom.js";
import { routerEvents } from "./router.js";

/** @import { Child } from "./dom.js" */

/** @param {string} title @param {Child[]} content */
export function openDialog(title, ...content) {
  const id = newId();
  const life = new AbortController();
  const el = h("dialog", { "aria-labelledby": id });
  const close = () => el.close();
  const head = h(
    "div",
    "dialog-head",
    h("h2", { id }, title),
    button("Close", close, { icon: "close", bare: true, kind: "quiet" }),
  );
  el.append(h("div", "dialog-body", head, content));
  ignoreOpeningClicks(el);
  el.addEventListener("mousedown", (event) => event.target === el && close());
  routerEvents.addEventListener("change", close, { signal: life.signal });
  /** @type {Promise<void>} */
  const closed = new Promise((resolve) => {
    el.addEventListener("close", () => {
      life.abort();
      el.remove();
      resolve();
    });
  });
  document.body.append(el);
  el.showModal();
  return { close, closed };
}

/**
 * The rest of a double click on whatever opened a dialog would close it, or press a button in it.
 * @param {HTMLElement} el
 */
function ignoreOpeningClicks(el) {
  let isOpening = true;
  /** @param {MouseEvent} event */
  function screen(event) {
    if (event.detail < 2) isOpening = false;
    if (!isOpening) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  }
  el.addEventListener("mousedown", screen, { capture: true });
  el.addEventListener("click", screen, { capture: true });
}

/**
 * Ask before something that cannot be taken back.
 * @param {string} question
 * @param {string} detail
 * @param {string} verb
 * @param {string} kind The look of the button that agrees.
 * @param {AbortSignal} [signal] Withdraws the question.
 */
export async function confirmed(question, detail, verb, kind = "danger", signal) {
  let agreed = false;
  const answer = (/** @type {boolean} */ yes) => () => {
    agreed = yes;
    dialog.close();
  };
  const no = button("Go back", answer(false));
  no.autofocus = true;
  const dialog = openDialog(
    question,
    h("p", "muted", detail),
    h("div", "row end", no, button(verb, answer(true), { kind })),
  );
  signal?.addEventListener("abort", dialog.close);
  await dialog.closed;
  signal?.removeEventListener("abort", dialog.close);
  return agreed;
}
