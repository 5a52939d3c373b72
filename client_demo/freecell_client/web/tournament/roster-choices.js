/** The controls with which an organiser says how a roster is read: its columns and its encoding. */

import { field } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/**
 * @import { Roster } from "../net/types.js"
 * @import { RosterChoices } from "../state/organising.js"
 * @typedef {(choices: RosterChoices) => void} Choose
 */

/** @type {[string, string][]} */
const ENCODINGS = [
  ["", "Western European"],
  ["cp1250", "Central European"],
  ["cp1251", "Cyrillic"],
  ["cp1253", "Greek"],
  ["cp1254", "Turkish"],
  ["cp1255", "Hebrew"],
  ["cp1256", "Arabic"],
  ["cp1257", "Baltic"],
  ["mac-roman", "Western, from a Mac"],
  ["cp932", "Japanese"],
  ["gb18030", "Simplified Chinese"],
  ["cp950", "Traditional Chinese"],
  ["cp949", "Korean"],
];

/**
 * The columns to choose from while the name column is unclear, and then what was chosen.
 * @param {Roster} roster
 * @param {RosterChoices} choices
 * @param {Choose} choose
 */
export function columnChoices({ columns, names, name_column, seed_column }, choices, choose) {
  if (!columns.length) return [];
  if (name_column === null) {
    const cards = columns.map(({ title, examples }) =>
      h(
        "button",
        { type: "button", "data-key": "name_column", onclick: () => choose({ name_column: title }) },
        h("b", null, h("bdi", null, title)),
        h("bdi", "muted", examples.join(", ")),
      ),
    );
    return [h("div", { class: "roster-columns", role: "group", "aria-label": "Columns" }, cards)];
  }
  const titles = columns.map(({ title }) => /** @type {[string, string]} */ ([title, title]));
  const seeds = seed_column ?? choices.seed_column ?? (names.length ? "" : null);
  return [
    menu("Name column", "name_column", titles, name_column, choose),
    menu("Seed column", "seed_column", [["", "None: keep the order"], ...titles], seeds, choose),
  ];
}

/** @param {RosterChoices} choices @param {Choose} choose */
export const encodingChoice = (choices, choose) =>
  menu("Encoding", "encoding", ENCODINGS, choices.encoding ?? "", choose);

/**
 * @param {string} label
 * @param {keyof RosterChoices} key
 * @param {[string, string][]} options Each value with its words.
 * @param {string | null} chosen
 * @param {Choose} choose
 */
function menu(label, key, options, chosen, choose) {
  const select = h(
    "select",
    { "data-key": key },
    chosen === null && h("option", { selected: true, disabled: true }, "Choose…"),
    options.map(([value, words]) => h("option", { value, selected: value === chosen }, words)),
  );
  select.addEventListener("change", () => choose({ [key]: select.value }));
  return field(label, select);
}
