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
 * It hides while there are none. The page names an event once: under Yours, or else here, or else further down.
 * @param {Polled<EventSummary[]>} upcoming
 * @param {Polled<Me | null>} me
 * @param {(paths: string[]) => void} onShown Told which events are here, whenever that may have changed.
 */
export function nextPanel(upcoming, me, onShown) {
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
    onShown(next.map(eventPath));
  }
  upcoming.listen(update);
  me.listen(update);
  return el;
}
