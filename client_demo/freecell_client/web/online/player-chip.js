/** A player as a small button that invites them. */

import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { avatar } from "../ui/people.js";

/** @typedef {{ name: string, online: boolean, rival: boolean }} Invitee */

/** @param {Invitee} player @param {() => unknown} invite */
export function playerChip({ name, online, rival }, invite) {
  const el = button(name, invite, {
    kind: online ? "chip is-online" : "chip",
    key: encodeURIComponent(name),
  });
  const note = online ? rival && "rival" : "offline";
  el.setAttribute("aria-label", `Invite ${name}${note ? ` ${note}` : ""}`);
  return fill(el, avatar(name), h("bdi", "name", name), note && " ", note && h("small", "muted", note));
}
