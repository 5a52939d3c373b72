/** Fields for names, passwords and codes, marked so that password managers know which is which. */

import { h } from "../ui/dom.js";

const AS_TYPED = { autocapitalize: "none", autocorrect: "off", spellcheck: "false" };

/** @param {string} value */
export const usernameInput = (value) =>
  h("input", { name: "username", autocomplete: "username", value, ...AS_TYPED });

/** @param {"current-password" | "new-password"} kind */
export const passwordInput = (kind) =>
  h("input", { type: "password", name: kind, autocomplete: kind, ...AS_TYPED });

export const codeInput = () => h("input", { autocomplete: "off", ...AS_TYPED });

/** A password is typed only once, so it can be looked at. @param {HTMLInputElement[]} inputs */
export function showPassword(...inputs) {
  const box = h("input", { type: "checkbox" });
  box.addEventListener("change", () => {
    for (const input of inputs) input.type = box.checked ? "text" : "password";
  });
  return h("label", "check", box, "Show what I type");
}
