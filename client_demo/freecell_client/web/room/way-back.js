/** The way from a tournament's game, or a trial's try, back to what it is part of. */

import { linkButton } from "../ui/controls.js";

/**
 * Null for a race that is not in a tournament.
 * @param {{ fixture: import("../net/types.js").Fixture | null }} race
 */
export const tournamentLink = ({ fixture }, kind = "small", label = "Tournament") =>
  fixture && linkButton(label, `/t/${fixture.tournament}`, { icon: "trophy", kind, key: "tournament" });

/** Null for a race that is not a try. @param {{ parent: import("../net/types.js").Parent | null }} race */
export const trialOf = ({ parent }) => (parent?.kind === "trial" ? parent : null);

/** Null for a race that is not a try. @param {Parameters<typeof trialOf>[0]} race */
export function trialLink(race, kind = "small", label = "Trial") {
  const trial = trialOf(race);
  return trial && linkButton(label, `/trials/${trial.code}`, { icon: "timer", kind, key: "trial" });
}
