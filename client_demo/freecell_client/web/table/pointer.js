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
 * @typedef {{ id: number, x: number, y: number, board: Board, grip: Grip, dragging: boolean }} Press
 */

const DOUBLE_TAP_MS = 400;
const DRAG_PIXELS = 7;

/** @param {HTMLElement} surface @param {BoardView} view @param {Hand} hand @param {Seat} seat */
export function followPointer(surface, view, hand, seat) {
  /** @type {Press | null} */
  let press = null;
  /** @type {{ at: number, place: number, board: Board } | null} */
  let lastTap = null;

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
    view.mark("target", []);
    view.release();
  }

  surface.addEventListener("pointerdown", (event) => {
    const board = seat.game()?.board;
    if (!board || event.button !== 0 || !event.isPrimary) return;
    const grip = touched(event, board);
    if (!grip) return hand.drop();
    press = { id: event.pointerId, x: event.clientX, y: event.clientY, board, grip, dragging: false };
    surface.setPointerCapture(event.pointerId);
  });

  surface.addEventListener("pointermove", (event) => {
    const board = seat.game()?.board;
    if (!press) {
      const over = board && touched(event, board);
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
      hand.drop();
      if (grip.place >= HOME || grip.cards > runLength(pile)) {
        letGo();
        return seat.play([grip.place, (grip.place + 1) % 8, grip.cards]);
      }
      press.dragging = true;
    }
    const boxes = draggedBoxes(press, event);
    view.hold(pile.slice(-grip.cards), boxes);
    const drop = dropAt(press, boxes[0]);
    const target = drop?.move[1] === HOME ? HOME + suit(pile[pile.length - 1]) : drop?.move[1];
    view.mark("target", drop?.legal && target !== undefined ? view.endOf(target) : []);
  });

  surface.addEventListener("pointerup", (event) => {
    if (event.pointerId !== press?.id) return;
    const { board, grip, dragging } = press;
    if (board !== seat.game()?.board) return letGo();
    if (dragging) {
      const drop = dropAt(press, draggedBoxes(press, event)[0]);
      if (drop) seat.play(drop.move);
      lastTap = null;
    } else if (
      lastTap?.board === board &&
      lastTap.place === grip.place &&
      event.timeStamp - lastTap.at < DOUBLE_TAP_MS
    ) {
      lastTap = null;
      hand.send(grip);
    } else {
      lastTap =
        hand.grip && hand.grip.place !== grip.place
          ? null
          : { at: event.timeStamp, place: grip.place, board };
      hand.tap(grip);
    }
    letGo();
  });

  surface.addEventListener("pointercancel", letGo);

  surface.addEventListener("contextmenu", (event) => {
    event.preventDefault();
    const board = seat.game()?.board;
    // A long touch also asks for a menu, but then a press is under way.
    const grip = board && !press && touched(event, board);
    if (grip) hand.send(grip);
  });
}
