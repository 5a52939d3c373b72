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

/** @param {EventLinks} found @param {Polled<EventLinks>} polled @param {AbortSignal} signal */
function organiserButtons(found, polled, signal) {
  const refresh = () => polled.refresh();
  /** @param {string} label @param {(dialogs: Dialogs, latest: EventLinks) => unknown} open */
  function act(label, open) {
    async function press() {
      // The organiser may just have moved the start, from which the dialogs suggest theirs.
      const [dialogs] = await Promise.all([needModule("events/event-dialogs.js"), refresh()]);
      if (!signal.aborted) await open(dialogs, polled.latest ?? found);
    }
    return button(label, press, { kind: "small", key: label });
  }
  const { schedule, phase } = found.event;
  const hasPlaces = phase !== "cancelled";
  return [
    act("Run again", (dialogs, { event }) => dialogs.openRunAgain(event)),
    schedule
      ? act("Use for later dates", (dialogs, { event }) => dialogs.copyFromNowOn(event, schedule))
      : act("Repeat", (dialogs, { event }) => dialogs.openRepeat(event)),
    hasPlaces &&
      act("Add to a season", (dialogs, { event, links }) => dialogs.openAddToSeason(event, links, refresh)),
    hasPlaces && act("Add a later stage", (dialogs, { event }) => dialogs.openLaterStage(event)),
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
      ...(isOrganiser ? organiserButtons(found, polled, signal) : []),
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
