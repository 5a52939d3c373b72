/** A schedule: its repeat, its dates, and its organisers' controls. */

import { openAddToSeason } from "../events/event-dialogs.js";
import { phaseTag, summaryList } from "../events/listing.js";
import { mayOrganise, pane, recordPage } from "../events/record-page.js";
import { eventPath } from "../events/references.js";
import { openingWords } from "../events/repeat-fields.js";
import {
  backToPlan,
  openMove,
  openRepeatChange,
  skip,
  startAgain,
  stop,
} from "../events/schedule-dialogs.js";
import { timeIn, zoneName } from "../events/times.js";
import { readSchedule } from "../net/events.js";
import { button } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { tag } from "../ui/people.js";
import { moment } from "../ui/wording.js";

/**
 * @import { Refresh } from "../events/schedule-dialogs.js"
 * @import { ScheduleDate, ScheduleInfo } from "../net/types.js"
 */

/** @type {Record<string, [words: string, look: string]>} */
const STATES = {
  planned: ["Planned", ""],
  moved: ["Moved", "warn"],
  skipped: ["Skipped", ""],
  opened: ["Opened", ""],
  missed: ["Missed", "warn"],
};

/** @param {import("../ui/router.js").Visit} visit */
export function schedulePage(visit) {
  return recordPage(visit, "schedule", readSchedule, (refresh) => [
    pane(
      h("div"),
      ({ stopped }) => stopped && h("p", "callout warning", `This schedule is stopped. ${stopped}`),
    ),
    pane(h("section", "panel organiser-controls"), (schedule) => controls(schedule, refresh)),
    pane(h("section", "panel"), (schedule) => dates(schedule, refresh)),
    pane(
      h("section", "panel"),
      ({ seasons }) => seasons.length > 0 && [h("h2", null, "Its events count in"), summaryList(seasons)],
    ),
  ]);
}

/** @param {ScheduleInfo} schedule @param {Refresh} refresh */
function controls(schedule, refresh) {
  if (!mayOrganise(schedule)) return null;
  /** @param {string} label @param {(schedule: ScheduleInfo, refresh: Refresh) => unknown} work */
  const act = (label, work, key = label) =>
    button(label, () => work(schedule, refresh), { kind: "small", key });
  return [
    h("h2", null, "Organiser"),
    act("Change the repeat", openRepeatChange),
    act("Add to a season", () => openAddToSeason(schedule, schedule.seasons, refresh)),
    schedule.stopped ? act("Start again", startAgain, "stop") : act("Stop the schedule", stop, "stop"),
  ];
}

/** @param {ScheduleInfo} schedule @param {Refresh} refresh */
function dates(schedule, refresh) {
  const rows = schedule.dates.map((date) => dateRow(schedule, refresh, date));
  return [
    h(
      "div",
      null,
      h("h2", null, zoneName(schedule.text)),
      h("p", "muted fine", `${openingWords(schedule.repeat)} The dates below are in your own time zone.`),
    ),
    rows.length ? h("ul", "rows dates", rows) : h("p", "empty", "It has no dates."),
    mayOrganise(schedule) &&
      h(
        "p",
        "muted fine",
        `To change the settings of later dates, press Use for later dates on a ${schedule.of} of this schedule.`,
      ),
  ];
}

/** @param {ScheduleInfo} schedule @param {Refresh} refresh @param {ScheduleDate} date */
function dateRow(schedule, refresh, date) {
  const { state, starts_at, event } = date;
  const [when, there] = [moment(starts_at), timeIn(starts_at, schedule.repeat.zone)];
  const time = h("time", { datetime: new Date(starts_at).toISOString() }, when);

  /** @param {string} label @param {typeof skip | typeof openMove} work */
  function act(label, work, key = label) {
    const el = button(label, () => work(schedule, refresh, date), {
      kind: "small",
      key: `${date.date} ${key}`,
    });
    el.setAttribute("aria-label", `${label}: ${when}`);
    return el;
  }
  const isAhead = event ? event.phase === "upcoming" : state !== "missed" && starts_at > Date.now();
  const acts = mayOrganise(schedule) &&
    isAhead &&
    (!schedule.stopped || event) && [
      state === "moved" && act("Back to plan", backToPlan),
      state !== "skipped" && act("Move", openMove),
      state === "skipped" ? act("Back to plan", backToPlan, "Skip") : act("Skip", skip),
    ];
  return h(
    "li",
    state,
    h(
      "div",
      "when",
      h(
        "p",
        null,
        event ? h("a", { href: eventPath(event), "data-key": date.date }, time) : time,
        " ",
        event ? phaseTag(event) : tag(...(STATES[state] ?? [state, ""])),
      ),
      there && h("p", "muted fine", there),
      state === "missed" && h("p", "muted fine", "The server was down at its start."),
    ),
    acts && h("div", "row", acts),
  );
}
