/** What has been typed into a form, kept in this tab so that Back or a reload does not lose it. */

import { loadForTab, saveForTab } from "../state/storage.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */

/** @param {Control} control @returns {control is HTMLInputElement} */
const isTicked = (control) => control.type === "checkbox" || control.type === "radio";

/** @param {Control} control */
const valueOf = (control) => (isTicked(control) ? control.checked : control.value);

/**
 * Fill the controls that `el` has now as they were left, and keep each change. A chosen file is not kept.
 * @param {HTMLElement} el
 * @param {string} name
 * @returns {() => void} Forgets the draft, once it has been sent.
 */
export function keepDraft(el, name) {
  const key = `draft.${name}`;
  const controls = /** @type {Control[]} */ ([
    ...el.querySelectorAll("input:not([type=file]), select, textarea"),
  ]);
  /** @type {(string | boolean)[]} */
  const values = loadForTab(key, []);
  // A draft from another version of the form would land in the wrong fields.
  if (values.length === controls.length) controls.forEach((control, i) => restore(control, values[i]));
  const keep = () => saveForTab(key, controls.map(valueOf));
  el.addEventListener("input", keep);
  el.addEventListener("change", keep);
  return () => saveForTab(key, null);
}

/** @param {Control} control @param {string | boolean} value */
function restore(control, value) {
  if (value === valueOf(control) || (control.type === "radio" && !value)) return;
  if (isTicked(control)) control.checked = Boolean(value);
  else control.value = String(value);
  for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
}
