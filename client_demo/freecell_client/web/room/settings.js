/** A room's settings: the form that chooses them, and the list that shows them. */

import { MAX_DEAL, parseDeal } from "../engine/deals.js";
import { Refusal } from "../net/protocol.js";
import { RATED_DELAY, unratedBecause } from "../state/rated.js";
import { field } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { span } from "../ui/wording.js";

/** @import { Settings } from "../net/types.js" */

/** The deal in a field, or null if it is empty. Throws a Refusal. @param {HTMLInputElement} input */
export function chosenDeal(input) {
  const deal = parseDeal(input.value);
  if (deal || !input.value.trim()) return deal;
  input.focus();
  throw new Refusal("malformed", `a deal is a number from 1 to ${MAX_DEAL.toLocaleString("en")}`);
}

/** @param {number} mostRacers */
export function settingsFields(mostRacers) {
  /** @type {Record<string, () => unknown>} */
  const readers = {};
  /** @type {Record<string, (value: any) => void>} */
  const writers = {};
  /** @type {Record<string, HTMLSelectElement>} */
  const selects = {};

  /**
   * @template T
   * @param {string} name
   * @param {string} label
   * @param {T[]} values
   * @param {T} usual
   * @param {(value: T) => string} words
   */
  function pick(name, label, values, usual, words) {
    const select = h(
      "select",
      null,
      values.map((value) => h("option", { selected: value === usual }, words(value))),
    );
    selects[name] = select;
    readers[name] = () => values[select.selectedIndex];
    writers[name] = (value) => (select.selectedIndex = values.indexOf(value));
    return field(label, select);
  }

  /** @param {string} name @param {string} label @param {boolean} checked */
  function toggle(name, label, checked) {
    const box = h("input", { type: "checkbox", checked });
    readers[name] = () => box.checked;
    writers[name] = (value) => (box.checked = value);
    return h("label", "check", box, label);
  }

  const deal = h("input", { inputmode: "numeric", autocomplete: "off", placeholder: "Random" });
  const sizes = [...[2, 3, 4, 6, 8, 12, 16, 32].filter((size) => size < mostRacers), mostRacers];
  const fields = h(
    "div",
    "settings-fields",
    field("Deal number", deal),
    pick("size", "Seats", sizes, Math.min(8, mostRacers), String),
    pick("start", "Start", ["ready", "host"], "ready", (by) =>
      by === "ready" ? "When ready" : "By the host",
    ),
    pick("min_racers", "Wait for at least", sizes, sizes[0], (size) => `${size} racers`),
    pick("time_limit", "Time limit", [180, 300, 600, 900, 1800, 3600], 900, span),
    pick("grace", "After the first finish", [0, 30, 60, 180, 300, 600], 180, (time) =>
      time ? `${span(time)} more` : "End at once",
    ),
    pick("countdown", "Countdown", [3, 5, 10, 30], 5, span),
    pick("supermove", "Moving runs", ["doubling", "linear"], "doubling", (rule) =>
      rule === "linear" ? "Linear" : "Doubling",
    ),
    pick("rivals", "Racers see", ["progress", "boards"], "progress", (what) => `Rivals' ${what}`),
    pick("spectator_delay", "Spectators see", [0, 15, 30, 60, 120, null], 0, spectatorsSee),
    toggle("public", "List in the lobby", true),
    toggle("seated", "I am racing too", true),
    toggle("undo", "Allow undo", true),
    toggle("hints", "Allow hints", false),
    toggle("autoplay", "Autoplay", true),
    toggle("caster", "Make a caster link", false),
  );
  const [seats, least] = [selects.size, selects.min_racers];
  function keepLeastWithinSeats() {
    [...least.options].forEach((option, i) => (option.disabled = i > seats.selectedIndex));
    least.selectedIndex = Math.min(least.selectedIndex, seats.selectedIndex);
  }
  seats.addEventListener("change", keepLeastWithinSeats);
  keepLeastWithinSeats();
  const chosen = () =>
    /** @type {Settings & { seated: boolean }} */ (
      Object.fromEntries(Object.entries(readers).map(([name, value]) => [name, value()]))
    );

  const isDelayed = () => (chosen().spectator_delay ?? Infinity) >= RATED_DELAY;
  // Being rated is no setting of its own: the box follows the fields, and ticking it changes them.
  const rated = h("input", { type: "checkbox" });
  fields.addEventListener("input", () => {
    const { seated, ...settings } = chosen();
    rated.checked = !unratedBecause({ ...settings, deal: deal.value.trim() || null }, seated);
  });
  rated.addEventListener("change", () => {
    if (!rated.checked) return writers.spectator_delay(0);
    deal.value = "";
    writers.hints(false);
    writers.rivals("progress");
    if (chosen().seated) writers.caster(false);
    if (!isDelayed()) writers.spectator_delay(RATED_DELAY);
  });
  const pitch = h("span", "muted fine", `A drawn deal, no hints, and spectators ${RATED_DELAY} s behind.`);
  const el = h(
    "div",
    "stack",
    h("label", "check rated-choice", rated, h("span", null, h("b", null, "Rated race"), " ", pitch)),
    fields,
  );

  /** Throws a Refusal. */
  const read = () => {
    const { seated, ...settings } = chosen();
    return { seated, settings: { ...settings, deal: chosenDeal(deal) } };
  };
  return { el, read };
}

/** @param {number | null} delay */
export function spectatorsSee(delay) {
  if (delay === null) return "Boards afterwards";
  return delay ? `Boards ${span(delay)} late` : "Boards live";
}

/** The rules in force. @param {Settings} settings */
export function settingsList(settings) {
  const rows = [
    ["Deal", settings.deal ? `#${settings.deal}` : "Random, winnable"],
    ["Time limit", span(settings.time_limit)],
    ["After the first finish", settings.grace ? `${span(settings.grace)} more` : "Ends at once"],
    ["Undo", settings.undo ? "Allowed" : "Off"],
    ["Hints", settings.hints ? "Allowed" : "Off"],
    ["Autoplay", settings.autoplay ? "Safe cards" : "Off"],
    ["Moving runs", settings.supermove === "linear" ? "Linear" : "Doubling"],
    ["Racers see", `Rivals' ${settings.rivals}`],
    ["Spectators see", spectatorsSee(settings.spectator_delay)],
    ["Caster", settings.caster ? "Sees boards live" : ""],
    ["Room", settings.public ? "Listed" : "By link only"],
  ];
  return h(
    "dl",
    "pairs",
    rows.map(([name, value]) => value !== "" && h("div", null, h("dt", null, name), h("dd", null, value))),
  );
}
