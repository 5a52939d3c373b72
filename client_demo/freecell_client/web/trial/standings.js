/** A trial's standings, a page at a time, overall or on one deal. Your own row is always among them. */

import { trialUrl } from "../net/trials.js";
import { STANDINGS_PAGE } from "../state/trial.js";
import { button, downloadLink } from "../ui/controls.js";
import { h, redrawing, setText } from "../ui/dom.js";
import { dataTable } from "../ui/layout.js";
import { tag } from "../ui/people.js";
import { counted, raceTime } from "../ui/wording.js";
import { openPlayer } from "./player-dialog.js";
import { resultWords, scoring } from "./wording.js";

/**
 * @import { TrialInfo, TrialStanding } from "../net/types.js"
 * @import { Trial } from "../state/trial.js"
 * @import { Child } from "../ui/dom.js"
 * @typedef {[heading: string, kind: string, cell: (row: TrialStanding) => Child]} Column
 */

/** Up to this many deals have a column each, where the screen is wide enough. */
const MOST_DEAL_COLUMNS = 4;

/** @type {import("./head.js").Pane} */
export function standingsPanel(t) {
  const { settings } = t.info;
  const [count, table, pager] = [h("span", "muted"), h("div"), h("div", "row between")];
  const deals = Array.from({ length: settings.deals }, (_, i) => h("option", null, `Deal ${i + 1}`));
  const select = h("select", { "aria-label": "Standings of" }, h("option", null, "All deals"), deals);
  select.addEventListener("change", () => t.show({ offset: 0, index: select.selectedIndex }));
  const csv = downloadLink("Standings CSV", `${trialUrl(t.code)}/standings.csv`, `${t.code}-standings.csv`);

  const unplaced = h(
    "p",
    "muted fine",
    "Your tries were too fast or were voided, so you have no place, and only you see your row.",
  );
  const drawTable = redrawing(
    table,
    (/** @type {[TrialStanding[], number, string?, string[]?]} */ [rows, index, you, none]) =>
      none ? h("p", "empty", h("b", null, none[0]), none[1]) : tableOf(t, rows, index, you),
  );
  const drawPager = redrawing(pager, (/** @type {number[]} */ [offset, total]) => {
    /** @param {string} label @param {number} to */
    function turn(label, to) {
      const el = button(label, () => t.show({ ...t.latest.view, offset: to }), { kind: "small", key: label });
      el.disabled = to < 0 || to >= total;
      return el;
    }
    if (!offset && total <= STANDINGS_PAGE) return null;
    const range = `${Math.min(total, offset + 1)}–${Math.min(total, offset + STANDINGS_PAGE)} of ${total}`;
    return [
      turn("Previous", offset - STANDINGS_PAGE),
      h("span", "muted fine", range),
      turn("Next", offset + STANDINGS_PAGE),
    ];
  });

  function update() {
    const { info, view } = t.latest;
    const ownRow = t.latest.ownRow ?? struckRow(info);
    const rows = withOwn(info.standings, ownRow);
    setText(
      count,
      [counted(info.players, "player"), info.playing && `${info.playing} playing now`]
        .filter(Boolean)
        .join(" · "),
    );
    select.hidden = settings.deals === 1 || isBlind(info) || !info.players;
    unplaced.hidden = ownRow?.place !== null;
    csv.hidden = isBlind(info) || !info.players;
    drawTable([rows, view.index, ownRow?.player, rows.length ? undefined : whyEmpty(info)]);
    drawPager([view.offset, info.total]);
  }
  const head = h("div", "panel-head", h("h2", null, "Standings"), count);
  const foot = [h("p", "muted fine", scoring(settings)), h("div", "row", csv)];
  return {
    el: h("section", "panel ranking trial-standings", head, select, table, unplaced, pager, foot),
    update,
  };
}

/** @param {TrialInfo} info */
const isBlind = ({ settings, phase }) => settings.blind && phase !== "closed";

/** Your own row, if struck tries have left you with no place. @param {TrialInfo} info */
function struckRow(info) {
  const own = info.own?.standing;
  return own && !own.place && !isBlind(info) && own.results.every((each) => each.struck === each.tries)
    ? own
    : null;
}

/** @param {TrialInfo} info */
function whyEmpty(info) {
  if (isBlind(info)) {
    return ["This trial is blind", "Nobody sees the standings until it closes, not even its organisers."];
  }
  return info.phase === "open"
    ? ["No results yet", "The first try to end appears here."]
    : ["No results", ""];
}

/** A row from another page goes above or below this one. @param {TrialStanding[]} page @param {TrialStanding | null} own */
function withOwn(page, own) {
  if (!own || page.some(({ player }) => player === own.player)) return page;
  return own.place !== null && own.place <= (page[0]?.place ?? 0) ? [own, ...page] : [...page, own];
}

/** @param {number} deals @param {number} index @returns {Column[]} */
function resultColumns(deals, index) {
  const on = (/** @type {TrialStanding} */ row, /** @type {number} */ deal) =>
    row.results.find((result) => result.index === deal);
  /** @param {number} deal @returns {Column[2]} */
  const resultOn = (deal) => (row) => {
    const result = on(row, deal);
    return result ? resultWords(result) : "–";
  };
  if (index || deals === 1) {
    return [
      ["Tries", "number muted", (row) => on(row, index || 1)?.tries],
      ["Result", "number total", resultOn(index || 1)],
    ];
  }
  const each = Array.from(
    { length: deals > MOST_DEAL_COLUMNS ? 0 : deals },
    (_, i) => /** @type {Column} */ ([`Deal ${i + 1}`, "number extra muted", resultOn(i + 1)]),
  );
  return [
    ...each,
    ["Solved", "number", (row) => row.solved],
    ["Time", "number total", (row) => (row.solved ? raceTime(row.time_ms) : "–")],
  ];
}

/** @param {Trial} t @param {TrialStanding[]} rows @param {number} index @param {string} [you] */
function tableOf(t, rows, index, you) {
  /** @param {TrialStanding} row */
  const who = (row) =>
    h(
      "span",
      "who",
      h(
        "button",
        { type: "button", class: "player", "data-key": row.player, onclick: () => openPlayer(t, row) },
        h("bdi", "name", row.name),
      ),
      row.player === you && tag("You", "you"),
      row.bot && tag("Program"),
      row.results.some((each) => each.granted && (!index || each.index === index)) &&
        tag("Granted try", "warn"),
      row.results.some((each) => each.interrupted && (!index || each.index === index)) &&
        tag("Interrupted", "warn"),
      row.results.some((each) => each.struck && (!index || each.index === index)) &&
        tag("Struck try", "warn"),
    );
  /** @type {Column[]} */
  const columns = [
    ["Place", "place-column", (row) => row.place ?? "–"],
    ["Player", "grow", who],
    ...resultColumns(t.info.settings.deals, index),
  ];
  const { el } = dataTable(
    columns.map(([heading, kind]) => [heading, kind]),
    rows.map((row) => columns.map(([, , cell]) => cell(row))),
  );
  el.tBodies[0].rows[rows.findIndex(({ player }) => player === you)]?.classList.add("is-you");
  return el;
}
