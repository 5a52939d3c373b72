/** Showing an invitation to race on whatever page is open, one at a time. In a race it waits for the end. */

import { call } from "../alerts/call.js";
import { isRacing, ownRaceEvents } from "../state/own-race.js";
import { button } from "../ui/controls.js";
import { deadline, tickDeadlines } from "../ui/deadline.js";
import { fill, h } from "../ui/dom.js";
import { noticeBar } from "../ui/notice-bar.js";
import { navigate } from "../ui/router.js";
import { toast } from "../ui/toast.js";
import { noticeRow } from "./notice-row.js";
import { askOnline, invitationEvents, receivedInvitations, serverClock } from "./presence.js";
import { stopWaiting } from "./waiting.js";

/** @import { RaceInvitation } from "../net/types.js" */

export function showIncoming() {
  const el = noticeBar.appendChild(h("div"));
  let [shown, life] = ["", new AbortController()];
  function update() {
    const [first] = isRacing() ? [] : receivedInvitations();
    const key = first ? `${first.code} ${first.name}` : "";
    if (key === shown) return;
    life.abort();
    [shown, life] = [key, new AbortController()];
    fill(el, first && invitationRow(first));
    if (!first) return;
    const { signal } = life;
    tickDeadlines(serverClock, signal, el);
    call({ kind: "invitation", title: `${first.name} invites you`, body: kindOf(first), signal });
  }
  invitationEvents.addEventListener("change", update);
  ownRaceEvents.addEventListener("change", update);
}

/** @param {RaceInvitation} invitation */
const kindOf = ({ rated }) => (rated ? "Rated race" : "Unrated race");

/** @param {RaceInvitation} invitation */
function invitationRow(invitation) {
  const { code, name, expires_at } = invitation;
  async function accept() {
    await askOnline({ t: "answer_invitation", code, accept: true });
    stopWaiting();
    navigate(`/r/${code}`);
  }
  return noticeRow(
    "due sudden",
    [h("bdi", "name", name), " invites you"],
    [
      `${invitation.rated ? "Rated" : "Unrated"} · `,
      deadline(serverClock, expires_at),
      " · ",
      h("span", "inline", turnOffButton()),
    ],
    button("Accept", accept, { kind: "small primary" }),
    button("Decline", () => decline(code), { kind: "small" }),
  );
}

/** @param {string} code */
const decline = (code) => askOnline({ t: "answer_invitation", code, accept: false });

function turnOffButton() {
  const el = button("Turn off", async () => {
    await askOnline({ t: "prefer", invitations: "nobody" });
    await Promise.all(receivedInvitations().map(({ code }) => decline(code)));
    toast("Invitations are off. Your profile turns them on again.");
  });
  el.setAttribute("aria-label", "Turn off invitations");
  return el;
}
