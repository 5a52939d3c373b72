/** What a player is told on any page: their notices, and that they were signed out or are banned. */

import { about } from "../net/api.js";
import { noteCommunityName, readCommunity } from "../state/community.js";
import { banMessage, forgetLoss, identity, identityEvents, lostIdentity } from "../state/identity.js";
import { isModerator, knownMe, refreshMe } from "../state/me.js";
import { button, linkButton } from "../ui/controls.js";
import { h, redrawing } from "../ui/dom.js";
import { signInPath } from "../ui/naming.js";
import { noticeBar } from "../ui/notice-bar.js";
import { routerEvents } from "../ui/router.js";
import { moment, sentence } from "../ui/wording.js";
import { askOnline, noticeEvents, ownNotices } from "./presence.js";

/**
 * @import { Notice } from "../net/types.js"
 * @import { Child } from "../ui/dom.js"
 */

const REPORTS_MS = 20_000;

/** Keeps the header true: the community's name, the player's role, and a moderator's count of reports. */
export function followAccount() {
  about().then(({ name }) => name && noteCommunityName(name));
  const refresh = () => refreshMe().catch(() => {});
  function refreshModerator() {
    if (!isModerator() || document.hidden || banMessage()) return;
    refresh();
    if (knownMe()?.role === "owner") readCommunity().catch(() => {});
  }
  // A change of role brings a notice. The same ones are also sent again, as with each invitation.
  let seen = "";
  noticeEvents.addEventListener("told", () => {
    const latest = JSON.stringify(ownNotices());
    if (!knownMe() || latest !== seen) refresh();
    seen = latest;
  });
  routerEvents.addEventListener("change", refreshModerator);
  // An act, which may close a report, ends with its dialog.
  document.addEventListener("close", refreshModerator, { capture: true });
  setInterval(refreshModerator, REPORTS_MS);
}

/** One at a time, the newest first. A race hides them. */
export function showNotices() {
  const el = noticeBar.appendChild(h("div", "told"));
  const drawNotice = redrawing(el.appendChild(h("div")), (/** @type {Notice[]} */ [first, ...rest]) =>
    first ? noticeOf(first, rest.length) : null,
  );
  const drawTrouble = redrawing(el.appendChild(h("div")), troubleRow);
  function update() {
    drawNotice(banMessage() ? [] : [...ownNotices()].reverse());
    const isSigningIn = /^\/(sign-in|pair|link)\b/.test(location.pathname);
    drawTrouble({
      ban: banMessage(),
      lost: identity() || isSigningIn ? null : lostIdentity(),
      path: signInPath(),
    });
  }
  noticeEvents.addEventListener("told", update);
  routerEvents.addEventListener("change", update);
  for (const type of ["change", "trouble"]) identityEvents.addEventListener(type, update);
  update();
}

/** @param {string} kind @param {Child | Child[]} words @param {Child[]} actions */
const row = (kind, words, ...actions) =>
  h("div", `told-row ${kind}`, h("p", { role: "alert" }, words), h("span", "row", actions));

/** @param {Notice} notice @param {number} more How many wait behind it. */
function noticeOf({ id, at, text, path }, more) {
  const when = h("small", "muted", moment(at), more > 0 && ` · ${more} more after this`);
  return row(
    "",
    [h("bdi", null, sentence(text)), " ", when],
    path && linkButton("View", path, { kind: "small quiet" }),
    button("Dismiss", () => askOnline({ t: "dismiss", notice: id }), { kind: "small", key: "dismiss" }),
  );
}

/** @param {{ ban: string | null, lost: ReturnType<typeof lostIdentity>, path: string }} trouble */
function troubleRow({ ban, lost, path }) {
  if (ban) {
    return row(
      "grave",
      [h("b", null, "You cannot play. "), h("bdi", null, sentence(ban))],
      linkButton("Community rules", "/community", { kind: "small quiet" }),
      button("Check again", () => location.reload(), { kind: "small" }),
    );
  }
  return (
    lost &&
    row(
      "grave",
      [h("b", null, "This browser is no longer ", h("bdi", null, lost.name), ". "), sentence(lost.reason)],
      linkButton("Sign in", path, { kind: "small" }),
      button("Dismiss", forgetLoss, { kind: "small quiet" }),
    )
  );
}
