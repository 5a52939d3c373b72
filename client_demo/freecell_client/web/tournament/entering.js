/** Getting into a tournament and out of it: registering, claiming a name, checking in and withdrawing. */

import { refusedAs } from "../net/protocol.js";
import { identity, registerLike } from "../state/identity.js";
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

/** The roster's name that this browser's claim key is for. A key is `ENTRANT-HEX`. @param {Tournament} t */
function claimedName(t) {
  const number = /^(\d+)-/.exec(claimKeys.get(t.code) ?? "")?.[1];
  const entrant = number ? t.entrant(Number(number)) : null;
  return entrant?.roster ? entrant.name : null;
}

/** @param {Tournament} t @returns {Offer} */
function offer(t) {
  const { me, info } = t;
  if (t.isOver) return { words: "", step: null };
  if (claimedName(t) && !me) {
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

  /** @param {string} name */
  async function claim(name) {
    if (!identity()) await registerLike(name);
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
    (/** @type {[Offer["step"], boolean, boolean, string | null]} */ [step, isOrganiser, , name]) => {
      if (!step) return null;
      if (step === "claim" && name) {
        const look = { kind: "primary large claim", key: "enter" };
        return button(`Claim your place as ${name}`, () => claim(name), look);
      }
      if (step === "check in") {
        return button("Check in", () => t.ask({ t: "check_in" }), {
          kind: "primary large",
          icon: "check",
          key: "enter",
        });
      }
      const work = () => t.ask({ t: "enter" });
      const label = isOrganiser ? "Play too" : "Register";
      const look = { kind: isOrganiser ? "small" : "primary large", key: "enter" };
      if (identity()) return button(label, work, look);
      const input = nameInput();
      // Choosing a name replaces this form with the button, so a refusal must outlive it.
      const submit = () => claimName(input).then(() => attempt(work));
      return form("join-form", submit, field("Your name", input), button(label, null, look));
    },
  );

  const el = h("div", "stack entering", words, actions);
  function update() {
    const name = claimedName(t);
    if (!name && claimKeys.get(t.code)) {
      claimKeys.set(t.code, null);
      toast("This link is for no name on the roster: ask the organiser for a new one.");
    }
    const offered = offer(t);
    el.hidden = !offered.words;
    drawWords(offered.words);
    // The claim button stays as it is, and busy, while its player is made.
    drawActions([offered.step, t.isOrganiser, offered.step === "enter" && identity() !== null, name]);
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
