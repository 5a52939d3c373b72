/** Who is here and ready, in a room whose seats were given out beforehand. */

import { h, redrawing } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { panel } from "../ui/layout.js";
import { racerAvatar, racerName, tag } from "../ui/people.js";
import { isAway } from "./standings.js";

/**
 * @import { Racer } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 */

/** Call `update` when the room changes. @param {Room} room */
export function rollCall(room) {
  const seats = h("ul", "rows seats");
  const draw = redrawing(seats, (/** @type {[Racer, boolean, boolean][]} */ rows) =>
    rows.map(([racer, you, away]) =>
      h(
        "li",
        null,
        racerAvatar(racer),
        racerName(racer, { you }),
        racer.ready
          ? h("span", "is-ready", icon("check"), "Ready")
          : away
            ? tag("Not here", "warn")
            : h("span", "muted unready", "Not ready"),
      ),
    ),
  );
  const el = panel("Racers", seats);
  el.classList.add("racers");
  const update = () =>
    draw(room.racers.map((racer) => [racer, racer.seat === room.seat, isAway(room, racer)]));
  return { el, update };
}
