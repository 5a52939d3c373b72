/** A season: its table, its events, and its organisers' controls. */

import { summaryRow } from "../events/listing.js";
import { mayOrganise, pane, recordPage } from "../events/record-page.js";
import { referenceOf } from "../events/references.js";
import { end, openAdding, openOrganisers, openSettings, remove, reopen } from "../events/season-dialogs.js";
import { seasonTable } from "../events/season-table.js";
import { readSeason } from "../net/events.js";
import { identity } from "../state/identity.js";
import { button, linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { panel } from "../ui/layout.js";

/**
 * @import { Refresh } from "../events/season-dialogs.js"
 * @import { EventSummary, SeasonInfo } from "../net/types.js"
 */

/** @param {import("../ui/router.js").Visit} visit */
export function seasonPage(visit) {
  return recordPage(visit, "season", readSeason, (refresh) => [
    pane(h("div"), outcome),
    pane(h("section", "panel organiser-controls"), (season) => controls(season, refresh)),
    seasonTable(),
    pane(h("div", "halves"), (season) => lists(season, refresh)),
  ]);
}

/** @param {SeasonInfo} season */
function outcome({ phase, table, events }) {
  if (phase === "cancelled") return h("p", "callout warning", "A moderator cancelled this season.");
  const first = table.filter(({ place }) => place === 1).map(({ player }) => h("bdi", null, player.name));
  if (phase !== "finished" || !first.length) return null;
  if (events.some((each) => each.phase === "running")) {
    return h(
      "p",
      "callout",
      "This season has ended, but its table can change: an event is still being played.",
    );
  }
  const words =
    first.length === 1 ? [first[0], " won the season."] : [`${first.length} players share first place.`];
  return h("p", "callout", h("span", null, words));
}

/** @param {SeasonInfo} season @param {Refresh} refresh */
function controls(season, refresh) {
  if (!mayOrganise(season)) return null;
  /** @param {string} label @param {(season: SeasonInfo, refresh: Refresh) => unknown} work */
  const act = (label, work, key = label) =>
    button(label, () => work(season, refresh), { kind: "small", key });
  return [
    h("h2", null, "Organiser"),
    act("Add an event", openAdding),
    act("Settings", openSettings),
    season.organisers[0].name === identity()?.name && act("Co-organisers", openOrganisers),
    linkButton("Seed a final", `/t/new?from=${referenceOf(season)}`, { kind: "small", key: "final" }),
    season.phase === "running" ? act("End the season", end, "end") : act("Reopen the season", reopen, "end"),
  ];
}

/** @param {SeasonInfo} season @param {Refresh} refresh */
function lists(season, refresh) {
  const isOrganiser = mayOrganise(season);

  /** @param {EventSummary} event */
  function removable(event) {
    const row = summaryRow(event);
    const look = {
      icon: /** @type {const} */ ("close"),
      bare: true,
      kind: "quiet small",
      key: `remove ${event.code}`,
    };
    if (isOrganiser) row.append(button(`Remove ${event.name}`, () => remove(season, refresh, event), look));
    return row;
  }

  const advice = isOrganiser
    ? "Press Add an event, or Add to a season on an event's own page."
    : "Its organisers have yet to add one.";
  const events = season.events.length
    ? h("ol", "rows event-list numbered", season.events.map(removable))
    : h("p", "empty", h("b", null, "No events yet"), advice);
  const schedules = season.links.filter(({ kind }) => kind === "schedule").map(removable);
  const finals = season.links.filter(({ kind }) => kind !== "schedule").map(summaryRow);
  /** @param {string} title @param {HTMLElement[]} rows */
  const list = (title, rows) => rows.length > 0 && panel(title, h("ul", "rows event-list", rows));
  return [
    panel("Events", events),
    season.links.length > 0 &&
      h("div", "panes", list("Seeded from the table", finals), list("Schedules", schedules)),
  ];
}
