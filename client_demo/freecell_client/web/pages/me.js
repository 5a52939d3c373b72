/** Your own page: your name and its ways in, who may invite you, how the game looks, and your data. */

import { signOut } from "../account/leaving.js";
import { blockedPanel, dataPanel, devicesPanel, muteNote, namePanel } from "../account/panels.js";
import { onlinePreferences } from "../online/preferences.js";
import { serverClock } from "../online/presence.js";
import { readAccount } from "../state/account.js";
import { identity, identityEvents } from "../state/identity.js";
import { Polled } from "../state/polled.js";
import { appearanceControls } from "../ui/appearance.js";
import { button, linkButton } from "../ui/controls.js";
import { fill, h, redrawing } from "../ui/dom.js";
import { notice, pageHead, panel } from "../ui/layout.js";
import { requireName, signInPath } from "../ui/naming.js";
import { avatar, playerPath } from "../ui/people.js";
import { ownRating } from "../ui/ratings.js";
import { reopen, setTitle } from "../ui/router.js";
import { sentence } from "../ui/wording.js";

/**
 * @import { Account } from "../net/types.js"
 * @import { Visit } from "../ui/router.js"
 */

const ACCOUNT_MS = 30_000;
const PATIENCE_MS = 1500;

/** @param {Visit} visit */
export async function mePage({ el, signal }) {
  const me = identity();
  if (!me) {
    const choose = button("Choose a name", async () => (await requireName()) && reopen(), {
      kind: "primary",
    });
    const detail = "If you have played here before, sign in to get your name back.";
    fill(el, notice("You have no name here yet", detail, choose, linkButton("Sign in", signInPath())));
    return;
  }
  setTitle("Your profile");
  identityEvents.addEventListener("rename", () => reopen(), { signal });
  const account = new Polled(
    async () => identity() && readAccount(),
    () => ACCOUNT_MS,
    signal,
  );
  /** @type {import("../account/panels.js").Act} */
  const act = (label, work, key = label) =>
    button(label, () => Promise.resolve(work()).finally(() => account.refresh()), { kind: "small", key });

  const [top, bottom] = [h("div", "panel-group"), h("div", "panel-group")];
  const drawTop = redrawing(top, (/** @type {Account | string} */ shown) =>
    typeof shown === "string"
      ? shown && h("p", "callout caution", sentence(shown))
      : [
          shown.muted && muteNote(shown.muted),
          namePanel(shown, act),
          devicesPanel(shown, act, serverClock),
          blockedPanel(shown, act),
        ],
  );
  const drawBottom = redrawing(bottom, (/** @type {Account | null} */ shown) => shown && dataPanel(shown));
  account.listen(() => {
    drawTop(account.latest ?? account.failure?.message ?? "");
    drawBottom(account.latest);
  });
  const head = pageHead(
    h("span", "titled", avatar(me.name), h("bdi", null, me.name)),
    ownRating(),
    linkButton("Your races", playerPath(me.name), { kind: "primary" }),
    button("Sign out", () => signOut().finally(() => account.refresh())),
  );
  const choices = [
    panel("Invitations", onlinePreferences(me.token)),
    panel("Appearance", appearanceControls()),
  ];
  // The account is at the top, so to draw before it has come would make the page jump.
  await Promise.race([account.refresh(), new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  fill(el, h("div", "page narrow", head, top, choices, bottom));
}
