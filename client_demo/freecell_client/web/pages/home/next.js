/** The next few events, for the front page. */

import { summaryRow, withoutLaterDates } from "../../events/listing.js";
import { eventPath } from "../../events/references.js";
import { linkButton } from "../../ui/controls.js";
import { h, redrawing } from "../../ui/dom.js";

/**
 * @import { EventSummary, Me } from "../../net/types.js"
 * @import { Polled } from "../../state/polled.js"
 */

const SHOWN = 3;

/**
 * It hides while there are none. The page names an event once: under Yours, or else here, or else in `teaser`.
 * @param {Polled<EventSummary[]>} upcoming
 * @param {Polled<Me | null>} me
 * @param {HTMLElement} teaser The list of tournaments, which fills itself.
 */
export function nextPanel(upcoming, me, teaser) {
  const list = h("ul", "rows event-list");
  const head = h(
    "div",
    "row between",
    h("h2", null, "What is next"),
    linkButton("All events", "/events", { kind: "small" }),
  );
  const el = h("section", { class: "panel next-events", hidden: true }, head, list);
  const draw = redrawing(list, (/** @type {EventSummary[]} */ events) => events.map(summaryRow));

  function update() {
    const own = me.latest?.activities.map(eventPath) ?? [];
    const next = withoutLaterDates(upcoming.latest ?? [])
      .filter((event) => !own.includes(eventPath(event)))
      .slice(0, SHOWN);
    draw(next);
    el.hidden = !next.length;
    const paths = next.map(eventPath);
    for (const row of teaser.querySelectorAll("li")) {
      row.hidden = paths.includes(row.querySelector("a")?.pathname ?? "");
    }
  }
  upcoming.listen(update);
  me.listen(update);
  new MutationObserver(update).observe(teaser, { childList: true, subtree: true });
  return el;
}
