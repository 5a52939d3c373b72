/** What pressing a name in a chat offers. */

import { needModule } from "../net/modules.js";
import { isModerator } from "../state/me.js";
import { button, linkButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { playerPath } from "../ui/people.js";
import { block } from "./blocking.js";
import { quotedLine, reportLine } from "./reports.js";

/** @import { ChatLine, LineRef } from "../net/types.js" */

/** @param {LineRef} line @param {ChatLine} said @param {boolean} isOwn */
export function openLineMenu(line, said, isOwn) {
  /** @param {string} label @param {import("../ui/icons.js").IconName} icon @param {() => unknown} work */
  function choice(label, icon, work) {
    const choose = () => {
      dialog.close();
      return work();
    };
    return button(label, choose, { kind: "large", icon });
  }
  const hide = async () => (await needModule("moderation/acts.js")).hideLineDialog(line, said.text);
  const dialog = openDialog(
    said.name,
    quotedLine(said),
    h(
      "div",
      "choices",
      linkButton(isOwn ? "Your page" : "Their page", playerPath(said.name), { kind: "large", icon: "user" }),
      !isOwn && [
        choice("Report this line", "flag", () => reportLine(line, said)),
        choice("Block", "block", () => block({ id: said.player, name: said.name })),
      ],
      !isOwn && isModerator() && choice("Hide this line", "shield", hide),
    ),
  );
}
