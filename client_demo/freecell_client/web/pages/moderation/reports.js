/** The queue of reports, each with the acts that fit it. */

import { closeReportDialog, hideLineDialog, placeDialog, voidRaceDialog } from "../../moderation/acts.js";
import { renameDialog, sanctionDialog, voidPlayerDialog } from "../../moderation/player-acts.js";
import { readReports } from "../../net/moderation.js";
import { linkButton } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { tag } from "../../ui/people.js";
import { counted } from "../../ui/wording.js";
import { pagedList } from "./paged.js";
import { actButton, asSpectator, evidenceLink, playerEvidencePath, raceEvidencePath, when } from "./parts.js";

/**
 * @import { ChatLine, Complaint, Moderated, OpenReport } from "../../net/types.js"
 * @typedef {[label: string, open: () => Promise<Moderated | null>]} Offer
 */

/** @type {Record<string, string>} */
const SUBJECTS = {
  player: "Player",
  line: "Chat line",
  room: "Race",
  tournament: "Tournament",
  trial: "Trial",
  schedule: "Schedule",
  season: "Season",
};
/** @type {Record<string, string>} */
const PLACE_PATHS = {
  room: "/r/",
  tournament: "/t/",
  trial: "/trials/",
  schedule: "/schedules/",
  season: "/seasons/",
};

/** @param {AbortSignal} signal */
export function reportsTab(signal) {
  return pagedList(
    readReports,
    ({ total, reports }, refresh) => [
      total
        ? h("p", "muted", `${counted(total, "open report")}, oldest first. An act closes its report.`)
        : h(
            "p",
            "panel empty",
            h("b", null, "No reports are waiting"),
            "New ones appear here by themselves.",
          ),
      ...reports.map((report) => reportCard(report, refresh)),
    ],
    signal,
  );
}

/** @param {OpenReport} report @param {() => unknown} refresh */
function reportCard(report, refresh) {
  const { id, about, line, context, complaints } = report;
  const acts = offers(report).map(([label, open]) => actButton(label, open, refresh, `${id} ${label}`));
  return h(
    "article",
    "panel report",
    h("h2", null, tag(SUBJECTS[about] ?? about, "warn"), " ", heading(report)),
    h("ul", { class: "complaints", "aria-label": "Complaints" }, complaints.map(complaint)),
    context.length > 0 &&
      h(
        "ol",
        { class: "context", "aria-label": "The chat at the time" },
        context.map((each) => chatLine(each, each.n === line?.n)),
      ),
    h("div", "row", links(report)),
    h("div", "act-buttons ruled", acts),
  );
}

/** @param {OpenReport} report */
function heading({ about, player, code, title }) {
  const name = player && h("bdi", null, player.name);
  if (about === "room") return name ? [name, ` in ${code}`] : code;
  if (about === "line") return ["by ", name];
  if (about !== "player") return [h("bdi", null, title), name && " by ", name];
  return [name, ...(title && title !== player?.name ? [", reported as ", h("bdi", null, title)] : [])];
}

/** @param {Complaint} complaint */
function complaint({ by, at, reason }) {
  return h(
    "li",
    null,
    h("p", { dir: "auto" }, reason),
    h("p", "muted fine facts", h("span", "who", "From", evidenceLink(by)), when(at)),
  );
}

/** @param {ChatLine} line @param {boolean} isReported */
function chatLine({ name, text }, isReported) {
  const words = [h("b", null, h("bdi", null, name)), " ", h("bdi", null, text)];
  return h("li", isReported ? "reported" : null, isReported && [tag("Reported", "warn"), " "], words);
}

/** @param {OpenReport} report */
function links({ id, about, player, code, line }) {
  const kind = line?.kind ?? about;
  /** @param {string} label @param {string} path */
  const link = (label, path) => linkButton(label, path, { kind: "small", key: `${id} ${label}` });
  return [
    about === "room" && code && link("Race evidence", raceEvidencePath(code, id)),
    player && link("Player evidence", playerEvidencePath(player.id, id)),
    code && kind in PLACE_PATHS && link(`Open the ${kind}`, asSpectator(PLACE_PATHS[kind] + code)),
  ];
}

/** @param {OpenReport} report */
function offers({ id, about, player, code, line, context, erased, can_void }) {
  /** @type {Offer[]} */
  const all = [];
  if (line && !erased) {
    const text = context.find(({ n }) => n === line.n)?.text ?? "";
    all.push(["Hide the line", () => hideLineDialog(line, text, id)]);
  }
  if (code && can_void) all.push(["Void the race", () => voidRaceDialog(code, id)]);
  if (player && (about === "room" || about === "player")) {
    all.push(["Void their results", () => voidPlayerDialog(player, id)]);
  }
  if (code && about !== "player" && about !== "line") {
    all.push(["Unlist or cancel", () => placeDialog(about, code, id)]);
  }
  if (player && !erased && about === "player") all.push(["Rename", () => renameDialog(player, id)]);
  if (player && !erased) {
    all.push(["Mute", () => sanctionDialog("mute", player, id)]);
    all.push(["Ban", () => sanctionDialog("ban", player, id)]);
  }
  all.push(["Close the report", () => closeReportDialog(id)]);
  return all;
}
