/** The acts on a player. Each opens a dialog, and resolves as `actDialog` does. */

import { field } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { actDialog, choice, explanation, SHOWN_TO_THEM, submitButton } from "./act-dialog.js";
import { showLinkOnce } from "./secret-link.js";
import { DURATIONS, ROLE_NAMES } from "./wording.js";

/** @import { Player, Role, SetRole } from "../net/types.js" */

/** Isolates a name within plain text, as `bdi` does among elements. @param {Player} player */
const named = ({ name }) => `\u2068${name}\u2069`;

const SANCTIONS = {
  mute: {
    verb: "Mute",
    past: "muted",
    usual: 3600,
    effect: "They can race, but cannot chat, invite, change their name or list an event.",
  },
  ban: {
    verb: "Ban",
    past: "banned",
    usual: 7 * 86_400,
    effect:
      "They are disconnected and cannot sign in, and they leave the leaderboard and open trials. Their chat lines are hidden. Their rooms and events stay until you unlist them. In a tournament they stay entered, so ask its organiser to disqualify them.",
  },
};

/** @type {Record<SetRole["role"], string>} */
const POWERS = {
  player: "They have no special powers.",
  trusted: "They can list events where not everyone may.",
  moderator: "They can read reports and evidence, and act on players.",
};

/** @param {"mute" | "ban"} kind @param {Player} player @param {string | null} [report] */
export function sanctionDialog(kind, player, report) {
  const { verb, past, usual, effect } = SANCTIONS[kind];
  /** @type {[number | null, string][]} */
  const lengths = [...DURATIONS, [null, "Until it is undone"]];
  const seconds = choice("For how long", lengths, usual);
  return actDialog({
    key: `${kind}.${player.id}`,
    title: `${verb} ${named(player)}?`,
    content: [explanation(`${effect} You can undo this.`), seconds.el],
    readers: SHOWN_TO_THEM,
    submit: submitButton(verb),
    request: (reason) => ({ t: kind, player: player.id, seconds: seconds.value(), reason, report }),
    done: () => `${named(player)} is ${past}.`,
  });
}

/** @param {Player} player @param {string | null} [report] */
export function renameDialog(player, report) {
  const name = h("input", { autocomplete: "off", spellcheck: "false" });
  return actDialog({
    key: `rename.${player.id}`,
    title: `Rename ${named(player)}?`,
    content: [
      explanation("They cannot change the new name for a week. You can undo this."),
      field("New name", name),
    ],
    readers: SHOWN_TO_THEM,
    submit: submitButton("Rename"),
    request: (reason) => ({ t: "rename_player", player: player.id, name: name.value, reason, report }),
    done: () => "Renamed.",
  });
}

/** @param {Player} player @param {string | null} [report] */
export function voidPlayerDialog(player, report) {
  return actDialog({
    key: `void.${player.id}`,
    title: `Void the results of ${named(player)}?`,
    content: [
      explanation(
        "They are taken out of every race that they have finished so far, and their rivals get back what they lost to them. It is not a ban, so their next race counts. You can undo this.",
      ),
    ],
    readers: "They and their rivals will be shown this reason, but not your name.",
    submit: submitButton("Void their results"),
    request: (reason) => ({ t: "void_player", player: player.id, reason, report }),
    done: () => "Their results are void.",
  });
}

/** @param {Player} player */
export async function recoveryDialog(player) {
  const warning = `Whoever opens the link becomes ${named(player)}, whose password and other devices then end.`;
  const answer = await actDialog({
    key: `recover.${player.id}`,
    title: "Make a recovery link?",
    content: [
      explanation("It is for someone who has lost their name."),
      h("p", "callout warning", `${warning} So first make sure whom you are talking to.`),
    ],
    readers: SHOWN_TO_THEM,
    submit: submitButton("Make the link"),
    request: (reason) => ({ t: "recover", player: player.id, reason }),
  });
  if (answer) {
    const advice = `${warning} Send it to them alone. It works once, within a day.`;
    await showLinkOnce("Recovery link", `/pair#code=${answer.code}`, advice);
  }
  return answer;
}

/** @param {Player} player @param {Role} current */
export function roleDialog(player, current) {
  const others = /** @type {SetRole["role"][]} */ (Object.keys(POWERS)).filter((each) => each !== current);
  const role = choice(
    "New role",
    others.map((each) => [each, ROLE_NAMES[each]]),
    others[0],
  );
  const powers = h("p", { class: "muted", role: "status" }, POWERS[role.value()]);
  role.select.addEventListener("change", () => setText(powers, POWERS[role.value()]));
  return actDialog({
    key: `role.${player.id}.${current}`,
    title: `Change the role of ${named(player)}?`,
    content: [role.el, powers],
    readers: SHOWN_TO_THEM,
    submit: submitButton("Change the role", "primary"),
    request: (reason) => ({ t: "set_role", player: player.id, role: role.value(), reason }),
    done: () => "The role is changed.",
  });
}
