/** Lead changes and dead ends, a line for each. */

import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { racerWords } from "../ui/people.js";
import { clock } from "../ui/wording.js";

/**
 * @import { Racer } from "../net/types.js"
 * @import { Happening } from "./commentary.js"
 */

/** @param {Racer} racer */
export const nameInText = (racer) => h("b", null, h("bdi", null, racerWords(racer)));

/** What happened, after the racer's name. @param {Happening} happening */
function deedOf(happening) {
  if (happening.kind === "lead") return `takes the lead with ${happening.cards_home} home`;
  if (happening.kind === "way_out") return "is out of the dead end";
  return `goes into a dead end with move ${happening.n}, ${happening.words}`;
}

/** @param {Happening} happening @param {Racer} racer */
export function feedLine(happening, racer) {
  return h(
    "li",
    { "data-kind": happening.kind },
    icon(/** @type {const} */ ({ lead: "crown", dead_end: "close", way_out: "undo" })[happening.kind]),
    h("span", null, nameInText(racer), ` ${deedOf(happening)}`),
    happening.kind === "lead" && h("span", "score", clock(happening.time_ms)),
  );
}
