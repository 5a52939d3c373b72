/** A player and their races, newest first. */

import { readPlayer } from "../net/api.js";
import { linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { loading, pagedTable, pageHead, panel } from "../ui/layout.js";
import { avatar, tag } from "../ui/people.js";
import { setTitle } from "../ui/router.js";
import { counted, day, ordinal, outcome } from "../ui/wording.js";

/**
 * @import { PastRace } from "../net/protocol.js"
 * @import { Visit } from "../ui/router.js"
 */

/** @type {[string, string][]} */
const COLUMNS = [
  ["Place", ""],
  ["Deal", "grow"],
  ["Result", "number"],
  ["Moves", "number extra"],
  ["Date", "number extra"],
  ["Replay", "number"],
];

/** @param {Visit} visit */
export async function playerPage({ el, params, signal }) {
  fill(el, loading("Loading…"));
  const { name, bot, total, races } = await readPlayer(params.name);
  if (signal.aborted) return;
  setTitle(name);
  const more = async (/** @type {number} */ offset) => (await readPlayer(name, offset)).races.map(raceRow);
  const list = total
    ? pagedTable(COLUMNS, races.map(raceRow), total, more)
    : h("p", "empty", h("b", null, "No races yet"), "A race appears here when it ends.");
  const title = h("span", "titled", avatar(name, bot), h("bdi", null, name), bot && tag("Bot"));
  fill(el, h("div", "page narrow", pageHead(title, counted(total, "race")), panel("Races", list)));
}

/** @param {PastRace} past */
function raceRow({ race, deal, ended_at, racers, result }) {
  const won = racers > 1 && result.place === 1 && result.status === "finished";
  const place = racers > 1 ? `${ordinal(result.place ?? 0)} of ${racers}` : "Solo";
  return [
    h("a", { href: `/r/${race}`, class: won ? "tag gold" : "tag" }, place),
    h("a", { href: `/d/${deal}`, class: "name" }, `#${deal}`),
    outcome(result),
    result.moves,
    day(ended_at),
    linkButton(`Replay race ${race}`, `/r/${race}/replay`, { icon: "play", bare: true, kind: "quiet small" }),
  ];
}
