/** A season's table. It scrolls both ways under its headings, with each player's place and total kept in view. */

import { eventUrl } from "../net/events.js";
import { identity } from "../state/identity.js";
import { downloadLink, linkButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { dataTable } from "../ui/layout.js";
import { playerPath, tag } from "../ui/people.js";
import { counted, ordinal } from "../ui/wording.js";
import { pane } from "./record-page.js";
import { eventPath } from "./references.js";

/** @import { EventSummary, SeasonInfo, SeasonResult, SeasonRow } from "../net/types.js" */

/** A table of more players than this can be searched. */
const SHORT_TABLE = 15;

/** @param {SeasonInfo} info */
function legend({ settings: { points, other_points, best }, total }) {
  const lower = other_points ? `, and ${other_points} for any lower place` : "";
  const counting = best === 1 ? "result counts" : `${best} results count`;
  return [
    `Points by place: ${points.join(", ")}${lower}. `,
    best && `Each player's best ${counting}, and the others are struck out. `,
    total > 0 && "The columns are the events, as numbered below. Press a name for that player's results.",
  ];
}

/** @param {SeasonResult} result */
const pointsOf = ({ points, counts }) =>
  counts ? points : h("s", null, points, h("span", "unseen", ", not counted"));

/** @param {SeasonRow} row @param {EventSummary[]} events */
function openResults({ place, player, points, results }, events) {
  const list = dataTable(
    [
      ["Event", "grow"],
      ["Place", "number"],
      ["Points", "number"],
    ],
    results.map((result) => {
      const event = events[result.event];
      const name = [`${result.event + 1}. `, h("bdi", null, event.name)];
      const label = event.code
        ? h("a", { class: "name", href: eventPath(event) }, name)
        : h("span", "name", name);
      return [label, ordinal(result.place), pointsOf(result)];
    }),
  );
  openDialog(
    player.name,
    h("p", "muted", `${ordinal(place)} in the season, with ${counted(points, "point")}.`),
    h("div", "season-results", list.el),
    linkButton("Their page", playerPath(player.name)),
  );
}

/** @param {SeasonInfo} info @param {SeasonRow[]} rows */
function table({ events, table: all }, rows) {
  const scored = new Set(all.flatMap(({ results }) => results.map(({ event }) => event)));
  const columns = [...scored].sort((a, b) => a - b);

  /** @param {number} index */
  function eventHeading(index) {
    const event = events[index];
    const label = [index + 1, h("span", "unseen", `. ${event.name}`)];
    const link = event.code ? h("a", { href: eventPath(event), "data-key": index }, label) : label;
    return h("th", { scope: "col", title: event.name }, link);
  }

  /** @param {SeasonRow} row */
  function line(row) {
    const { id, name, bot } = row.player;
    const open = h(
      "button",
      { type: "button", class: "name", "data-key": id, onclick: () => openResults(row, events) },
      h("span", "who", h("bdi", "name", name), bot && tag("Bot")),
    );
    const cells = columns.map((index) => {
      const result = row.results.find(({ event }) => event === index);
      return result
        ? h("td", { class: result.place === 1 && "first", title: ordinal(result.place) }, pointsOf(result))
        : h("td");
    });
    return h(
      "tr",
      name === identity()?.name ? "is-you" : null,
      h("td", "position", row.place),
      h("th", { scope: "row", class: "entrant" }, open),
      h("td", "total", row.points),
      cells,
      h("td", "rest"),
    );
  }

  const headings = [
    h("th", { scope: "col", class: "position" }, h("abbr", { title: "Place" }, "#")),
    h("th", { scope: "col", class: "entrant" }, "Player"),
    h("th", { scope: "col", class: "total" }, "Points"),
    ...columns.map(eventHeading),
    h("td", "rest"),
  ];
  return h("table", null, h("thead", null, h("tr", null, headings)), h("tbody", null, rows.map(line)));
}

/** @param {SeasonInfo} info */
function summary({ code, phase, table: rows }) {
  const own = rows.find(({ player }) => player.name === identity()?.name);
  const facts = [
    rows.length > 0 && counted(rows.length, "player"),
    own && `you are ${ordinal(own.place)} with ${counted(own.points, "point")}`,
  ];
  const url = eventUrl("season", code);
  return [
    h(
      "div",
      null,
      h("h2", null, phase === "finished" ? "Final table" : "Table"),
      h("p", "muted fine", facts.filter(Boolean).join(" · ")),
    ),
    rows.length > 0 &&
      h(
        "div",
        "row",
        downloadLink("CSV", `${url}/table.csv`, `${code}-table.csv`),
        downloadLink("JSON", url, `${code}.json`),
      ),
  ];
}

/** @returns {import("./record-page.js").Pane<SeasonInfo>} */
export function seasonTable() {
  /** @type {SeasonInfo} */
  let latest;
  const search = h("input", {
    type: "text",
    placeholder: "Find a player",
    "aria-label": "Find a player",
    autocomplete: "off",
    oninput: () => update(latest),
  });
  const head = pane(h("div", "row between"), summary);
  const scoring = pane(h("p", "muted fine"), legend);
  const body = pane(
    h("div", { class: "season-table", role: "region", "aria-label": "The season's table", tabindex: 0 }),
    (/** @type {{ info: SeasonInfo, wanted: string }} */ { info, wanted }) => {
      if (!info.table.length) {
        return h(
          "p",
          "empty",
          h("b", null, "No results yet"),
          "The table fills by itself as its events finish.",
        );
      }
      const rows = info.table.filter(({ player }) => player.name.toLowerCase().includes(wanted));
      return rows.length ? table(info, rows) : h("p", "empty", "Nobody in the table has that name.");
    },
  );

  /** @param {SeasonInfo} info */
  function update(info) {
    latest = info;
    search.hidden = info.table.length <= SHORT_TABLE && !search.value;
    head.update(info);
    body.update({ info, wanted: search.value.trim().toLowerCase() });
    scoring.update(info);
  }
  return { el: h("section", "panel", head.el, search, body.el, scoring.el), update };
}
