/** What a season's organisers can do. Each takes the season as it was last read, and a way to read it again. */

import { Refusal, refusedAs } from "../net/protocol.js";
import { askAsPlayer } from "../state/hosting.js";
import { confirmed } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { counted } from "../ui/wording.js";
import { formDialog, hintedField } from "./asking.js";
import { possibleReferences, referenceOf } from "./references.js";
import { seasonFields } from "./season-fields.js";

/**
 * @import { EditSeason, EventSummary, SeasonInfo } from "../net/types.js"
 * @typedef {() => Promise<void>} Refresh
 */

/** @param {SeasonInfo} season @param {Refresh} refresh @param {Omit<EditSeason, "t" | "code">} changes */
async function edit({ code }, refresh, changes) {
  await askAsPlayer({ t: "edit_season", code, ...changes });
  await refresh();
}

/** @param {SeasonInfo} season @param {Refresh} refresh */
export function openSettings(season, refresh) {
  const fields = seasonFields(season.settings);
  formDialog({
    title: "Season settings",
    content: [fields.el],
    verb: "Save",
    submit: () => edit(season, refresh, { settings: fields.read() }),
    draft: `season.${season.code}.${season.revision}`,
  });
}

/** @param {SeasonInfo} season @param {Refresh} refresh */
export function openAdding(season, refresh) {
  const input = h("input", { autocomplete: "off", spellcheck: "false", autofocus: true });
  async function submit() {
    for (const reference of possibleReferences(input.value)) {
      try {
        return await edit(season, refresh, { add: [reference] });
      } catch (error) {
        if (!refusedAs(error, "not_found")) throw error;
      }
    }
    throw new Refusal("not_found", "there is no tournament, trial or schedule with that code");
  }
  const hint =
    "Of a tournament, a trial or a schedule that you organise. A schedule's events join as they open.";
  formDialog({
    title: "Add an event",
    content: [hintedField("Link or code", input, hint)],
    verb: "Add",
    submit,
  });
}

/** @param {SeasonInfo} season @param {Refresh} refresh @param {EventSummary} event Or a schedule. */
export async function remove(season, refresh, event) {
  const detail =
    event.kind === "schedule"
      ? "Its later events no longer join the season. Those that have joined stay, and the schedule goes on."
      : `Its points leave the table. The ${event.kind} itself stays, and you can add it again.`;
  if (!(await confirmed(`Remove ${event.name}?`, detail, "Remove"))) return;
  await edit(season, refresh, { remove: [referenceOf(event)] });
}

/** @param {SeasonInfo} season @param {Refresh} refresh */
export function openOrganisers(season, refresh) {
  const others = season.organisers.slice(1).map(({ name }) => name);
  const names = h("textarea", { rows: 4, spellcheck: "false", autofocus: true }, others.join("\n"));
  const typed = () =>
    names.value
      .split("\n")
      .map((name) => name.trim())
      .filter(Boolean);
  formDialog({
    title: "Co-organisers",
    content: [
      h("p", "muted", "They can do all that you can with this season, except name others."),
      hintedField("Their names on this site", names, "One on each line. Delete a line to dismiss someone."),
    ],
    verb: "Save",
    submit: () => edit(season, refresh, { organisers: typed() }),
    draft: `season-organisers.${season.code}.${season.revision}`,
  });
}

/** @param {SeasonInfo} season @param {Refresh} refresh */
export async function end(season, refresh) {
  const open = season.events.filter(({ phase }) => phase === "upcoming" || phase === "running").length;
  const detail =
    (open ? `It has ${counted(open, "unfinished event")}, whose results can still change its winner. ` : "") +
    "No more events join it by themselves, and its winner gets a title. Its schedules go on until you stop them. You can reopen it.";
  if (!(await confirmed("End the season?", detail, "End the season", "primary"))) return;
  await edit(season, refresh, { finished: true });
}

/** @param {SeasonInfo} season @param {Refresh} refresh */
export async function reopen(season, refresh) {
  await edit(season, refresh, { finished: false });
  toast("The season is under way again.");
}
