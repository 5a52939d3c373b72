/** A small board painted on a canvas, for when there are too many to give each card an element. */

import { FIRST_CELL, HOME } from "../engine/board.js";
import { rank, suit } from "../engine/cards.js";
import { appearanceEvents } from "../ui/appearance.js";
import { h, watchSize } from "../ui/dom.js";
import { CARD, RANK_PATHS, SUIT_PATHS } from "./art.js";
import { Geometry } from "./geometry.js";

/** @import { Board } from "../engine/board.js" */

const SHEETS_KEPT = 4;
const BLANK = 52;
/**
 * All 52 faces and a blank side by side, by their width in device pixels.
 * @type {Map<number, HTMLCanvasElement>}
 */
const sheets = new Map();
appearanceEvents.addEventListener("change", () => sheets.clear());

export class MiniBoard {
  el = h("canvas", { class: "mini-board", "aria-hidden": "true" });
  /** @type {Board | null} */
  #board = null;
  /** What the canvas holds. @type {Board | null} */
  #painted = null;
  /** @type {Geometry | null} */
  #geometry = null;
  #inView = false;

  /** @param {AbortSignal} signal */
  constructor(signal) {
    const repaint = () => {
      this.#painted = null;
      this.#paint();
    };
    watchSize(this.el, signal, (width, height) => {
      [this.el.width, this.el.height] = [width * devicePixelRatio, height * devicePixelRatio];
      this.#geometry = new Geometry(width, height);
      repaint();
    });
    const observer = new IntersectionObserver(
      (entries) => {
        this.#inView = entries[entries.length - 1].isIntersecting;
        this.#paint();
      },
      { rootMargin: "200px" },
    );
    observer.observe(this.el);
    signal.addEventListener("abort", () => observer.disconnect());
    appearanceEvents.addEventListener("change", repaint, { signal });
  }

  /** @param {Board | null} board */
  show(board) {
    this.#board = board;
    this.#paint();
  }

  /** Paints only the piles that changed, and only while the board is in view. */
  #paint() {
    const [board, geometry] = [this.#board, this.#geometry];
    if (!board || !geometry || !this.#inView || board === this.#painted) return;
    const pen = /** @type {CanvasRenderingContext2D} */ (this.el.getContext("2d"));
    const px = (/** @type {number} */ length) => Math.round(length * devicePixelRatio);
    const [width, height] = [px(geometry.cardWidth), px(geometry.cardHeight)];
    const sheet = sheetFor(width, height);
    pen.fillStyle = "rgb(0 0 0 / 18%)";
    board.forEach((pile, place) => {
      if (pile === this.#painted?.[place]) return;
      const [x, y] = [px(geometry.origins[place].x), px(geometry.origins[place].y)];
      pen.clearRect(x, y, width, place < FIRST_CELL ? this.el.height : height);
      pen.beginPath();
      pen.roundRect(x, y, width, height, width / 10);
      pen.fill();
      const scale = geometry.indexScale(place, pile.length);
      pile.forEach((card, i) => {
        const covered = i < pile.length - 1;
        if (covered && place >= HOME) return;
        const top = px(geometry.cardBox(place, i, pile.length).y);
        if (covered && scale < 0.9) drawSqueezed(pen, sheet, card, x, top, scale);
        else pen.drawImage(sheet, card * width, 0, width, height, x, top, width, height);
      });
    });
    this.#painted = board;
  }
}

/**
 * A blank card with a smaller rank and suit in its corners.
 * @param {CanvasRenderingContext2D} pen
 * @param {HTMLCanvasElement} sheet
 * @param {number} card
 * @param {number} x
 * @param {number} y
 * @param {number} scale
 */
function drawSqueezed(pen, sheet, card, x, y, scale) {
  const width = sheet.width / (BLANK + 1);
  const [inset, side] = [width * 0.05, width * 0.45];
  pen.drawImage(sheet, BLANK * width, 0, width, sheet.height, x, y, width, sheet.height);
  for (const half of [0, 1]) {
    const left = x + (half ? width - inset - side * scale : inset);
    pen.drawImage(
      sheet,
      card * width + inset + half * side,
      inset,
      side,
      side,
      left,
      y + 1,
      side * scale,
      side * scale,
    );
  }
}

/** @param {number} width @param {number} height */
function sheetFor(width, height) {
  const known = sheets.get(width);
  if (known) return known;
  const sheet = h("canvas", { width: width * (BLANK + 1), height });
  const pen = /** @type {CanvasRenderingContext2D} */ (sheet.getContext("2d"));
  const style = getComputedStyle(document.documentElement);
  pen.lineCap = pen.lineJoin = "round";
  for (let card = 0; card <= BLANK; card++) {
    /** @param {number} x @param {number} y @param {number} scale */
    const drawAt = (x, y, scale) => {
      pen.setTransform(width / CARD.width, 0, 0, height / CARD.height, card * width, 0);
      pen.transform(scale, 0, 0, scale, x, y);
    };
    drawAt(0, 0, 1);
    pen.beginPath();
    pen.roundRect(1, 1, CARD.width - 2, CARD.height - 2, 10);
    Object.assign(pen, {
      fillStyle: style.getPropertyValue("--paper"),
      strokeStyle: "#8b948f",
      lineWidth: 2,
    });
    pen.fill();
    pen.stroke();
    if (card === BLANK) break;
    pen.fillStyle = pen.strokeStyle = style.getPropertyValue(`--suit-${suit(card)}`);
    drawAt(11, 9, 2.1);
    pen.lineWidth = 3;
    pen.stroke(new Path2D(RANK_PATHS[rank(card) - 1]));
    const mark = new Path2D(SUIT_PATHS[suit(card)]);
    drawAt(57, 5, 0.37);
    pen.fill(mark);
    drawAt(19, 63, 0.62);
    pen.fill(mark);
  }
  if (sheets.size >= SHEETS_KEPT) sheets.clear();
  sheets.set(width, sheet);
  return sheet;
}
