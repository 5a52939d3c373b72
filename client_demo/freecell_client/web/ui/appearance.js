/** Applying the theme, the deck, motion and the layout. Every page needs that, so their controls load apart. */

import { loadModule } from "../net/modules.js";
import { preferenceEvents, preferences } from "../state/preferences.js";
import { openDialog } from "./dialog.js";
import { fill, h } from "./dom.js";

const dark = matchMedia("(prefers-color-scheme: dark)");
const still = matchMedia("(prefers-reduced-motion: reduce)");
const root = document.documentElement;

/** Fires `change` once the page has a new look, for what is painted and not styled. */
export const appearanceEvents = new EventTarget();

export const motionIsReduced = () => root.dataset.motion === "reduced";

export function followPreferences() {
  const apply = () => {
    const { theme, deck, motion, hand } = preferences();
    root.dataset.theme = theme === "auto" ? (dark.matches ? "dark" : "light") : theme;
    root.dataset.motion = motion === "auto" ? (still.matches ? "reduced" : "full") : motion;
    root.dataset.deck = deck;
    root.dataset.hand = hand;
    appearanceEvents.dispatchEvent(new Event("change"));
  };
  for (const source of [dark, still, preferenceEvents]) source.addEventListener("change", apply);
  apply();
}

/** @returns {Promise<HTMLElement>} */
const loadControls = () =>
  loadModule("ui/preference-controls.js").then(
    (module) => module.preferenceControls(),
    () => h("p", "muted", "The settings did not load. Check your connection, and try again."),
  );

/** It fills once the controls have loaded. */
export function appearanceControls() {
  const el = h("div");
  loadControls().then((controls) => fill(el, controls));
  return el;
}

export async function openAppearance() {
  openDialog("Appearance", await loadControls());
}
