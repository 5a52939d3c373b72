/** The controls that choose how the game looks, plays and sounds. */

import { alertSettings } from "../alerts/settings.js";
import { prefer, preferences } from "../state/preferences.js";
import { cardFace } from "../table/face.js";
import { segmented } from "./controls.js";
import { h } from "./dom.js";

export function preferenceControls() {
  const chosen = preferences();
  if (chosen.taps === "unasked") chosen.taps = "two";
  /** @param {string} legend @param {keyof typeof chosen} name @param {[string, string][]} options */
  const choice = (legend, name, options) =>
    segmented(legend, options, chosen[name], (value) => prefer(name, value), { showLegend: true });
  return h(
    "div",
    "stack",
    choice("Moving a card", "taps", [
      ["one", "One tap"],
      ["two", "Tap, then place"],
    ]),
    choice("Layout", "hand", [
      ["left", "Left-handed"],
      ["right", "Right-handed"],
    ]),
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
    alertSettings(),
  );
}
