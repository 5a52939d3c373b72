/** Draws an overlay's scene on dark plates, which can be read over any picture. */

import { motionIsReduced } from "../ui/appearance.js";
import { fill, h, keyedList, redrawing, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { progressBar } from "../ui/people.js";

/** @import { Line, Scene } from "./scenes.js" */

const SLIDE_MS = 450;
/** Rows keep their order for this long after a change, so that a crowd can be read. */
const STEADY_MS = 900;
/** A champion's name with more characters is set smaller, to leave room for the rows. */
const LONG_NAME = 14;

/** @param {number} most How many rows it has room for. */
export function scoreboard(most) {
  const [eyebrow, title, figure, caption] = [h("bdi", "eyebrow"), h("h1"), h("b"), h("span")];
  const list = h("ol", { "aria-label": "Standings" });
  const [crown, rest] = [h("p", "plate crowned"), h("p", "plate rest")];
  const clock = h("div", { class: "gauge", role: "timer" }, figure, caption);
  const head = h("div", "plate heading", h("div", null, eyebrow, title), clock);
  const el = h("div", { class: "scoreboard", hidden: true }, head, crown, list, rest);
  const drawCrown = redrawing(crown, (/** @type {string} */ name) =>
    name ? [icon("trophy"), h("span", null, h("small", null, "Champion"), h("bdi", "name", name))] : null,
  );
  const drawRows = keyedList(list, (/** @type {Line} */ line) => line.key, row);
  let [order, orderedAt] = ["", -Infinity];

  /** @param {Line[]} lines */
  function arrange(lines) {
    const wanted = lines.map((line) => line.key).join();
    if (wanted === order) return drawRows(lines);
    if (performance.now() - orderedAt < STEADY_MS) return;
    [order, orderedAt] = [wanted, performance.now()];
    const before = [...list.children];
    drawRows(lines);
    if (!motionIsReduced()) [...list.children].forEach((each, i) => slide(each, before.indexOf(each), i));
  }

  /** @param {Scene | null} scene */
  function update(scene) {
    el.hidden = !scene;
    if (!scene) return;
    // A new scene does not wait for the rows of the last to settle.
    if (scene.title !== title.textContent) orderedAt = -Infinity;
    setText(eyebrow, scene.eyebrow);
    setText(title, scene.title);
    setText(figure, scene.figure ?? "");
    setText(caption, scene.caption ?? "");
    drawCrown(scene.champion ?? "");
    crown.classList.toggle("long", (scene.champion ?? "").length > LONG_NAME);
    list.classList.toggle("unplaced", !scene.lines.some((line) => line.place));
    arrange(scene.lines.slice(0, most));
    setText(rest, scene.lines.length > most ? `and ${scene.lines.length - most} more` : "");
  }
  return { el, update };
}

/** @param {Element} el @param {number} from Its old row, or -1 if it is new. @param {number} to */
function slide(el, from, to) {
  if (from === to) return;
  const start = from < 0 ? { opacity: 0, translate: "-1em 0" } : { translate: `0 ${(from - to) * 100}%` };
  // Whoever gains a place passes in front.
  const zIndex = from > to ? 2 : 1;
  el.animate(
    [
      { ...start, zIndex },
      { opacity: 1, translate: "0 0", zIndex },
    ],
    { duration: SLIDE_MS, easing: "ease-in-out" },
  );
}

/** @param {Line} first */
function row(first) {
  const [place, who, score] = [h("span", "place"), h("span", "who"), h("span", "score")];
  const bar = progressBar(first.name);
  const plate = h("div", "plate", place, who, score, first.home !== null && bar.el);
  let drawn = "";
  return {
    el: h("li", null, plate),
    /** @param {Line} line */
    update(line) {
      const wanted = JSON.stringify(line);
      if (wanted === drawn) return;
      drawn = wanted;
      setText(place, line.place ?? "");
      fill(who, h("bdi", "name", line.name), line.label && h("span", "tag", line.label));
      setText(score, line.score);
      bar.update(line.home ?? 0);
      plate.dataset.standing = line.standing;
    },
  };
}
