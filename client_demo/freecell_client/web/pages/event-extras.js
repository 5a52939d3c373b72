/** An event's links to its schedule, seasons and stages, kept in step with its page. */

import { eventExtras } from "../events/extras.js";
import { h, redrawing, within } from "../ui/dom.js";

/** @param {"tournament" | "trial"} kind @param {string} code @param {AbortSignal} signal */
export function extrasPane(kind, code, signal) {
  const el = h("div", "extras-slot");
  let life = within(signal);
  const draw = redrawing(el, (/** @type {[boolean, ...unknown[]]} */ [isOrganiser]) => {
    life.abort();
    life = within(signal);
    return eventExtras({ kind, code, isOrganiser, signal: life.signal });
  });
  /** @param {boolean} isOrganiser @param {unknown[]} state It is read again when this changes. */
  const update = (isOrganiser, ...state) => draw([isOrganiser, ...state]);
  return { el, update };
}
