/** A row of the notice bar. It never takes the focus, so a racer's keys go on working. */

import { h } from "../ui/dom.js";

/** @import { Child } from "../ui/dom.js" */

/**
 * The detail is outside the alert, or a screen reader would read out every second of a countdown.
 * @param {string} kind Classes: `due` or `calm`, and `sudden` if it may come in the middle of a race.
 * @param {Child | Child[]} headline
 * @param {Child | Child[]} detail
 * @param {Child[]} actions
 */
export function noticeRow(kind, headline, detail, ...actions) {
  const words = h("div", null, h("p", { role: "alert" }, h("b", null, headline)), h("p", null, detail));
  return h("div", `notice-row online ${kind}`, words, h("span", "actions", actions));
}
