/** The position before a losing move: that move marked, or a winning line to step through. */

import { stepFor } from "../engine/board.js";
import { Game } from "../engine/game.js";
import { placeName } from "../engine/rules.js";
import { BoardView, LABEL_HEIGHT } from "../table/board-view.js";
import { describePile } from "../table/piles.js";
import { button, segmented } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { cardWords, counted } from "../ui/wording.js";

/**
 * @import { Board, Move } from "../engine/board.js"
 * @import { Rules } from "../engine/rules.js"
 * @import { LosingMove } from "../net/types.js"
 */

/** @param {Board} board @param {Move} move */
function moveInWords(board, [source, target, cards]) {
  const run = cards > 1 ? ` and ${cards - 1} more` : "";
  return `${cardWords(board[source][board[source].length - cards])}${run} to ${placeName(target)}`;
}

/**
 * @param {Board} start
 * @param {LosingMove} losing
 * @param {Rules} rules
 * @param {AbortSignal} signal
 */
export function lineBoard(start, losing, rules, signal) {
  const line = losing.winning_line;
  const games = [new Game(rules, start)];
  for (const move of line) games.push(games[games.length - 1].play(move));
  const view = new BoardView(signal, { margin: LABEL_HEIGHT });
  view.label();
  const [caption, position] = [h("p", { class: "caption", role: "status" }), h("p", "unseen")];
  const slider = h("input", { type: "range", min: 0, max: line.length, "aria-label": "Winning line" });
  slider.addEventListener("input", () => show(slider.valueAsNumber));
  const stepper = h(
    "div",
    "stepper",
    button("Step back", () => show(slider.valueAsNumber - 1), { icon: "back", bare: true }),
    slider,
    button("Step on", () => show(slider.valueAsNumber + 1), { icon: "forward", bare: true }),
  );

  /** @param {number | null} wanted How many moves of the line are made. Null is the losing move. */
  function show(wanted) {
    const made = Math.min(line.length, Math.max(0, wanted ?? 0));
    const { board } = games[made];
    /** @type {Move | undefined} */
    const move = wanted === null ? losing.move : line[made];
    view.show(board);
    const ends = move ? [...view.endOf(move[0], move[2]), ...view.endOf(stepFor(board, move)[1])] : [];
    view.mark("losing", wanted === null ? ends : []);
    view.mark("hinted", wanted === null ? [] : ends);
    const count = wanted === null ? `Move ${losing.n}` : `${made + 1} of ${line.length}`;
    setText(
      caption,
      move ? `${count}: ${moveInWords(board, move)}` : `Won in ${counted(line.length, "move")}`,
    );
    setText(position, board.map((_, each) => describePile(board, each)).join(". "));
    stepper.hidden = wanted === null;
    slider.valueAsNumber = made;
  }

  const choice = segmented(
    "On the board",
    [
      ["losing", "The losing move"],
      ["winning", "A line that wins"],
    ],
    "losing",
    (value) => show(value === "losing" ? null : 0),
  );
  show(null);
  return h(
    "div",
    "line-board",
    line.length > 0 && choice,
    h("div", "felt", h("div", "tile-board", view.el, position), caption),
    stepper,
  );
}
