/** Finding a player, who has which role, and invitations. */

import { actDialog, choice, explanation, ONLY_LOGGED, submitButton } from "../../moderation/act-dialog.js";
import { showLinkOnce } from "../../moderation/secret-link.js";
import { DURATIONS, roleName } from "../../moderation/wording.js";
import { readPlayer } from "../../net/api.js";
import { Refusal } from "../../net/protocol.js";
import { readCommunity } from "../../state/community.js";
import { button, field, form } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { panel } from "../../ui/layout.js";
import { avatar, tag } from "../../ui/people.js";
import { navigate, reopen } from "../../ui/router.js";
import { counted } from "../../ui/wording.js";
import { actButton, evidenceLink, playerEvidencePath } from "./parts.js";

/** @import { Me } from "../../net/types.js" */

const USES = [1, 2, 5, 10, 25, 50, 100, 1000];

/** @param {AbortSignal} signal @param {Me} me */
export async function playersTab(signal, me) {
  const { roles, sign_up } = await readCommunity();
  const holders = roles.map(({ player, role }) =>
    h(
      "li",
      null,
      avatar(player.name, player.bot),
      h("span", "who", evidenceLink(player), player.id === me.player.id && tag("You", "you")),
      tag(roleName(role)),
    ),
  );
  const signUp =
    sign_up === "open"
      ? "Sign-up is open, so nobody needs an invitation now."
      : "Sign-up is by invitation, so a new player needs a link from a moderator.";
  return h(
    "div",
    "stack",
    panel("Find a player", finder(signal)),
    panel(
      "Roles",
      h("ul", "rows", holders),
      me.role === "owner" && h("p", "muted fine", "To appoint someone, find them and press Change role."),
    ),
    panel(
      "Invitations",
      h("p", "muted", signUp),
      h("div", "row", button("Make an invitation", invite), signUpSwitch(sign_up === "open")),
    ),
  );
}

/** @param {AbortSignal} signal */
function finder(signal) {
  const name = h("input", { autocomplete: "off", autocapitalize: "off", spellcheck: "false" });
  async function find() {
    if (!name.value.trim()) throw new Refusal("bad_name", "type the name that they have on this site");
    const { id } = await readPlayer(name.value.trim(), 0, 1);
    if (!signal.aborted) navigate(playerEvidencePath(id));
  }
  const submit = button("Find", null, { kind: "primary" });
  return form("", find, h("div", "joined at-end", field("Their name", name), submit));
}

/** @param {boolean} isOpen */
function signUpSwitch(isOpen) {
  const [verb, effect, done] = isOpen
    ? [
        "Require invitations",
        "A new name then needs a moderator's link. Names that exist stay, and anyone can watch.",
        "Sign-up is by invitation.",
      ]
    : ["Open sign-up", "Anyone can then take a new name.", "Sign-up is open."];
  const open = () =>
    actDialog({
      key: `sign-up.${isOpen}`,
      title: `${verb}?`,
      content: [explanation(effect)],
      readers: ONLY_LOGGED,
      submit: submitButton(verb, "primary"),
      request: (reason) => ({ t: "set_sign_up", sign_up: isOpen ? "invitation" : "open", reason }),
      done: () => done,
    });
  return actButton(verb, open, () => reopen());
}

async function invite() {
  const uses = choice(
    "For how many",
    USES.map((count) => [count, counted(count, "new player")]),
    1,
  );
  const seconds = choice("Good for", DURATIONS, 7 * 86_400);
  const answer = await actDialog({
    key: "invitation",
    title: "Make an invitation",
    content: [explanation("Its link lets people take a name here."), uses.el, seconds.el],
    readers: `${ONLY_LOGGED} Say whom it is for.`,
    submit: submitButton("Make the link", "primary"),
    request: (reason) => ({ t: "invite_newcomers", uses: uses.value(), seconds: seconds.value(), reason }),
  });
  if (!answer) return;
  const advice = `Anyone who has this link can use it. It is for ${uses.words()}, and good for ${seconds.words()}.`;
  await showLinkOnce("Invitation link", `/join#invitation=${answer.code}`, advice);
}
