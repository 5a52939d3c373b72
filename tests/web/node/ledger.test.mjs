import assert from "node:assert/strict";
import test from "node:test";

import { deal } from "../../../client_demo/freecell_client/web/engine/deals.js";
import { Game } from "../../../client_demo/freecell_client/web/engine/game.js";
import { Ledger } from "../../../client_demo/freecell_client/web/state/ledger.js";

const opening = new Game({ supermove: "doubling", autoplay: true, undo: true }, deal(1));
const [first, second, third] = [0, 1, 2].map((column) => [column, 8 + column, 1]);
const unsent = (ledger) => ledger.takeUnsent().map(({ epoch, n }) => `${epoch}:${n}`);

test("sends nothing until it is seated, then each action once", () => {
  const ledger = new Ledger(opening, [first, second]);
  assert.deepEqual(unsent(ledger), []);
  ledger.resume(1, []);
  assert.deepEqual([unsent(ledger), unsent(ledger)], [["1:1", "1:2"], []]);
});

test("resends a tail that the server lost, even one that it had confirmed", () => {
  const ledger = new Ledger(opening, [first, second, third]);
  ledger.resume(1, [first, second, third]);
  ledger.disconnect();
  ledger.resume(2, [first]);
  assert.deepEqual([ledger.confirmed, unsent(ledger)], [1, ["2:2", "2:3"]]);
});

test("gives way to actions that were made somewhere else", () => {
  const ledger = new Ledger(opening, [first, second]);
  ledger.resume(1, [third]);
  assert.deepEqual([ledger.game.board, unsent(ledger)], [opening.play(third).board, []]);
});

test("a refusal drops that action and all on top of it, and raises the epoch", () => {
  const ledger = new Ledger(opening, [first, second, third]);
  ledger.resume(1, []);
  ledger.takeUnsent();
  ledger.refuse(2, 2);
  assert.deepEqual(ledger.game.board, opening.play(first).board);
  ledger.play("undo");
  assert.deepEqual(unsent(ledger), ["2:2"]);
});

test("saved actions that do not fit the deal are dropped", () => {
  assert.deepEqual(new Ledger(opening, [first, [1, 8, 1]]).actions, []);
});
