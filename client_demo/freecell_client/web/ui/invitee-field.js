/** Where an organiser names the players to invite: as an event is created, or later. */

import { Refusal } from "../net/protocol.js";
import { button, field, form } from "./controls.js";
import { h } from "./dom.js";
import { keepDraft } from "./draft.js";

/** One name to a line. @param {string} text */
const namesIn = (text) => [...new Set(text.split("\n").flatMap((line) => line.trim() || []))];

/** Folded away until it is wanted. */
export function inviteeField() {
  const names = h("textarea", { rows: 3, spellcheck: "false" });
  const el = h(
    "details",
    null,
    h("summary", null, "Invite players of this site"),
    h(
      "div",
      "stack",
      field("Players to invite, one to a line", names),
      h("p", "muted fine", "By their names on this site. Each gets a notice. You can invite more later."),
    ),
  );
  // A draft that is put back must not be out of sight.
  names.addEventListener("input", () => (el.open = true));
  return { el, read: () => namesIn(names.value) };
}

/**
 * Invites players to a tournament or a trial that exists.
 * @param {{ code: string, ask(request: { t: "invite", names: string[] }): Promise<unknown> }} event
 * @param {{ rows: number, onInvited?: (count: number) => void }} options
 */
export function invitingForm(event, { rows, onInvited }) {
  const text = h("textarea", { rows, spellcheck: "false" });
  const names = field("Names, one to a line", text);
  const forgetDraft = keepDraft(names, `invitations.${event.code}`);
  async function invite() {
    const typed = namesIn(text.value);
    if (!typed.length) throw new Refusal("bad_name", "type at least one name");
    await event.ask({ t: "invite", names: typed });
    text.value = "";
    forgetDraft();
    onInvited?.(typed.length);
  }
  return form("stack", invite, names, button("Invite", null, { kind: "primary" }));
}
