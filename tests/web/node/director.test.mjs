import assert from "node:assert/strict";
import test from "node:test";

import {
  CLEARLY_CLOSER,
  Director,
  DWELL_MS,
  LINGER_MS,
} from "../../../client_demo/freecell_client/web/streams/director.js";

function game(match, gap, { leader = 20, number = 1 } = {}) {
  const standings = [leader, leader - gap].map((cards_home) => ({ status: "racing", cards_home }));
  return { race: `${match}${number}`, match, gap, standings };
}

/** A function that tells a director the games at a time, and gives the race that it then shows. */
function directing(director = new Director()) {
  return (now, ...games) => {
    director.consider(games, now);
    return director.game?.race ?? null;
  };
}

test("it begins with the closest game, as soon as there is one", () => {
  const at = directing();
  assert.equal(at(0), null);
  assert.equal(at(1, game("B", 1), game("A", 9)), "B1");
});

test("it leaves a game only after a good while, and for one that is clearly closer", () => {
  const at = directing();
  at(0, game("A", 0));
  assert.equal(at(DWELL_MS - 1, game("B", 0), game("A", 15)), "A1");
  assert.equal(at(DWELL_MS, game("B", 1), game("A", CLEARLY_CLOSER)), "A1");
  assert.equal(at(DWELL_MS + 1, game("B", 0), game("A", CLEARLY_CLOSER)), "B1");
  assert.equal(at(2 * DWELL_MS, game("A", 0), game("B", 15)), "B1");
});

test("it stays for a finish, and is not drawn to a game that is level at nothing", () => {
  const at = directing();
  at(0, game("A", 0));
  assert.equal(at(DWELL_MS, game("B", 0), game("A", 15, { leader: 44 })), "A1");
  assert.equal(at(DWELL_MS, game("B", 0, { leader: 0 }), game("A", 15)), "A1");
});

test("it lingers on a game that has ended, and then moves on or shows none", () => {
  const at = directing();
  at(0, game("A", 0), game("B", 9));
  assert.equal(at(100, game("B", 9)), "A1");
  assert.equal(at(99 + LINGER_MS, game("B", 9)), "A1");
  assert.equal(at(100 + LINGER_MS, game("B", 9)), "B1");
  assert.equal(at(200 + LINGER_MS), "B1");
  assert.equal(at(200 + 2 * LINGER_MS), null);
});

test("a pin takes effect at once, and holds from one game of its match to the next", () => {
  const director = new Director();
  const at = directing(director);
  at(0, game("A", 0), game("B", 15));
  director.pinned = "B";
  assert.equal(at(1, game("A", 0), game("B", 15)), "B1");
  assert.equal(at(2 * DWELL_MS, game("A", 0), game("B", 15)), "B1");
  assert.equal(at(3 * DWELL_MS, game("A", 0)), "B1");
  assert.equal(at(4 * DWELL_MS, game("A", 0)), null);
  assert.equal(at(5 * DWELL_MS, game("A", 0), game("B", 9, { number: 2 })), "B2");
});
