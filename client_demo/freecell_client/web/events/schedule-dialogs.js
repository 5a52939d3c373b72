/** What a schedule's organisers can do. Each takes the schedule as it was last read, and a way to read it again. */

import { Refusal } from "../net/protocol.js";
import { askAsPlayer } from "../state/hosting.js";
import { confirmed } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { moment } from "../ui/wording.js";
import { formDialog, hintedField } from "./asking.js";
import { repeatFields } from "./repeat-fields.js";
import { fieldTime, ownZone, zoneName } from "./times.js";

/**
 * @import { ScheduleDate, ScheduleInfo } from "../net/types.js"
 * @typedef {() => Promise<void>} Refresh
 */

/** @param {ScheduleInfo} schedule @param {Refresh} refresh */
export function openRepeatChange({ code, repeat }, refresh) {
  const fields = repeatFields(repeat);
  formDialog({
    title: "Change the repeat",
    content: [
      h(
        "p",
        "muted",
        "Events that are open already stay as they are. Skipped and moved dates are forgotten.",
      ),
      fields.el,
    ],
    verb: "Save",
    submit: () => askAsPlayer({ t: "edit_schedule", code, repeat: fields.read() }).then(refresh),
  });
}

/** @param {ScheduleInfo} schedule @param {Refresh} refresh */
export async function stop({ code }, refresh) {
  const detail = "It opens no more events. Those that are open already go on, and you can start it again.";
  if (!(await confirmed("Stop the schedule?", detail, "Stop the schedule"))) return;
  await askAsPlayer({ t: "edit_schedule", code, running: false }).then(refresh);
}

/** @param {ScheduleInfo} schedule @param {Refresh} refresh */
export const startAgain = ({ code }, refresh) =>
  askAsPlayer({ t: "edit_schedule", code, running: true }).then(refresh);

/** It asks first only if that cancels an event. @param {ScheduleInfo} schedule @param {Refresh} refresh @param {ScheduleDate} date */
export async function skip({ code, of }, refresh, { date, state, starts_at }) {
  const detail = `Its ${of} is open already, and will be cancelled for everyone who has entered.`;
  if (state === "opened" && !(await confirmed(`Skip ${moment(starts_at)}?`, detail, "Skip and cancel"))) {
    return;
  }
  await askAsPlayer({ t: "change_date", code, date, skip: true }).then(refresh);
}

/** @param {ScheduleInfo} schedule @param {Refresh} refresh @param {ScheduleDate} date */
export const backToPlan = ({ code }, refresh, { date }) =>
  askAsPlayer({ t: "change_date", code, date }).then(refresh);

/** @param {ScheduleInfo} schedule @param {Refresh} refresh @param {ScheduleDate} date */
export function openMove({ code, of }, refresh, { date, state, starts_at }) {
  const start = h("input", { type: "datetime-local", value: fieldTime(starts_at) });
  async function submit() {
    if (!start.value) throw new Refusal("malformed", "give the new start both a day and a time");
    await askAsPlayer({ t: "change_date", code, date, starts_at: new Date(start.value).getTime() });
    await refresh();
  }
  const effect = of === "trial" ? "Its trial is cancelled and opened anew." : "Its tournament moves with it.";
  formDialog({
    title: "Move this date",
    content: [
      h(
        "p",
        "muted",
        `It is set for ${moment(starts_at)}. ${state === "opened" ? effect : "The other dates stay as they are."}`,
      ),
      hintedField("New start", start, `In your time zone, ${zoneName(ownZone())}.`),
    ],
    verb: "Move",
    submit,
  });
}
