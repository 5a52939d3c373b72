/** A replay's dead ends and lead changes: marks along its scrubber, and a list that jumps to each. */

import { fill, h } from "../ui/dom.js";
import { hueOf } from "../ui/people.js";
import { clock } from "../ui/wording.js";
import { feedLine } from "./feed.js";

/**
 * @import { RaceAnalysis, Racer } from "../net/types.js"
 * @import { Playback } from "../state/playback.js"
 * @import { Happening } from "./commentary.js"
 * @typedef {{ happening: Happening, racer: Racer, from: number, to: number }} Moment
 */

/**
 * The dead ends of `seats` and everyone's lead changes, in order.
 * @param {RaceAnalysis} analysis
 * @param {Racer[]} racers
 * @param {Set<number>} seats
 * @returns {Moment[]}
 */
function momentsOf({ players, lead_changes }, racers, seats) {
  /** @param {Happening} happening @param {number} from @param {number} to */
  const moment = (happening, from, to) =>
    racers.filter(({ seat }) => seat === happening.seat).map((racer) => ({ happening, racer, from, to }));
  const leads = (racers.length > 1 ? lead_changes : []).flatMap((change) =>
    moment({ kind: "lead", ...change }, change.time_ms, change.time_ms),
  );
  const deadEnds = players
    .filter(({ seat }) => seats.has(seat))
    .flatMap(({ seat, dead_ends }) =>
      dead_ends.flatMap(({ n, words, time_ms, stayed_ms }) =>
        moment({ kind: "dead_end", seat, n, words }, time_ms, time_ms + stayed_ms),
      ),
    );
  return [...leads, ...deadEnds].sort((a, b) => a.from - b.from);
}

/** @param {Playback} playback @param {(moment: Moment) => void} jump */
export function timeline({ race, duration }, jump) {
  const marks = h("div", { class: "marks", "aria-hidden": "true" });
  const list = h("ol", "feed scroller");
  const panel = h("section", { class: "panel moments", hidden: true }, h("h2", null, "Turning points"), list);
  let drawn = "";

  /** @param {Moment} moment */
  function mark({ happening, racer, from, to }) {
    const el = h("span", { class: `hue-${hueOf(racer.name)}`, "data-kind": happening.kind });
    el.style.left = `${(100 * from) / duration}%`;
    el.style.width = `${(100 * (Math.min(to, duration) - from)) / duration}%`;
    return el;
  }

  /** @param {Moment} moment */
  function entry(moment) {
    const { happening, racer, from } = moment;
    const line = feedLine(happening, racer);
    if (happening.kind !== "lead") line.append(h("span", "score", clock(from)));
    return fill(line, h("button", { type: "button", onclick: () => jump(moment) }, [...line.childNodes]));
  }

  /** @param {RaceAnalysis} analysis @param {Set<number>} seats */
  function update(analysis, seats) {
    const moments = momentsOf(analysis, race.standings, seats);
    const wanted = JSON.stringify(moments);
    if (wanted === drawn) return;
    drawn = wanted;
    fill(marks, moments.map(mark));
    fill(list, moments.map(entry));
    panel.hidden = !moments.length;
  }
  return { marks, panel, update };
}
