import assert from "node:assert/strict";
import { test } from "node:test";

import { withLines } from "../../../client_demo/freecell_client/web/state/chat.js";

/** @param {number} n @param {number} at */
const line = (n, at) => ({ n, at, player: "p", name: "Wren", text: `${n} at ${at}` });

test("a line that is sent again shows once, and a new one with an old number shows", () => {
  const had = [line(1, 10), line(2, 20)];
  assert.deepEqual(withLines(had, [line(2, 20), line(1, 90)]), [...had, line(1, 90)]);
});
