/** What an organiser can make of one tournament or trial: a copy, a schedule, a season or a later stage. */

import { readOrganised } from "../net/events.js";
import { askAsPlayer } from "../state/hosting.js";
import { identity } from "../state/identity.js";
import { tournamentCasterKeys } from "../state/organising.js";
import { field, linkButton } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { navigate } from "../ui/router.js";
import { chosenTime } from "../ui/setting-fields.js";
import { toast } from "../ui/toast.js";
import { create, formDialog, hintedField } from "./asking.js";
import { eventPath, referenceOf } from "./references.js";
import { repeatFields, USUAL_LEAD } from "./repeat-fields.js";
import { fieldTime, ownZone, weekAfter, zoneName } from "./times.js";

/** @import { EventSummary } from "../net/types.js" */

/** @param {string} text */
const explanation = (text) => h("p", "muted", text);

/** @param {EventSummary} event */
export function openRunAgain(event) {
  const suggested = weekAfter(event.starts_at ?? event.ends_at ?? Date.now());
  const start = h("input", { type: "datetime-local", value: fieldTime(suggested) });
  const ifEmpty = event.kind === "trial" ? "open it at once" : "start it yourself";
  formDialog({
    title: "Run again",
    content: [
      explanation("The copy has the same settings, description, organisers and invitations, and new deals."),
      hintedField("Start", start, `In your time zone, ${zoneName(ownZone())}. Leave it empty to ${ifEmpty}.`),
    ],
    verb: "Create the copy",
    async submit() {
      const { code, caster_key } = await create(
        { t: "run_again", event: referenceOf(event), starts_at: chosenTime(start, "start") },
        "This is the new copy.",
      );
      if (caster_key) tournamentCasterKeys.set(code, caster_key);
      navigate(eventPath({ kind: event.kind, code }));
    },
  });
}

/** @param {EventSummary} event */
export function openRepeat(event) {
  const start = event.starts_at ?? Date.now();
  // A schedule takes the event as its first date only if the starts are equal, and a field holds no seconds.
  const first = start > Date.now() && start % 60_000 === 0 ? start : weekAfter(start);
  const fields = repeatFields({ first: fieldTime(first), zone: ownZone(), every: "week", lead: USUAL_LEAD });
  formDialog({
    title: `Repeat this ${event.kind}`,
    content: [
      explanation("A schedule opens a copy for each date by itself. You can skip or move any of them."),
      fields.el,
    ],
    verb: "Start the schedule",
    async submit() {
      const { code } = await create({
        t: "create_schedule",
        event: referenceOf(event),
        repeat: fields.read(),
      });
      navigate(eventPath({ kind: "schedule", code }));
    },
  });
}

/**
 * @param {EventSummary} event Or a schedule.
 * @param {EventSummary[]} links What it belongs with already.
 * @param {() => unknown} changed
 */
export async function openAddToSeason(event, links, changed) {
  const [reference, joined] = [referenceOf(event), links.map(referenceOf)];
  const seasons = (await readOrganised(identity()?.token)).filter(
    (each) => each.kind === "season" && each.phase === "running" && !joined.includes(referenceOf(each)),
  );
  const chosen = h(
    "select",
    null,
    seasons.map(({ code, name }) => h("option", { value: code }, name)),
    h("option", { value: "" }, "A new season"),
  );
  const name = h("input", { autocomplete: "off", maxlength: 80, placeholder: "Season", dir: "auto" });
  const naming = hintedField("Name of the new season", name, "You can set its points on its page.");
  const showNaming = () => (naming.hidden = chosen.value !== "");
  chosen.addEventListener("change", showNaming);
  showNaming();

  async function submit() {
    if (chosen.value) {
      await askAsPlayer({ t: "edit_season", code: chosen.value, add: [reference] });
      toast("Added to the season.");
    } else {
      const settings = { name: name.value, public: event.public };
      await create({ t: "create_season", settings, events: [reference] }, "Added to the new season.");
    }
    await changed();
  }
  const effect =
    event.kind === "schedule"
      ? "Its events then join the season as they open, and their places earn points in its table."
      : "Once it is finished, its places earn points in the season's table.";
  formDialog({
    title: "Add to a season",
    content: [explanation(effect), seasons.length > 0 && field("Season", chosen), naming],
    verb: "Add",
    submit,
  });
}

/** @param {EventSummary} event */
export function openLaterStage(event) {
  const from = `?from=${referenceOf(event)}`;
  openDialog(
    "Add a later stage",
    explanation(`It takes its entrants from the top of this ${event.kind}. You choose how many.`),
    h(
      "div",
      "choices",
      linkButton("A tournament", `/t/new${from}`, { kind: "large", icon: "trophy" }),
      linkButton("A time trial", `/trials/new${from}`, { kind: "large", icon: "timer" }),
    ),
  );
}

/** Rejects with a Refusal. @param {EventSummary} event @param {string} schedule Its code. */
export async function copyFromNowOn(event, schedule) {
  const detail = `The schedule's next events get this ${event.kind}'s settings, description, organisers and invitations. Those that are open already stay as they are.`;
  if (!(await confirmed("Use these settings from now on?", detail, "Use these settings", "primary"))) return;
  await askAsPlayer({ t: "edit_schedule", code: schedule, event: referenceOf(event) });
  toast(`The schedule now copies this ${event.kind}.`);
}
