/** Getting into a tournament and out of it: registering, claiming a name, checking in and withdrawing. */

import { Refusal } from "../net/protocol.js";
import { identity } from "../state/identity.js";
import { attempt, button } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h, redrawing } from "../ui/dom.js";
import { nameForm, nameInput } from "../ui/naming.js";
import { claimLink } from "./claim-link.js";

/**
 * @import { Claims, Standing } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 * @import { ClaimState } from "./claim-link.js"
 * @import { Context, Pane } from "./rounds.js"
 * @typedef {{ words: string, step: "claim" | "follow" | "switch" | "enter" | "check in" | null }} Offer
 */

/** The entrant who goes by a name. @param {Tournament} t @param {string} wanted */
function goingBy(t, wanted) {
  /** @param {string} name */
  const folded = (name) => name.normalize("NFKC").trim().replace(/\s+/g, " ").toLowerCase();
  return t.info.standings.find(({ name }) => folded(name) === folded(wanted));
}

/** The unclaimed roster name that is this organiser's own. @param {Tournament} t */
function ownRosterName(t) {
  const namesake = t.isOrganiser && t.player && goingBy(t, t.player.name);
  return namesake && namesake.player === null ? namesake : null;
}

/** An organiser who is on the roster needs nobody to send them its link. @param {Tournament} t */
async function takePlace(t) {
  const own = ownRosterName(t);
  if (!own) return t.ask({ t: "enter" });
  const { claims } = /** @type {Claims} */ (await t.ask({ t: "claims" }));
  return t.ask({ t: "enter", key: claims.find(({ entrant }) => entrant === own.entrant)?.key });
}

/**
 * The server would refuse such a name too, but only once this browser had become a player under it.
 * @param {Tournament} t
 * @param {string} typed
 */
function requireFreeName(t, typed) {
  const holder = goingBy(t, typed);
  if (!holder) return;
  const advice = holder.roster
    ? "ask the organiser for that name's link, or choose another"
    : "choose another name";
  throw new Refusal("name_taken", `${holder.name} is in this tournament already: ${advice}`);
}

/** @param {Tournament} t @param {Standing} entrant Whose link it is. @returns {Offer} */
function claimOffer(t, { name, status }) {
  if (status !== "in" && !(status === "absent" && t.info.accepts_entries)) {
    const why = {
      absent: "was not checked in, so it started without them",
      eliminated: "has been knocked out",
      withdrawn: "has withdrawn",
      disqualified: "was disqualified",
    }[status];
    return {
      words: `This link is for ${name}, who ${why}. You can only watch.`,
      step: t.me ? null : "follow",
    };
  }
  if (t.me) {
    const freed = t.me.roster ? `, and the name ${t.me.name} is free again` : "";
    return {
      words: `This link is for ${name}, and you are in as ${t.me.name}. If you switch, you play as ${name}${freed}.`,
      step: "switch",
    };
  }
  const words =
    status === "absent"
      ? `It started without ${name}, who was not checked in. There is still time to join from the next round.`
      : "A place on the roster is yours. You will play under the roster's name.";
  return { words, step: "claim" };
}

/** @param {Tournament} t */
const isInvited = (t) => t.info.invited.some(({ id }) => id === t.player?.id);

