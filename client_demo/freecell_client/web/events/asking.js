/** What the dialogs of events, schedules and seasons share. */

import { askAsPlayer } from "../state/hosting.js";
import { button, field, form, newId } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { keepDraft } from "../ui/draft.js";
import { toast } from "../ui/toast.js";
import { sentence } from "../ui/wording.js";

/**
 * @import { Created, Request } from "../net/types.js"
 * @import { Child } from "../ui/dom.js"
 * @typedef {object} Question
 * @property {string} title
 * @property {Child[]} content
 * @property {string} verb
 * @property {() => Promise<unknown>} submit A Refusal is shown in the dialog, which then stays open.
 * @property {string} [draft] The name under which what is typed is kept, in case the dialog is closed.
 */

/** @param {Question} question */
export function formDialog({ title, content, verb, submit, draft }) {
  async function send() {
    await submit();
    forgetDraft?.();
    dialog.close();
  }
  const fields = form("stack act-form", send, ...content);
  const back = button("Go back", () => dialog.close());
  fields.append(h("div", "row end", back, button(verb, null, { kind: "primary" })));
  const forgetDraft = draft ? keepDraft(fields, draft) : null;
  const opener = document.activeElement?.getAttribute("data-key");
  const dialog = openDialog(title, fields);
  // The button that opened it may have been drawn anew, and the browser then has nowhere to put the focus.
  dialog.closed.then(() => {
    const twin = opener && document.querySelector(`[data-key="${opener}"]`);
    if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  });
}

/** @param {string} label @param {HTMLElement} control @param {string} hint */
export function hintedField(label, control, hint) {
  const [el, note] = [field(label, control), h("p", { id: newId(), class: "muted fine" }, hint)];
  control.setAttribute("aria-describedby", note.id);
  el.append(note);
  return el;
}

/**
 * Send a request that creates something, and show the server's warning or else `done`. Rejects with a Refusal.
 * @param {Request} request
 * @param {string} [done]
 */
export async function create(request, done) {
  const created = /** @type {Created} */ (await askAsPlayer(request));
  const words = created.warning ? sentence(created.warning) : done;
  if (words) toast(words);
  return created;
}
