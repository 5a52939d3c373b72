/** Telling the sender of an invitation what came of it, when they are not in its room to see. */

import { call } from "../alerts/call.js";
import { button, linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { noticeBar } from "../ui/notice-bar.js";
import { routerEvents } from "../ui/router.js";
import { noticeRow } from "./notice-row.js";
import { invitationEvents, sentInvitations } from "./presence.js";

/** @import { Outcome, Sent } from "./presence.js" */

const SHOWN_MS = 20_000;

/** What follows the other player's name. @type {Record<Outcome, string>} */
export const OUTCOMES = {
  pending: "is invited…",
  accepted: "accepted",
  declined: "declined",
  unanswered: "did not answer",
};

export function showAnswers() {
  const el = noticeBar.appendChild(h("div"));
  /** Only an answer that comes while this tab is open is news. @type {Set<string>} */
  let awaited = new Set();
  let life = new AbortController();
  const keyOf = (/** @type {Sent} */ { code, name }) => `${code} ${name}`;

  /** @param {Sent} answered */
  function tell({ code, name, outcome }) {
    life.abort();
    const own = (life = new AbortController());
    const [{ signal }, dismiss, path] = [own, () => own.abort(), `/r/${code}`];
    setTimeout(dismiss, SHOWN_MS);
    const isAccepted = outcome === "accepted";
    if (isAccepted) {
      call({ kind: "opponent", title: `${name} accepted`, body: "Your race is waiting.", signal });
    }
    if (location.pathname === path) return;
    signal.addEventListener("abort", () => fill(el));
    routerEvents.addEventListener("change", () => location.pathname === path && dismiss(), { signal });
    const row = noticeRow(
      isAccepted ? "due sudden" : "calm sudden",
      [h("bdi", "name", name), ` ${OUTCOMES[outcome]}`],
      `Your invitation to room ${code}`,
      isAccepted && linkButton("Go to room", path, { kind: "small" }),
      button("Dismiss", dismiss, { icon: "close", bare: true, kind: "quiet small" }),
    );
    fill(el, row);
  }

  invitationEvents.addEventListener("change", () => {
    const all = sentInvitations();
    all.filter((each) => each.outcome !== "pending" && awaited.has(keyOf(each))).forEach(tell);
    awaited = new Set(all.filter((each) => each.outcome === "pending").map(keyOf));
  });
}
