/** Starting a try, or going back to one, from wherever a page offers that. */

import { askTrial, trialClock } from "../state/trial.js";
import { confirmed } from "../ui/dialog.js";
import { requireName } from "../ui/naming.js";
import { navigate } from "../ui/router.js";
import { clock, span } from "../ui/wording.js";

/** @import { Created, TrialInfo } from "../net/types.js" */

/** The deal that Start would play, with what you can do on it. @param {TrialInfo} info */
export const nextDeal = ({ own }) => own?.deals.find(({ index }) => index === own.next) ?? null;

/**
 * Rejects with a Refusal.
 * @param {TrialInfo} info
 * @param {number | null} index Null leaves the choice to the server.
 */
export async function startTry(info, index = null) {
  const from = location.href;
  if (!(await requireName())) return;
  const deal = index === null ? nextDeal(info) : info.own?.deals[index - 1];
  if (!deal?.running && !(await acceptsShortTry(info))) return;
  const { code } = /** @type {Created} */ (await askTrial(info.trial, { t: "attempt", index }));
  // Entering the room would start the clock of someone who has meanwhile gone elsewhere.
  if (location.href === from) navigate(`/r/${code}`);
}

/** Asks only if the close would cut the try short. @param {TrialInfo} info */
async function acceptsShortTry({ closes_at, settings }) {
  const left = closes_at - trialClock.now() - settings.countdown * 1000;
  if (left <= 0 || left >= settings.time_limit * 1000) return true;
  const detail = `The trial closes soon, so this try has ${clock(left)} and not the full ${span(settings.time_limit)}. If it is still running then, it ends unsolved.`;
  return confirmed("Start with less time?", detail, "Start anyway", "primary");
}
