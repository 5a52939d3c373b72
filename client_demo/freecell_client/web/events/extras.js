/** For a tournament's or a trial's page: what it belongs with, its calendar file, and how to make more of it. */

import { eventUrl, readLinks } from "../net/events.js";
import { needModule } from "../net/modules.js";
import { identity } from "../state/identity.js";
import { Polled } from "../state/polled.js";
import { button, downloadLink } from "../ui/controls.js";
import { h, redrawing } from "../ui/dom.js";
import { eventPath } from "./references.js";

/**
 * @import { EventLinks, EventSummary } from "../net/types.js"
 * @typedef {typeof import("./event-dialogs.js")} Dialogs
 */

const REFRESH_MS = 30_000;

/** @type {Record<string, string>} */
const RELATIONS = { schedule: "Schedule", season: "Season" };

/** @param {string} relation @param {EventSummary} other */
function relative(relation, other) {
  const href = eventPath(other);
  const link = h("a", { href, "data-key": href }, h("bdi", null, other.name));
  return h("li", null, h("span", "muted", relation), " ", link);
}

/** @param {EventLinks} found @param {() => unknown} refresh */
function organiserButtons({ event, links }, refresh) {
  /** @param {string} label @param {(dialogs: Dialogs) => unknown} open */
  const act = (label, open) =>
    button(label, async () => open(await needModule("events/event-dialogs.js")), {
      kind: "small",
      key: label,
    });
  const { schedule } = event;
  const hasPlaces = event.phase !== "cancelled";
  return [
    act("Run again", (dialogs) => dialogs.openRunAgain(event)),
    schedule
      ? act("Use for later dates", (dialogs) => dialogs.copyFromNowOn(event, schedule))
      : act("Repeat", (dialogs) => dialogs.openRepeat(event)),
    hasPlaces && act("Add to a season", (dialogs) => dialogs.openAddToSeason(event, links, refresh)),
    hasPlaces && act("Add a later stage", (dialogs) => dialogs.openLaterStage(event)),
  ];
}

/**
 * It is hidden while it has nothing to show, and reads the links again now and then until `signal` aborts.
 * @param {{ kind: "tournament" | "trial", code: string, isOrganiser: boolean, signal: AbortSignal }} event
 */
export function eventExtras({ kind, code, isOrganiser, signal }) {
  const el = h("section", { class: "event-extras", "aria-label": "Related events", hidden: true });
  const polled = new Polled(
    () => readLinks(kind, code, identity()?.token),
    () => REFRESH_MS,
    signal,
  );
  const draw = redrawing(el, (/** @type {EventLinks} */ found) => {
    const { event, source, links } = found;
    const relatives = [
      ...(source ? [relative("Entrants from", source)] : []),
      ...links.map((each) => relative(RELATIONS[each.kind] ?? "Later stage", each)),
    ];
    const isAhead = event.starts_at !== null && (event.phase === "upcoming" || event.phase === "running");
    const buttons = [
      isAhead && downloadLink("Add to calendar", `${eventUrl(kind, code)}/calendar.ics`, `${code}.ics`),
      ...(isOrganiser ? organiserButtons(found, () => polled.refresh()) : []),
    ];
    return [
      relatives.length > 0 && h("ul", "relatives", relatives),
      buttons.some(Boolean) && h("div", "row", buttons),
    ];
  });
  polled.listen(() => {
    if (polled.latest) draw(polled.latest);
    el.hidden = !el.hasChildNodes();
  });
  polled.refresh();
  return el;
}
