/** The system's notifications, for those who have asked for them. */

import { wants } from "./choices.js";

export const hasNotifications = () => isSecureContext && typeof Notification === "function";

export const notificationsAreOn = () =>
  hasNotifications() && Notification.permission === "granted" && wants("notifications");

/**
 * Show one until `signal` aborts. Pressing it brings this tab forward.
 * @param {string} title
 * @param {string} body
 * @param {AbortSignal} signal
 * @returns {boolean} Whether the browser could.
 */
export function notify(title, body, signal) {
  try {
    // With a tag, two tabs that hear the same news show it once.
    const shown = new Notification(title, { body, tag: `${title}\n${body}` });
    shown.onclick = () => {
      window.focus();
      shown.close();
    };
    signal.addEventListener("abort", () => shown.close());
    return true;
  } catch {
    // Chrome on Android grants permission, and then throws here.
    return false;
  }
}
