/** The board that you play on: cards, every way of moving them, and a line that says what happened. */

import { sound } from "../alerts/sound.js";
import { cardsHome, HOME } from "../engine/board.js";
import { cardName, suit } from "../engine/cards.js";
import { IllegalMove } from "../engine/game.js";
import { placeName } from "../engine/rules.js";
import { preferenceEvents, preferences } from "../state/preferences.js";
import { motionIsReduced } from "../ui/appearance.js";
import { fill, h } from "../ui/dom.js";
import { cardWords, counted, sentence } from "../ui/wording.js";
import { BoardView, LABEL_HEIGHT } from "./board-view.js";
import { withCards } from "./face.js";
import { find } from "./finder.js";
import { Hand } from "./hand.js";
import { pileButtons } from "./piles.js";
import { followPointer } from "./pointer.js";

/**
 * @import { Move } from "../engine/board.js"
 * @import { Action, Game } from "../engine/game.js"
 * @import { Grip } from "../engine/intent.js"
 * @import { Child } from "../ui/dom.js"
 * @typedef {{ readonly game: Game | null, play(action: Action): void }} Player `play` throws IllegalMove.
 */

const REMARK_MS = 5000;

export class Table {
  /** A reason, a hint or the notation typed so far. The caller gives it a place. */
  remark = h("div", { class: "remark", role: "status" });
  #spoken = h("p", { class: "unseen", "aria-live": "polite" });
  #remarkTimer = 0;
  #player;
  #hand;
  #view;
  #piles;

  /**
   * @param {Player} player
   * @param {Record<string, () => unknown>} shortcuts By key.
   * @param {AbortSignal} signal
   */
  constructor(player, shortcuts, signal) {
    this.#player = player;
    const seat = {
      game: () => player.game,
      play: (/** @type {Move} */ move) => this.act(move),
      refuse: (/** @type {string} */ reason, /** @type {Grip} */ grip) => this.refuse(reason, grip),
      find: (/** @type {Grip} */ touched) => this.say(withCards(this.#light(touched)), "lasting"),
      light: (/** @type {Grip | null} */ touched) => void this.#light(touched),
      oneTap: () => preferences().taps === "one",
      changed: () => this.#handChanged(),
    };
    this.#hand = new Hand(seat);
    this.#piles = pileButtons(this.#hand, (place) => this.#view.geometry.facing(place));
    this.#view = new BoardView(signal, { margin: LABEL_HEIGHT, resized: () => this.#drawPiles() });
    this.el = h("div", "table", this.#view.el, this.#piles.el, this.#spoken);
    followPointer(this.el, this.#view, this.#hand, seat);
    addEventListener("keydown", (event) => this.#key(event, shortcuts), { signal });
    const followHand = () => this.#view.setLeftHanded(preferences().hand === "left");
    preferenceEvents.addEventListener("change", followHand, { signal });
    followHand();
  }

  /** Catch up with the game, which the server too can change. */
  update() {
    const board = this.#player.game?.board ?? null;
    if (board === this.#view.board) return;
    this.#view.show(board);
    this.#view.mark("hinted", []);
    this.#hand.drop();
  }

  /** @param {Action} action */
  act(action) {
    const before = this.#player.game?.board;
    try {
      this.#player.play(action);
    } catch (error) {
      if (!(error instanceof IllegalMove)) throw error;
      return this.refuse(
        error.message,
        Array.isArray(action) ? { place: action[0], cards: action[2] } : null,
      );
    }
    this.update();
    const board = this.#player.game?.board;
    if (!before || !board) return;
    sound(cardsHome(board) > cardsHome(before) ? "home" : "card");
    const done = Array.isArray(action)
      ? `${cardWords(before[action[0]].at(-action[2]) ?? 0)} to ${placeName(action[1])}`
      : { undo: "Undone", restart: "Restarted", complete: "Finished" }[action];
    this.#spoken.textContent =
      cardsHome(board) === cardsHome(before) ? done : `${done}. ${cardsHome(board)} home`;
  }

  redo() {
    const action = this.#player.game?.redo;
    if (action) this.act(action);
    else this.refuse("there is nothing to redo");
  }

  /** @param {string} reason @param {Grip | null} grip The cards to shake. */
  refuse(reason, grip = null) {
    this.say(withCards(sentence(reason)), "refusal");
    sound("refusal");
    if (!grip || motionIsReduced()) return;
    for (const el of this.#view.endOf(grip.place, grip.cards)) {
      el.animate({ translate: ["0", "-4px", "4px", "-2px", "0"] }, 240);
    }
  }

  /** @param {Move} move */
  showHint([source, target, cards]) {
    const card = this.#view.board?.[source].at(-cards);
    if (card === undefined) return;
    this.#hand.drop();
    this.#view.mark("hinted", [
      ...this.#view.endOf(source, cards),
      ...this.#view.endOf(target < HOME ? target : HOME + suit(card)),
    ]);
    this.say(withCards(`Try ${cardName(card)} to ${placeName(target)}.`), "lasting");
  }

  /** @param {Child[]} words @param {"refusal" | "lasting" | "passing"} kind */
  say(words, kind = "passing") {
    clearTimeout(this.#remarkTimer);
    fill(this.remark, words.length > 0 && h("p", kind, words));
    if (words.length && kind !== "lasting") this.#remarkTimer = setTimeout(() => this.say([]), REMARK_MS);
  }

  /** Light up what a card or a foundation needs next, and give that in words. @param {Grip | null} touched */
  #light(touched) {
    const { board, cards } = this.#view;
    const found = board && touched && find(board, touched);
    this.#view.mark("found", found?.cards.map((card) => cards[card]) ?? []);
    return found?.words ?? "";
  }

  #handChanged() {
    const { grip, typed, choice } = this.#hand;
    const key = (/** @type {string} */ name) => h("kbd", null, name);
    this.#view.mark("picked", grip ? this.#view.endOf(grip.place, grip.cards) : []);
    this.#light(null);
    this.#drawPiles();
    if (grip) {
      this.#spoken.textContent = `Picked up ${counted(grip.cards, "card")} from ${placeName(grip.place)}`;
    }
    if (typed.endsWith("v")) this.say([key(typed), " How many cards?"], "lasting");
    else if (choice) {
      this.say(
        [key("Enter"), ` moves ${choice} cards, `, key("Space"), " one, or ", key("v"), " and a count"],
        "lasting",
      );
    } else this.say(typed ? [key(typed), " to where?"] : [], "lasting");
  }

  #drawPiles() {
    this.#piles.update(this.#view.board, this.#view.geometry);
  }

  /** @param {KeyboardEvent} event @param {Record<string, () => unknown>} shortcuts */
  #key(event, shortcuts) {
    const typing = event.target instanceof Element && event.target.closest("input, select, textarea, dialog");
    // Where digits need Shift, as on a French keyboard, the number row still names the columns.
    const pressed = /^Digit([1-9])$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
    const key = pressed === "z" && event.shiftKey ? "y" : pressed;
    if (typing || event.altKey || ((event.ctrlKey || event.metaKey) && key !== "z" && key !== "y")) return;
    if (event.repeat && !["u", "z", "y"].includes(key)) return;
    if (key === "escape" || key === "backspace") this.#hand.drop();
    else if (this.#hand.type(key)) {
      event.preventDefault();
      // A space between two typed moves must not press the button that was clicked last.
      if (event.target instanceof HTMLElement && event.target.matches(".button")) event.target.blur();
    } else if (Object.hasOwn(shortcuts, key)) {
      event.preventDefault();
      shortcuts[key]();
    }
  }
}
