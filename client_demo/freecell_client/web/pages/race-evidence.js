/** A finished race, as a moderator sees it. */

import { voidRaceDialog } from "../moderation/acts.js";
import { readRaceEvidence } from "../net/moderation.js";
import { linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { pageHead, panel } from "../ui/layout.js";
import { tag } from "../ui/people.js";
import { setTitle } from "../ui/router.js";
import { counted, ordinal } from "../ui/wording.js";
import { runRow, showEvidence, signsExplained } from "./moderation/evidence.js";
import { actButton, actRow, admitted, evidenceLink, token } from "./moderation/parts.js";

/**
 * @import { RaceEvidence } from "../net/types.js"
 * @import { Visit } from "../ui/router.js"
 * @import { Acting } from "./moderation/evidence.js"
 */

/** @param {Visit} visit */
export async function raceEvidencePage(visit) {
  if (!(await admitted(visit))) return;
  await showEvidence(visit, () => readRaceEvidence(visit.params.code, token()), draw);
}

/** @param {RaceEvidence} evidence @param {Acting} acting */
function draw({ race, runs, acts, can_act }, { report, refresh, closedReport }) {
  setTitle(`Evidence on race ${race}`);
  const isVoid = acts.some(({ act }) => act === "void_race");
  const head = pageHead(
    `Race ${race}`,
    [h("span", null, counted(runs.length, "player")), isVoid && tag("Void", "warn")],
    linkButton("Results", `/r/${race}`),
    linkButton("Watch the replay", `/r/${race}/replay`, { icon: "play" }),
  );
  const rows = runs.map((run) =>
    runRow(
      run,
      run.place !== null && h("span", "muted", ordinal(run.place)),
      evidenceLink(run.player, report),
      run.player.bot && tag("Bot"),
    ),
  );
  const voids = acts.map((act) => actRow(act, refresh));
  const voiding = can_act
    ? [
        h("p", "muted", "To take one player out of all their races instead, press their name."),
        report && h("p", "muted", "Voiding closes the report that you came from."),
        h(
          "div",
          "row",
          actButton("Void the race", () => voidRaceDialog(race, report), closedReport),
        ),
      ]
    : h(
        "p",
        "muted",
        "A moderator or the owner was in this race, so only the owner can void the whole of it. You can still void the results of a player, even one whom you have raced: press their name.",
      );
  return [
    head,
    voids.length > 0 && panel("Voids in force", h("ul", "rows", voids)),
    panel("Runs", h("ul", "rows", rows), signsExplained()),
    !isVoid && panel("Voiding", voiding),
  ];
}