/** @param {Tournament} t @param {ClaimState} claim @returns {Offer} */
function offer(t, claim) {
  const { me, info } = t;
  if (t.isOver) return { words: "", step: null };
  if (!me && t.player && info.barred.includes(t.player.id)) {
    const words =
      "An organiser removed you from this tournament. You can watch, or ask them to put you back.";
    return { words, step: null };
  }
  if (claim.isPending) return { words: "Checking your link…", step: null };
  if (claim.entrant) return claimOffer(t, claim.entrant);
  if (!t.isSigningUp) {
    const canEnter =
      info.accepts_entries && (me ? me.status === "absent" : info.settings.open || isInvited(t));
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
      : `${me.qualified ? "You have qualified" : "You are registered"}${as}. Keep this site open: you will be called to any check-in, and to your matches.`;
    return { words, step: null };
  }
  const own = ownRosterName(t);
  if (own) return { words: `${own.name} is on the roster. If that is you, take the place.`, step: "enter" };
  if (isInvited(t) && info.accepts_entries) {
    return { words: "You are invited. Enter, and you will be taken to each of your matches.", step: "enter" };
  }
  if (!info.settings.open && !isInvited(t)) {
    // The server's notice says whom it is waiting for.
    if (info.awaits_qualifiers) return { words: "", step: null };
    if (info.settings.qualify_from) {
      const source = info.group_stage ? "the groups" : `a ${info.settings.qualify_from.split(":")[0]}`;
      return { words: `It is for those who qualify from ${source}.`, step: null };
    }
    if (!info.standings.some((each) => each.roster)) {
      const advice = t.isOrganiser
        ? "Invite players by name, or add a roster."
        : "Ask the organiser for one.";
      return { words: `Entry is by invitation. ${advice}`, step: null };
    }
    const words = t.isOrganiser ? "Give each player their claim link." : "Ask the organiser for your link.";
    return { words: `Only the roster and the invited play. ${words}`, step: null };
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

  const notice = h("p", { class: "callout", role: "alert" });
  const drawNotice = redrawing(notice, (/** @type {string} */ text) => text);
  const link = claimLink(t, update);
  let refusal = "";

  /** Choosing a name replaces the form with the button, so a refusal is kept outside both. */
  async function enter() {
    refusal = "";
    await attempt(
      () => takePlace(t).then(link.forget),
      (problem) => (refusal = problem),
    );
    update();
  }

  function keepName() {
    link.forget();
    update();
  }

  const drawActions = redrawing(
    actions,
    (
      /** @type {[Offer["step"], boolean, boolean, string | undefined, string | false, boolean]} */ [
        step,
        isOrganiser,
        ,
        name,
        own,
        invited,
      ],
    ) => {
      const stay = own && button(`Stay as ${own}`, keepName, { kind: "large claim", key: "stay" });
      if (name && step) {
        const verb = step === "claim" ? "Claim your place as" : step === "switch" ? "Switch to" : "Watch as";
        const look = { kind: `large claim${step === "follow" ? "" : " primary"}`, key: "enter" };
        return [button(`${verb} ${name}`, () => link.claim(name), look), stay];
      }
      if (!step) return stay;
      if (step === "check in") {
        return button("Check in", () => t.connection.insist({ t: "check_in" }), {
          kind: "primary large",
          icon: "check",
          key: "enter",
        });
      }
      const label = invited ? "Enter" : isOrganiser ? "Play too" : "Register";
      const look = { kind: isOrganiser ? "small" : "primary large", key: "enter" };
      if (identity()) return button(label, enter, look);
      const input = nameInput();
      return nameForm("join-form", input, enter, {
        submit: button(label, null, look),
        check: () => requireFreeName(t, input.value),
      });
    },
  );

  const el = h("div", "stack entering", notice, words, actions);
  function update() {
    const claim = link.state();
    const offered = offer(t, claim);
    if (offered.step !== "enter") refusal = "";
    const problem = refusal || claim.problem;
    el.hidden = !offered.words && !problem;
    notice.hidden = !problem;
    drawNotice(problem);
    drawWords(offered.words);
    // The claim button stays as it is, and busy, while its player is made.
    const own = Boolean(claim.entrant || claim.problem) && (t.me?.name ?? false);
    drawActions([
      offered.step,
      t.isOrganiser,
      offered.step === "enter" && identity() !== null,
      claim.entrant?.name,
      own,
      isInvited(t),
    ]);
  }
  return { el, update };
}

/** @param {Tournament} t */
export async function withdraw(t) {
  if (t.isSigningUp && t.me?.qualified) {
    const outcome = "It goes to the first reserve, if there is one.";
    if (await confirmed("Decline your place?", outcome, "Decline")) await t.ask({ t: "withdraw" });
    return;
  }
  const detail = !t.isSigningUp
    ? "Your opponents get walkovers, and only an organiser can bring you back."
    : t.me?.roster
      ? `The name ${t.me.name} leaves the roster. If it is not yours, go back and choose "Not my name".`
      : "You can register again until the start.";
  if (await confirmed("Withdraw from this tournament?", detail, "Withdraw")) await t.ask({ t: "withdraw" });
}

/** @param {Tournament} t */
export async function giveNameBack(t) {
  const detail = "It stays on the roster, and its link works again for its owner. Then open your own link.";
  if (await confirmed(`Give back the name ${t.me?.name}?`, detail, "Give it back")) {
    await t.ask({ t: "release" });
  }
}
