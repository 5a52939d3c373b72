/** Taking a roster from a file or from pasted text, and showing how the server read it. */

import { Refusal } from "../net/protocol.js";
import { readRoster } from "../state/organising.js";
import { button, field } from "../ui/controls.js";
import { fill, h, redrawing } from "../ui/dom.js";
import { counted, sentence } from "../ui/wording.js";
import { columnChoices, encodingChoice } from "./roster-choices.js";

/**
 * @import { Roster } from "../net/types.js"
 * @import { RosterChoices } from "../state/organising.js"
 */

const TYPING_MS = 500;
/** @type {Roster} */
const EMPTY = { t: "roster", id: 0, names: [], columns: [], name_column: null, seed_column: null, notes: [] };

/** `read` gives the names in seed order, and rejects with a Refusal. @param {string} label */
export function rosterField(label) {
  const text = h("textarea", {
    rows: 5,
    spellcheck: "false",
    placeholder: "One name a line, or paste from a spreadsheet",
  });
  const picker = h("input", { type: "file", hidden: true, accept: ".csv,.tsv,.txt,.xlsx,text/*" });
  const preview = h("div", { class: "preview", role: "status" });
  const controls = h("div", "roster-choices");
  /** @type {File | null} */
  let file = null;
  /** @type {RosterChoices} */
  let choices = {};
  /** The reading on screen, unless the roster has changed since. @type {Roster | null} */
  let shown = null;
  let [timer, latest, firstLine] = [0, 0, ""];

  const drawControls = redrawing(controls, (/** @type {[Roster, RosterChoices]} */ [roster, chosen]) => {
    const isDoubtful = file && roster.notes.some((note) => note.includes("another encoding"));
    return [
      ...columnChoices(roster, chosen, choose),
      (isDoubtful || chosen.encoding) && encodingChoice(chosen, choose),
    ];
  });

  /** With no names, the notes say what is wrong. @param {Roster} roster */
  function draw(roster) {
    const { names, notes } = roster;
    drawControls([roster, choices]);
    if (!names.length && !notes.length) return void fill(preview);
    const from = file && [" from ", h("bdi", null, file.name)];
    const isAsking = roster.columns.length > 0 && roster.name_column === null;
    const summary = names.length
      ? h("p", null, h("b", null, counted(names.length, "name")), from, ", in seed order")
      : isAsking
        ? h("p", null, h("b", null, "Which column holds the names?"), " Everyone will see them.")
        : h("p", "problem", sentence(notes[0]));
    const clear =
      file && button("Remove the file", () => use(null), { icon: "close", bare: true, kind: "quiet small" });
    const items = names.map((name) => h("li", null, h("bdi", "name", name)));
    const list = h("ol", { class: "roster", tabindex: 0, "aria-label": "Names in seed order" }, items);
    const remarks = notes.map((note) => h("p", "roster-note", note));
    fill(preview, h("div", "roster-head", summary, clear), names.length ? [list, ...remarks] : null);
  }

  async function show() {
    clearTimeout(timer);
    const own = ++latest;
    let roster = EMPTY;
    try {
      if (file || text.value.trim()) roster = await readRoster(file ?? new Blob([text.value]), choices);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      roster = { ...EMPTY, notes: [error.message] };
    }
    if (own === latest) {
      shown = roster;
      draw(shown);
    }
    return roster;
  }

  async function read() {
    const seen = shown?.names.length ? shown : null;
    const { names, notes } = seen ?? (await show());
    if (notes.length && !seen) {
      throw new Refusal("bad_roster", names.length ? "read the note under the names, then go on" : notes[0]);
    }
    return names;
  }

  function outdate() {
    shown = null;
    latest++;
  }

  /** @param {RosterChoices} chosen */
  function choose(chosen) {
    choices = { ...choices, ...chosen };
    outdate();
    preview.dispatchEvent(new Event("input", { bubbles: true })); // The form forgets its last problem.
    show();
  }

  /** @param {File | null} chosen */
  function use(chosen) {
    file = chosen;
    text.value = picker.value = firstLine = "";
    if (!chosen) text.focus();
    choices = {};
    choose({});
  }

  picker.addEventListener("change", () => picker.files?.[0] && use(picker.files[0]));
  text.addEventListener("input", () => {
    // The chosen columns hold while the rows under them are mended.
    const [line] = text.value.split("\n", 1);
    if (file || line !== firstLine) choices = {};
    [file, firstLine] = [null, line];
    outdate();
    clearTimeout(timer);
    timer = setTimeout(show, TYPING_MS);
  });
  text.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    use(event.dataTransfer.files[0]);
  });
  const browse = button("Choose a file", () => picker.click(), { kind: "small" });
  const hint = h("span", "muted fine", "Text, CSV or Excel. Only the names are kept.");
  const source = [field(label, text), h("div", "row", browse, hint, picker)];
  return { el: h("div", "stack roster-field", source, preview, controls), read };
}
