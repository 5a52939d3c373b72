/** Cards home over time, a line for each racer. */

import { fill, h, svg, watchSize } from "../ui/dom.js";
import { hueOf, HUES, racerWords } from "../ui/people.js";
import { clock, outcome } from "../ui/wording.js";

/**
 * @import { Racer } from "../net/types.js"
 * @import { Playback } from "../state/playback.js"
 */

const MOST_NAMED = 5;
const MARGIN = { top: 12, right: 14, bottom: 26, left: 30 };
const TICK_SECONDS = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 1800, 3600, 14_400, 43_200];

/**
 * The leaders and `ownSeat` get a colour, and the rest are grey.
 * @param {Playback} playback
 * @param {number | null} ownSeat
 * @param {AbortSignal} signal
 */
export function progressChart(playback, ownSeat, signal) {
  const racers = playback.race.standings;
  const named = racers.filter((racer, i) => i < MOST_NAMED || racer.seat === ownSeat);
  const hues = distinctHues(named);
  const summary = named.map((racer) => `${racerWords(racer)}: ${outcome(racer)}`).join("; ");
  const plot = h("div", { class: "plot", role: "img", "aria-label": `Cards home over time. ${summary}` });
  const { starts_at, ends_at } = playback.race;
  const duration = Math.max(1000, playback.duration, (ends_at ?? 0) - (starts_at ?? 0));

  watchSize(plot, signal, (width, height) => {
    const x = (/** @type {number} */ ms) =>
      (MARGIN.left + (ms / duration) * (width - MARGIN.left - MARGIN.right)).toFixed(1);
    const y = (/** @type {number} */ home) =>
      (MARGIN.top + (1 - home / 52) * (height - MARGIN.top - MARGIN.bottom)).toFixed(1);
    const tick = (TICK_SECONDS.find((seconds) => duration / 1000 / seconds <= width / 80) ?? 86_400) * 1000;
    const times = Array.from({ length: Math.floor(duration / tick) + 1 }, (_, i) => i * tick);

    /** @param {Racer} racer */
    function line(racer) {
      const actions = playback.runs.get(racer.seat) ?? [];
      const changes = actions.filter((action, i) => action.cards_home !== (actions[i - 1]?.cards_home ?? 0));
      const end = racer.status === "unfinished" ? duration : (actions.at(-1)?.time_ms ?? 0);
      const d = `M${x(0)} ${y(0)}${changes.map((action) => `H${x(action.time_ms)}V${y(action.cards_home)}`).join("")}H${x(end)}`;
      const hue = hues.get(racer.seat);
      const dot = hue !== undefined && svg("circle", { cx: x(end), cy: y(racer.cards_home), r: 4 });
      return svg(
        "g",
        hue === undefined ? "line" : `line named hue-${hue}`,
        svg("title", null, racerWords(racer)),
        svg("path", { d }),
        dot,
      );
    }

    const grid = [0, 13, 26, 39, 52].flatMap((home) => [
      svg("path", { class: "rule", d: `M${x(0)} ${y(home)}H${x(duration)}` }),
      svg("text", { x: MARGIN.left - 8, y: y(home), dy: 4, "text-anchor": "end" }, home),
    ]);
    const labels = times.map((ms) =>
      svg("text", { x: x(ms), y: height - 6, "text-anchor": "middle" }, clock(ms)),
    );
    const backToFront = [...racers.filter((racer) => !named.includes(racer)), ...[...named].reverse()];
    fill(plot, svg("svg", { width, height, "aria-hidden": "true" }, grid, labels, backToFront.map(line)));
  });

  const legend = named.map((racer) =>
    h("li", `hue-${hues.get(racer.seat)}`, h("bdi", "name", racerWords(racer))),
  );
  const rest = racers.length - named.length;
  return h("div", "chart", plot, h("ul", "legend", legend, rest > 0 && h("li", null, `${rest} more`)));
}

/** By seat, each racer's own colour, or the next free one. @param {Racer[]} racers */
function distinctHues(racers) {
  /** @type {Map<number, number>} */
  const hues = new Map();
  for (const { seat, name } of racers) {
    let hue = hueOf(name);
    while ([...hues.values()].includes(hue)) hue = (hue + 1) % HUES;
    hues.set(seat, hue);
  }
  return hues;
}
