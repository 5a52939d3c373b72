/** The fields of a repeat, and a sentence that says them back. */

import { Refusal } from "../net/protocol.js";
import { field } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { counted, span } from "../ui/wording.js";
import { zoneName } from "./times.js";

/** @import { Every, Repeat } from "../net/types.js" */

const HOUR = 3600;
const DAY = 24 * HOUR;
const LEADS = [HOUR, 6 * HOUR, DAY, 2 * DAY, 3 * DAY, 5 * DAY, 7 * DAY, 14 * DAY];
export const USUAL_LEAD = 3 * DAY;
/** @type {Every[]} */
const EVERY = ["day", "week", "fortnight", "month"];
const NTH = ["first", "second", "third", "fourth", "last"];

/** @param {number} seconds */
function leadWords(seconds) {
  if (seconds % DAY === 0) return counted(seconds / DAY, "day");
  return seconds % HOUR === 0 ? counted(seconds / HOUR, "hour") : span(seconds);
}

/** @param {Repeat} repeat */
export function openingWords({ every, lead }) {
  return `Each one opens ${leadWords(every === "day" ? Math.min(lead, DAY) : lead)} before it starts.`;
}

/** @param {Repeat} repeat */
function inWords(repeat) {
  // Read as UTC, so that the viewer's own daylight saving cannot shift it.
  const first = new Date(`${repeat.first}Z`);
  if (Number.isNaN(first.getTime())) return "Choose the day and the time of the first start.";
  const weekday = first.toLocaleDateString("en-GB", { weekday: "long", timeZone: "UTC" });
  const from = first.toLocaleDateString("en-GB", { dateStyle: "long", timeZone: "UTC" });
  const days = {
    day: "Every day",
    week: `Every ${weekday}`,
    fortnight: `Every other ${weekday}`,
    month: `The ${NTH[Math.floor((first.getUTCDate() - 1) / 7)]} ${weekday} of each month`,
  };
  const time = `${repeat.first.slice(11, 16)}, ${zoneName(repeat.zone)}`;
  return `${days[repeat.every]} at ${time}, from ${from}. ${openingWords(repeat)}`;
}

/** @template {string | number} T @param {T[]} offered @param {T} chosen @param {(value: T) => string} words */
function select(offered, chosen, words) {
  const values = offered.includes(chosen) ? offered : [chosen, ...offered];
  return h(
    "select",
    null,
    values.map((value) => h("option", { value, selected: value === chosen }, words(value))),
  );
}

/** @param {Repeat} initial */
export function repeatFields(initial) {
  const first = h("input", { type: "datetime-local", value: initial.first });
  const zones = [...new Set(["UTC", ...Intl.supportedValuesOf("timeZone")])];
  const zone = select(zones, initial.zone, zoneName);
  const every = select(EVERY, initial.every, (each) => `Every ${each}`);
  const lead = select(LEADS, initial.lead, (seconds) => `${leadWords(seconds)} before`);
  const words = h("p", { class: "callout", role: "status" });

  /** @returns {Repeat} */
  const typed = () => ({
    first: first.value,
    zone: zone.value,
    every: /** @type {Every} */ (every.value),
    lead: Number(lead.value),
  });
  const sayBack = () => setText(words, inWords(typed()));
  for (const control of [first, zone, every, lead]) control.addEventListener("input", sayBack);
  sayBack();

  /** Throws a Refusal. */
  function read() {
    if (!first.value) throw new Refusal("malformed", "give the first start both a day and a time");
    return typed();
  }
  const el = h(
    "div",
    "stack",
    field("First start", first),
    field("Time zone", zone),
    h("div", "settings-fields", field("How often", every), field("Each one opens", lead)),
    words,
  );
  return { el, read };
}
