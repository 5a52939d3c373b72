/** All of a match's games and, for an organiser, what can be done about it. */

import { button, linkButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redrawing, within } from "../ui/dom.js";
import { openCorrection, openReplayOrder } from "./amending.js";
import { deadline } from "../ui/deadline.js";
import { openExtension } from "./organiser-controls.js";
import { drawLines, gameLink, linesOf } from "./match-card.js";
import { verdict } from "./wording.js";

/**
 * @import { Match } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 */

/** @param {Tournament} t @param {string} id @param {AbortSignal} signal */
export function openMatch(t, id, signal) {
  const body = h("div", "stack");
  const dialog = openDialog(`${t.match(id)?.title} · ${id}`, body);
  /** @param {() => void} open */
  const instead = (open) => () => {
    dialog.close();
    open();
  };
  const draw = redrawing(body, (/** @type {Match} */ match) => [
    h("div", "slots large", drawLines(linesOf(t, match))),
    verdict(match) && h("p", "muted", verdict(match)),
    match.interrupted && h("p", "callout", "The server was out for part of a game in this match."),
    h("div", "row", games(t, match)),
    t.isOrganiser && t.info.phase !== "cancelled" && controls(t, match, instead),
  ]);
  function update() {
    const match = t.match(id);
    if (match) draw(match);
    else dialog.close();
  }
  const life = within(signal);
  t.listen(update, life.signal);
  dialog.closed.then(() => life.abort());
  update();
}

/** @param {Tournament} t @param {Match} match */
function games(t, match) {
  return match.races.map((race, i) => {
    const { verb, href } = gameLink(t, match, race);
    const icon = verb === "Watch" ? "eye" : "play";
    return linkButton(`${verb} game ${i + 1}`, href, { icon, kind: "small", key: `game-${i}` });
  });
}

/** @param {Tournament} t @param {Match} match @param {(open: () => void) => () => void} instead */
function controls(t, match, instead) {
  const { no_show_at } = match;
  const isAhead = !match.begun && no_show_at !== null && no_show_at > t.connection.now();
  /** @param {string} label @param {(t: Tournament, match: Match) => void} open */
  const act = (label, open) =>
    button(
      label,
      instead(() => open(t, match)),
      { key: label },
    );
  return h(
    "section",
    "stack ruled",
    h("h3", null, "As an organiser"),
    isAhead &&
      h("p", "muted", "The room is open, and ", deadline(t.connection, no_show_at), " is left to get ready."),
    h(
      "div",
      "choices",
      no_show_at !== null && act("Extend the deadline", openExtension),
      act(match.status === "done" ? "Correct the result" : "Set the result", openCorrection),
      act("Have it replayed", openReplayOrder),
    ),
  );
}
