/** Time left until a moment on the server's clock. */

import { every, h, setText } from "./dom.js";
import { clock } from "./wording.js";

/** @typedef {{ now(): number }} ServerClock */

const DAY_MS = 86_400_000;

/** @param {ServerClock} server @param {number} at */
function left(server, at) {
  const ms = at - server.now();
  return ms < 2 * DAY_MS ? clock(ms + 999) : `${Math.floor(ms / DAY_MS)} days`;
}

/** It counts down wherever `tickDeadlines` runs. @param {ServerClock} server @param {number} at */
export const deadline = (server, at) => h("b", { role: "timer", "data-until": at }, left(server, at));

/**
 * Keep every deadline on the page, and in its dialogs, up to date.
 * @param {ServerClock} server
 * @param {AbortSignal} signal
 * @param {ParentNode} root Only those within this.
 */
export function tickDeadlines(server, signal, root = document) {
  every(250, signal, () => {
    for (const el of root.querySelectorAll("[data-until]")) {
      setText(el, left(server, Number(el.getAttribute("data-until"))));
    }
  });
}
