/** Showing who someone is. A name is isolated, so that its direction cannot spill into its surroundings. */

import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Racer } from "../net/protocol.js" */

export const HUES = 8;

/** The colour that a name has everywhere, from 0 to HUES - 1. @param {string} name */
export function hueOf(name) {
  return [...name].reduce((sum, character) => (sum * 31 + (character.codePointAt(0) ?? 0)) % 9973, 0) % HUES;
}

/** @param {string} name */
export function avatar(name, bot = false) {
  const initial = ([...name][0] ?? "").toUpperCase();
  return h(
    "span",
    { class: `avatar hue-${hueOf(name)}`, "aria-hidden": "true", "data-initial": bot ? "" : initial },
    bot && icon("bot"),
  );
}

/** @param {string} text */
export const tag = (text, kind = "") => h("span", `tag ${kind}`, text);

/** @param {string} name */
export const playerLink = (name) =>
  h("a", { class: "name", href: `/p/${encodeURIComponent(name)}`, title: name }, h("bdi", null, name));

/** A racer's name, with a label if it is you or a bot. @param {Racer} racer */
export function racerName(racer, { you = false, linked = false } = {}) {
  const name =
    linked && !racer.strength
      ? playerLink(racer.name)
      : h("bdi", { class: "name", title: racer.name }, racer.name);
  return h("span", "who", name, you && tag("You", "you"), racer.bot && tag("Bot"));
}

/** A bar of cards home. The number is always written beside it. @param {string} name */
export function progressBar(name) {
  const done = h("span");
  const el = h("span", { class: `progress hue-${hueOf(name)}`, "aria-hidden": "true" }, done);
  return { el, update: (/** @type {number} */ home) => (done.style.translate = `${(home / 52 - 1) * 100}%`) };
}
