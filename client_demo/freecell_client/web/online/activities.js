/** The way back to a player's own open races, rooms and events, whichever device they began on. */

import { linkButton } from "../ui/controls.js";
import { h, redrawing } from "../ui/dom.js";

/**
 * @import { Activity, Me } from "../net/types.js"
 * @import { Polled } from "../state/polled.js"
 */

/** @type {Record<string, string>} */
const PATHS = { room: "/r/", tournament: "/t/", trial: "/trials/" };

/** It hides while there are none. @param {Polled<Me | null>} me */
export function ownActivities(me) {
  const list = h("ul", "rows");
  const el = h("section", { class: "panel activities", hidden: true }, h("h2", null, "Yours"), list);
  const draw = redrawing(list, (/** @type {Activity[]} */ all) => all.map(activityRow));
  me.listen(() => {
    const known = me.latest?.activities.filter(({ kind }) => Object.hasOwn(PATHS, kind)) ?? [];
    draw(known.sort((a, b) => Number(b.urgent) - Number(a.urgent)));
    el.hidden = !known.length;
  });
  return el;
}

/** @param {Activity} activity */
function activityRow({ kind, code, name, text, urgent }) {
  // A room's plain link would seat a host who has chosen not to race. A racer gets their seat either way.
  const path = PATHS[kind] + code + (kind === "room" ? "?watch" : "");
  return h(
    "li",
    urgent ? "is-urgent" : null,
    h("div", "about", h("bdi", "name", name), h("span", "part", text)),
    linkButton(kind === "room" ? "Go back in" : "Open", path, {
      kind: urgent ? "primary small" : "small",
      key: `${kind}-${code}`,
    }),
  );
}
