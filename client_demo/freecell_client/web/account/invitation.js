/** Asking for an invitation, where a new name needs one. */

import { Refusal, refusedAs } from "../net/protocol.js";
import { codeIn } from "../state/account.js";
import { keepInvitation } from "../state/identity.js";
import { button, field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { signInLink } from "../ui/naming.js";
import { sentence } from "../ui/wording.js";
import { codeInput } from "./fields.js";

/**
 * Try `signUp` again with each invitation that is given. Rejects as it last did if the person gives up.
 * @param {Error} refusal
 * @param {() => Promise<unknown>} signUp
 */
export async function askInvitation(refusal, signUp) {
  /** @type {unknown} */
  let failure = refusal;
  const input = Object.assign(codeInput(), { autofocus: true });
  async function submit() {
    const code = codeIn(input.value, "invitation");
    if (!code) throw new Refusal("needs_invitation", "paste the invitation's link, or type its code");
    keepInvitation(code);
    failure = await signUp().then(
      () => null,
      (error) => error,
    );
    // Anything else is wrong with the name, which the form underneath can put right.
    if (refusedAs(failure, "needs_invitation", "unreachable", "malformed")) throw failure;
    dialog.close();
  }
  const dialog = openDialog(
    "You need an invitation",
    h("p", "muted", sentence(refusal.message), " You can watch without one."),
    form("stack", submit, field("Invitation link or code", input), button("Join", null, { kind: "primary" })),
    h("p", "muted fine", "Already have a name here? ", signInLink()),
  );
  await dialog.closed;
  if (failure) throw failure;
}
