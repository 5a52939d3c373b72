/** Time left until a moment on the server's clock. */

import { every, h, setText } from "../ui/dom.js";
import { clock } from "../ui/wording.js";

/** @import { Connection } from "../net/connection.js" */

/** @param {Connection} connection @param {number} at */
const left = (connection, at) => clock(at - connection.now() + 999);

/** It counts down wherever `tickDeadlines` runs. @param {Connection} connection @param {number} at */
export const deadline = (connection, at) => h("b", { role: "timer", "data-until": at }, left(connection, at));

/**
 * Keep every deadline on the page, and in its dialogs, up to date.
 * @param {Connection} connection
 * @param {AbortSignal} signal
 * @param {ParentNode} root Only those within this.
 */
export function tickDeadlines(connection, signal, root = document) {
  every(250, signal, () => {
    for (const el of root.querySelectorAll("[data-until]")) {
      setText(el, left(connection, Number(el.getAttribute("data-until"))));
    }
  });
}
