/** Which alerts this browser's player wants. */

import { load, save } from "../state/storage.js";

const DEFAULTS = { sound: true, vibration: true, notifications: false };

/** @typedef {keyof typeof DEFAULTS} Alert */

/** @param {Alert} alert @returns {boolean} */
export const wants = (alert) => ({ ...DEFAULTS, ...load("alerts", {}) })[alert];

/** @param {Alert} alert @param {boolean} isWanted */
export function choose(alert, isWanted) {
  save("alerts", { ...load("alerts", {}), [alert]: isWanted });
}
