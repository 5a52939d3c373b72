/** What a player has picked up or typed so far, and the moves that come of it. It touches no element. */

import { FIRST_CELL, HOME } from "../engine/board.js";
import { cardName } from "../engine/cards.js";
import { moveTo, obviousMove } from "../engine/intent.js";
import { parseMove, PLACES } from "../engine/notation.js";
import { capacity, placeName, runLength, whyIllegal } from "../engine/rules.js";

/**
 * @import { Move } from "../engine/board.js"
 * @import { Game } from "../engine/game.js"
 * @import { Grip } from "../engine/intent.js"
 * @typedef {object} Seat What a hand plays at.
 * @property {() => Game | null} game
 * @property {(move: Move) => void} play Makes the move or refuses it.
 * @property {(reason: string, grip: Grip) => void} refuse
 * @property {(touched: Grip) => void} find Shows what a card or a foundation needs next.
 * @property {() => void} changed Called when `grip` or `typed` does.
 */

export class Hand {
  /** @type {Grip | null} */
  grip = null;
  /** The notation of the move so far. */
  typed = "";
  #seat;

  /** @param {Seat} seat */
  constructor(seat) {
    this.#seat = seat;
  }

  /** While a typed move to an empty column waits for its count: the most cards that could go. Else 0. */
  get choice() {
    const game = this.#seat.game();
    if (!game || this.typed.length < 2) return 0;
    const [source, target] = [...this.typed].map((key) => PLACES.indexOf(key));
    if (source >= FIRST_CELL || target >= FIRST_CELL || game.board[target].length) return 0;
    const most = Math.min(runLength(game.board[source]), capacity(game.board, game.rules.supermove, true));
    return most > 1 ? most : 0;
  }

  drop() {
    this.grip = null;
    this.typed = "";
    this.#seat.changed();
  }

  /**
   * Pick up as much of the last `cards` cards as is a run.
   * @param {number} place
   * @param {number} cards
   */
  pick(place, cards, typed = "") {
    const pile = this.#seat.game()?.board[place];
    if (!pile) return;
    if (place >= HOME) return this.#seat.refuse("a card cannot leave its foundation", { place, cards: 1 });
    if (!pile.length) return this.#seat.refuse(`${placeName(place)} is empty`, { place, cards: 1 });
    this.grip = { place, cards: Math.max(1, Math.min(cards, runLength(pile))) };
    this.typed = typed;
    this.#seat.changed();
  }

  /** Pick cards up, put them back, or send them here. `cards` is 0 on bare felt. @param {Grip} touched */
  tap({ place, cards }) {
    const [game, grip] = [this.#seat.game(), this.grip];
    if (!game) return;
    if (grip && grip.place !== place) this.#play(moveTo(game.board, grip, place, game.rules.supermove));
    else if (place >= HOME) this.#seat.find({ place, cards });
    else if (!cards || grip?.cards === Math.min(cards, runLength(game.board[place]))) this.drop();
    else this.pick(place, cards);
  }

  /** A tap for a player who moves with one. What they have picked up is still put down by it. @param {Grip} touched */
  tapToMove(touched) {
    const { place, cards } = touched;
    const pile = this.#seat.game()?.board[place];
    if (!pile) return;
    if (this.grip || !cards || place >= HOME) this.tap(touched);
    else if (cards <= runLength(pile)) this.send(touched);
    else this.#seat.refuse(`${cardName(pile[pile.length - cards])} is covered`, touched);
  }

  /** A long press: pick the card up if it can move, and show what it needs. @param {Grip} touched */
  hold(touched) {
    const [game, grip] = [this.#seat.game(), this.grip];
    if (!game) return;
    const { board, rules } = game;
    const { place, cards } = touched;
    // A slow tap on a place where the picked cards fit is still a tap.
    const fits = grip && !whyIllegal(board, moveTo(board, grip, place, rules.supermove), rules.supermove);
    if (fits || !cards || place >= HOME) return this.tap(touched);
    if (cards <= runLength(board[place])) this.pick(place, cards);
    else this.drop();
    this.#seat.find(touched);
  }

  /** Make the obvious move with the touched cards. @param {Grip} touched */
  send({ place, cards }) {
    const game = this.#seat.game();
    if (!game || !cards || place >= HOME) return;
    const pile = game.board[place];
    const grip = { place, cards: Math.min(cards, runLength(pile)) };
    const move = obviousMove(game.board, grip, game.rules.supermove);
    if (move) return this.#play(move);
    this.drop();
    this.#seat.refuse(`${cardName(pile[pile.length - grip.cards])} has nowhere to go`, grip);
  }

  /** Take one key of notation, and say whether it was one. @param {string} key In lower case. */
  type(key) {
    if (this.choice) return this.#typeCount(key);
    const place = key.length === 1 ? PLACES.indexOf(key) : -1;
    if (place < 0) return false;
    if (!this.grip) this.pick(place, 13, key);
    else if (this.grip.place === place) this.send({ place, cards: 1 });
    else if (!this.typed) this.tap({ place, cards: 0 });
    else {
      this.typed += key;
      if (this.choice) this.#seat.changed();
      else this.#playWord(this.typed);
    }
    return true;
  }

  /** @param {string} key @returns {boolean} */
  #typeCount(key) {
    const word = this.typed.slice(0, 2);
    if (key === "enter") this.#playWord(`${word}v${this.choice}`);
    else if (key === "v") {
      this.typed = `${word}v`;
      this.#seat.changed();
    } else if (this.typed.endsWith("v")) {
      if (!/^[1-9a-d]$/.test(key)) return false;
      this.#playWord(this.typed + key);
    } else if (key === " " || (key.length === 1 && PLACES.includes(key))) {
      // With no count, standard notation means one card, and this key already belongs to the next move.
      this.#playWord(word);
      this.type(key);
    } else return false;
    return true;
  }

  /** @param {string} word */
  #playWord(word) {
    const game = this.#seat.game();
    const move = game && parseMove(word, game.board);
    if (move) this.#play(move);
  }

  /** @param {Move} move */
  #play(move) {
    this.drop();
    this.#seat.play(move);
  }
}
