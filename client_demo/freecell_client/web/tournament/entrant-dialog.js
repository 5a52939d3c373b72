/** What an organiser can do about one entrant. */

import { attempt, button, copyField } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { openReinstating } from "./amending.js";
import { claimLinks } from "./claims.js";

/** @import { Tournament } from "../state/tournament.js" */

/** @param {Tournament} t @param {number} entrant */
export function openEntrant(t, entrant) {
  const standing = t.entrant(entrant);
  if (!standing) return;
  const { name, roster, checked_in, status } = standing;
  const claim = h("div", "stack");

  async function showClaim() {
    const link = (await claimLinks(t)).find((each) => each.entrant === entrant)?.link;
    const words = link
      ? "Whoever opens this link plays under this name. It works once."
      : "This name has been claimed. If they have lost their place, issue a new link.";
    fill(claim, h("p", "muted", words), link && copyField(`Claim link for ${name}`, link));
  }

  async function reissue() {
    const detail = `The old link stops working. Whoever uses the new one plays as ${name} from then on.`;
    if (!(await confirmed("Issue a new link?", detail, "Issue it"))) return;
    await t.ask({ t: "reissue", entrant });
    await showClaim();
  }

  const verb = t.isSigningUp ? "Remove" : "Disqualify";
  async function drop() {
    const detail = t.isSigningUp
      ? `${name} leaves the list and cannot enter again, unless you reinstate them.`
      : `${name} is ranked last, and their opponents get walkovers. You can reinstate them.`;
    if (!(await confirmed(`${verb} this player?`, detail, verb))) return;
    await t.ask({ t: "drop", entrant });
    dialog.close();
  }

  function reinstate() {
    dialog.close();
    openReinstating(t, entrant, name);
  }

  const checkIn = () => t.ask({ t: "check_in", entrant }).then(dialog.close);
  const dialog = openDialog(
    name,
    roster && claim,
    status === "disqualified" && h("p", "muted", "This player has been disqualified."),
    h(
      "div",
      "choices",
      t.info.phase === "check_in" &&
        !checked_in &&
        button("Check in", checkIn, { kind: "primary", icon: "check" }),
      roster && button("Issue a new link", reissue, { icon: "link" }),
      status !== "in" && status !== "eliminated" && button("Reinstate", reinstate),
      status !== "disqualified" && button(verb, drop, { icon: "close" }),
    ),
  );
  if (roster) attempt(showClaim, (problem) => fill(claim, h("p", "problem", problem)));
}
