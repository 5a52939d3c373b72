/** What the follow view says while it shows no game. */

import { tournamentUrl } from "../net/tournaments.js";
import { pairing } from "../tournament/wording.js";
import { linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { invitationPanel } from "../ui/invitation.js";

/** @import { Tournament } from "../state/tournament.js" */

const MOST_LISTED = 8;

/**
 * @param {Tournament} t
 * @param {string | null} pinned
 * @param {string | null} ownRace The game that the viewer is racing in.
 */
export function interval(t, pinned, ownRace) {
  const [title, detail] = wordsFor(t, pinned, ownRace);
  const playing = t.isOver || ownRace ? [] : t.info.matches.filter(({ status }) => status === "playing");
  const rows = playing
    .slice(0, MOST_LISTED)
    .map((match) => h("li", null, h("span", "who", pairing(t, match)), h("span", "muted", match.title)));
  const actions = [
    ownRace && linkButton("Go to your race", `/r/${ownRace}`, { kind: "primary large", key: "race" }),
    linkButton("Tournament", `/t/${t.code}`, { icon: "trophy", kind: "large", key: "tournament" }),
    t.info.phase === "finished" &&
      t.info.next_stage &&
      linkButton("Knockout", `/t/${t.info.next_stage}`, { icon: "arrow", kind: "large", key: "knockout" }),
  ];
  return [
    h(
      "section",
      "felt stack interval",
      t.info.champion !== null && icon("trophy"),
      h("bdi", "eyebrow", t.info.name),
      h("h1", null, title),
      h("p", "lead", detail),
      h("div", "row", actions),
      t.isSigningUp &&
        invitationPanel("Come along", "tournament", `/t/${t.code}`, `${tournamentUrl(t.code)}/qr.svg`),
    ),
    rows.length > 0 && h("section", "panel", h("h2", null, "Matches to come"), h("ul", "rows coming", rows)),
  ];
}

/** @param {Tournament} t @param {string | null} pinned @param {string | null} ownRace */
function wordsFor(t, pinned, ownRace) {
  const { phase, paused, champion } = t.info;
  if (ownRace) return ["You are racing", "This page shows no boards until your own game is over."];
  if (phase === "cancelled") return ["The tournament was cancelled", "There will be no more games."];
  if (phase === "finished" && t.info.next_stage) {
    return ["The groups are over", "This page goes on to the knockout when that starts."];
  }
  if (phase === "finished") {
    const title =
      champion === null ? "The tournament is over" : [h("bdi", null, champion), " is the champion"];
    return [title, "Every game has been played. Their replays are on the tournament's page."];
  }
  if (t.isSigningUp) return ["Play has not begun", "The first game appears here when it starts."];
  if (paused) return ["The tournament is paused", "The next game appears here when play resumes."];
  if (pinned !== null) return [`Waiting for match ${pinned}`, "Its next game appears here when it starts."];
  return ["No game is on", "The next one appears here when it starts."];
}
