// The room that an engineer would write with Colyseus, less the rules and the store.
// It prints its port, and ends when its input does.

import { createServer } from "node:http";
import process from "node:process";

import { Room, Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

import { Board, Race } from "./state.js";

const FIRST_FOUNDATION = 12;

/** @typedef {import("@colyseus/core").Client} Client */
/** @typedef {{n: number, steps: Uint8Array, restart?: boolean}} Move */

class RaceRoom extends Room {
  state = new Race();
  autoDispose = false;
  /** @type {string[]} */
  deal = [];

  /** @param {{seats: number, deal: string[]}} options */
  onCreate({ seats, deal }) {
    this.deal = deal;
    for (let seat = 0; seat < seats; seat++) {
      const board = new Board({ moves: 0, home: 0 });
      board.piles.push(...deal);
      this.state.boards.push(board);
    }
    // Or a move before the first patch would reach those who have the deal as one more pile.
    this.broadcastPatch();
    this.onMessage("move", (client, /** @type {Move} */ move) => this.move(client, move));
  }

  /**
   * @param {Client} client
   * @param {{seat?: number}} options
   */
  onJoin(client, { seat }) {
    if (seat !== undefined) client.userData = this.state.boards[seat];
  }

  /**
   * @param {Client} client
   * @param {Move} move
   */
  move(client, { n, steps, restart }) {
    const board = /** @type {InstanceType<typeof Board>} */ (client.userData);
    const piles = board.piles;
    if (restart) {
      this.deal.forEach((pile, place) => (piles[place] = pile));
      board.home = 0;
    }
    for (let at = 0; at < steps.length; at += 2) {
      const [source, target, count] = [steps[at] >> 4, steps[at] & 15, steps[at + 1]];
      piles[target] += piles[source].slice(-count);
      piles[source] = piles[source].slice(0, -count);
      if (target >= FIRST_FOUNDATION) board.home += count;
    }
    board.moves = n;
    client.send("ack", n);
  }
}

const http = createServer();
// By default it pings everyone every 3 seconds. Ours pings no racer, so this one is spared the cost.
const transport = new WebSocketTransport({ server: http, perMessageDeflate: false, pingInterval: 0 });
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("race", RaceRoom);
await server.listen(0, "127.0.0.1", 2048);
process.stdout.write(`${/** @type {import("node:net").AddressInfo} */ (http.address()).port}\n`);
process.stdin.on("end", () => process.exit()).resume();
