import assert from "node:assert/strict";
import { test } from "node:test";

import { Playback } from "../../../client_demo/freecell_client/web/state/playback.js";

test("a racer who gave up is racing until the moment at which they did", () => {
  const racer = { cards_home: 0, home_ms: 0, merit: 0, time_ms: null };
  const standings = [
    { ...racer, seat: 0, moves: 1, place: 1, status: "unfinished" },
    { ...racer, seat: 1, moves: 0, place: 2, status: "forfeited" },
  ];
  const runs = [
    {
      seat: 0,
      actions: [{ time_ms: 9000, action: [0, 8, 1], steps: [[0, 8, 1]], cards_home: 0 }],
      out_ms: null,
    },
    { seat: 1, actions: [], out_ms: 5000 },
  ];
  const playback = new Playback({
    report: { deal: 1, phase: "finished", settings: { size: 2 }, standings },
    runs,
  });
  const statusAt = (time) => playback.standingsAt(time).find(({ seat }) => seat === 1).status;
  assert.deepEqual([statusAt(4999), statusAt(5000)], ["racing", "forfeited"]);
});
