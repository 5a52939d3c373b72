/** Standings and progress on a transparent page, for a browser source in OBS. It needs no one to tend it. */

import { roomCode } from "../net/protocol.js";
import { plainScene } from "../streams/scenes.js";
import { scoreboard } from "../streams/scoreboard.js";
import { sourceOf } from "../streams/sources.js";
import { every, fill, h } from "../ui/dom.js";
import { setTitle } from "../ui/router.js";

/** @import { Visit } from "../ui/router.js" */

const TICK_MS = 100;
const CORNERS = ["top-left", "top-right", "bottom-left", "bottom-right"];

/** @param {Visit} visit */
export function overlayPage({ el, params, signal }) {
  const query = new URLSearchParams(location.search);
  /** @param {string} name @param {number} usual @param {number} least @param {number} most */
  const number = (name, usual, least, most) =>
    Math.min(most, Math.max(least, Number(query.get(name)) || usual));
  const code = roomCode(params.code);
  const source = code
    ? sourceOf(code, query.get("match")?.toUpperCase() || null, signal)
    : () => plainScene("That is not a code: a code is like K7QX4M");
  const board = scoreboard(Math.floor(number("rows", 8, 1, 64)));
  const corner = CORNERS.find((each) => each === query.get("corner")) ?? CORNERS[0];
  const overlay = h("div", { class: "overlay", "data-corner": corner }, board.el);
  overlay.style.setProperty("--scale", String(number("scale", 1, 0.5, 4)));
  document.documentElement.classList.add("see-through");
  signal.addEventListener("abort", () => document.documentElement.classList.remove("see-through"));
  setTitle("Overlay");
  fill(el, overlay);
  every(TICK_MS, signal, () => board.update(source()));
}
