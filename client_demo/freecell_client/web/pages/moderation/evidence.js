/** What the evidence on a race and on a player share. */

import { attempt, linkButton } from "../../ui/controls.js";
import { fill, h, redrawing } from "../../ui/dom.js";
import { counted, raceTime } from "../../ui/wording.js";

/**
 * @import { RunEvidence } from "../../net/types.js"
 * @import { Child } from "../../ui/dom.js"
 * @import { Visit } from "../../ui/router.js"
 * @typedef {object} Acting
 * @property {string | null} report The id of the report that led here, until an act has closed it.
 * @property {() => unknown} refresh
 * @property {() => unknown} closedReport Refreshes too.
 */

const SIGNS = [
  ["Pace", "The time up to their last move, for each move, thinking included."],
  ["Variation", "How uneven the gaps between moves are. 0 is a metronome, and people pause to think."],
  ["Agreement", "The share of moves on the line of this server's solver, which hints follow too."],
];

/**
 * Fill a page with evidence, and draw it again after each act.
 * @template Evidence
 * @param {Visit} visit
 * @param {() => Promise<Evidence>} read
 * @param {(evidence: Evidence, acting: Acting) => Child[]} draw
 */
export async function showEvidence({ el, signal }, read, draw) {
  let report = new URLSearchParams(location.search).get("report");
  const page = h("div", "page narrow moderation");
  const redraw = redrawing(page, (/** @type {[Evidence, string | null]} */ [evidence]) => [
    h("div", "row", linkButton("Back to the reports", "/moderation", { kind: "small" })),
    ...draw(evidence, { report, refresh, closedReport }),
  ]);
  async function load() {
    const evidence = await read();
    if (!signal.aborted) redraw([evidence, report]);
  }
  const refresh = () => attempt(load);
  function closedReport() {
    report = null;
    if (!signal.aborted) history.replaceState(null, "", location.pathname);
    return refresh();
  }
  await load();
  fill(el, page);
}

/** @param {string[]} notes */
export const noteList = (notes) =>
  notes.length > 0 &&
  h(
    "ul",
    "evidence-notes",
    notes.map((note) => h("li", "callout warning", note)),
  );

/** @param {RunEvidence} run @param {Child[]} title */
export function runRow({ time_ms, moves, pace_ms, variation, agreement, notes }, ...title) {
  const values = [
    pace_ms === null ? null : pace_ms < 1000 ? `${pace_ms} ms` : `${(pace_ms / 1000).toFixed(1)} s`,
    variation?.toFixed(2),
    agreement === null ? null : `${Math.round(agreement * 100)}%`,
  ];
  const signs = SIGNS.map(([sign], i) =>
    h("div", null, h("dt", null, sign), h("dd", values[i] ? null : "muted", values[i] ?? "–")),
  );
  const outcome = `${time_ms === null ? "Did not finish" : raceTime(time_ms)}, ${counted(moves, "move")}`;
  return h(
    "li",
    "run",
    h("div", "row between", h("span", "who", title), h("span", "muted", outcome)),
    h("dl", "signs", signs),
    noteList(notes),
  );
}

/** What the figures mean. */
export const signsExplained = () =>
  h(
    "div",
    "points fine ruled",
    SIGNS.map(([sign, meaning]) => h("p", null, h("b", null, `${sign}. `), meaning)),
    h(
      "p",
      null,
      "Evidence decides nothing: each sign has honest causes too. A dash is one that could not be measured.",
    ),
  );
