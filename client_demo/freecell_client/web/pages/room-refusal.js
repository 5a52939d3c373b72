/** What becomes of a room's link when the room cannot be entered. */

import { refusedAs } from "../net/protocol.js";
import { isTournament } from "../state/tournament.js";
import { isTrial } from "../state/trial.js";
import { isSealed, sealedNotice } from "../trial/sealed.js";
import { fill } from "../ui/dom.js";
import { navigate } from "../ui/router.js";

/**
 * Throws the failure if there is nothing better to show.
 * @param {HTMLElement} el
 * @param {string} code
 * @param {unknown} failure
 * @param {AbortSignal} signal
 */
export async function showRefusal(el, code, failure, signal) {
  if (signal.aborted) return;
  // A tournament's code looks like a room's, and so does a trial's.
  if (refusedAs(failure, "not_found") && (await isTournament(code, signal))) {
    return navigate(`/t/${code}`, { replace: true });
  }
  if (refusedAs(failure, "not_found") && (await isTrial(code)) && !signal.aborted) {
    return navigate(`/trials/${code}`, { replace: true });
  }
  if (!isSealed(failure, code)) throw failure;
  fill(el, sealedNotice(code));
}
