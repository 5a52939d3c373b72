/** The fields of a season's settings. */

import { Refusal } from "../net/protocol.js";
import { field } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { hintedField } from "./asking.js";

/** @import { SeasonSettings } from "../net/types.js" */

/** @type {SeasonSettings} */
const USUAL = {
  name: "",
  description: "",
  public: true,
  points: [25, 18, 15, 12, 10, 8, 6, 4, 2, 1],
  other_points: 0,
  best: null,
};

/**
 * The whole numbers in a field. Throws a Refusal that says `advice`.
 * @param {HTMLInputElement} input
 * @param {string} advice
 */
function numbersIn(input, advice, { least = 0, most = Infinity } = {}) {
  const words = input.value.split(/[\s,;]+/).filter(Boolean);
  if (words.length <= most && words.every((word) => /^\d{1,9}$/.test(word) && Number(word) >= least)) {
    return words.map(Number);
  }
  input.focus();
  throw new Refusal("malformed", advice);
}

/** @param {SeasonSettings} current */
export function seasonFields(current = USUAL) {
  /** @param {string | number} value @param {Record<string, string | number>} [more] */
  const input = (value, more) => h("input", { autocomplete: "off", value, ...more });
  const name = input(current.name, { maxlength: 80, placeholder: "Season", dir: "auto" });
  const description = h("textarea", { rows: 3, maxlength: 2000, dir: "auto" }, current.description);
  const points = input(current.points.join(", "));
  const other = input(current.other_points, { inputmode: "numeric" });
  const best = input(current.best ?? "", { inputmode: "numeric", placeholder: "All" });
  const listed = h("input", { type: "checkbox", checked: current.public });

  /** Throws a Refusal. @returns {SeasonSettings} */
  const read = () => ({
    name: name.value,
    description: description.value,
    public: listed.checked,
    points: numbersIn(points, "give the points as whole numbers, such as 10, 6, 3"),
    other_points: numbersIn(other, "give one whole number for any lower place", { most: 1 })[0] ?? 0,
    best:
      numbersIn(best, "give how many results count, such as 8, or leave it empty", {
        least: 1,
        most: 1,
      })[0] ?? null,
  });
  const el = h(
    "div",
    "stack",
    field("Name", name),
    field("Description", description),
    hintedField("Points by place", points, "For first place, second place and so on, in each event."),
    h(
      "div",
      "settings-fields season-numbers",
      hintedField("Any lower place", other, "Points for taking part."),
      hintedField("Results that count", best, "Each player's best few, to forgive a missed week."),
    ),
    h("label", "check", listed, "List it under Events"),
  );
  return { el, read };
}
