/** A player's recent winning times, as bars against their median. */

import { fill, h, svg, watchSize } from "./dom.js";
import { clock, raceTime } from "./wording.js";

const MARGIN = { top: 8, bottom: 22, left: 50 };
/** A game that was left open over lunch would flatten the rest, so bars stop at this many medians. */
const MOST_MEDIANS = 3;
const WIDEST_BAR = 28;
/** Of the width that each win has. */
const BAR_SHARE = 0.7;

/** @param {number[]} times Oldest first. @param {number} median @param {AbortSignal} signal */
export function timesChart(times, median, signal) {
  const [fastest, slowest] = [Math.min(...times), Math.max(...times)];
  const label =
    `The last ${times.length} timed wins: fastest ${raceTime(fastest)}, ` +
    `slowest ${raceTime(slowest)}, latest ${raceTime(times[times.length - 1])}.`;
  const plot = h("div", { class: "plot", role: "img", "aria-label": label });
  const top = Math.max(1, Math.ceil(Math.min(slowest, MOST_MEDIANS * median) / 1000)) * 1000;

  watchSize(plot, signal, (width, height) => {
    const floor = height - MARGIN.bottom;
    const y = (/** @type {number} */ ms) => floor - (Math.min(ms, top) / top) * (floor - MARGIN.top);
    const across = (/** @type {number} */ ms) => `M${MARGIN.left} ${y(ms)}H${width}`;
    const step = (width - MARGIN.left) / times.length;
    const wide = Math.min(WIDEST_BAR, step * BAR_SHARE);
    const grid = [0, top].flatMap((ms) => [
      svg("path", { class: "rule", d: across(ms) }),
      svg(
        "text",
        { x: MARGIN.left - 8, y: y(ms), dy: 4, "text-anchor": "end" },
        clock(ms),
        ms === top && slowest > top && "+",
      ),
    ]);
    const bars = times.map((ms, i) => {
      const x = MARGIN.left + (i + 0.5) * step - wide / 2;
      return svg(
        "rect",
        { x, y: y(ms), width: wide, height: floor - y(ms) },
        svg("title", null, raceTime(ms)),
      );
    });
    fill(
      plot,
      svg(
        "svg",
        { width, height, "aria-hidden": "true" },
        grid,
        bars,
        svg("path", { class: "median", d: across(median) }),
        svg("text", { x: MARGIN.left, y: height - 4 }, "Earlier"),
        svg("text", { x: width, y: height - 4, "text-anchor": "end" }, "Latest"),
      ),
    );
  });
  const legend = [h("li", null, "Time of each win"), h("li", "median", "Median")];
  return h("div", "chart times-chart", plot, h("ul", "legend", legend));
}
