import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { cardsHome, HOME, unpackSteps } from "../../../client_demo/freecell_client/web/engine/board.js";
import { deal, parseDeal } from "../../../client_demo/freecell_client/web/engine/deals.js";
import { Game, IllegalMove } from "../../../client_demo/freecell_client/web/engine/game.js";
import { parseMove, PLACES } from "../../../client_demo/freecell_client/web/engine/notation.js";
import * as rules from "../../../client_demo/freecell_client/web/engine/rules.js";
import { parseBoard } from "./boards.mjs";

const vectors = JSON.parse(readFileSync(new URL("../../vectors/rules.json", import.meta.url)));

/** As the vectors list a legal move. */
function formatMove([source, target, cards], board) {
  const word = PLACES[Math.min(source, HOME)] + PLACES[Math.min(target, HOME)];
  return cards > 1 && !board[target].length ? `${word}v${cards.toString(16)}` : word;
}

test("deals", () => {
  for (const each of vectors.deals) assert.deepEqual(deal(each.deal), parseBoard(each.board));
});

test("positions", () => {
  for (const each of vectors.positions) {
    const board = parseBoard(each.board);
    const legal = (rule) => [...rules.legalMoves(board, rule)].map((move) => formatMove(move, board)).sort();
    assert.deepEqual(each, {
      board: each.board,
      legal: legal("doubling").join(" "),
      linear_refuses: legal("doubling")
        .filter((word) => !legal("linear").includes(word))
        .join(" "),
      cards_home: cardsHome(board),
      stuck: rules.isStuck(board),
      can_complete: rules.canComplete(board),
    });
  }
});

test("refusals, word for word", () => {
  for (const { board, move, supermove, refusal } of vectors.moves) {
    assert.equal(rules.whyIllegal(parseBoard(board), move, supermove), refusal);
  }
});

for (const each of vectors.games) {
  test(each.name, () => {
    let game = new Game(each.rules, parseBoard(each.board));
    for (const { action, refusal, steps, board } of each.turns) {
      if (refusal) {
        assert.throws(() => game.play(action), new IllegalMove(refusal));
        continue;
      }
      assert.deepEqual(game.stepsFor(action), unpackSteps(Buffer.from(steps, "hex")));
      game = game.play(action);
      assert.deepEqual(game.board, parseBoard(board));
    }
  });
}

test("notation", () => {
  const board = parseBoard(vectors.notation.board);
  for (const { word, dialect, move } of vectors.notation.words) {
    assert.deepEqual(parseMove(word, board, dialect), move, word);
  }
});

test("deal numbers as people type them", () => {
  assert.deepEqual([" #11,982 ", "8589934591"].map(parseDeal), [11982, 8589934591]);
  for (const text of ["", "0", "-1", "1.5", "1e3", "8589934592", "ace"]) assert.equal(parseDeal(text), null);
});
