/** The claim link that was opened in this browser: whose it is, and whether it still works. */

import { refusedAs } from "../net/protocol.js";
import { identity, registerLike } from "../state/identity.js";
import { claimKeys } from "../state/organising.js";
import { withInvitation } from "../ui/naming.js";
import { sentence } from "../ui/wording.js";

/**
 * @import { Standing } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 * @typedef {{ entrant: Standing | null, problem: string, isPending: boolean }} ClaimState
 *   `entrant` is whose it is, while the link can be used. `problem` says why it cannot.
 */

/** @type {ClaimState} */
const NO_LINK = { entrant: null, problem: "", isPending: false };

/** @param {Tournament} t @param {() => void} changed */
export function claimLink(t, changed) {
  /** What the server last said of a key while the name had this holder. */
  let check = { key: "", holder: "", problem: "", isPending: false };

  /** A key is `ENTRANT-HEX`. @param {string} key */
  const entrantOf = (key) => t.entrant(Number(/^(\d+)-/.exec(key)?.[1] ?? -1));

  /** @param {unknown} error */
  const problemOf = (error) =>
    refusedAs(error, "bad_key", "malformed", "removed") ? sentence(/** @type {Error} */ (error).message) : "";

  /** @param {string} key @param {string} holder */
  async function look(key, holder) {
    const own = { key, holder, problem: "", isPending: true };
    check = own;
    // If no answer comes the button is offered, and it asks again.
    own.problem = await t.ask({ t: "check_key", key }).then(() => "", problemOf);
    own.isPending = false;
    changed();
  }

  /** @returns {ClaimState} */
  function state() {
    const key = claimKeys.get(t.code);
    if (!key || t.isOver) return NO_LINK;
    const entrant = entrantOf(key);
    if (entrant && entrant === t.me) {
      claimKeys.set(t.code, null);
      return NO_LINK;
    }
    const holder = entrant ? (entrant.player ?? "nobody") : "gone";
    if (key !== check.key || holder !== check.holder) look(key, holder);
    const { problem, isPending } = check;
    return { entrant: problem || isPending ? null : entrant, problem, isPending };
  }

  /** Makes a player only for a key that still works. @param {string} name */
  async function claim(name) {
    const key = claimKeys.get(t.code) ?? "";
    try {
      await t.ask({ t: "check_key", key });
      if (!identity()) await withInvitation(() => registerLike(name));
      await t.ask({ t: "enter", key });
      forget();
    } catch (error) {
      if (!problemOf(error)) throw error;
      check.problem = problemOf(error);
    }
    changed();
  }

  /** Not a link that has been opened since, while an answer was on its way. */
  function forget() {
    if (claimKeys.get(t.code) === check.key) claimKeys.set(t.code, null);
  }

  return { state, claim, forget };
}
