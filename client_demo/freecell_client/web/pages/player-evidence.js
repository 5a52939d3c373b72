/** A player, as a moderator sees them. */

import { undoDialog } from "../moderation/acts.js";
import {
  recoveryDialog,
  renameDialog,
  roleDialog,
  sanctionDialog,
  voidPlayerDialog,
} from "../moderation/player-acts.js";
import { roleName } from "../moderation/wording.js";
import { readPlayerEvidence } from "../net/moderation.js";
import { linkButton } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { dataTable, pageHead, panel, withExtra } from "../ui/layout.js";
import { playerPath, tag } from "../ui/people.js";
import { setTitle } from "../ui/router.js";
import { counted, day } from "../ui/wording.js";
import { noteList, runRow, showEvidence, signsExplained } from "./moderation/evidence.js";
import {
  actButton,
  actRow,
  admitted,
  evidenceLink,
  raceEvidencePath,
  token,
  when,
} from "./moderation/parts.js";

/**
 * @import { Me, PlayerEvidence, RivalEvidence, Sanction } from "../net/types.js"
 * @import { Visit } from "../ui/router.js"
 * @import { Acting } from "./moderation/evidence.js"
 */

/** @type {[string, string][]} */
const RIVAL_COLUMNS = [
  ["Rival", "grow"],
  ["Joined", "extra"],
  ["Won", "number"],
  ["Lost", "number"],
  ["Rival's races", "number"],
];

/** @param {Visit} visit */
export async function playerEvidencePage(visit) {
  const me = await admitted(visit);
  if (!me) return;
  const read = () => readPlayerEvidence(visit.params.id, token());
  await showEvidence(visit, read, (evidence, acting) => draw(evidence, acting, me));
}

/** @param {PlayerEvidence} evidence @param {Acting} acting @param {Me} me */
function draw(evidence, acting, me) {
  const { player, muted, banned, notes, runs, rivals, acts } = evidence;
  setTitle(`Evidence on ${player.name}`);
  const wins = runs.map((run) =>
    runRow(
      run,
      h("a", { class: "name", href: raceEvidencePath(run.race, acting.report) }, `Race ${run.race}`),
    ),
  );
  const history = acts.map((act) => actRow(act, acting.refresh, player.id));
  return [
    head(evidence),
    banned && inForce("ban", banned, evidence, acting),
    muted && inForce("mute", muted, evidence, acting),
    actsPanel(evidence, acting, me),
    panel(
      "Last wins",
      wins.length ? [h("ul", "rows", wins), signsExplained()] : h("p", "muted", "They have no wins to show."),
    ),
    (rivals.length > 0 || notes.length > 0) &&
      panel(
        "Whom they beat",
        noteList(notes),
        rivals.length > 0 && dataTable(RIVAL_COLUMNS, rivals.map(rivalRow)).el,
      ),
    panel(
      "History",
      history.length ? h("ul", "rows", history) : h("p", "muted", "No act has been used on them."),
    ),
  ];
}

/** @param {PlayerEvidence} evidence */
function head({ player, role, rating, created_at }) {
  return pageHead(
    h("bdi", null, player.name),
    [
      tag(roleName(role), role === "player" ? "" : "you"),
      player.bot && tag("Bot"),
      h("span", null, rating ? `Rated ${rating.rating} after ${counted(rating.races, "race")}` : "Not rated"),
      created_at !== null && h("span", null, `Joined ${day(created_at)}`),
    ],
    linkButton("Public page", playerPath(player.name)),
  );
}

/**
 * @param {"mute" | "ban"} kind
 * @param {Sanction} sanction
 * @param {PlayerEvidence} evidence
 * @param {Acting} acting
 */
function inForce(kind, { reason, until, act: id }, { player, acts, can_act }, { refresh }) {
  const state = kind === "ban" ? "Banned" : "Muted";
  // Its act may be older than those that came with the evidence.
  const act = acts.find((each) => each.id === id) ?? {
    id: id ?? "",
    by: "A moderator",
    text: `${state.toLowerCase()} ${player.name}`,
    player,
    path: null,
    can_undo: can_act && id !== null,
  };
  return h(
    "div",
    "callout warning sanction",
    h(
      "div",
      null,
      h("b", null, `${state} until `, until === null ? "it is undone" : when(until)),
      reason && h("p", null, "Reason: ", h("bdi", null, reason)),
    ),
    act.can_undo && actButton(`Undo the ${kind}`, () => undoDialog(act), refresh),
  );
}

/** @param {PlayerEvidence} evidence @param {Acting} acting @param {Me} me */
function actsPanel({ player, role, muted, banned, can_act, erased }, { report, refresh, closedReport }, me) {
  if (!can_act) return h("p", "callout", "Only the owner can act on a moderator or the owner.");
  const voiding = actButton("Void their results", () => voidPlayerDialog(player, report), closedReport);
  if (erased) {
    return panel(
      "Acts",
      h("p", "muted", "This player is erased, so only their results are left to act on."),
      h("div", "act-buttons", voiding),
    );
  }
  const isOther = player.id !== me.player.id;
  return panel(
    "Acts",
    report && h("p", "muted", "A mute, a ban, a new name or a void closes the report that you came from."),
    h(
      "div",
      "act-buttons",
      isOther && !muted && actButton("Mute", () => sanctionDialog("mute", player, report), closedReport),
      isOther && !banned && actButton("Ban", () => sanctionDialog("ban", player, report), closedReport),
      actButton("Rename", () => renameDialog(player, report), closedReport),
      voiding,
      actButton("Recovery link", () => recoveryDialog(player), refresh),
      isOther && me.role === "owner" && actButton("Change role", () => roleDialog(player, role), refresh),
    ),
  );
}

/** @param {RivalEvidence} rival */
function rivalRow({ player, wins, losses, races, created_at }) {
  const joined = created_at === null ? "" : day(created_at);
  return [withExtra(evidenceLink(player), joined && `Joined ${joined}`), joined, wins, losses, races];
}
