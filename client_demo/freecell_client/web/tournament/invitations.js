/** Those who are invited to a tournament and have not entered, and inviting more. */

import { button } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redrawing, setText } from "../ui/dom.js";
import { invitingForm } from "../ui/invitee-field.js";
import { avatar, tag } from "../ui/people.js";
import { toast } from "../ui/toast.js";
import { counted } from "../ui/wording.js";

/**
 * @import { Player } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 * @import { Context, Pane } from "./rounds.js"
 */

/** @param {Context} context @returns {Pane} */
export function invitedList({ t }) {
  const [list, count] = [h("ul", "rows entrants"), h("span", "muted")];
  const el = h("section", "panel invited", h("div", "panel-head", h("h2", null, "Invited"), count), list);

  /** @param {Player} player */
  function row({ id, name }) {
    const takeBack = button("Take back", () => t.ask({ t: "invite", names: [name], invited: false }), {
      kind: "small",
    });
    takeBack.setAttribute("aria-label", `Take back: ${name}`);
    const who = h("span", "who", h("bdi", "name", name), id === t.player?.id && tag("You", "you"));
    return h("li", null, avatar(name), who, t.isOrganiser && takeBack);
  }
  const draw = redrawing(list, (/** @type {[Player[], ...unknown[]]} */ [invited]) => invited.map(row));

  function update() {
    const { invited, accepts_entries } = t.info;
    el.hidden = !invited.length || !(t.isSigningUp || accepts_entries);
    setText(count, `${invited.length} yet to enter`);
    draw([invited, t.isOrganiser, t.player?.id]);
  }
  return { el, update };
}

/** @param {Tournament} t */
export function openInviting(t) {
  /** @param {number} count */
  function onInvited(count) {
    dialog.close();
    toast(`${counted(count, "player")} invited.`);
  }
  const dialog = openDialog(
    "Invite players",
    h("p", "muted", "By their names on this site. Each gets a notice, and can enter with no claim link."),
    invitingForm(t, { rows: 4, onInvited }),
  );
}
