import assert from "node:assert/strict";
import test from "node:test";

import { parseCard } from "../../../client_demo/freecell_client/web/engine/cards.js";
import { neededBy, nextHome } from "../../../client_demo/freecell_client/web/engine/finder.js";
import { Game } from "../../../client_demo/freecell_client/web/engine/game.js";
import { Geometry } from "../../../client_demo/freecell_client/web/table/geometry.js";
import { Hand } from "../../../client_demo/freecell_client/web/table/hand.js";
import { parseBoard } from "./boards.mjs";

const BOARD = parseBoard("AC / KC - - - / KS 9C 8D 7C | TD | 8H | | 2C | 5D | QS | 4H");

/** The moves that a hand asks for, and the reasons that it gives, when `use` has used it. */
function outcome(use) {
  const [game, said] = [new Game({ supermove: "doubling", autoplay: false, undo: true }, BOARD), []];
  const note = (what) => said.push(what);
  use(new Hand({ game: () => game, play: note, refuse: note, find: note, changed() {} }));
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
  assert.deepEqual(tapping([12, 1], [3, 0]), [{ place: 12, cards: 1 }]);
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

test("one tap sends a card that can move, and a covered card nowhere", () => {
  const once = (place, cards) => outcome((hand) => hand.tapToMove({ place, cards }));
  assert.deepEqual(once(0, 3), [[0, 1, 3]]);
  assert.deepEqual(once(0, 4), ["KS is covered"]);
  assert.deepEqual(once(0, 0), []);
});

test("a held card is picked up, and the next tap places it, however slow", () => {
  for (const next of ["tapToMove", "hold"]) {
    const said = outcome((hand) => {
      hand.hold({ place: 0, cards: 1 });
      hand[next]({ place: 3, cards: 0 });
    });
    assert.deepEqual(said, [{ place: 0, cards: 1 }, [0, 3, 1]]);
  }
});

test("the finder names what a foundation and a card need", () => {
  assert.equal(nextHome(BOARD, 12), parseCard("2C"));
  assert.deepEqual(neededBy(BOARD, parseCard("7C")).bases, ["8D", "8H"].map(parseCard));
  assert.deepEqual(neededBy(BOARD, parseCard("KS")), { bases: [], before: parseCard("QS") });
});

test("redo follows the undone moves until another move or a restart", () => {
  const start = new Game({ supermove: "doubling", autoplay: false, undo: true }, BOARD);
  const [first, second] = [
    [5, 9, 1],
    [6, 10, 1],
  ];
  const redoAfter = (...actions) => actions.reduce((game, action) => game.play(action), start).redo;
  assert.equal(redoAfter(first, second), null);
  assert.deepEqual(redoAfter(first, second, "undo", "undo"), first);
  assert.deepEqual(redoAfter(first, second, "undo", "undo", [...first]), second);
  assert.equal(redoAfter(first, "undo", second), null);
  assert.equal(redoAfter(first, second, "undo", "restart"), null);
});

test("a left-handed table swaps the cells and the foundations, upright and sideways", () => {
  for (const size of [
    [356, 590],
    [600, 355],
  ]) {
    const [right, left] = [false, true].map((isLeft) => new Geometry(...size, 16, isLeft).origins);
    assert.deepEqual(left, [...right.slice(0, 8), ...right.slice(12), ...right.slice(8, 12)]);
  }
  const geometry = new Geometry(356, 590, 16, true);
  assert.deepEqual(
    [0, 12, 7, 11].map((place) => geometry.facing(place)),
    [12, 0, 11, 7],
  );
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
