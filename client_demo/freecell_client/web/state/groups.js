/** A round robin's groups, and the knockout that they may feed. */

import { follow } from "./tournament.js";

/**
 * @import { Standing } from "../net/types.js"
 * @import { Tournament } from "./tournament.js"
 */

/** Those in no group come under null. @param {Standing[]} standings @returns {[string | null, Standing[]][]} */
export function byGroup(standings) {
  const groups = [...new Set(standings.map(({ group }) => group))];
  return groups.map((group) => [group, standings.filter((each) => each.group === group)]);
}

/**
 * Follow a group stage's knockout from when the groups are over.
 * @param {Tournament} t
 * @param {AbortSignal} signal
 * @param {() => void} changed Called when the knockout does.
 * @returns {() => Tournament | null} The knockout, once it has taken its qualifiers.
 */
export function knockoutOf(t, signal, changed) {
  /** @type {Tournament | null} */
  let knockout = null;
  return () => {
    if (signal.aborted || !t.isKnown || t.info.phase !== "finished" || !t.info.next_stage) return null;
    if (!knockout) {
      knockout = follow(t.info.next_stage, signal);
      knockout.listen(changed, signal);
    }
    return knockout.isKnown && !knockout.info.awaits_qualifiers ? knockout : null;
  };
}

/**
 * Who goes on from a group: those whom the knockout has taken, and until then its best as it stands.
 * @param {Tournament} t
 * @param {Standing[]} group
 * @param {Tournament | null} knockout
 */
export function goingOn(t, group, knockout) {
  if (!t.info.next_stage || !group[0].group || t.info.phase === "cancelled") return [];
  if (!knockout) return group.filter(({ status }) => status === "in").slice(0, t.info.settings.advance);
  const taken = new Set(knockout.info.standings.filter((each) => each.qualified).map((each) => each.player));
  return group.filter(({ player }) => taken.has(player));
}
