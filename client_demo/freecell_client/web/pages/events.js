/** What is on and next, the calendar to subscribe to, and the seasons. */

import { summaryList, summaryRow, withoutLaterDates } from "../events/listing.js";
import { about } from "../net/api.js";
import { CALENDAR_URL, readAllUpcoming, readOrganised, readSeasons } from "../net/events.js";
import { identity } from "../state/identity.js";
import { Polled } from "../state/polled.js";
import { button, copyField, linkButton } from "../ui/controls.js";
import { fill, h, redrawing } from "../ui/dom.js";
import { eventList } from "../ui/event-list.js";
import { loading, pageHead, panel } from "../ui/layout.js";
import { setTitle } from "../ui/router.js";

/** @import { EventSummary } from "../net/types.js" */

const REFRESH_MS = 30_000;

/** @param {import("../ui/router.js").Visit} visit */
export async function eventsPage({ el, signal }) {
  setTitle("Events");
  fill(el, loading("Loading the events…"));
  const [upcoming, seasons, yours, { url }] = await Promise.all([
    upcomingPanel(signal),
    eventList(
      "Seasons",
      "None yet. A season adds up points over many events.",
      readSeasons,
      summaryRow,
      signal,
    ),
    yoursPanel(signal),
    about(),
  ]);
  const heading = pageHead(
    "Events",
    "Tournaments, time trials and seasons.",
    linkButton("New tournament", "/t/new"),
    linkButton("New trial", "/trials/new"),
    linkButton("New season", "/seasons/new", { kind: "primary", icon: "plus" }),
  );
  fill(el, h("div", "page narrow events-page", heading, yours, upcoming, seasons, calendarPanel(url)));
}

/** Rejects with a Refusal. @param {AbortSignal} signal */
async function upcomingPanel(signal) {
  const polled = new Polled(readAllUpcoming, () => REFRESH_MS, signal);
  const list = h("ul", "rows event-list");
  const draw = redrawing(list, (/** @type {EventSummary[]} */ events) =>
    events.length
      ? events.map(summaryRow)
      : h("li", "empty", "Nothing is planned. A listed event with a start appears here."),
  );
  let showsEveryDate = false;
  const later = button("Show later dates", () => {
    showsEveryDate = true;
    update();
  });
  function update() {
    const all = polled.latest ?? [];
    const shown = showsEveryDate ? all : withoutLaterDates(all);
    draw(shown);
    later.hidden = shown.length === all.length;
  }
  polled.listen(update);
  await polled.refresh();
  if (polled.failure) throw polled.failure;
  const lists = [
    linkButton("All tournaments", "/t", { kind: "small" }),
    linkButton("All trials", "/trials", { kind: "small" }),
  ];
  return panel("Now and next", list, later, h("div", "row", lists));
}

/** The schedules and seasons that this player organises, unlisted ones too. @param {AbortSignal} signal */
async function yoursPanel(signal) {
  const el = h("section", { class: "panel", hidden: true });
  const draw = redrawing(el, (/** @type {EventSummary[]} */ own) => [
    h("h2", null, "Yours"),
    summaryList(own),
  ]);
  const polled = new Polled(
    () => readOrganised(identity()?.token),
    () => REFRESH_MS,
    signal,
  );
  polled.listen(() => {
    draw(polled.latest ?? []);
    el.hidden = !polled.latest?.length;
  });
  await polled.refresh();
  return el;
}

/** @param {string} site */
function calendarPanel(site) {
  const address = site + CALENDAR_URL;
  return panel(
    "Calendar",
    h(
      "p",
      "muted",
      "Subscribe, and listed events appear in your own calendar. If the button opens nothing, paste the address into your calendar app.",
    ),
    copyField("The calendar's address", address),
    h("div", "row", linkButton("Subscribe", address.replace(/^https?:/, "webcal:"))),
  );
}
