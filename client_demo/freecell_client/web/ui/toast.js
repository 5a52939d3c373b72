/** A short notice that goes away by itself. There is one at a time. */

import { h } from "./dom.js";

const SHOWN_MS = 5000;
export const toasts = h("div", { class: "toasts", role: "status" });

/** @param {string} text */
export function toast(text) {
  const note = h("p", "toast", text);
  toasts.replaceChildren(note);
  setTimeout(() => note.remove(), SHOWN_MS);
}
