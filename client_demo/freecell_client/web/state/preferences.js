/** How this browser likes the game to look and to play. */

import { load, save } from "./storage.js";

/** `taps` is "one", "two", or "unasked", which plays like "two". */
const DEFAULTS = { theme: "auto", deck: "two", motion: "auto", taps: "unasked", hand: "right" };

/** Fires `change` when a preference does. */
export const preferenceEvents = new EventTarget();

/** @returns {typeof DEFAULTS} */
export const preferences = () => ({ ...DEFAULTS, ...load("preferences", {}) });

/** @param {keyof typeof DEFAULTS} name @param {string} value */
export function prefer(name, value) {
  save("preferences", { ...preferences(), [name]: value });
  preferenceEvents.dispatchEvent(new Event("change"));
}
