/** What the moderators' pages share: the way in, links to evidence, and the lines of the log. */

import { undoDialog } from "../../moderation/acts.js";
import { identity, identityEvents } from "../../state/identity.js";
import { isModerator, refreshMe } from "../../state/me.js";
import { button, linkButton } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { loading, notice } from "../../ui/layout.js";
import { signInPath } from "../../ui/naming.js";
import { tag } from "../../ui/people.js";
import { reopen } from "../../ui/router.js";
import { moment } from "../../ui/wording.js";

/**
 * @import { LoggedAct, Me, Moderated, Player } from "../../net/types.js"
 * @import { Visit } from "../../ui/router.js"
 */

export const token = () => identity()?.token;

/**
 * The reader, if they are a moderator or the owner. Otherwise it fills the page with a refusal.
 * @param {Visit} visit
 * @returns {Promise<Me | null>}
 */
export async function admitted({ el, signal }) {
  fill(el, loading("Loading…"));
  identityEvents.addEventListener("change", () => reopen(), { signal });
  const me = await refreshMe();
  if (signal.aborted) return null;
  if (isModerator()) return me;
  const detail = me
    ? "Only this community's moderators and its owner can see this page. To tell them of a problem, use Report."
    : "If you are a moderator or the owner, sign in on this device first.";
  const action = me
    ? linkButton("Who runs this community", "/community")
    : linkButton("Sign in", signInPath());
  fill(el, notice("This page is for moderators", detail, action));
  return null;
}

/** @param {string | null} [report] An act on that page closes it. */
const fromReport = (report) => (report ? `?report=${encodeURIComponent(report)}` : "");

/** @param {string} id @param {string | null} [report] */
export const playerEvidencePath = (id, report) =>
  `/moderation/players/${encodeURIComponent(id)}${fromReport(report)}`;

/** @param {string} code @param {string | null} [report] */
export const raceEvidencePath = (code, report) =>
  `/moderation/races/${encodeURIComponent(code)}${fromReport(report)}`;

/** A name that leads to the evidence on its player. @param {Player} player @param {string | null} [report] */
export const evidenceLink = ({ id, name }, report) =>
  h("a", { class: "name", href: playerEvidencePath(id, report), title: name }, h("bdi", null, name));

/** A plain link to an open room would give the moderator a seat in it. @param {string} path */
export const asSpectator = (path) => (path.startsWith("/r/") ? `${path}?watch` : path);

/** @param {number} at */
export const when = (at) => h("time", { datetime: new Date(at).toISOString() }, moment(at));

/**
 * A button that opens an act's dialog, and calls `acted` if the act was done.
 * @param {string} label
 * @param {() => Promise<Moderated | null>} open
 * @param {() => unknown} acted
 */
export const actButton = (label, open, acted, key = label) =>
  button(label, async () => (await open()) && acted(), { key });

/** @param {LoggedAct} act @param {() => unknown} undone @param {string} [subject] The id of the page's player. */
export function actRow(act, undone, subject) {
  const undo = act.can_undo && actButton("Undo", () => undoDialog(act), undone, act.id);
  if (undo) undo.setAttribute("aria-label", `Undo: ${act.text}`);
  const player = act.player?.id === subject ? null : act.player;
  return h(
    "li",
    act.undone ? "act undone" : "act",
    h(
      "div",
      null,
      h("p", null, h("b", null, h("bdi", null, act.by)), " ", h("bdi", null, act.text)),
      act.reason && h("p", "muted", "Reason: ", h("bdi", null, act.reason)),
      h(
        "p",
        "muted fine facts",
        when(act.at),
        player && h("a", { href: playerEvidencePath(player.id) }, "See the player"),
        act.path && h("a", { href: asSpectator(act.path) }, "See where"),
      ),
    ),
    act.undone ? tag("Undone") : undo,
  );
}
