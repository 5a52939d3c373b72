/** The way from one of a tournament's games back to the tournament. */

import { linkButton } from "../ui/controls.js";

/**
 * Null for a race that is not in a tournament.
 * @param {{ fixture: import("../net/types.js").Fixture | null }} race
 */
export const tournamentLink = ({ fixture }, kind = "small", label = "Tournament") =>
  fixture && linkButton(label, `/t/${fixture.tournament}`, { icon: "trophy", kind, key: "tournament" });
