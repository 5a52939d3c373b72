/** The row of things that a trial's organiser can do now. */

import { identity } from "../state/identity.js";
import { isOver } from "../state/trial.js";
import { button } from "../ui/controls.js";
import { openDescribing } from "../ui/description.js";
import { confirmed } from "../ui/dialog.js";
import { h, redrawing } from "../ui/dom.js";
import {
  openDisqualifying,
  openExtending,
  openGranting,
  openInvitations,
  openOrganisers,
} from "./organiser-dialogs.js";

/** @import { Trial } from "../state/trial.js" */

/** @param {Trial} t */
async function cancel(t) {
  const detail =
    "It ends for good, with every running try. Its deals stay sealed, and it has no final standings.";
  if (await confirmed("Cancel this trial?", detail, "Cancel the trial")) await t.ask({ t: "cancel" });
}

/** @type {import("./head.js").Pane} */
export function organiserControls(t) {
  const el = h("section", "panel organiser-controls");
  /** @param {string} label @param {(t: Trial) => unknown} work */
  const act = (label, work, kind = "") => button(label, () => work(t), { kind: `small ${kind}`, key: label });
  const draw = redrawing(el, () => {
    const { phase, settings, creator } = t.info;
    const isLive = !isOver(t.info);
    return [
      h("h2", null, "Organiser"),
      isLive && act("Invitations", openInvitations),
      !settings.description &&
        act("Description", () => openDescribing("", (text) => t.ask({ t: "describe", text }))),
      isLive && act("Extend", openExtending),
      phase === "open" && act("Grant a try", openGranting),
      act("Disqualifications", openDisqualifying),
      creator?.name === identity()?.name && act("Co-organisers", openOrganisers),
      isLive && act("Cancel the trial", cancel, "quiet last"),
    ];
  });
  function update() {
    el.hidden = !t.info.own?.organiser || t.info.phase === "cancelled";
    draw([t.info.phase, !t.info.settings.description, identity()?.name]);
  }
  return { el, update };
}
