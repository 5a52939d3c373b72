/** Events, schedules and seasons as the rows of a list. */

import { h } from "../ui/dom.js";
import { eventRow } from "../ui/event-list.js";
import { tag } from "../ui/people.js";
import { day, moment } from "../ui/wording.js";
import { eventPath } from "./references.js";

/**
 * @import { EventSummary } from "../net/types.js"
 * @import { IconName } from "../ui/icons.js"
 */

/** @type {Record<string, [name: string, picture: IconName]>} */
const KINDS = {
  tournament: ["Tournament", "trophy"],
  trial: ["Time trial", "timer"],
  schedule: ["Schedule", "restart"],
  season: ["Season", "crown"],
};

/** @type {Record<string, [words: string, look: string]>} By phase, or by kind and phase where that differs. */
const PHASES = {
  upcoming: ["Upcoming", "warn"],
  running: ["On now", "live"],
  finished: ["Finished", ""],
  cancelled: ["Cancelled", ""],
  "trial running": ["Open", "live"],
  "trial finished": ["Closed", ""],
  "schedule upcoming": ["Planned", ""],
  "schedule running": ["Repeating", "you"],
  "schedule finished": ["Stopped", ""],
  "season running": ["Under way", "you"],
  "season finished": ["Ended", ""],
};

/** @param {string} kind */
export const kindName = (kind) => KINDS[kind]?.[0] ?? kind;

/** @param {string} kind @returns {IconName} */
const kindIcon = (kind) => KINDS[kind]?.[1] ?? "flag";

/** @param {EventSummary} event */
export const phaseTag = ({ kind, phase }) => tag(...(PHASES[`${kind} ${phase}`] ?? PHASES[phase]));

/** @param {EventSummary} event */
function whenWords({ phase, starts_at, ends_at }) {
  if (phase === "upcoming") return starts_at && moment(starts_at);
  if (phase === "running") return ends_at && `closes ${moment(ends_at)}`;
  return phase === "finished" && ends_at && day(ends_at);
}

/** A schedule that is `upcoming` is one of its dates, whose event is not open yet. @param {EventSummary} event */
export function summaryRow(event) {
  const { kind, code, name, phase } = event;
  // The server keeps an unlisted event's code from those who may not enter it.
  if (!code) return h("li", "muted", h("span", "about", name));
  const isDate = kind === "schedule" && phase === "upcoming";
  const facts = [isDate ? "Repeats" : kindName(kind), whenWords(event), !event.public && "unlisted"];
  return eventRow(eventPath(event), kindIcon(kind), name, facts.filter(Boolean).join(" · "), phaseTag(event));
}

/** @param {EventSummary[]} events */
export const summaryList = (events) => h("ul", "rows event-list", events.map(summaryRow));

/** Of each schedule it keeps only the next date, so that one cannot bury the rest. @param {EventSummary[]} events */
export function withoutLaterDates(events) {
  /** @param {string} code */
  const nextOf = (code) => events.find(({ schedule, phase }) => schedule === code && phase === "upcoming");
  return events.filter((event) => event.kind !== "schedule" || event === nextOf(event.code));
}
