/** Asking for a name, once. */

import { needModule } from "../net/modules.js";
import { Refusal, refusedAs } from "../net/protocol.js";
import { readCommunity } from "../state/community.js";
import { identity, identityEvents, register } from "../state/identity.js";
import { button, field, form } from "./controls.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";
import { sentence } from "./wording.js";

/** A name that was typed and not yet claimed, which the next name field starts with. */
let draft = "";
identityEvents.addEventListener("change", () => (draft = ""));

export const typedName = () => draft.trim();

/** The sign-in page, which then leads back to this one. */
export function signInPath() {
  const here = location.pathname + location.search;
  if (location.pathname === "/sign-in") return here;
  return /^\/(join|pair|link)?$/.test(here) ? "/sign-in" : `/sign-in?next=${encodeURIComponent(here)}`;
}

export const signInLink = () => h("a", { href: signInPath() }, "Sign in");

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
 * Run `signUp`, and if the server wants an invitation, ask the person for one. Rejects with a Refusal.
 * @param {() => Promise<unknown>} signUp
 */
export async function withInvitation(signUp) {
  try {
    await signUp();
  } catch (error) {
    if (!refusedAs(error, "needs_invitation")) throw error;
    await (await needModule("account/invitation.js")).askInvitation(error, signUp);
  }
}

/**
 * Become the player named in `input`, unless this browser is someone already.
 * @param {HTMLInputElement} input
 */
async function claimName(input) {
  if (identity()) return;
  if (input.value.trim()) return withInvitation(() => register(input.value));
  input.focus();
  throw new Refusal("bad_name", "type a name first");
}

/**
 * A form that takes the name in `input` and then does `work`. It offers to sign in instead.
 * @param {string} kind
 * @param {HTMLInputElement} input
 * @param {() => unknown} work
 * @param {{ submit?: HTMLElement, check?: () => void, refusal?: Error }} more `check` may throw a Refusal of
 *   the name. `refusal` is one to begin with.
 */
export function nameForm(kind, input, work, { submit, check, refusal } = {}) {
  const named = field("Your name", input);
  named.classList.add("name-field");
  named.append(signInLink());
  const taken = h(
    "p",
    { class: "name-taken", hidden: !refusedAs(refusal, "name_taken") },
    "Is it yours? ",
    signInLink(),
  );
  input.addEventListener("input", () => (taken.hidden = true));
  async function claim() {
    try {
      check?.();
      await claimName(input);
    } catch (error) {
      taken.hidden = !refusedAs(error, "name_taken");
      throw error;
    }
    await work();
  }
  const el = form(kind, claim, named, submit);
  if (refusal) el.querySelector(".problem")?.append(sentence(refusal.message));
  el.append(taken);
  return el;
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
  return nameForm("join-form", input, work, { submit });
}

/**
 * Make sure that this browser has a player. False if the person declines.
 * @param {string} typed A name to try first.
 */
export async function requireName(typed = "") {
  /** @type {Error | undefined} */
  let refusal;
  if (!identity() && typed.trim()) {
    await withInvitation(() => register(typed)).catch((error) => (refusal = error));
  }
  if (identity()) return true;
  // They have just closed the dialog that asks for one.
  if (refusedAs(refusal, "needs_invitation")) return false;
  const input = Object.assign(nameInput(), { value: typed || draft, autofocus: true });
  const submit = button("Continue", null, { kind: "primary" });
  const advice = h("p", "muted", "Rivals see this name. You need no password.");
  const dialog = openDialog(
    "What shall we call you?",
    advice,
    nameForm("stack", input, () => dialog.close(), { submit, refusal }),
  );
  const rulesLink = h("a", { href: "/community", target: "_blank" }, "community rules");
  readCommunity().then(
    ({ rules }) => rules && advice.append(" Please keep to the ", rulesLink, "."),
    () => {},
  );
  await dialog.closed;
  return identity() !== null;
}
