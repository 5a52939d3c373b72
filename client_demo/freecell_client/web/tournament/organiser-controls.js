/** The organiser's controls for a tournament as a whole. Nobody else's page has them. */

import { about } from "../net/api.js";
import { Refusal } from "../net/protocol.js";
import { button, form } from "../ui/controls.js";
import { openDescribing } from "../ui/description.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { h, redrawing } from "../ui/dom.js";
import { keepDraft } from "../ui/draft.js";
import { toast } from "../ui/toast.js";
import { counted, span } from "../ui/wording.js";
import { openDropped } from "./amending.js";
import { openClaims } from "./claims.js";
import { openInviting } from "./invitations.js";
import { ordering } from "./ordering.js";
import { openOrganisers } from "./organisers.js";
import { rosterField } from "./roster.js";
import { tournamentFields } from "./settings.js";

/**
 * @import { Match } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 * @import { IconName } from "../ui/icons.js"
 * @import { Context, Pane } from "./rounds.js"
 */

/** @param {Tournament} t */
function viewOf(t) {
  const { phase, paused, standings, starts_at, accepts_entries, organisers, settings } = t.info;
  const anyDropped = standings.some(({ status }) => status === "disqualified" || status === "withdrawn");
  const canName = organisers[0].id === t.player?.id;
  const canReinstate = !t.isOver || anyDropped;
  if (!t.isOrganiser || phase === "cancelled" || !(canReinstate || canName || !settings.description)) {
    return null;
  }
  return {
    phase,
    paused,
    canStart: !t.info.awaits_qualifiers,
    lacksDescription: !settings.description,
    canAdd: accepts_entries,
    canReseed: t.isSigningUp && standings.length > 1,
    canPutOff: t.isSigningUp && starts_at !== null,
    hasRoster: standings.some((each) => each.roster),
    canReinstate,
    canName,
  };
}

/** @param {Context} context @returns {Pane} */
export function organiserControls({ t }) {
  const el = h("section", { class: "panel organiser-controls", "aria-label": "Organiser's controls" });
  /** @param {string} label @param {(t: Tournament) => unknown} work @param {IconName} [icon] */
  const act = (label, work, icon, kind = "", key = label) =>
    button(label, () => work(t), { icon, key, kind: `small ${kind}` });
  const draw = redrawing(el, (/** @type {ReturnType<typeof viewOf>} */ view) => {
    if (!view) return null;
    const { phase, paused } = view;
    const heading = h("h2", null, "Organiser");
    const reinstate = view.canReinstate && act("Reinstate…", openDropped);
    const naming = view.canName && act("Co-organisers", openOrganisers);
    const describing =
      view.lacksDescription &&
      act("Description", () => openDescribing("", (text) => t.ask({ t: "describe", text })));
    if (phase === "finished") return [heading, reinstate, naming, describing];
    const pause = () => t.ask({ t: "pause", paused: !paused });
    return [
      heading,
      phase === "running"
        ? act(paused ? "Resume" : "Pause", pause, paused ? "play" : "pause", paused ? "primary" : "", "pause")
        : view.canStart && act("Start", start, "play", "primary"),
      phase === "registration" && act("Open check-in", openCheckIn),
      phase !== "running" && act("Edit settings", openSettings),
      view.canPutOff && act("Postpone", openExtension),
      view.canAdd && act("Invite by name", openInviting),
      view.canAdd && act("Add names", openAdding),
      view.hasRoster && act("Claim links", openClaims),
      view.canReseed && act("Reseed", openSeeding),
      reinstate,
      naming,
      describing,
      act("Cancel the tournament", cancel, undefined, "quiet last"),
    ];
  });
  function update() {
    el.hidden = viewOf(t) === null;
    draw(viewOf(t));
  }
  return { el, update };
}

/** @param {Tournament} t */
async function start(t) {
  const { standings, phase } = t.info;
  const playing = standings.filter((each) => phase === "registration" || each.checked_in);
  const [absent, unclaimed] = [
    standings.length - playing.length,
    playing.filter((each) => !each.player).length,
  ];
  const detail = [
    "The draw is made and the first rooms open.",
    absent > 0 && `${counted(absent, "player")} who did not check in will be left out.`,
    unclaimed > 0 &&
      `Nobody has claimed ${counted(unclaimed, "name")} yet: each is a no-show unless claimed in time.`,
  ];
  // With too few to play there is nothing to ask, and the server says why not.
  const question = `Start with ${playing.length} players?`;
  if (
    playing.length < 2 ||
    (await confirmed(question, detail.filter(Boolean).join(" "), "Start now", "primary"))
  ) {
    await t.ask({ t: "start" });
  }
}

