/** Signing in, by password or by pairing code. `?next=` is the path to go back to. */

import { welcome, welcomeByCode } from "../account/arriving.js";
import { codeInput, passwordInput, showPassword, usernameInput } from "../account/fields.js";
import { wayBack } from "../account/leaving.js";
import { Refusal } from "../net/protocol.js";
import { accountIfAny, codeIn, signIn } from "../state/account.js";
import { identity, lostIdentity } from "../state/identity.js";
import { button, field, form } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { pageHead, panel } from "../ui/layout.js";
import { typedName } from "../ui/naming.js";
import { setTitle } from "../ui/router.js";

/** Only a page of this site. */
function nextPath() {
  const next = new URLSearchParams(location.search).get("next") ?? "";
  return /^\/(?![/\\]|sign-in)\S*$/.test(next) ? next : "/";
}

/** @param {HTMLInputElement} input @param {string} advice */
function requireFilled(input, advice) {
  if (input.value) return;
  input.focus();
  throw new Refusal("malformed", advice);
}

/** @param {import("../ui/router.js").Visit} visit */
export async function signInPage({ el, signal }) {
  setTitle("Sign in");
  const [next, replaced] = [nextPath(), await accountIfAny()];
  if (signal.aborted) return;
  const name = usernameInput(typedName() || (lostIdentity()?.name ?? ""));
  const [password, code] = [passwordInput("current-password"), codeInput()];

  async function byPassword() {
    requireFilled(name, "type your name");
    requireFilled(password, "type your password");
    const player = await signIn({ t: "sign_in", name: name.value, password: password.value }, replaced);
    welcome(player.name, next);
  }
  async function byCode() {
    requireFilled(code, "type the code, or paste its link");
    const player = await signIn({ t: "pair", code: codeIn(code.value, "code") }, replaced);
    await welcomeByCode(player.name, next);
  }

  const passwordForm = form(
    "stack",
    byPassword,
    field("Name", name),
    field("Password", password),
    showPassword(password),
    button("Sign in", null, { kind: "primary" }),
  );
  // Were the script ever not to take it, the password must not go into an address.
  passwordForm.method = "post";
  const current = identity();
  fill(
    el,
    h(
      "div",
      "page sign-in",
      pageHead(
        "Sign in",
        h("span", null, "New here? ", h("a", { href: next }, "Go back"), " and type any name."),
      ),
      current && h("p", "callout caution", `This browser is ${current.name} now. ${wayBack(replaced)}`),
      panel("With a password", passwordForm),
      panel(
        "With a code",
        h("p", "muted", "On a device that is signed in, press your name and then Add a device."),
        form("stack", byCode, field("Pairing code", code), button("Use the code", null)),
      ),
      h(
        "p",
        "muted fine",
        "Have neither? Ask a ",
        h("a", { href: "/community" }, "moderator"),
        " for a recovery link.",
      ),
    ),
  );
  (name.value ? password : name).focus({ preventScroll: true });
}
