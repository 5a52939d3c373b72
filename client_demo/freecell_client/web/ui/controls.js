/** Buttons, fields and forms that show their own progress and errors. */

import { Refusal } from "../net/protocol.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";
import { toast } from "./toast.js";
import { sentence } from "./wording.js";

/**
 * @import { Child } from "./dom.js"
 * @import { IconName } from "./icons.js"
 * @typedef {object} Look
 * @property {string} [kind] Classes: `primary`, `danger`, `quiet`, `small`, `large`, `wide`.
 * @property {IconName} [icon]
 * @property {boolean} [bare] Show the icon alone.
 * @property {string} [key] See `redrawing`.
 */

let lastId = 0;
export const newId = () => `id-${++lastId}`;

/**
 * Run `work`, and tell the person if the server refuses.
 * @param {() => unknown} work
 * @param {(text: string) => void} tell
 */
export async function attempt(work, tell = toast) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    tell(sentence(error.message));
  }
}

/**
 * Ignore `element` until its work is done.
 * @param {Element} element
 * @param {() => unknown} work
 * @param {(text: string) => void} [tell]
 */
async function busyWith(element, work, tell) {
  if (element.hasAttribute("data-busy")) return;
  element.toggleAttribute("data-busy", true);
  await attempt(work, tell).finally(() => element.removeAttribute("data-busy"));
}

/**
 * With no action it submits its form.
 * @param {string} label
 * @param {(() => unknown) | null} action
 * @param {Look} look
 */
export function button(label, action, look = {}) {
  const el = h(
    "button",
    { type: action ? "button" : "submit", ...lookProps(label, look) },
    face(label, look),
  );
  if (action) el.addEventListener("click", () => busyWith(el, action));
  return el;
}

/** @param {string} label @param {string} href @param {Look} look */
export const linkButton = (label, href, look = {}) =>
  h("a", { href, ...lookProps(label, look) }, face(label, look));

/** @param {string} label @param {string} href @param {string} file The name to save it under. */
export const downloadLink = (label, href, file) =>
  Object.assign(linkButton(label, href, { icon: "download", kind: "small" }), { download: file });

/** @param {string} label @param {Look} look */
function lookProps(label, { kind = "", bare = false, key }) {
  return {
    class: `button ${kind}${bare ? " bare" : ""}`,
    "aria-label": bare && label,
    title: bare && label,
    "data-key": key,
  };
}

/** @param {string} label @param {Look} look */
const face = (label, look) => [look.icon && icon(look.icon), !look.bare && h("span", null, label)];

/**
 * A form that shows a Refusal from `submit` under its fields.
 * @param {string} kind
 * @param {() => unknown} submit
 * @param {Child[]} children
 */
export function form(kind, submit, ...children) {
  const problem = h("p", { class: "problem", role: "alert" });
  const el = h(
    "form",
    { class: kind, novalidate: true, oninput: () => problem.replaceChildren() },
    children,
    problem,
  );
  el.addEventListener("submit", (event) => {
    event.preventDefault();
    problem.replaceChildren();
    busyWith(el, submit, (text) => problem.replaceChildren(text));
  });
  return el;
}

/** @param {string} label @param {HTMLElement} control */
export function field(label, control) {
  control.id ||= newId();
  return h("div", "field", h("label", { for: control.id }, label), control);
}

/**
 * One choice among a few, side by side.
 * @template {string} V
 * @param {string} legend
 * @param {[V, string][]} options
 * @param {string} chosen
 * @param {(value: V) => void} choose
 */
export function segmented(legend, options, chosen, choose, { showLegend = false } = {}) {
  const name = newId();
  const labels = options.map(([value, label]) => {
    const radio = h("input", {
      type: "radio",
      name,
      checked: value === chosen,
      onchange: () => choose(value),
    });
    return h("label", null, radio, h("span", null, label));
  });
  return h(
    "fieldset",
    "choice",
    h("legend", showLegend ? null : "unseen", legend),
    h("div", "segmented", labels),
  );
}

/**
 * A link to pass on, with a button that copies it.
 * @param {string} label
 * @param {string} text
 */
export function copyField(label, text) {
  const input = h("input", { readonly: true, value: text, "aria-label": label });
  input.addEventListener("focus", () => input.select());
  return h(
    "div",
    "joined",
    input,
    button("Copy", () => copyFrom(input, "link"), { icon: "link" }),
  );
}

/**
 * Copy a field's text, and say so.
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {string} noun What it holds.
 */
export async function copyFrom(input, noun) {
  input.select();
  // The clipboard API exists only in secure contexts, and a server on the local network is not one.
  const written = await navigator.clipboard?.writeText(input.value).then(
    () => true,
    () => false,
  );
  const isCopied = written || document.execCommand("copy");
  toast(sentence(isCopied ? `${noun} copied` : `the ${noun} is selected: copy it from there`));
}

/** @param {string} url */
export const isLoopback = (url) => /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);

/** How to pass on a link to the server at `url`. @param {string} url */
export function sharingAdvice(url) {
  return isLoopback(url)
    ? "This link opens only on this computer. For other devices, start the server with --host 0.0.0.0."
    : "Send them the link, or let them scan it.";
}
