/** Who has won how many races in a run of rematches. */

import { h, redrawing } from "../ui/dom.js";

/**
 * @import { Score } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 */

const MOST_SHOWN = 4;

/** Empty unless the room is a rematch. Call `update` when the room changes. @param {Room} room */
export function runningScore(room) {
  const el = h("p", "running-score");
  const draw = redrawing(el, (/** @type {Score[]} */ scores) => [
    scores.length > 0 && h("span", "muted", "Wins so far "),
    ...scores.map(({ name, wins }) => h("span", "wins", h("bdi", null, name), " ", h("b", null, wins), " ")),
  ]);
  const update = () =>
    draw(room.info.score.filter(({ player }, i) => i < MOST_SHOWN || (player && player === room.player?.id)));
  return { el, update };
}
