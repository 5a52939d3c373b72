/** What the browser works out for itself, against the vectors that the Python clients' tests share. */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import test from "node:test";

import { parseCard } from "../../../client_demo/freecell_client/web/engine/cards.js";
import { deal } from "../../../client_demo/freecell_client/web/engine/deals.js";
import { Game } from "../../../client_demo/freecell_client/web/engine/game.js";
import { PLACES } from "../../../client_demo/freecell_client/web/engine/notation.js";
import { callTo, lossIn } from "../../../client_demo/freecell_client/web/state/calls.js";
import { withLines } from "../../../client_demo/freecell_client/web/state/chat.js";
import { canCancel, canDisqualify } from "../../../client_demo/freecell_client/web/state/host-powers.js";
import { OwnActions } from "../../../client_demo/freecell_client/web/state/own-actions.js";
import { Mirror } from "../../../client_demo/freecell_client/web/state/mirror.js";
import { unratedBecause } from "../../../client_demo/freecell_client/web/state/rated.js";
import { updatedList } from "../../../client_demo/freecell_client/web/state/room-list.js";
import { ranked } from "../../../client_demo/freecell_client/web/state/standings.js";
import { patched } from "../../../client_demo/freecell_client/web/state/tournament-patch.js";
import { holdingUp } from "../../../client_demo/freecell_client/web/state/waiting.js";

const vectors = JSON.parse(readFileSync(new URL("../../vectors/clients.json", import.meta.url)));
const opening = new Game({ supermove: "doubling", autoplay: true, undo: true }, deal(1));

function cases(key, check) {
  for (const each of vectors[key]) test(`${key}: ${each.about}`, () => check(each));
}

const whole = (kind, fields) => ({ ...vectors.defaults[kind], ...fields });
const filled = (kind, rows = []) => rows.map((row) => whole(kind, row));
const words = (text) => text.split(" ").filter(Boolean);

cases("rooms", ({ room, racers, sight, boards, diffs, then }) => {
  const mirror = new Mirror({
    seq: 10,
    stamp: 5000,
    stream: 7,
    room: whole("room", room),
    racers: filled("racer", racers),
    boards: sight,
    cards: boards.map((seat) => ({ seat, piles: deal(1).map((pile) => Uint8Array.from(pile)) })),
  });
  for (const diff of diffs) {
    if (diff.racer) diff.racer = whole("racer", diff.racer);
    if (diff.room) diff.room = whole("room", diff.room);
    if (diff.m) diff.m = Uint8Array.from(Buffer.from(diff.m, "hex"));
    mirror.apply(diff);
  }
  const boardOf = (changed) =>
    deal(1).map((pile, at) => (at in changed ? words(changed[at]).map(parseCard) : pile));
  assert.deepEqual(mirror.since, { seq: then.since[0], stamp: then.since[1], boards: sight, stream: 7 });
  assert.deepEqual(mirror.info, whole("room", then.room));
  assert.deepEqual([...mirror.racers.values()], filled("racer", then.racers));
  assert.deepEqual(
    [...mirror.boards],
    Object.entries(then.boards).map(([seat, changed]) => [Number(seat), boardOf(changed)]),
  );
});

const actions = (text) =>
  words(text).map((word) => (word === "undo" ? word : [PLACES.indexOf(word[0]), PLACES.indexOf(word[1]), 1]));
const wordOf = (action) => (action === "undo" ? action : PLACES[action[0]] + PLACES[action[1]]);

cases("own_actions", ({ steps, left }) => {
  const own = new OwnActions(opening);
  for (const step of steps) {
    if ("play" in step) for (const action of actions(step.play)) own.play(action);
    if ("resume" in step) own.resume(step.resume[0], actions(step.resume[1]));
    if ("confirm" in step) own.confirm(step.confirm);
    if ("refuse" in step) own.refuse(...step.refuse);
    if ("cut" in step) own.cut(step.cut);
    if ("disconnect" in step) own.disconnect();
    const sent = own.takeUnsent().map(({ epoch, n, action }) => `${epoch}:${n} ${wordOf(action)}`);
    assert.deepEqual([sent, own.confirmed], [step.sends, step.confirmed], JSON.stringify(step));
  }
  const { board } = actions(left).reduce((game, action) => game.play(action), opening);
  assert.deepEqual([own.actions, own.game.board], [actions(left), board]);
});

test("actions that were saved before a reload are kept, unless they do not fit the deal", () => {
  assert.deepEqual(new OwnActions(opening, actions("1a 2b")).actions, actions("1a 2b"));
  assert.deepEqual(new OwnActions(opening, actions("1a 2a")).actions, []);
});

cases("chat", ({ had, heard, then }) => {
  const lines = (rows) => rows.map(([n, at, name]) => ({ n, at, name, player: "p", text: "gl" }));
  assert.deepEqual(withLines(lines(had), lines(heard)), lines(then));
});

cases("standings", ({ racers, seats, places }) => {
  const order = ranked(filled("racer", racers));
  assert.deepEqual([order.map(({ seat }) => seat), order.map(({ place }) => place)], [seats, places]);
});

cases("room_lists", ({ messages, then }) => {
  let rooms = [];
  for (const message of messages)
    rooms = updatedList(rooms, { ...message, rooms: filled("listing", message.rooms) });
  assert.deepEqual(
    rooms.map(({ code, phase }) => `${code} ${phase}`),
    then,
  );
});

const tournamentOf = (given) => ({
  ...whole("tournament", given),
  standings: filled("standing", given.standings),
  matches: filled("match", given.matches).map((match) => ({ ...match, slots: filled("slot", match.slots) })),
});

cases("tournament_patches", ({ before, patch, then }) => {
  assert.deepEqual(patched(tournamentOf(before), patch), tournamentOf(then));
});

cases("held_up", ({ standings, matches, then }) => {
  const info = tournamentOf({ standings, matches });
  assert.deepEqual(
    info.standings.map((each) => holdingUp(info, each).map(({ id }) => id)),
    then,
  );
});

cases("calls", ({ tournament, me, match, call, loss }) => {
  const info = tournamentOf({
    ...tournament,
    standings: [{ entrant: 0, status: "in", checked_in: false, ...me }],
    matches: [{ id: "W1-1", advance: 1, ...match }],
  });
  assert.deepEqual(callTo(info, info.standings[0]), call && { kind: call[0], until: call[1] });
  assert.equal(lossIn(info.matches[0], 0), loss);
});

cases("host_powers", ({ room, racers, cancel, disqualify }) => {
  const [info, all] = [whole("room", room), filled("racer", racers)];
  assert.equal(canCancel(info, all), cancel);
  assert.deepEqual(
    all.filter((racer) => canDisqualify(info, racer)).map(({ seat }) => seat),
    disqualify,
  );
});

cases("rated_previews", ({ settings, seated, then }) => {
  assert.equal(unratedBecause(whole("settings", settings), seated), then);
});
