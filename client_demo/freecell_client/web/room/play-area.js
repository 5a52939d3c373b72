/** A table with what goes round it in any game: counters, tools, their keys, and banners. */

import { muteButton } from "../alerts/settings.js";
import { cardsHome, isWon } from "../engine/board.js";
import { canComplete, capacity, isStuck } from "../engine/rules.js";
import { openKeys } from "../table/keys.js";
import { oneTapOffer } from "../table/one-tap-offer.js";
import { Table } from "../table/table.js";
import { button } from "../ui/controls.js";
import { confirmed } from "../ui/dialog.js";
import { h, redrawing, setText } from "../ui/dom.js";
import { gauge } from "./indicators.js";

/**
 * @import { Rules } from "../engine/rules.js"
 * @import { Player } from "../table/table.js"
 * @import { Child } from "../ui/dom.js"
 * @typedef {object} Options
 * @property {Rules} rules
 * @property {string} restartDetail What a restart does, for the question that it asks.
 * @property {Record<string, () => unknown>} [shortcuts] More keys.
 * @property {Child[]} tools More tools.
 */

/**
 * The caller lays out the parts, and calls `update` as soon as the game changes, so that a tool is never
 * still disabled when a quick hand gets to it.
 * @param {Player & { readonly moves: number }} player
 * @param {Options} options
 * @param {AbortSignal} signal
 */
export function playArea(player, { rules, restartDetail, shortcuts, tools }, signal) {
  const takeBack = () => table.act("undo");
  const undo = button("Undo", takeBack, { icon: "undo", kind: "tool history" });
  const redo = button("Redo", () => table.redo(), { icon: "redo", kind: "tool history" });
  const restart = button("Restart", askToRestart, { icon: "restart", kind: "tool" });
  const keys = {
    u: takeBack,
    z: takeBack,
    y: () => table.redo(),
    r: () => restart.click(),
    f: () => table.act("complete"),
    "?": openKeys,
  };
  /** @type {Table} */
  const table = new Table(player, { ...keys, ...shortcuts }, signal);

  async function askToRestart() {
    if (await confirmed("Restart this deal?", restartDetail, "Restart", "danger", signal)) {
      table.act("restart");
    }
  }

  const banner = h("div", { class: "banner", role: "status" });
  const drawBanner = redrawing(banner, (/** @type {string} */ state) => {
    if (state === "complete") {
      return button("Send every card home", () => table.act("complete"), {
        kind: "primary large",
        icon: "check",
      });
    }
    if (state !== "stuck") return null;
    return h(
      "div",
      null,
      h("b", null, "No moves left"),
      rules.undo && button("Undo", takeBack, { kind: "primary small" }),
      button("Restart", () => table.act("restart"), { kind: "small" }),
    );
  });
  const [moves, reach, home] = [gauge("moves"), gauge("can move"), gauge("home")];
  const offer = oneTapOffer(table, signal);

  /** @param {boolean} mayPlay */
  function update(mayPlay) {
    const { game } = player;
    const playing = mayPlay && game !== null && !isWon(game.board);
    table.update();
    setText(moves.value, player.moves);
    setText(reach.value, game ? Math.min(13, capacity(game.board, rules.supermove)) : 5);
    setText(home.value, game ? cardsHome(game.board) : 0);
    undo.disabled = !playing || !game.canUndo;
    redo.disabled = !playing || !game.redo;
    restart.disabled = !playing || !game.turns;
    drawBanner(!playing ? "" : canComplete(game.board) ? "complete" : isStuck(game.board) ? "stuck" : "");
    offer.update(player.moves);
  }

  return {
    table,
    update,
    gauges: [moves.el, reach.el, home.el],
    messages: [banner, table.remark, offer.el],
    tools: h("div", "tools", rules.undo && [undo, redo], restart, tools, muteButton()),
  };
}
