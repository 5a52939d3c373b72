/** Asking for a name, once. */

import { Refusal } from "../net/protocol.js";
import { identity, identityEvents, register } from "../state/identity.js";
import { button, field, form } from "./controls.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { sentence } from "./wording.js";

/** A name that was typed and not yet claimed, which the next name field starts with. */
let draft = "";
identityEvents.addEventListener("change", () => (draft = ""));

/** It has no length limit: a browser would count an emoji as several characters, and cut it in two. */
export function nameInput() {
  const input = h("input", {
    autocomplete: "nickname",
    spellcheck: "false",
    placeholder: "A nickname will do",
    value: draft,
  });
  input.addEventListener("input", () => (draft = input.value));
  return input;
}

/**
 * Become the player named in `input`, unless this browser is someone already.
 * @param {HTMLInputElement} input
 */
export async function claimName(input) {
  if (identity()) return;
  if (input.value.trim()) return register(input.value);
  input.focus();
  throw new Refusal("bad_name", "type a name first");
}

/**
 * One large button that does `work`, beside a field for a name if this browser has none.
 * @param {string} label
 * @param {() => unknown} work
 */
export function namedForm(label, work) {
  const input = nameInput();
  const submit = button(label, null, { kind: "primary large" });
  if (identity()) return form("", work, submit);
  requestAnimationFrame(() => input.focus({ preventScroll: true }));
  return form("join-form", () => claimName(input).then(work), field("Your name", input), submit);
}

/**
 * Make sure that this browser has a player. False if the person declines.
 * @param {string} typed A name to try first.
 */
export async function requireName(typed = "") {
  let problem = "";
  if (!identity() && typed.trim()) {
    await register(typed).catch((error) => (problem = sentence(error.message)));
  }
  if (identity()) return true;
  const input = Object.assign(nameInput(), { value: typed || draft, autofocus: true });
  const submit = () => claimName(input).then(dialog.close);
  const asking = form(
    "stack",
    submit,
    field("Your name", input),
    button("Continue", null, { kind: "primary" }),
  );
  const dialog = openDialog(
    "What shall we call you?",
    h("p", "muted", "Rivals see this name. There is no password."),
    asking,
  );
  asking.querySelector(".problem")?.append(problem);
  await dialog.closed;
  return identity() !== null;
}
