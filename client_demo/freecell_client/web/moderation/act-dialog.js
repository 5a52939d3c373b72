/** The dialog that every act goes through: it asks for the reason, and sends the request. */

import { Refusal } from "../net/protocol.js";
import { readCommunity } from "../state/community.js";
import { askAsPlayer } from "../state/hosting.js";
import { refreshMe } from "../state/me.js";
import { button, field, form, newId } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { keepDraft } from "../ui/draft.js";
import { toast } from "../ui/toast.js";

/**
 * @import { Moderated, Request } from "../net/types.js"
 * @import { Child } from "../ui/dom.js"
 * @typedef {object} Act
 * @property {string} key Names the act and its subject, for the draft of what is typed.
 * @property {string} title
 * @property {Child[]} content What it does, and the fields that come before the reason.
 * @property {string} readers A sentence on who is shown the reason.
 * @property {HTMLElement} submit
 * @property {(reason: string) => Request} request May throw a Refusal.
 * @property {() => string} [done] What to say when it has worked.
 */

export const SHOWN_TO_THEM = "They will be shown this reason, but not your name.";
export const ONLY_LOGGED = "It goes in the moderators' log.";

/** @param {Child[]} words */
export const explanation = (...words) => h("p", "muted", words);

/** @param {string} verb */
export const submitButton = (verb, kind = "danger") => button(verb, null, { kind });

/**
 * Resolves when the dialog has closed: with the server's answer, or with null if nothing was done.
 * @param {Act} act
 * @returns {Promise<Moderated | null>}
 */
export async function actDialog({ key, title, content, readers, submit, request, done }) {
  const hint = h("p", { id: newId(), class: "muted fine" }, readers);
  const reason = h("textarea", { rows: 2, "aria-describedby": hint.id });
  const reasonField = field("Reason", reason);
  reasonField.append(hint);
  /** @type {Promise<Moderated | null>} */
  let answer = Promise.resolve(null);

  async function send() {
    if (!reason.value.trim()) {
      reason.focus();
      throw new Refusal("malformed", "give a reason first");
    }
    const asking = /** @type {Promise<Moderated>} */ (askAsPlayer(request(reason.value)));
    answer = asking.catch(() => null);
    await asking;
    forgetDraft();
    dialog.close();
    if (done) toast(done());
    // The header shows how many reports are open, and the community's name.
    Promise.allSettled([refreshMe(), readCommunity()]);
  }

  const back = button("Go back", () => dialog.close());
  const fields = form("stack act-form", send, ...content, reasonField);
  fields.append(h("div", "row end", back, submit));
  const forgetDraft = keepDraft(fields, `act.${key}`);
  (fields.querySelector("input:not([type])") ?? reason).toggleAttribute("autofocus", true);
  const dialog = openDialog(title, fields);
  await dialog.closed;
  // It can be closed while its request is on the way, and the act then happens all the same.
  return answer;
}

/**
 * A field with a list to choose from.
 * @template T
 * @param {string} label
 * @param {[value: T, words: string][]} options
 * @param {T} usual
 */
export function choice(label, options, usual) {
  const select = h(
    "select",
    null,
    options.map(([value, words]) => h("option", { selected: value === usual }, words)),
  );
  const chosen = () => options[select.selectedIndex];
  return { el: field(label, select), select, value: () => chosen()[0], words: () => chosen()[1] };
}
