/** A rating race by race, in a band of its uncertainty. */

import { fill, h, svg, watchSize } from "./dom.js";
import { counted, day } from "./wording.js";

/** @import { RatingPoint } from "../net/types.js" */

const MARGIN = { top: 12, right: 10, bottom: 26, left: 42 };
const STEPS = [10, 25, 50, 100, 200, 250, 500, 1000];
const MOST_RULES = 5;
/** With more points than this, only the last is a dot. */
const MOST_DOTS = 25;

/** @param {RatingPoint[]} points Oldest first, and at least one. @param {AbortSignal} signal */
export function ratingChart(points, signal) {
  const [first, last] = [points[0], points[points.length - 1]];
  const ratings = points.map(({ rating }) => rating);
  const label =
    `Rating after each of ${counted(points.length, "race")}: first ${first.rating}, ` +
    `lowest ${Math.min(...ratings)}, highest ${Math.max(...ratings)}, now ${last.rating}.`;
  const plot = h("div", { class: "plot", role: "img", "aria-label": label });
  const lowest = Math.min(...points.map(({ rating, uncertainty }) => rating - uncertainty));
  const highest = Math.max(...points.map(({ rating, uncertainty }) => rating + uncertainty));
  const step = STEPS.find((each) => (highest - lowest) / each < MOST_RULES) ?? 2000;
  const bottom = Math.floor(lowest / step) * step;
  const top = Math.max(bottom + step, Math.ceil(highest / step) * step);

  watchSize(plot, signal, (width, height) => {
    // One race alone is drawn across the whole width.
    const drawn = points.length > 1 ? points : [first, first];
    const x = (/** @type {number} */ i) =>
      (MARGIN.left + (i / (drawn.length - 1)) * (width - MARGIN.left - MARGIN.right)).toFixed(1);
    const y = (/** @type {number} */ rating) =>
      (MARGIN.top + ((top - rating) / (top - bottom)) * (height - MARGIN.top - MARGIN.bottom)).toFixed(1);
    const edge = (/** @type {number} */ side) =>
      drawn.map(({ rating, uncertainty }, i) => `${x(i)} ${y(rating + side * uncertainty)}`);
    const levels = Array.from({ length: (top - bottom) / step + 1 }, (_, i) => bottom + i * step);
    const end = x(drawn.length - 1);
    const grid = levels.flatMap((level) => [
      svg("path", { class: "rule", d: `M${x(0)} ${y(level)}H${end}` }),
      svg("text", { x: MARGIN.left - 8, y: y(level), dy: 4, "text-anchor": "end" }, level),
    ]);
    const dots = drawn.map(({ rating, uncertainty, ended_at }, i) =>
      svg(
        "circle",
        { cx: x(i), cy: y(rating), r: 4 },
        svg("title", null, `${day(ended_at)}: ${rating} ± ${uncertainty}`),
      ),
    );
    const [from, to] = [day(first.ended_at), day(last.ended_at)];
    fill(
      plot,
      svg(
        "svg",
        { width, height, "aria-hidden": "true" },
        grid,
        from !== to && svg("text", { x: x(0), y: height - 6 }, from),
        svg("text", { x: end, y: height - 6, "text-anchor": "end" }, to),
        svg("path", { class: "band", d: `M${[...edge(1), ...edge(-1).reverse()].join("L")}Z` }),
        svg("g", "line named", svg("path", { d: `M${edge(0).join("L")}` })),
        dots.slice(points.length > MOST_DOTS ? -1 : -points.length),
      ),
    );
  });
  const legend = [h("li", null, "After each rated race"), h("li", "band", "Uncertainty")];
  return h("div", "chart rating-chart", plot, h("ul", "legend", legend));
}
