/** Getting into a tournament and out of it: registering, claiming a name, checking in and withdrawing. */

import { refusedAs } from "../net/protocol.js";
import { identity } from "../state/identity.js";
import { claimKeys } from "../state/organising.js";
import { attempt, button, field, form } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h, redrawing } from "../ui/dom.js";
import { claimName, nameInput } from "../ui/naming.js";
import { toast } from "../ui/toast.js";
import { sentence } from "../ui/wording.js";

/**
 * @import { Tournament } from "../state/tournament.js"
 * @import { Context, Pane } from "./rounds.js"
 * @typedef {{ words: string, step: "claim" | "enter" | "check in" | null }} Offer
 */

/** @param {Tournament} t @returns {Offer} */
function offer(t) {
  const { me, info } = t;
  if (t.isOver) return { words: "", step: null };
  if (claimKeys.get(t.code) && !me) {
    return { words: "A place on the roster is yours. You will play under the roster's name.", step: "claim" };
  }
  if (!t.isSigningUp) {
    const canEnter = info.accepts_entries && (me ? me.status === "absent" : info.settings.open);
    return canEnter
      ? { words: "There is still time to join from the next round.", step: "enter" }
      : { words: "", step: null };
  }
  if (me) {
    const as = me.roster ? ` as ${me.name}` : "";
    if (info.phase === "check_in" && !me.checked_in) {
      return { words: `Check-in is open. Check in to keep your place${as}.`, step: "check in" };
    }
    const words = me.checked_in
      ? `You are checked in${as}. Keep this site open, and you will be taken to your first match.`
      : `You are registered${as}. Keep this site open: you will be called to any check-in, and to your matches.`;
    return { words, step: null };
  }
  if (!info.settings.open) {
    const words = t.isOrganiser ? "Give each player their claim link." : "Ask the organiser for your link.";
    return { words: `Only the roster plays. ${words}`, step: null };
  }
  if (!info.accepts_entries) return { words: "Every place is taken. Stay to watch.", step: null };
  const words = t.isOrganiser
    ? "Share the link, and start when everyone is here."
    : "Register, and you will be taken to each of your matches.";
  return { words, step: "enter" };
}

/** @param {Context} context @returns {Pane} */
export function entering({ t }) {
  const [words, actions] = [h("p", { class: "lead", role: "status" }), h("div", "row lobby-actions")];
  const drawWords = redrawing(words, (/** @type {string} */ text) => text);

  async function claim() {
    try {
      await t.ask({ t: "enter", key: claimKeys.get(t.code) });
    } catch (error) {
      if (!refusedAs(error, "bad_key", "removed")) throw error;
      toast(sentence(/** @type {Error} */ (error).message));
    }
    claimKeys.set(t.code, null);
    update();
  }

  const drawActions = redrawing(
    actions,
    (/** @type {[Offer["step"], boolean, boolean]} */ [step, isOrganiser]) => {
      if (!step) return null;
      if (step === "check in") {
        return button("Check in", () => t.ask({ t: "check_in" }), {
          kind: "primary large",
          icon: "check",
          key: "enter",
        });
      }
      const work = step === "claim" ? claim : () => t.ask({ t: "enter" });
      const isAside = isOrganiser && step === "enter";
      const label = step === "claim" ? "Claim my place" : isAside ? "Play too" : "Register";
      const look = { kind: isAside ? "small" : "primary large", key: "enter" };
      if (identity()) return button(label, work, look);
      const input = nameInput();
      // Choosing a name replaces this form with the button, so a refusal must outlive it.
      const submit = () => claimName(input).then(() => attempt(work));
      return form("join-form", submit, field("Your name", input), button(label, null, look));
    },
  );

  const el = h("div", "stack entering", words, actions);
  function update() {
    const offered = offer(t);
    el.hidden = !offered.words;
    drawWords(offered.words);
    drawActions([offered.step, t.isOrganiser, identity() !== null]);
  }
  return { el, update };
}

/** @param {Tournament} t */
export async function withdraw(t) {
  const detail = !t.isSigningUp
    ? "Your opponents get walkovers, and you cannot come back in."
    : t.me?.roster
      ? "Your name leaves the roster."
      : "You can register again until the start.";
  if (await confirmed("Withdraw from this tournament?", detail, "Withdraw")) await t.ask({ t: "withdraw" });
}
