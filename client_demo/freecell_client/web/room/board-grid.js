/** Racers' boards side by side, any one of which can be enlarged. Watching and replays share it. */

import { verdictLine } from "../analysis/verdict-line.js";
import { cardsHome, isWon } from "../engine/board.js";
import { BoardView } from "../table/board-view.js";
import { MiniBoard } from "../table/mini-board.js";
import { describePile } from "../table/piles.js";
import { h, keyedList, setText, within } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { progressBar, racerName, racerWords } from "../ui/people.js";
import { counted, outcome } from "../ui/wording.js";

/**
 * @import { Board } from "../engine/board.js"
 * @import { Racer, Verdict } from "../net/types.js"
 * @typedef {object} Entry
 * @property {Racer} racer
 * @property {Board | null} board
 * @property {boolean} [isDelayed] The board lags behind what `racer` says.
 * @property {Verdict | null} [verdict] Null while one is awaited. Left out where there is no analysis.
 * @property {readonly number[]} [blamed] The cards of a losing move that has just been made.
 */

/** Up to this many boards have cards that slide. More are painted. */
const MOST_ANIMATED = 8;
/** Up to this many share the whole space. More go in a grid that scrolls. */
const MOST_FITTED = 4;

/**
 * @param {AbortSignal} signal
 * @param {() => void} changed Called when the viewer enlarges a board or goes back.
 */
export function boardGrid(signal, changed) {
  const [spotlight, tiles] = [h("div", "spotlight"), h("div", "tiles")];
  const el = h("section", { class: "boards", "aria-label": "Boards" }, spotlight, tiles);
  /** @type {number | null} */
  let enlarged = null;
  let animated = true;
  /** Each tile's lifetime, by its element. @type {Map<Element, AbortController>} */
  const lives = new Map();
  /** @type {Set<Element>} */
  const inView = new Set();
  const observer = new IntersectionObserver((entries) => {
    for (const { target, isIntersecting } of entries) {
      if (isIntersecting && target.parentNode) inView.add(target);
      else inView.delete(target);
    }
  });
  signal.addEventListener("abort", () => observer.disconnect());

  /** @param {Racer} racer @param {boolean} large */
  function makeTile(racer, large) {
    const life = within(signal);
    const made = tile(racer, large, large || animated, life.signal, () => enlarge(large ? null : racer.seat));
    lives.set(made.el, life);
    observer.observe(made.el);
    return made;
  }

  /** @param {number | null} seat */
  function enlarge(seat) {
    const wanted = seat ?? enlarged;
    enlarged = seat;
    changed();
    el.scrollTo(0, 0);
    if (seat !== null) spotlight.scrollIntoView({ block: "nearest" });
    /** @type {HTMLElement | null} */ (el.querySelector(`[data-seat="${wanted}"] button`))?.focus();
  }

  const drawTiles = keyedList(
    tiles,
    (/** @type {Entry} */ { racer }) => `${racer.seat} ${animated}`,
    ({ racer }) => makeTile(racer, false),
  );
  const drawSpotlight = keyedList(
    spotlight,
    (/** @type {Entry} */ { racer }) => racer.seat,
    ({ racer }) => makeTile(racer, true),
  );
  addEventListener(
    "keydown",
    (event) => {
      const isForDialog = document.querySelector("dialog[open]") !== null;
      if (event.key === "Escape" && enlarged !== null && !isForDialog) enlarge(null);
    },
    { signal },
  );

  /** @param {Entry[]} entries */
  function update(entries) {
    const large = entries.filter(({ racer }) => racer.seat === enlarged);
    animated = entries.length <= MOST_ANIMATED && !large.length;
    const crowd = entries.length > 12 ? "crowd" : entries.length > 6 ? "many" : "several";
    el.dataset.layout = large.length
      ? "enlarged"
      : entries.length <= MOST_FITTED
        ? `of-${entries.length}`
        : crowd;
    tiles.classList.toggle("compact", large.length > 0 || entries.length > MOST_FITTED);
    drawSpotlight(large);
    drawTiles(entries.filter((entry) => !large.includes(entry)).sort((a, b) => a.racer.seat - b.racer.seat));
    for (const [each, life] of lives) {
      if (each.parentNode) continue;
      life.abort();
      lives.delete(each);
      observer.unobserve(each);
      inView.delete(each);
    }
  }

  /** The seats whose boards are on the screen, in order. */
  const seatsInView = () =>
    [...inView].map((each) => Number(each.getAttribute("data-seat"))).sort((a, b) => a - b);
  return { el, update, seatsInView };
}

/**
 * @param {Racer} first
 * @param {boolean} large
 * @param {boolean} animated
 * @param {AbortSignal} signal
 * @param {() => void} toggle
 */
function tile(first, large, animated, signal, toggle) {
  const view = animated ? new BoardView(signal) : new MiniBoard(signal);
  const [place, score, moves, stamp] = [
    h("span", "place"),
    h("span", "score"),
    h("span", "moves"),
    h("p", "verdict"),
  ];
  const words = large ? h("p", "unseen") : null;
  const [bar, line] = [progressBar(first.name), verdictLine()];
  const label = large ? "Show all boards" : `Enlarge the board of ${racerWords(first)}`;
  const el = h(
    "div",
    { class: "tile felt", "data-seat": first.seat },
    h("div", "tile-head", place, racerName(first), moves, score, large && icon("grid")),
    bar.el,
    h("div", "tile-board", view.el, stamp, words),
    line.el,
    h("button", { type: "button", class: "cover", "aria-label": label, onclick: toggle }),
  );
  let [drawn, marked] = ["", ""];
  return {
    el,
    /** @param {Entry} entry */
    update({ racer, board, isDelayed = false, verdict, blamed = [] }) {
      view.show(board);
      line.update(verdict);
      el.classList.toggle("judged", verdict !== undefined);
      if (view instanceof BoardView && marked !== blamed.join()) {
        marked = blamed.join();
        view.mark(
          "losing",
          blamed.map((card) => view.cards[card]),
        );
      }
      if (words && board) setText(words, board.map((_, each) => describePile(board, each)).join(". "));
      // A tile describes the position that it shows. The standings beside it are live.
      const home = board && isDelayed ? cardsHome(board) : racer.cards_home;
      const hasWon = racer.status === "finished" && (!board || isWon(board));
      const isBehind = isDelayed && !hasWon;
      const state = [racer.place, racer.moves, racer.status, home, isBehind, !board].join();
      if (state === drawn) return;
      drawn = state;
      const isOut = racer.status === "forfeited" || racer.status === "disqualified";
      setText(place, racer.status === "waiting" || isBehind ? "" : (racer.place ?? ""));
      setText(score, isOut ? outcome(racer) : `${home}/52`);
      setText(moves, isBehind ? "delayed" : counted(racer.moves, "move"));
      bar.update(home);
      // The stamp lies over the columns, so it is only for a board that has no cards there.
      const isHidden = !board && racer.status !== "waiting";
      setText(stamp, hasWon ? outcome(racer) : isHidden ? "Hidden until the end" : "");
      el.dataset.status = isBehind ? "racing" : racer.status;
    },
  };
}
