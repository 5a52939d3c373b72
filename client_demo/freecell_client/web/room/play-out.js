/** Playing a lost deal out, off the record. */

import { sound } from "../alerts/sound.js";
import { isWon } from "../engine/board.js";
import { button } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { playArea } from "./play-area.js";

/**
 * @import { Stage } from "../pages/room.js"
 * @import { PlayOut } from "../state/play-out.js"
 */

/** @type {Stage} */
export function playOutStage(room, _chat, signal) {
  const playOut = /** @type {PlayOut} */ (room.playOut);
  const leave = () => playOut.show(false);
  const results = button("Results", leave, { icon: "trophy", kind: "tool" });
  const restartDetail = "The cards go back to the deal.";
  const area = playArea(playOut, { rules: room.info.settings, restartDetail, tools: [results] }, signal);
  const solved = h(
    "div",
    "solved",
    h("b", null, "All home, off the record"),
    button("Back to the results", leave, { kind: "primary" }),
  );
  const note = h("p", { role: "status" });
  const felt = h(
    "div",
    "felt race-felt",
    h("div", "gauges", area.gauges),
    h("div", "off-record", h("h1", null, "Off the record"), note),
    h("div", "playfield", area.table.el, h("div", "messages", h("div", "banner", solved), area.messages)),
    area.tools,
  );

  function update() {
    const isSolved = isWon(playOut.game.board);
    if (isSolved && solved.hidden) sound("win");
    solved.hidden = !isSolved;
    area.update(true);
    setText(note, room.info.has_rematch ? "A rematch is open" : "Your result stands");
    results.classList.toggle("has-news", room.info.has_rematch);
  }
  room.listen(update, signal);
  return { el: h("div", "race alone", felt), update };
}
