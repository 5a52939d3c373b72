/** What one viewer knows of a room, from a snapshot and the diffs that follow it. */

import { after, unpackSteps } from "../engine/board.js";
import { deal } from "../engine/deals.js";

/**
 * @import { Board } from "../engine/board.js"
 * @import { Delayed, Diff, Moved, Snapshot } from "../net/types.js"
 */

export class Mirror {
  #sealedOpening;

  /** @param {Snapshot} snapshot */
  constructor({ room, racers, cards, boards, seq, stamp, stream, opening }) {
    this.info = room;
    this.racers = new Map(racers.map((racer) => [racer.seat, racer]));
    /** By seat, for the boards that this viewer may see. @type {Map<number, Board>} */
    this.boards = new Map(cards.map(({ seat, piles }) => [seat, piles.map((pile) => [...pile])]));
    this.sight = boards;
    this.#sealedOpening = opening?.map((pile) => [...pile]);
    /** What to tell the server on a reconnect, so that it sends only what was missed. */
    this.since = { seq, stamp, boards, stream };
  }

  /** The cards as they were dealt, once they are known. A sealed room gives them without their number. */
  get opening() {
    return this.#sealedOpening ?? (this.info.deal ? deal(this.info.deal) : null);
  }

  /** @param {Diff | Delayed} diff */
  apply(diff) {
    if (diff.t === "delayed") return this.#moveCards(diff);
    this.since = { ...this.since, seq: diff.q, stamp: diff.c };
    if (diff.t === "room") this.info = diff.room;
    else if (diff.t === "gone") {
      this.racers.delete(diff.seat);
      this.info = { ...this.info, unrated: diff.unrated };
    } else if (diff.t === "racer") {
      this.racers.set(diff.racer.seat, diff.racer);
      this.info = { ...this.info, ends_at: diff.ends_at, unrated: diff.unrated, last_left: diff.last_left };
    } else if (diff.t === "m") {
      const racer = this.racers.get(diff.s);
      if (!racer) return;
      const elapsed = this.info.created_at + diff.c - (this.info.starts_at ?? 0);
      const home_ms = diff.a ?? (diff.h === racer.cards_home ? racer.home_ms : elapsed);
      this.racers.set(diff.s, { ...racer, moves: diff.n, cards_home: diff.h, home_ms });
      this.#moveCards(diff);
    }
  }

  /** @param {Moved | Delayed} moved */
  #moveCards({ s: seat, m: steps, r: restart }) {
    const board = this.boards.get(seat);
    const opening = restart && this.opening;
    if (opening) this.boards.set(seat, opening);
    else if (board && steps) this.boards.set(seat, after(board, unpackSteps(steps)));
  }
}
