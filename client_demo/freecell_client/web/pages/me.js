/** Your own page: your races, who may invite you, how the game looks, and the link that takes you to another device. */

import { about } from "../net/api.js";
import { onlinePreferences } from "../online/preferences.js";
import { identity, setIdentity } from "../state/identity.js";
import { appearanceControls } from "../ui/appearance.js";
import { button, copyField, linkButton, isLoopback, sharingAdvice } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { notice, pageHead, panel } from "../ui/layout.js";
import { requireName } from "../ui/naming.js";
import { avatar, playerPath } from "../ui/people.js";
import { ownRating } from "../ui/ratings.js";
import { navigate, reopen, setTitle } from "../ui/router.js";

/** @import { Visit } from "../ui/router.js" */

/** @param {Visit} visit */
export function mePage({ el }) {
  const me = identity();
  if (!me) {
    const choose = button("Choose a name", async () => (await requireName()) && reopen(), {
      kind: "primary",
    });
    fill(
      el,
      notice(
        "You have no name here yet",
        "If you play on another device, open your private link from there.",
        choose,
      ),
    );
    return;
  }
  setTitle("Your profile");
  const [link, { token }] = [h("div", "stack private-link"), me];
  async function reveal() {
    const { url } = await about();
    const advice = isLoopback(url) && h("p", "callout", sharingAdvice(url));
    fill(link, copyField("Your private link", `${url}/link#token=${token}`), advice)
      .querySelector("input")
      ?.focus();
  }
  link.append(button("Show my private link", reveal, { icon: "link" }));
  async function signOut() {
    if (
      !(await confirmed(
        "Sign out?",
        "Only your private link can bring this name back. Save it first.",
        "Sign out",
      ))
    ) {
      return;
    }
    setIdentity(null);
    navigate("/");
  }
  const head = pageHead(
    h("span", "titled", avatar(me.name), h("bdi", null, me.name)),
    [h("span", null, "This browser remembers you. There is no password."), ownRating()],
    linkButton("Your races", playerPath(me.name), { kind: "primary" }),
    button("Sign out", signOut),
  );
  const warning = h(
    "p",
    "muted",
    "Open this link on your phone or another computer to be you there too. Anyone who has it can play as you.",
  );
  fill(
    el,
    h(
      "div",
      "page narrow",
      head,
      panel("Invitations", onlinePreferences(token)),
      panel("Play on another device", warning, link),
      panel("Appearance", appearanceControls()),
    ),
  );
}
