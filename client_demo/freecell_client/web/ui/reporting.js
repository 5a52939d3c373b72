/** The quiet links that report a room or an event, with a moderator's beside them. Their dialogs load on a press. */

import { needModule } from "../net/modules.js";
import { followMe, isModerator } from "../state/me.js";
import { button, linkButton } from "./controls.js";
import { h } from "./dom.js";

/** @import { PlaceKind, Racer } from "../net/types.js" */

/** @returns {Promise<typeof import("../account/reports.js")>} */
export const loadReports = () => needModule("account/reports.js");

/** @param {HTMLElement} report @param {HTMLElement} forModerators @param {AbortSignal} signal */
function links(report, forModerators, signal) {
  followMe(() => (forModerators.hidden = !isModerator()), signal);
  return h("div", "row quiet-links", report, forModerators);
}

/** @param {PlaceKind} kind @param {string} code @param {AbortSignal} signal */
export function placeLinks(kind, code, signal) {
  const report = async () => (await loadReports()).reportPlace(kind, code);
  const moderate = async () => (await needModule("moderation/acts.js")).placeDialog(kind, code);
  return links(
    button(`Report this ${kind}`, report, { kind: "quiet small", icon: "flag" }),
    button("Moderate", moderate, { kind: "quiet small", icon: "shield" }),
    signal,
  );
}

/** @param {string} code @param {Racer[]} racers Those whom a report may name. @param {AbortSignal} signal */
export function raceLinks(code, racers, signal) {
  const report = async () => (await loadReports()).reportRace(code, racers);
  return links(
    button("Report this race", report, { kind: "quiet small", icon: "flag" }),
    linkButton("Moderate", `/moderation/races/${code}`, { kind: "quiet small", icon: "shield" }),
    signal,
  );
}
