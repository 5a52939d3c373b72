/** Time left until a moment on the server's clock. */

import { every, h, setText } from "../ui/dom.js";
import { clock } from "../ui/wording.js";

/** @import { Link } from "../net/link.js" */

/** @param {Link} link @param {number} at */
const left = (link, at) => clock(at - link.now() + 999);

/** It counts down wherever `tickDeadlines` runs. @param {Link} link @param {number} at */
export const deadline = (link, at) => h("b", { role: "timer", "data-until": at }, left(link, at));

/** Keep every deadline on the page, and in its dialogs, up to date. @param {Link} link @param {AbortSignal} signal */
export function tickDeadlines(link, signal) {
  every(250, signal, () => {
    for (const el of document.querySelectorAll("[data-until]")) {
      setText(el, left(link, Number(el.getAttribute("data-until"))));
    }
  });
}
