/** Opening a room and going to it, from wherever a page offers that. */

import { BOT_RACE, casterKeys, createRoom, PRACTICE } from "../state/hosting.js";
import { requireName } from "../ui/naming.js";
import { navigate } from "../ui/router.js";
import { toast } from "../ui/toast.js";
import { sentence } from "../ui/wording.js";

/**
 * @import { Created, Settings, Strength } from "../net/types.js"
 * @import { Arrival } from "../state/hosting.js"
 */

/** @type {[Strength, string][]} */
export const STRENGTHS = [
  ["easy", "Easy"],
  ["medium", "Medium"],
  ["hard", "Hard"],
  ["expert", "Expert"],
];

/** @param {Created} created @param {Arrival} arrival */
export function goToRoom({ code, caster_key, warning }, arrival, seated = true) {
  if (caster_key) casterKeys.set(code, caster_key);
  navigate(`/r/${code}${seated ? "" : "?watch"}`, { arrival });
  if (warning) toast(sentence(warning));
}

/** @param {Partial<Settings>} settings @param {Arrival} arrival */
export async function hostRoom(settings, arrival = {}, seated = true) {
  if (await requireName()) goToRoom(await createRoom(settings), arrival, seated);
}

/** @param {Strength} bot @param {number | null} deal */
export const raceBot = (bot, deal = null) => hostRoom({ ...BOT_RACE, deal }, { bot, ready: true });

/** @param {number | null} deal */
export const practise = (deal) => hostRoom({ ...PRACTICE, deal }, { ready: true });
