/** A numbered deal: its cards, its best times, and ways to play it. */

import { deal, MAX_DEAL, parseDeal } from "../engine/deals.js";
import { readDeal } from "../net/api.js";
import { Refusal } from "../net/protocol.js";
import { ghostLink } from "../room/ghosts.js";
import { hostRoom, practise } from "../room/opening.js";
import { BoardView } from "../table/board-view.js";
import { describePile } from "../table/piles.js";
import { bestTime, sightNote } from "../ui/best-times.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { loading, pagedTable, pageHead, panel } from "../ui/layout.js";
import { playerLink } from "../ui/people.js";
import { setTitle } from "../ui/router.js";

/**
 * @import { BestTime } from "../net/types.js"
 * @import { Visit } from "../ui/router.js"
 */

/** @type {[string, string][]} */
const COLUMNS = [
  ["Place", "place-column"],
  ["Player", "grow"],
  ["Time", "number"],
  ["Moves", "number extra"],
  ["Ghost", "number acts"],
];

/** @param {Visit} visit */
export async function dealPage({ el, params, signal }) {
  const number = parseDeal(params.number);
  if (!number) {
    throw new Refusal("not_found", `deals are numbered from 1 to ${MAX_DEAL.toLocaleString("en")}`);
  }
  fill(el, loading("Loading…"));
  const { winnable, total, best } = await readDeal(number);
  if (signal.aborted) return;
  setTitle(`Deal #${number}`);

  const [view, board] = [new BoardView(signal), deal(number)];
  view.show(board);
  const label = board
    .slice(0, 8)
    .map((_, place) => describePile(board, place))
    .join(". ");
  const more = async (/** @type {number} */ offset) => rows((await readDeal(number, offset)).best, offset);
  const times = total
    ? pagedTable(COLUMNS, rows(best, 0), total, more)
    : h("p", "empty", h("b", null, "No times yet"), "A win without hints sets one.");
  const head = pageHead(
    `Deal #${number}`,
    winnable === null
      ? "Beyond the first million, so it may or may not be winnable."
      : winnable
        ? "This deal can be won."
        : "This deal cannot be won.",
    button("Practise", () => practise(number), { kind: "primary", icon: "cards" }),
    button("Race friends on it", () => hostRoom({ deal: number })),
  );
  fill(
    el,
    h(
      "div",
      "page",
      head,
      h(
        "div",
        "deal",
        h("div", { class: "felt", role: "img", "aria-label": label }, view.el),
        panel("Best times", times, total > 0 && sightNote()),
      ),
    ),
  );
}

/** @param {BestTime[]} best @param {number} offset */
function rows(best, offset) {
  return best.map((time, i) => [
    offset + i + 1,
    playerLink(time.name),
    bestTime(time),
    time.moves,
    ghostLink(`Race the ghost of ${time.name}`, time),
  ]);
}
