/** Where a pairing link or a recovery link lands. Its code works once, so it is used only on a press. */

import { linkSecret, welcomeByCode } from "../account/arriving.js";
import { wayBack } from "../account/leaving.js";
import { refusedAs } from "../net/protocol.js";
import { accountIfAny, signIn } from "../state/account.js";
import { identity } from "../state/identity.js";
import { button, linkButton } from "../ui/controls.js";
import { fill } from "../ui/dom.js";
import { notice } from "../ui/layout.js";
import { sentence } from "../ui/wording.js";

/** @param {import("../ui/router.js").Visit} visit */
export async function pairPage({ el, signal }) {
  const code = linkSecret("code", signal);
  /** @param {string} why */
  function refuse(why) {
    const other = linkButton("Sign in another way", "/sign-in", { kind: "primary" });
    fill(el, notice("This link does not work", why, other));
  }
  if (!code) return refuse("Its code is missing. Copy the whole link, or get a new one.");
  const replaced = await accountIfAny();
  if (signal.aborted) return;

  async function use() {
    try {
      await welcomeByCode((await signIn({ t: "pair", code }, replaced)).name, "/");
    } catch (error) {
      if (!refusedAs(error, "bad_key", "malformed", "banned", "not_found")) throw error;
      refuse(sentence(/** @type {Error} */ (error).message));
    }
  }
  const current = identity();
  const detail = current
    ? `This browser is ${current.name} now, and would become the link's player. ${wayBack(replaced)}`
    : "This browser will play as the player whom the link is for. It works once, so open it in the browser that you play in.";
  const agree = button(current ? "Switch player" : "Sign in", use, { kind: "primary" });
  fill(el, notice("Sign in on this device?", detail, agree));
}
