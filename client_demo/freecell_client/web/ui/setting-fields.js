/** The fields of a form of settings, each under the name of the setting that it gives. */

import { Refusal } from "../net/protocol.js";
import { field } from "./controls.js";
import { h } from "./dom.js";

/** @param {Record<string, unknown>} [current] The settings to begin from, in place of the usual ones. */
export function settingFields(current) {
  /** @template T @param {string} name @param {T} usual */
  const initial = (name, usual) => /** @type {T} */ (current ? current[name] : usual);
  /** @type {{ name: string, el: HTMLElement, value(): unknown, applies(): boolean }[]} */
  const settings = [];
  /** @type {{ el: HTMLElement, applies(): boolean }[]} */
  const notes = [];

  /**
   * @param {string} name
   * @param {HTMLElement} el
   * @param {() => unknown} value
   * @param {() => boolean} applies
   */
  function setting(name, el, value, applies = () => true) {
    settings.push({ name, el, value, applies });
    return el;
  }

  /**
   * @template T
   * @param {string} name
   * @param {string} label
   * @param {T[]} offered
   * @param {T} usual
   * @param {(value: T) => string} words
   * @param {() => boolean} [applies]
   */
  function pick(name, label, offered, usual, words, applies) {
    const chosen = initial(name, usual);
    const values = [...new Set([...offered, chosen])];
    const options = values.map((value) => h("option", { selected: value === chosen }, words(value)));
    const select = h("select", { onchange: showWhatApplies }, options);
    return setting(name, field(label, select), () => values[select.selectedIndex], applies);
  }

  /** @param {string} name @param {string} label @param {boolean} checked @param {() => boolean} [applies] */
  function toggle(name, label, checked, applies) {
    const box = h("input", { type: "checkbox", checked: initial(name, checked) });
    return setting(name, h("label", "check", box, label), () => box.checked, applies);
  }

  /** For a note, which gives no setting. @param {HTMLElement} el @param {() => boolean} applies */
  const showOnly = (el, applies) => notes.push({ el, applies });

  function showWhatApplies() {
    for (const { el, applies } of [...settings, ...notes]) el.hidden = !applies();
  }

  /** What a setting is at now, or undefined if it does not apply. @param {string} wanted */
  const valueOf = (wanted) => settings.find(({ name, applies }) => name === wanted && applies())?.value();

  /** Those that apply. Throws a Refusal. @returns {object} */
  const read = () =>
    Object.fromEntries(settings.filter(({ applies }) => applies()).map(({ name, value }) => [name, value()]));
  return { setting, pick, toggle, showOnly, showWhatApplies, valueOf, read };
}

/**
 * The time in a `datetime-local` field, or null if it is empty. Throws a Refusal.
 * @param {HTMLInputElement} input
 * @param {string} noun
 */
export function chosenTime(input, noun) {
  if (input.validity.badInput) {
    throw new Refusal("malformed", `give the ${noun} both a day and a time, or neither`);
  }
  return input.value ? new Date(input.value).getTime() : null;
}
