/** Creating a tournament, reading its roster, and the keys that come with it. */

import { Refusal } from "../net/protocol.js";
import { askAsPlayer } from "./hosting.js";
import { StoredMap } from "./storage.js";

/**
 * @import { Created, ReadRoster, Roster, TournamentInfo, TournamentSettings } from "../net/types.js"
 * @typedef {Pick<ReadRoster, "name_column" | "seed_column" | "encoding">} RosterChoices
 */

/** A little under the largest message that a server takes by default. */
const LARGEST_ROSTER_BYTES = 60_000;

/** By tournament: the key that shows all of its boards live. @type {StoredMap<string>} */
export const tournamentCasterKeys = new StoredMap("tournament-caster-keys", 10);
/** By tournament: the key of a claim link that was opened here and is not used yet. @type {StoredMap<string>} */
export const claimKeys = new StoredMap("claim-keys", 10);

/**
 * Rejects with a Refusal.
 * @param {Partial<TournamentSettings>} settings
 * @param {string[]} roster
 * @param {string[]} invited
 */
export async function createTournament(settings, roster, invited) {
  const created = /** @type {Created} */ (
    await askAsPlayer({ t: "create_tournament", settings, roster, invited })
  );
  tournamentCasterKeys.set(created.code, created.caster_key);
  return created;
}

/** One caster key serves both a group stage and its knockout. @param {TournamentInfo} info */
export function shareCasterKey({ tournament, next_stage, group_stage }) {
  const [key, other] = [tournamentCasterKeys.get(tournament), next_stage ?? group_stage];
  if (key && other) tournamentCasterKeys.set(other, key);
}

/**
 * How the server reads a file or pasted text. Rejects with a Refusal.
 * @param {Blob} roster
 * @param {RosterChoices} choices
 */
export async function readRoster(roster, choices) {
  if (roster.size > LARGEST_ROSTER_BYTES) {
    throw new Refusal("bad_roster", "that is too large for a roster: keep only the names and the seeds");
  }
  const bytes = await roster.arrayBuffer().catch(() => {
    throw new Refusal("bad_roster", "that file cannot be read: choose it again");
  });
  const data = new Uint8Array(bytes);
  return /** @type {Roster} */ (await askAsPlayer({ t: "read_roster", data, ask: true, ...choices }));
}
