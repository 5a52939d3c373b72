import assert from "node:assert/strict";
import { test } from "node:test";

import { paceAt } from "../../../client_demo/freecell_client/web/state/pace.js";

const LIMIT = 60_000;

test("a pace bar shows only what had happened by this moment", () => {
  const run = { home_ms: [1000, 1000, 4000], ended_ms: 9000 };
  assert.deepEqual(paceAt(run, -3000, LIMIT), { home: 0, state: "running" });
  assert.deepEqual(paceAt(run, 1000, LIMIT), { home: 2, state: "running" });
  assert.deepEqual(paceAt(run, 8999, LIMIT), { home: 3, state: "running" });
  assert.deepEqual(paceAt(run, 9000, LIMIT), { home: 3, state: "gave_up" });
});

test("a run that was not given up ends in a win or at the time limit", () => {
  assert.equal(paceAt({ home_ms: Array(52).fill(5000), ended_ms: 5000 }, 5000, LIMIT).state, "won");
  assert.equal(paceAt({ home_ms: [], ended_ms: LIMIT }, LIMIT, LIMIT).state, "timed_out");
});
