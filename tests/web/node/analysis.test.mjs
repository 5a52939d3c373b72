import assert from "node:assert/strict";
import test from "node:test";

import { Commentary, GRACE_MS } from "../../../client_demo/freecell_client/web/analysis/commentary.js";
import { findingOf } from "../../../client_demo/freecell_client/web/analysis/findings.js";

const winnable = (after) => ({ seat: 0, after, outlook: "winnable", to_go: 30 });
const unknown = (after) => ({ seat: 0, after, outlook: "unknown" });
const deadEnd = (after, lost_n = null) => ({ seat: 0, after, outlook: "dead_end", lost_n, lost_by: "x" });
const lead = (time_ms) => ({ time_ms, seat: time_ms % 2, cards_home: 1 });

function tell(commentary, news, { now = 0, behind = false } = {}) {
  commentary.receive({ verdicts: [], splits: [], lead_changes: [], ...news }, now, () => behind);
}

test("a verdict holds while its board is still, and only for a moment once it has moved on", () => {
  const commentary = new Commentary();
  tell(commentary, { verdicts: [deadEnd(5, 5)] });
  assert.equal(commentary.verdictOf(0, 60_000).after, 5);
  commentary.boardMoved(0, 60_000);
  commentary.boardMoved(0, 60_500);
  assert.equal(commentary.verdictOf(0, 59_999 + GRACE_MS).after, 5);
  assert.equal(commentary.verdictOf(0, 60_000 + GRACE_MS), null);
});

test("a verdict that comes late expires too, and a restart ends one at once", () => {
  const commentary = new Commentary();
  tell(commentary, { verdicts: [deadEnd(5, 5)] }, { behind: true });
  assert.equal(commentary.verdictOf(0, GRACE_MS), null);
  tell(commentary, { verdicts: [deadEnd(6, 5)] });
  commentary.boardMoved(0, 1, true);
  assert.equal(commentary.verdictOf(0, 1), null);
});

test("the feed tells of each dead end, way out and lead once, also when all is sent again", () => {
  const commentary = new Commentary();
  tell(commentary, { verdicts: [winnable(4)], lead_changes: [lead(1)] });
  for (const verdict of [deadEnd(5), deadEnd(5, 5), deadEnd(6, 5), unknown(7), winnable(8), winnable(9)]) {
    tell(commentary, { verdicts: [verdict] });
  }
  tell(commentary, { verdicts: [winnable(9)], lead_changes: [lead(1), lead(2)], whole: true });
  assert.deepEqual(
    commentary.happenings.map(({ kind }) => kind),
    ["lead", "dead_end", "way_out", "lead"],
  );
});

test("a long feed keeps its newest lines, and old ones do not come back", () => {
  const commentary = new Commentary();
  const lead_changes = Array.from({ length: 200 }, (_, i) => lead(i));
  tell(commentary, { lead_changes });
  const kept = commentary.happenings;
  assert.ok(kept.length < 100 && kept.at(-1).time_ms === 199);
  tell(commentary, { lead_changes, whole: true });
  assert.deepEqual(commentary.happenings, kept);
});

test("a race is called clean only if every position of it is proved winnable", () => {
  const finding = (...verdicts) => findingOf({ losing_move: null, verdicts }, 2);
  assert.deepEqual(finding(winnable(0), winnable(1), winnable(2)), { kind: "clean" });
  assert.deepEqual(finding(winnable(0), winnable(1)), { kind: "unproved", open: 1 });
  assert.deepEqual(finding(winnable(0), unknown(1), winnable(2)), { kind: "unproved", open: 1 });
  assert.deepEqual(finding(winnable(0), unknown(1), deadEnd(2)), { kind: "lost_somewhere", by: 2 });
  assert.deepEqual(finding(deadEnd(0), deadEnd(1), deadEnd(2)), { kind: "lost_deal" });
  assert.deepEqual(finding(unknown(0), unknown(1), unknown(2)), { kind: "no_verdicts" });
});
