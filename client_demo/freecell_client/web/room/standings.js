/** Live standings: a row for each racer, best first. */

import { h, keyedList, setText } from "../ui/dom.js";
import { progressBar, racerName, tag } from "../ui/people.js";
import { counted, outcome } from "../ui/wording.js";

/**
 * @import { Racer } from "../net/protocol.js"
 * @import { Room } from "../state/room.js"
 */

/** @param {Room} room @param {Racer} racer */
export function isAway(room, racer) {
  return !racer.strength && racer.seat !== room.seat && room.online !== null && !room.online.has(racer.player);
}

/** @param {Room} room @param {string} label */
export function standingsList(room, label = "Standings") {
  const el = h("ol", { class: "standings", "aria-label": label, tabindex: 0 });
  const update = keyedList(el, (/** @type {Racer} */ racer) => racer.seat, (first) => {
    const you = first.seat === room.seat;
    const [place, score, away, hints] = [h("span", "place"), h("span", "score"), tag("Away", "warn"), tag("")];
    const bar = progressBar(first.name);
    const who = racerName(first, { you });
    who.append(away, hints);
    return {
      el: h("li", you ? "is-you" : null, place, who, score, bar.el),
      update(racer) {
        setText(place, racer.status === "waiting" ? "" : (racer.place ?? ""));
        setText(score, outcome(racer));
        setText(hints, counted(racer.hints, "hint"));
        hints.hidden = !racer.hints;
        away.hidden = racer.status !== "racing" || !isAway(room, racer);
        score.classList.toggle("won", racer.status === "finished");
        bar.update(racer.cards_home);
      },
    };
  });
  return { el, update };
}
