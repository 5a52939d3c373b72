/** The owner's settings. */

import { actDialog, choice, explanation, ONLY_LOGGED, submitButton } from "../../moderation/act-dialog.js";
import { Refusal } from "../../net/protocol.js";
import { readCommunity } from "../../state/community.js";
import { button, field, form } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { keepDraft } from "../../ui/draft.js";
import { panel } from "../../ui/layout.js";
import { reopen } from "../../ui/router.js";

/** @import { CommunitySettings, ListedBy, SignUp } from "../../net/types.js" */

/** @type {[SignUp, string][]} */
const SIGN_UP = [
  ["open", "Anyone"],
  ["invitation", "Only those with an invitation"],
];
/** @type {[ListedBy, string][]} */
const LISTED_BY = [
  ["anyone", "Anyone"],
  ["trusted", "Only those with a role"],
];
/** @type {[keyof CommunitySettings, string][]} */
const SETTINGS = [
  ["name", "the name"],
  ["rules", "the rules"],
  ["sign_up", "who may sign up"],
  ["listed_by", "who may list events"],
];

/** @param {HTMLElement} el A field. @param {string} text */
function hinted(el, text) {
  el.append(h("p", "muted fine", text));
  return el;
}

export async function communityTab() {
  const saved = await readCommunity();
  const name = h("input", { autocomplete: "off", value: saved.name });
  const rules = h("textarea", { rows: 7, dir: "auto" }, saved.rules);
  const signUp = choice("Who may sign up", SIGN_UP, saved.sign_up);
  const listedBy = choice("Who may list events", LISTED_BY, saved.listed_by);

  async function save() {
    const typed = {
      name: name.value,
      rules: rules.value,
      sign_up: signUp.value(),
      listed_by: listedBy.value(),
    };
    const changed = SETTINGS.filter(([key]) => typed[key] !== saved[key]);
    if (!changed.length) throw new Refusal("wrong_phase", "nothing has been changed");
    const changes = Object.fromEntries(changed.map(([key]) => [key, typed[key]]));
    const listed = new Intl.ListFormat("en-GB").format(changed.map(([, words]) => words));
    const answer = await actDialog({
      key: "community",
      title: "Save the settings?",
      content: [explanation(`This changes ${listed}, at once. You can undo it in the log.`)],
      readers: ONLY_LOGGED,
      submit: submitButton("Save", "primary"),
      request: (reason) => ({ t: "set_community", ...changes, reason }),
      done: () => "The settings are saved.",
    });
    if (!answer) return;
    forgetDraft();
    reopen();
  }

  const settings = form(
    "stack",
    save,
    hinted(field("Name", name), "It heads every page."),
    hinted(
      field("Rules", rules),
      "Plain text, which everyone can read on the community's page. Say how a moderator can be reached outside this site, since a player who is locked out is sent there.",
    ),
    hinted(signUp.el, "Either way, names that exist stay, and anyone can watch."),
    hinted(listedBy.el, "A tournament or a trial that is not listed still works by its link."),
    h("div", "row", button("Save", null, { kind: "primary" })),
  );
  const forgetDraft = keepDraft(settings, "community");
  return panel("Settings", settings);
}
