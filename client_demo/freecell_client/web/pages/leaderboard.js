/** The rated players, highest first. */

import { readLeaderboard } from "../net/api.js";
import { quickLink } from "../room/quick.js";
import { FIRST_RATING, RATED_DELAY } from "../state/rated.js";
import { fill, h } from "../ui/dom.js";
import { loading, pagedTable, pageHead, panel } from "../ui/layout.js";
import { LEADER_COLUMNS, leaderRow } from "../ui/leaders.js";
import { HELD_BACK, ownRating, PROVISIONAL } from "../ui/ratings.js";
import { setTitle } from "../ui/router.js";
import { counted } from "../ui/wording.js";

/** @import { Visit } from "../ui/router.js" */

/** @param {Visit} visit */
export async function leaderboardPage({ el, signal }) {
  fill(el, loading("Loading…"));
  const { total, players } = await readLeaderboard();
  if (signal.aborted) return;
  setTitle("Leaderboard");
  const more = async (/** @type {number} */ offset) => (await readLeaderboard(offset)).players.map(leaderRow);
  const list = total
    ? [
        pagedTable(LEADER_COLUMNS, players.map(leaderRow), total, more),
        h("p", "muted fine", PROVISIONAL, " ", HELD_BACK),
      ]
    : h(
        "p",
        "empty",
        h("b", null, "Nobody has a rating yet"),
        "Win a quick race, and the top spot is yours.",
      );
  const head = pageHead(
    "Leaderboard",
    [h("span", null, counted(total, "rated player")), ownRating()],
    quickLink("Quick race"),
  );
  const how = panel(
    "How ratings work",
    h(
      "p",
      "muted",
      `Everyone begins at ${FIRST_RATING}. You gain by finishing ahead of others, and more if they are rated higher. ± is the uncertainty, which shrinks as you race.`,
    ),
    h(
      "p",
      "muted",
      `Every quick race is rated. So is any race of two or more people on a drawn deal, with no bots, ghosts or hints, with rivals' boards hidden, and with spectators ${RATED_DELAY} s or more behind.`,
    ),
  );
  fill(el, h("div", "page narrow", head, h("section", "panel leaders", list), how));
}
