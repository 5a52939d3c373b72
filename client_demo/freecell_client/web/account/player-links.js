/** The quiet links on someone else's page: report, block, and a moderator's way to their evidence. */

import { needModule } from "../net/modules.js";
import { identity } from "../state/identity.js";
import { followMe, isModerator, knownMe } from "../state/me.js";
import { button, linkButton } from "../ui/controls.js";
import { h, redrawing } from "../ui/dom.js";
import { loadReports } from "../ui/reporting.js";

/** @returns {Promise<typeof import("./blocking.js")>} */
const loadBlocking = () => needModule("account/blocking.js");

/** @param {{ id: string, name: string }} player @param {AbortSignal} signal */
export function playerLinks(player, signal) {
  const el = h("div", "row quiet-links");
  const kind = "quiet small";
  const draw = redrawing(el, (/** @type {boolean[]} */ [isOwn, isBlocked, moderates]) => [
    !isOwn &&
      button("Report", async () => (await loadReports()).reportPlayer(player), {
        kind,
        icon: "flag",
        key: "report",
      }),
    !isOwn &&
      button(
        isBlocked ? "Unblock" : "Block",
        async () => (await loadBlocking())[isBlocked ? "unblock" : "block"](player),
        { kind, icon: "block", key: "block" },
      ),
    moderates && linkButton("Moderate", `/moderation/players/${player.id}`, { kind, icon: "shield" }),
  ]);
  followMe(
    () =>
      draw([
        identity()?.name === player.name,
        Boolean(knownMe()?.blocked.includes(player.id)),
        isModerator(),
      ]),
    signal,
  );
  return el;
}
