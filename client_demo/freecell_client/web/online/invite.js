/** For a room's lobby: inviting a player by name or a recent rival, and what they answered. */

import { readMe } from "../net/api.js";
import { Refusal } from "../net/protocol.js";
import { identity } from "../state/identity.js";
import { Polled } from "../state/polled.js";
import { button, field, form } from "../ui/controls.js";
import { h, redrawing } from "../ui/dom.js";
import { OUTCOMES } from "./answers.js";
import { playerChip } from "./player-chip.js";
import { invitationEvents, sentInvitations } from "./presence.js";

/**
 * @import { Room } from "../state/room.js"
 * @import { Sent } from "./presence.js"
 */

const RIVALS_MS = 15_000;

/**
 * `control` hides from a spectator and while there is no seat to offer. `answers` repeats its answers for
 * the top of the lobby, because a phone has to scroll to the control. Both keep themselves up to date.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function inviteControl(room, signal) {
  const invite = (/** @type {string} */ name) => room.ask({ t: "invite_racer", name });
  const input = h("input", { autocomplete: "off", spellcheck: "false", placeholder: "Their name" });
  async function submit() {
    if (!input.value.trim()) throw new Refusal("bad_name", "type their name first");
    await invite(input.value.trim());
    input.value = "";
  }
  const asking = form(
    "",
    submit,
    h("div", "joined", field("Invite a player who is online", input), button("Invite", null)),
  );
  const [chips, nearby] = [h("div", "row"), h("div", "answers")];
  const answers = h("div", { class: "answers", role: "status" });
  const el = h("div", "invite", asking, chips, nearby);

  const drawChips = redrawing(chips, (/** @type {string[]} */ names) =>
    names.map((name) => playerChip({ name, online: true, rival: true }, () => invite(name))),
  );
  const lines = (/** @type {Sent[]} */ all) =>
    all.map(({ name, outcome }) => h("p", outcome, h("bdi", null, name), ` ${OUTCOMES[outcome]}`));
  const [drawNearby, drawAnswers] = [redrawing(nearby, lines), redrawing(answers, lines)];
  const canInvite = () => (room.isHost || room.me !== null) && room.hasFreeSeat;
  const me = new Polled(
    async () => (canInvite() ? readMe(identity()?.token) : null),
    () => RIVALS_MS,
    signal,
  );

  function update() {
    const couldInvite = !el.hidden;
    el.hidden = !canInvite();
    if (canInvite() && !couldInvite) me.refresh();
    const sent = sentInvitations().filter(({ code }) => code === room.code);
    const asked = new Set([...sent, ...room.racers].map(({ name }) => name));
    const rivals = me.latest?.rivals.filter(({ name, online }) => online && !asked.has(name)) ?? [];
    drawChips(rivals.map(({ name }) => name));
    const unseated = sent.filter(({ name }) => !room.racers.some((racer) => racer.name === name));
    drawNearby(unseated);
    drawAnswers(unseated);
  }
  el.hidden = true;
  me.listen(update);
  room.listen(update, signal);
  invitationEvents.addEventListener("change", update, { signal });
  update();
  return { control: el, answers };
}
