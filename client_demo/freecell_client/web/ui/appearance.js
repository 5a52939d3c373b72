/** The theme, the deck and motion: applying them, and the controls that choose them. */

import { prefer, preferenceEvents, preferences } from "../state/preferences.js";
import { cardFace } from "../table/face.js";
import { segmented } from "./controls.js";
import { openDialog } from "./dialog.js";
import { h } from "./dom.js";

const dark = matchMedia("(prefers-color-scheme: dark)");
const still = matchMedia("(prefers-reduced-motion: reduce)");
const root = document.documentElement;

/** Fires `change` once the page has a new look, for what is painted and not styled. */
export const appearanceEvents = new EventTarget();

export const motionIsReduced = () => root.dataset.motion === "reduced";

export function followPreferences() {
  const apply = () => {
    const { theme, deck, motion } = preferences();
    root.dataset.theme = theme === "auto" ? (dark.matches ? "dark" : "light") : theme;
    root.dataset.motion = motion === "auto" ? (still.matches ? "reduced" : "full") : motion;
    root.dataset.deck = deck;
    appearanceEvents.dispatchEvent(new Event("change"));
  };
  for (const source of [dark, still, preferenceEvents]) source.addEventListener("change", apply);
  apply();
}

export function appearanceControls() {
  /** @param {string} legend @param {"theme" | "deck" | "motion"} name @param {[string, string][]} options */
  const choice = (legend, name, options) =>
    segmented(legend, options, preferences()[name], (value) => prefer(name, value), { showLegend: true });
  return h(
    "div",
    "stack",
    choice("Theme", "theme", [
      ["auto", "Device"],
      ["light", "Light"],
      ["dark", "Dark"],
    ]),
    choice("Motion", "motion", [
      ["auto", "Device"],
      ["full", "Full"],
      ["reduced", "Reduced"],
    ]),
    choice("Deck", "deck", [
      ["two", "Two colours"],
      ["four", "Four colours"],
    ]),
    h("div", "card-row felt", [3, 50, 44, 41].map(cardFace)),
  );
}

export function openAppearance() {
  openDialog("Appearance", appearanceControls());
}