/** @param {Tournament} t */
async function openCheckIn(t) {
  const detail = "From then on, only those who check in will play. You can check someone in yourself.";
  if (await confirmed("Open check-in?", detail, "Open it", "primary")) await t.ask({ t: "open_check_in" });
}

/** @param {Tournament} t */
async function cancel(t) {
  const what = t.info.next_stage ? "The groups and their knockout end" : "It ends";
  const detail = `${what} for everyone, with no champion. It cannot be undone.`;
  if (await confirmed("Cancel this tournament?", detail, "Cancel it")) await t.ask({ t: "cancel" });
}

/** Put off a match's no-show deadline or, with no match, the start. @param {Tournament} t @param {Match} [match] */
export function openExtension(t, match) {
  /** @param {number} seconds */
  async function extend(seconds) {
    await t.ask({ t: "extend", seconds, match: match?.id });
    dialog.close();
    toast(`${match ? `The deadline of ${match.id}` : "The start"} is ${span(seconds)} later.`);
  }
  const times = match ? [120, 300, 600, 1800] : [300, 900, 3600, 86_400];
  const dialog = openDialog(
    match ? `Extend ${match.id}` : "Postpone the start",
    h("p", "muted", match ? "Give its players longer to get ready." : "Start this much later."),
    h(
      "div",
      "row spread",
      times.map((seconds) => button(span(seconds), () => extend(seconds))),
    ),
  );
}

/** @param {Tournament} t */
function openAdding(t) {
  const roster = rosterField("Names");
  const forgetDraft = keepDraft(roster.el, `names.${t.code}`);
  async function submit() {
    const names = await roster.read();
    if (!names.length) throw new Refusal("bad_roster", "type a name, or choose a file");
    await t.ask({ t: "add_entrants", names });
    forgetDraft();
    dialog.close();
    toast(`${counted(names.length, "name")} added. Each has a claim link.`);
  }
  const dialog = openDialog(
    "Add names",
    form("stack", submit, roster.el, button("Add to the roster", null, { kind: "primary" })),
  );
}

/** @param {Tournament} t */
function openSeeding(t) {
  const list = ordering(t.info.standings, "Seed");
  // Someone may have withdrawn while the dialog was open.
  const submit = () =>
    t.ask({ t: "reseed", order: list.order().filter((each) => t.entrant(each)) }).then(dialog.close);
  const isRandom = t.info.standings[0].seed === null;
  const dialog = openDialog(
    "Reseed",
    h(
      "p",
      "muted",
      "Use the buttons or the arrow keys, or type a seed.",
      isRandom && " This order replaces the random draw.",
      t.info.settings.seeding === "rating" && " This order replaces the seeding by rating.",
    ),
    form("stack", submit, list.el, button("Save the seeding", null, { kind: "primary" })),
  );
}

/** Only what was changed is sent, so that a co-organiser's edit stands. @param {Tournament} t */
async function openSettings(t) {
  const fields = tournamentFields((await about()).limits.max_racers, t.info);
  const before = new Map(Object.entries(fields.read()));
  async function submit() {
    // Groups belong to a round robin, so they go when it does.
    const wanted = { ...(before.get("groups") ? { groups: null } : {}), ...fields.read() };
    const changed = Object.entries(wanted).filter(([name, value]) => before.get(name) !== value);
    await t.ask({ t: "edit", changes: Object.fromEntries(changed) });
    dialog.close();
  }
  const more = h("details", null, h("summary", null, "More settings"), fields.rest);
  const save = button("Save the settings", null, { kind: "primary" });
  const dialog = openDialog(
    "Settings",
    form(
      "stack new-event",
      submit,
      ...fields.basics,
      fields.entry,
      fields.qualifying,
      ...fields.timing,
      more,
      save,
    ),
  );
}
