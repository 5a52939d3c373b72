// Replays recorded state messages through Colyseus's own decoder.
// In: for each client, its messages in hex. Out: each seat's move count after each message, and the last boards.

import { Buffer } from "node:buffer";
import process from "node:process";
import { json } from "node:stream/consumers";

import { Decoder } from "@colyseus/schema";

import { Race } from "./state.js";

/** @param {string[]} messages */
function replay(messages) {
  const race = new Race();
  const decoder = new Decoder(race);
  const moves = messages.map((message) => {
    decoder.decode(Buffer.from(message, "hex"), { offset: 1 });
    return race.boards.map((board) => board.moves);
  });
  return { moves, boards: race.boards.map((board) => [...board.piles]) };
}

const clients = /** @type {string[][]} */ (await json(process.stdin));
process.stdout.write(JSON.stringify(clients.map(replay)));
