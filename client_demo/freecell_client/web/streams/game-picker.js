/** A button for each live game, which pins its match, and one that goes back to following the closest. */

import { h, keyedList, redrawing } from "../ui/dom.js";
import { icon } from "../ui/icons.js";

/**
 * @import { LiveGame } from "../net/types.js"
 * @import { Coverage } from "./coverage.js"
 */

/** @param {(match: string | null) => void} pin */
export function gamePicker(pin) {
  const closest = h(
    "button",
    { type: "button", class: "button pick", onclick: () => pin(null) },
    icon("eye"),
    "Follow the closest",
  );
  const list = h("div", "picks");
  const el = h("div", { class: "game-picker", role: "group", "aria-label": "Live matches" }, closest, list);
  const draw = keyedList(
    list,
    (/** @type {[LiveGame, Coverage]} */ [game]) => game.match,
    ([{ match }]) => {
      let isPinned = false;
      const toggle = () => pin(isPinned ? null : match);
      const pick = h("button", { type: "button", class: "button pick", onclick: toggle });
      const redraw = redrawing(pick, face);
      return {
        el: pick,
        update([game, coverage]) {
          isPinned = match === coverage.pinned;
          redraw([game, isPinned]);
          pick.setAttribute("aria-pressed", String(isPinned));
          pick.setAttribute("aria-current", String(game.race === coverage.game?.race));
        },
      };
    },
  );

  /** @param {LiveGame[]} games @param {Coverage} coverage */
  function update(games, coverage) {
    el.hidden = !games.length && coverage.pinned === null;
    closest.setAttribute("aria-pressed", String(coverage.pinned === null));
    // In an order that holds still, so that a button does not move from under a finger.
    const steady = [...games].sort((a, b) => a.match.localeCompare(b.match, "en", { numeric: true }));
    draw(steady.map((game) => [game, coverage]));
  }
  return { el, update };
}

/** @param {[LiveGame, boolean]} state */
function face([{ match, phase, gap, standings }, isPinned]) {
  const bySeat = [...standings].sort((a, b) => a.seat - b.seat);
  const isDuel = bySeat.length === 2;
  const [one, other] = bySeat.map((racer) => h("bdi", "name", racer.name));
  const score = isDuel ? bySeat.map((racer) => racer.cards_home).join("–") : `gap ${gap}`;
  return [
    isDuel ? h("span", "who", one, h("span", "muted", " v "), other) : h("span", null, `Heat ${match}`),
    " ",
    h("span", "score", phase === "countdown" ? "Starting" : score),
    isPinned && h("span", { class: "tag you", "aria-hidden": "true" }, "Pinned"),
  ];
}
