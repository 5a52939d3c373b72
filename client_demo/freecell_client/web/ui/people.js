/** Showing who someone is. A name is isolated, so that its direction cannot spill into its surroundings. */

import { glyphs } from "../state/glyphs.js";
import { isScripted } from "../state/rated.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @import { Racer } from "../net/types.js" */

export const HUES = 8;

/** The colour that a name has everywhere, from 0 to HUES - 1. @param {string} name */
export function hueOf(name) {
  return [...name].reduce((sum, character) => (sum * 31 + (character.codePointAt(0) ?? 0)) % 9973, 0) % HUES;
}

/** @param {string} name */
export function avatar(name, bot = false) {
  const initial = (glyphs(name)[0] ?? "").toUpperCase();
  return h(
    "span",
    { class: `avatar hue-${hueOf(name)}`, "aria-hidden": "true", "data-initial": bot ? "" : initial },
    bot && icon("bot"),
  );
}

/** @param {Racer} racer */
export function racerAvatar({ name, bot, ghost }) {
  if (!ghost) return avatar(name, bot);
  return h("span", { class: `avatar ghost hue-${hueOf(name)}`, "aria-hidden": "true" }, icon("ghost"));
}

/** For a sentence or a label, where a ghost must not be taken for its maker. @param {Racer} racer */
export const racerWords = ({ name, ghost }) => (ghost ? `${name}'s ghost` : name);

/** @param {string} text */
export const tag = (text, kind = "") => h("span", `tag ${kind}`, text);

/** @param {string} name */
export const playerPath = (name) => `/p/${encodeURIComponent(name)}`;

/** @param {string} name */
export const playerLink = (name) =>
  h("a", { class: "name", href: playerPath(name), title: name }, h("bdi", null, name));

/** A racer's name, with a label if it is you, a bot or a ghost. @param {Racer} racer */
export function racerName(racer, { you = false, linked = false } = {}) {
  const name =
    linked && !isScripted(racer)
      ? playerLink(racer.name)
      : h("bdi", { class: "name", title: racer.name }, racer.name);
  const ghost = racer.ghost && h("span", "tag ghost", icon("ghost"), h("span", null, "Ghost"));
  return h("span", "who", name, you && tag("You", "you"), racer.bot && tag("Bot"), ghost);
}

/** A bar of cards home. The number is always written beside it. @param {string} name */
export function progressBar(name) {
  const done = h("span");
  const el = h("span", { class: `progress hue-${hueOf(name)}`, "aria-hidden": "true" }, done);
  return { el, update: (/** @type {number} */ home) => (done.style.translate = `${(home / 52 - 1) * 100}%`) };
}
