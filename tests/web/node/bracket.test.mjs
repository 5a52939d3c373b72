import assert from "node:assert/strict";
import test from "node:test";

import { currentRound, layOut, roundsOf } from "../../../client_demo/freecell_client/web/state/bracket.js";

const winnerOf = (source) => ({ source, source_place: 1 });

function match(id, slots = [], status = "waiting") {
  return { id, stage: id[0] === "T" ? "third" : "winners", round: Number(id[1]), slots, status };
}

/** Seven players, with the top seed's bye left out. */
const ROUNDS = roundsOf([
  match("W1-2", [], "done"),
  match("W1-3", [], "done"),
  match("W1-4", [], "done"),
  match("W2-1", ["W1-1", "W1-2"].map(winnerOf)),
  match("W2-2", ["W1-3", "W1-4"].map(winnerOf)),
  match("T1-1"),
  match("W3-1", ["W2-1", "W2-2"].map(winnerOf)),
]);

const rowsOf = ({ columns }) => columns.map((spots) => spots.map(({ row }) => row));

test("a match is level with the middle of those that feed it, and a bye takes no room", () => {
  assert.deepEqual(rowsOf(layOut(ROUNDS)), [
    [0, 1, 2],
    [0, 1.5],
    [0.75, 2],
  ]);
});

test("leaving out early rounds packs the rest, with room for third place under the final", () => {
  const layout = layOut(ROUNDS.slice(1));
  assert.deepEqual(rowsOf(layout), [
    [0, 1],
    [0.5, 1.75],
  ]);
  assert.equal(layout.rows, 2.75);
});

test("the round to look at is your own, or else the first that is not over", () => {
  assert.equal(currentRound(ROUNDS, "W3-1"), 2);
  assert.equal(currentRound(ROUNDS, null), 1);
});
