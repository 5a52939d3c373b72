/** The dialogs in which a trial's organiser acts. */

import { Refusal } from "../net/protocol.js";
import { button, field, form } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { h, redrawing, setText } from "../ui/dom.js";
import { invitingForm } from "../ui/invitee-field.js";
import { toast } from "../ui/toast.js";
import { moment, span } from "../ui/wording.js";

/**
 * @import { Trial } from "../state/trial.js"
 * @import { Child } from "../ui/dom.js"
 */

const EXTENSIONS = [300, 900, 3600, 6 * 3600, 86_400, 3 * 86_400, 7 * 86_400];

const playerInput = (value = "") =>
  h("input", { autocomplete: "off", spellcheck: "false", maxlength: 200, value });

/** Throws a Refusal if it is empty. @param {HTMLInputElement} input */
function typedName(input) {
  if (input.value.trim()) return input.value.trim();
  throw new Refusal("bad_name", "type the name that they have on this site");
}

/**
 * A dialog with a list of names that follows the trial, and a button beside each that takes it off.
 * @param {Trial} t
 * @param {string} title
 * @param {string} detail
 * @param {{ names(): string[], verb: string, remove(name: string): unknown }} listed
 * @param {Child} adding
 */
function openNames(t, title, detail, { names, verb, remove }, adding) {
  const list = h("ul", "rows claims");
  const draw = redrawing(list, (/** @type {string[]} */ all) =>
    all.map((name) => {
      const off = button(verb, () => remove(name), { kind: "small" });
      off.setAttribute("aria-label", `${verb}: ${name}`);
      return h("li", null, h("span", "who", h("bdi", "name", name)), off);
    }),
  );
  function update() {
    list.hidden = !names().length;
    draw(names());
  }
  const life = new AbortController();
  t.polled.listen(update, life.signal);
  update();
  openDialog(title, h("p", "muted", detail), adding, list).closed.then(() => life.abort());
}

/** @param {Trial} t */
export function openInvitations(t) {
  openNames(
    t,
    "Invitations",
    "Players go by their names on this site, and each gets a notice. A newcomer chooses one on this trial's page, and tells you it.",
    {
      names: () => t.info.own?.invited ?? [],
      verb: "Take back",
      remove: (name) => t.ask({ t: "invite", names: [name], invited: false }),
    },
    invitingForm(t, { rows: 3 }),
  );
}

/** @param {Trial} t */
export function openOrganisers(t) {
  const input = playerInput();
  async function appoint() {
    await t.ask({ t: "appoint", name: typedName(input) });
    input.value = "";
  }
  openNames(
    t,
    "Co-organisers",
    "They can do all that you can, except name others.",
    {
      names: () => t.info.organisers.map(({ name }) => name),
      verb: "Dismiss",
      remove: (name) => t.ask({ t: "appoint", name, organiser: false }),
    },
    form(
      "",
      appoint,
      h("div", "joined at-end", field("Their name on this site", input), button("Appoint", null)),
    ),
  );
}

/** @param {Trial} t */
export function openDisqualifying(t, player = "") {
  const [input, reason] = [playerInput(player), h("input", { autocomplete: "off", maxlength: 200 })];
  async function disqualify() {
    await t.ask({ t: "disqualify_player", name: typedName(input), reason: reason.value.trim() });
    input.value = reason.value = "";
  }
  const fields = [field("Player", input), field("Reason, for the public audit list", reason)];
  openNames(
    t,
    "Disqualifications",
    "A disqualified player leaves the standings and cannot play. Reinstating brings back all their results.",
    {
      names: () => t.info.disqualified,
      verb: "Reinstate",
      remove: (name) => t.ask({ t: "disqualify_player", name, disqualified: false }),
    },
    form("stack", disqualify, ...fields, button("Disqualify", null, { kind: "danger" })),
  );
}

/** @param {Trial} t */
export function openExtending(t) {
  const select = h(
    "select",
    { onchange: preview },
    EXTENSIONS.map((seconds) => h("option", null, span(seconds))),
  );
  const outcome = h("p", { role: "status" });
  function preview() {
    const closesAt = t.info.closes_at + EXTENSIONS[select.selectedIndex] * 1000;
    setText(outcome, `It will close at ${moment(closesAt)}.`);
  }
  const extend = () => t.ask({ t: "extend", seconds: EXTENSIONS[select.selectedIndex] }).then(dialog.close);
  preview();
  const dialog = openDialog(
    "Put off the close?",
    h("p", "muted", "It holds for running tries too. The close cannot be brought forward again."),
    form("stack", extend, field("By", select), outcome, button("Put it off", null, { kind: "primary" })),
  );
}

/** @param {Trial} t */
export function openGranting(t, player = "") {
  const input = playerInput(player);
  const deals = Array.from({ length: t.info.settings.deals }, (_, i) => h("option", null, `Deal ${i + 1}`));
  const select = h("select", null, h("option", null, "The one that they played last"), deals);

  /** @param {string} question @param {{ name?: string, index?: number | null }} whom */
  async function grant(question, whom) {
    const detail = "They have seen the deal, so it is a real advantage. It cannot be taken back.";
    if (!(await confirmed(question, detail, "Grant it"))) return;
    await t.ask({ t: "grant_try", ...whom });
    dialog.close();
    toast("Granted.");
  }
  function grantOne() {
    const name = typedName(input);
    return grant(`Grant ${name} a new try?`, { name, index: select.selectedIndex || null });
  }
  const grantAll = () => grant("Grant a new try for each that an outage spoilt?", {});
  const dialog = openDialog(
    "Grant a try",
    h("p", "muted", "A player takes their latest try at a deal again, and the better of the two counts."),
    form(
      "stack",
      grantOne,
      field("Player", input),
      deals.length > 1 && field("Deal", select),
      button("Grant…", null, { kind: "primary" }),
    ),
    form(
      "stack ruled",
      grantAll,
      h("p", "muted fine", "After an outage: every interrupted try that ended unsolved."),
      button("Grant to all of them…", null),
    ),
  );
}
