/** Rows of the leaderboard, and its top for the front page. */

import { readLeaderboard } from "../net/api.js";
import { identity } from "../state/identity.js";
import { attempt, linkButton } from "./controls.js";
import { h } from "./dom.js";
import { dataTable } from "./layout.js";
import { avatar, playerLink, tag } from "./people.js";
import { ratingFigure } from "./ratings.js";

/** @import { RankedPlayer } from "../net/types.js" */

const ON_THE_FRONT_PAGE = 3;

/** @type {[string, string][]} */
export const LEADER_COLUMNS = [
  ["Rank", "place-column"],
  ["Player", "grow"],
  ["Races", "number extra muted"],
  ["Rating", "number"],
];

/** @param {RankedPlayer} player */
export function leaderRow({ rank, name, rating, uncertainty, races, provisional, held_back }) {
  return [
    h("span", `rank rank-${rank}`, rank),
    h("span", "who", avatar(name), playerLink(name), name === identity()?.name && tag("You", "you")),
    races,
    h(
      "div",
      null,
      h(
        "span",
        "estimate",
        ratingFigure(rating - held_back, provisional),
        " ",
        h("small", "muted", `±${uncertainty}`),
      ),
      held_back > 0 && h("small", "under", `+${held_back} held back`),
    ),
  ];
}

/** For the front page. */
export function leadersTeaser() {
  const words = h(
    "div",
    null,
    h("h2", null, "Leaderboard"),
    h("p", "muted fine", "Every quick race counts towards your rating."),
  );
  const all = linkButton("All ratings", "/leaderboard", { kind: "small" });
  const el = h("section", "panel leaders", h("div", "row between", words, all));
  async function load() {
    const { players } = await readLeaderboard(0, ON_THE_FRONT_PAGE);
    if (players.length) el.append(dataTable(LEADER_COLUMNS, players.map(leaderRow)).el);
  }
  // The room list already says when the server cannot be reached.
  attempt(load, () => {});
  return el;
}
