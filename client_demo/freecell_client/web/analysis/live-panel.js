/** The splits and the feed beside the boards. It is hidden until it has something to say. */

import { fill, h, keyedList, setText } from "../ui/dom.js";
import { span } from "../ui/wording.js";
import { keyOf } from "./commentary.js";
import { feedLine } from "./feed.js";
import { splitRows, splitsTable } from "./splits.js";

/**
 * @import { Racer } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 * @import { Commentary, Happening } from "./commentary.js"
 */

const MOST_SPLITS = 3;

/** @param {Room} room @param {Commentary} commentary */
export function livePanel(room, commentary) {
  const [lag, splits] = [h("span", "muted"), h("div")];
  const feed = h("ol", { class: "feed", "aria-label": "Lead changes and dead ends, newest first" });
  const el = h(
    "section",
    { class: "panel live-analysis", hidden: true },
    h("div", "panel-head", h("h2", null, "Analysis"), lag),
    h("div", { class: "scroller", role: "group", "aria-label": "Analysis", tabindex: 0 }, splits, feed),
  );
  const drawFeed = keyedList(feed, keyOf, (/** @type {Happening} */ happening) => {
    const racer = room.mirror.racers.get(happening.seat);
    return { el: racer ? feedLine(happening, racer) : h("li", { hidden: true }) };
  });
  /** @type {Happening[]} */
  let happenings = [];
  let table = "";

  /** @param {Racer[]} order */
  function update(order) {
    const delay = room.mirror.sight === "delayed" && room.info.settings.spectator_delay;
    setText(lag, delay ? `${span(delay)} behind, like the boards` : "");
    const rows = splitRows(order, commentary.splits, MOST_SPLITS).filter(({ times }) => times[0] !== null);
    const wanted = rows.map(({ racer, times, best }) => [racer.seat, times, best]).join();
    if (wanted !== table) {
      table = wanted;
      fill(splits, rows.length > 0 && splitsTable(rows));
    }
    if (happenings !== commentary.happenings) {
      happenings = commentary.happenings;
      drawFeed([...happenings].reverse());
    }
    el.toggleAttribute("hidden", !rows.length && !happenings.length);
  }
  return { el, update };
}
