/** Mouse, pen and touch. Hits are judged by where cards belong, so nobody waits for one to land. */

import { CELLS, emptyAmong, HOME } from "../engine/board.js";
import { suit } from "../engine/cards.js";
import { runLength, whyIllegal } from "../engine/rules.js";
import { overlap } from "./geometry.js";

/**
 * @import { Board, Move } from "../engine/board.js"
 * @import { Grip } from "../engine/intent.js"
 * @import { BoardView } from "./board-view.js"
 * @import { Box } from "./geometry.js"
 * @import { Hand, Seat } from "./hand.js"
 * @typedef {{ id: number, x: number, y: number, at: number, board: Board, grip: Grip, dragging: boolean }}
 *   Press
 * @typedef {object} Pointing
 * @property {() => boolean} oneTap Whether a tap makes the obvious move.
 * @property {(touched: Grip | null) => void} light Runs the card finder, with no words.
 */

const DOUBLE_TAP_MS = 400;
const HOLD_MS = 400;
const DRAG_PIXELS = 7;
/** A drag that is this brief and this short was a hurried tap. */
const SLIP = { ms: 200, pixels: 20 };

/** @param {HTMLElement} surface @param {BoardView} view @param {Hand} hand @param {Seat & Pointing} seat */
export function followPointer(surface, view, hand, seat) {
  /** @type {Press | null} */
  let press = null;
  /** @type {{ at: number, place: number, board: Board } | null} */
  let lastTap = null;
  /** The foundation that a mouse is over. @type {number | null} */
  let pointedAt = null;
  let holdTimer = 0;

  /** @param {MouseEvent} event @param {Board} board */
  function touched(event, board) {
    const { left, top } = view.el.getBoundingClientRect();
    return view.geometry.hit(board, event.clientX - left, event.clientY - top);
  }

  /**
   * Where the pressed cards are now.
   * @param {Press} from
   * @param {PointerEvent} event
   */
  function draggedBoxes({ board, grip, x, y }, event) {
    const { length } = board[grip.place];
    return Array.from({ length: grip.cards }, (_, i) => {
      const box = view.geometry.cardBox(grip.place, length - grip.cards + i, length);
      return { ...box, x: box.x + event.clientX - x, y: box.y + event.clientY - y };
    });
  }

  /**
   * The move that dropping here means: a legal one that the card touches, or else the nearest.
   * @param {Press} from
   * @param {Box} box
   */
  function dropAt({ board, grip }, box) {
    const under = board
      .map((_, place) => ({ place, area: overlap(view.geometry.zone(place), box) }))
      .filter(({ area }) => area > box.width * box.height * 0.08)
      .sort((a, b) => b.area - a.area);
    if (!under.length || under[0].place === grip.place) return null;
    const moves = under.map(({ place }) => {
      const target =
        CELLS.includes(place) && board[place].length ? (emptyAmong(board, CELLS)[0] ?? place) : place;
      return /** @type {Move} */ ([grip.place, Math.min(target, HOME), grip.cards]);
    });
    const legal = moves.find((move) => !whyIllegal(board, move, seat.game()?.rules.supermove ?? "doubling"));
    return { move: legal ?? moves[0], legal: legal !== undefined };
  }

  function letGo() {
    press = null;
    clearTimeout(holdTimer);
    view.mark("target", []);
    view.release();
  }

  /** @param {number | null} foundation */
  function pointAt(foundation) {
    if (foundation === pointedAt) return;
    pointedAt = foundation;
    seat.light(foundation === null ? null : { place: foundation, cards: 0 });
  }

  /** End a press that was no drag. @param {Press} from @param {number} at */
  function tap({ board, grip, at: since }, at) {
    const isSecond =
      lastTap?.board === board && lastTap.place === grip.place && at - lastTap.at < DOUBLE_TAP_MS;
    lastTap = null;
    if (at - since >= HOLD_MS) hand.hold(grip);
    else if (seat.oneTap()) hand.tapToMove(grip);
    else if (isSecond) hand.send(grip);
    else {
      if (!hand.grip || hand.grip.place === grip.place) lastTap = { at, place: grip.place, board };
      hand.tap(grip);
    }
  }

  surface.addEventListener("pointerdown", (event) => {
    if (event.button !== 0 || (press?.dragging && !event.isPrimary)) return;
    // With two thumbs, the next tap often lands before the last has lifted.
    if (press && !event.isPrimary && press.board === seat.game()?.board) tap(press, event.timeStamp);
    if (press) letGo();
    const board = seat.game()?.board;
    if (!board) return;
    const grip = touched(event, board);
    if (!grip) return hand.drop();
    const { pointerId: id, clientX: x, clientY: y, timeStamp: at } = event;
    press = { id, x, y, at, board, grip, dragging: false };
    holdTimer = setTimeout(() => board === seat.game()?.board && seat.light(grip), HOLD_MS);
    surface.setPointerCapture(id);
  });

  surface.addEventListener("pointermove", (event) => {
    const board = seat.game()?.board;
    if (!press) {
      const over = board && touched(event, board);
      if (event.pointerType !== "touch") pointAt(over && over.place >= HOME ? over.place : null);
      surface.classList.toggle(
        "can-grab",
        Boolean(over?.cards && over.place < HOME && over.cards <= runLength(board?.[over.place] ?? [])),
      );
      return;
    }
    if (event.pointerId !== press.id || !press.grip.cards) return;
    if (press.board !== board) return letGo();
    const { grip } = press;
    const pile = board[grip.place];
    if (!press.dragging) {
      if (Math.hypot(event.clientX - press.x, event.clientY - press.y) < DRAG_PIXELS) return;
      // A finger that slips while it taps a destination is still tapping.
      if (hand.grip && hand.grip.place !== grip.place && touched(event, board)?.place === grip.place) return;
      clearTimeout(holdTimer);
      hand.drop();
      if (grip.place >= HOME || grip.cards > runLength(pile)) {
        letGo();
        return seat.play([grip.place, (grip.place + 1) % 8, grip.cards]);
      }
      press.dragging = true;
      if (event.timeStamp - press.at >= HOLD_MS) seat.light(grip);
    }
    const boxes = draggedBoxes(press, event);
    view.hold(pile.slice(-grip.cards), boxes);
    const drop = dropAt(press, boxes[0]);
    const target = drop?.move[1] === HOME ? HOME + suit(pile[pile.length - 1]) : drop?.move[1];
    view.mark("target", drop?.legal && target !== undefined ? view.endOf(target) : []);
  });

  surface.addEventListener("pointerup", (event) => {
    if (event.pointerId !== press?.id) return;
    if (press.board !== seat.game()?.board) return letGo();
    const distance = Math.hypot(event.clientX - press.x, event.clientY - press.y);
    const isSlip = event.timeStamp - press.at < SLIP.ms && distance < SLIP.pixels;
    const drop = press.dragging ? dropAt(press, draggedBoxes(press, event)[0]) : null;
    if (!press.dragging || (isSlip && !drop)) tap(press, event.timeStamp);
    else {
      lastTap = null;
      seat.light(null);
      if (drop) seat.play(drop.move);
    }
    letGo();
  });

  surface.addEventListener("pointercancel", (event) => event.pointerId === press?.id && letGo());
  // Chrome takes a quick drag for a fling, even where nothing scrolls, and swallows the next tap on a button.
  surface.addEventListener("touchmove", (event) => event.cancelable && event.preventDefault(), {
    passive: false,
  });
  surface.addEventListener("pointerleave", () => pointAt(null));

  surface.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    const board = seat.game()?.board;
    // A long touch also asks for a menu, but then a press is under way.
    const grip = board && !press && touched(event, board);
    if (grip) hand.send(grip);
  });
}
