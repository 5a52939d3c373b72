/** The prompt to add a second way in, for a player who has something to lose. */

import { needModule } from "../net/modules.js";
import { followMe, knownMe } from "../state/me.js";
import { load, save } from "../state/storage.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** Holds the id of the player who has said no. */
const DECLINED = "keep-name-declined";

/** It is hidden unless it is called for. @param {AbortSignal} signal */
export function keepPrompt(signal) {
  const choose = async () => (await needModule("account/password.js")).choosePassword(false);
  function decline() {
    save(DECLINED, knownMe()?.player.id);
    update();
  }
  const el = h(
    "div",
    "keep-prompt",
    h(
      "p",
      null,
      h("b", null, "Keep your name. "),
      "Only this browser knows you, and browsers forget. Set a password, or ",
      h("a", { href: "/me" }, "add a device"),
      ".",
    ),
    h(
      "div",
      "row",
      button("Set a password", choose, { kind: "small" }),
      button("No thanks", decline, { kind: "quiet small" }),
    ),
  );
  function update() {
    const me = knownMe();
    el.hidden = !me?.at_risk || load(DECLINED, "") === me.player.id;
  }
  followMe(update, signal);
  return el;
}
