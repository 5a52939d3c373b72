/** Live standings: a row for each racer, best first. */

import { isScripted } from "../state/rated.js";
import { every, h, keyedList, setText } from "../ui/dom.js";
import { progressBar, racerName, tag } from "../ui/people.js";
import { counted, outcome } from "../ui/wording.js";

/**
 * @import { Racer } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 */

const CROWD = 12;
const STEADY_MS = 400;

/** @param {Room} room @param {Racer} racer */
export function isAway(room, racer) {
  return (
    !isScripted(racer) && racer.seat !== room.seat && room.online !== null && !room.online.has(racer.player)
  );
}

/**
 * A function that gives the standings. In a crowd they change too fast to read, so there they hold still
 * for a moment at a time, and `changed` is called when they move on.
 * @param {Room} room
 * @param {AbortSignal} signal
 * @param {() => void} changed
 */
export function steadyStandings(room, signal, changed) {
  let order = room.standings;
  every(STEADY_MS, signal, () => {
    if (order.length <= CROWD) return;
    order = room.standings;
    changed();
  });
  return () => {
    if (order.length <= CROWD) order = room.standings;
    return order;
  };
}

/** @param {Room} room @param {string} label */
export function standingsList(room, label = "Standings") {
  const el = h("ol", { class: "standings", "aria-label": label, tabindex: 0 });
  const update = keyedList(
    el,
    (/** @type {Racer} */ racer) => racer.seat,
    (first) => {
      const you = first.seat === room.seat;
      const [place, score, away, hints] = [
        h("span", "place"),
        h("span", "score"),
        tag("Away", "warn"),
        tag(""),
      ];
      const bar = progressBar(first.name);
      const who = racerName(first, { you });
      who.append(away, hints);
      let drawn = "";
      return {
        el: h("li", you ? "is-you" : null, place, who, score, bar.el),
        update(racer) {
          const state = [
            racer.place,
            racer.status,
            racer.cards_home,
            racer.hints,
            isAway(room, racer),
          ].join();
          if (state === drawn) return;
          drawn = state;
          setText(place, racer.status === "waiting" ? "" : (racer.place ?? ""));
          setText(score, outcome(racer));
          setText(hints, counted(racer.hints, "hint"));
          hints.hidden = !racer.hints;
          away.hidden = racer.status !== "racing" || !isAway(room, racer);
          score.classList.toggle("won", racer.status === "finished");
          bar.update(racer.cards_home);
        },
      };
    },
  );
  return { el, update };
}
