/** Calling the player to something that is waiting for them. */

import { within } from "../ui/dom.js";
import { notificationsAreOn, notify } from "./notification.js";
import { sound } from "./sound.js";
import { flashTitle } from "./title.js";
import { vibrate } from "./vibration.js";

/**
 * @typedef {object} News
 * @property {string} title A few words, for the tab and the notification.
 * @property {string} [body] The notification's second line.
 * @property {AbortSignal} [signal] Aborts when it is no longer true.
 */

const VIBRATIONS = {
  opponent: [120, 80, 120],
  match: [200, 100, 200, 100, 200],
  invitation: [80, 80, 80],
  start: [150],
};

/**
 * Sound and vibrate, and call the player back if the tab is hidden.
 * @param {News & { kind: keyof typeof VIBRATIONS }} news
 */
export function call({ kind, ...news }) {
  if (news.signal?.aborted) return;
  sound(kind === "start" ? "go" : kind);
  vibrate(VIBRATIONS[kind]);
  callBack(news);
}

/** If the tab is hidden, flash its title and notify until the player returns. @param {News} news */
export function callBack({ title, body = "", signal }) {
  if (!document.hidden || signal?.aborted) return;
  const away = signal ? within(signal) : new AbortController();
  const end = () => away.abort();
  document.addEventListener("visibilitychange", () => document.hidden || end(), { signal: away.signal });
  addEventListener("pagehide", end, { signal: away.signal });
  flashTitle(title, away.signal);
  if (notificationsAreOn()) notify(title, body, away.signal);
}
