/** Taking a roster from a file or from pasted text, and showing how the server read it. */

import { readRoster } from "../state/organising.js";
import { attempt, button, field } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { counted } from "../ui/wording.js";

const TYPING_MS = 500;

/** `read` gives the names in seed order, and rejects with a Refusal. @param {string} label */
export function rosterField(label) {
  const text = h("textarea", {
    rows: 5,
    spellcheck: "false",
    placeholder: "One name a line, or paste from a spreadsheet",
  });
  const picker = h("input", { type: "file", hidden: true, accept: ".csv,.tsv,.txt,text/*" });
  const preview = h("div", { class: "preview", role: "status" });
  /** @type {File | null} */
  let file = null;
  let [timer, latest] = [0, 0];

  const read = async () => (file || text.value.trim() ? readRoster(file ?? new Blob([text.value])) : []);

  function show() {
    const own = ++latest;
    const from = file && [" from ", h("bdi", null, file.name)];
    const clear =
      file && button("Remove the file", () => use(null), { icon: "close", bare: true, kind: "quiet small" });
    /** @param {HTMLElement} summary @param {string[]} names */
    function draw(summary, names = []) {
      const items = names.map((name) => h("li", null, h("bdi", "name", name)));
      const list = h("ol", { class: "roster", tabindex: 0, "aria-label": "Names in seed order" }, items);
      if (own === latest) fill(preview, h("div", "roster-head", summary, clear), items.length > 0 && list);
    }
    const look = async () => {
      const names = await read();
      if (names.length || file) {
        draw(h("p", null, h("b", null, counted(names.length, "name")), from, ", in seed order"), names);
      } else if (own === latest) fill(preview);
    };
    attempt(look, (problem) => draw(h("p", "problem", problem)));
  }

  /** @param {File | null} chosen */
  function use(chosen) {
    file = chosen;
    text.value = picker.value = "";
    if (!chosen) text.focus();
    show();
  }

  picker.addEventListener("change", () => picker.files?.[0] && use(picker.files[0]));
  text.addEventListener("input", () => {
    file = null;
    clearTimeout(timer);
    timer = setTimeout(show, TYPING_MS);
  });
  text.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    use(event.dataTransfer.files[0]);
  });
  const choose = button("Choose a file", () => picker.click(), { kind: "small" });
  const hint = h("span", "muted fine", "Text or CSV, with a name column and perhaps a seed column.");
  return {
    el: h("div", "stack roster-field", field(label, text), h("div", "row", choose, hint, picker), preview),
    read,
  };
}
