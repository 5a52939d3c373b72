/** Making a phone buzz. */

import { wants } from "./choices.js";

/** Desktop Chrome has the function and no motor. */
export const canVibrate = () => typeof navigator.vibrate === "function" && navigator.maxTouchPoints > 0;

/** @param {number[]} pattern Milliseconds on, off, on and so forth. */
export function vibrate(pattern) {
  // Before the first tap Chrome refuses, and logs an error.
  const isAllowed = navigator.userActivation?.hasBeenActive ?? true;
  if (canVibrate() && isAllowed && wants("vibration")) navigator.vibrate(pattern);
}
