import assert from "node:assert/strict";
import test from "node:test";

import { Game } from "../../../client_demo/freecell_client/web/engine/game.js";
import { Geometry } from "../../../client_demo/freecell_client/web/table/geometry.js";
import { Hand } from "../../../client_demo/freecell_client/web/table/hand.js";
import { parseBoard } from "./boards.mjs";

const BOARD = parseBoard("AC / KC - - - / KS 9C 8D 7C | TD | 8H | | 2C | 5D | QS | 4H");

/** The moves that a hand asks for, and the reasons that it gives, when `use` has used it. */
function outcome(use) {
  const [game, said] = [new Game({ supermove: "doubling", autoplay: false, undo: true }, BOARD), []];
  const note = (what) => said.push(what);
  use(new Hand({ game: () => game, play: note, refuse: note, changed() {} }));
  return said;
}

const typing = (...keys) => outcome((hand) => keys.forEach((key) => hand.type(key)));
const tapping = (...taps) => outcome((hand) => taps.forEach(([place, cards]) => hand.tap({ place, cards })));
const sending = (place, cards) => outcome((hand) => hand.send({ place, cards }));

test("a typed move onto a card takes as much of the run as fits", () => {
  assert.deepEqual(typing(..."1213"), [
    [0, 1, 3],
    [0, 2, 1],
  ]);
});

test("a typed run to an empty column waits for its count", () => {
  assert.deepEqual(typing(..."14"), []);
  assert.deepEqual(typing(..."14v2"), [[0, 3, 2]]);
  assert.deepEqual(typing(..."14", "enter"), [[0, 3, 3]]);
  assert.deepEqual(typing(..."14 "), [[0, 3, 1]]);
  assert.deepEqual(typing(..."145h"), [
    [0, 3, 1],
    [4, 12, 1],
  ]);
  assert.deepEqual(typing(..."24"), [[1, 3, 1]]);
});

test("nothing is picked up from a foundation or an empty place", () => {
  assert.deepEqual(typing(..."h4"), ["a card cannot leave its foundation", "column 4 is empty"]);
  assert.deepEqual(tapping([12, 1], [3, 0]), ["a card cannot leave its foundation"]);
  assert.deepEqual(sending(12, 1), []);
});

test("tapped cards go to an empty column as picked, and to a card as they fit", () => {
  assert.deepEqual(tapping([0, 2], [3, 0]), [[0, 3, 2]]);
  assert.deepEqual(tapping([0, 4], [3, 0]), [[0, 3, 3]]);
  assert.deepEqual(tapping([0, 1], [1, 1]), [[0, 1, 3]]);
  assert.deepEqual(tapping([0, 1], [0, 1], [3, 0]), []);
});

test("the obvious move is home, then a card, then a cell, then an empty column", () => {
  assert.deepEqual(sending(4, 1), [[4, 12, 1]]);
  assert.deepEqual(sending(0, 1), [[0, 2, 1]]);
  assert.deepEqual(sending(5, 1), [[5, 9, 1]]);
  assert.deepEqual(sending(0, 2), [[0, 3, 2]]);
  assert.deepEqual(sending(8, 1), [[8, 3, 1]]);
});

test("a column of 19 fits every table, and each of its cards can be touched", () => {
  const board = Array.from({ length: 16 }, (_, place) => (place ? [] : Array(19).fill(0)));
  for (const [width, height] of [
    [316, 400],
    [356, 590],
    [600, 355],
    [1020, 730],
    [2200, 1200],
  ]) {
    const geometry = new Geometry(width, height, 16);
    for (let i = 0; i < 19; i++) {
      const box = geometry.cardBox(0, i, 19);
      assert.ok(box.x >= 0 && box.y + box.height <= height + 1);
      assert.deepEqual(geometry.hit(board, box.x + 5, box.y + 5), { place: 0, cards: 19 - i });
    }
  }
});
