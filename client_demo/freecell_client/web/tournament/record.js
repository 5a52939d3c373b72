/** What anyone can check: the organisers' acts, the rules, the seed behind the deals, and the exports. */

import { tournamentUrl } from "../net/tournaments.js";
import { spectatorsSee } from "../room/settings.js";
import { downloadLink } from "../ui/controls.js";
import { h } from "../ui/dom.js";
import { panel } from "../ui/layout.js";
import { auditPanel, drawPanel, rulesPanel } from "../ui/record.js";
import { span } from "../ui/wording.js";
import { formatName, SEEDINGS } from "./wording.js";

/**
 * @import { TournamentInfo } from "../net/types.js"
 * @import { Context, Pane } from "./rounds.js"
 */

/** @param {Context} context @returns {Pane} */
export function auditList({ t }) {
  const { el, update } = auditPanel();
  return { el, update: () => update(t.info.audit) };
}

/** @param {TournamentInfo} info */
function rulesOf({ settings, rounds, organisers, next_stage, group_stage }) {
  const { format } = settings;
  const source = settings.qualify_from?.split(":")[0];
  return [
    ["Format", formatName(format)],
    ["Groups", settings.groups ? `Up to ${settings.groups}` : ""],
    ["Going on", next_stage ? `The best ${settings.advance} of each group` : ""],
    [
      "Qualifiers",
      group_stage ? "From the groups" : source ? `The best ${settings.qualify_top} of a ${source}` : "",
    ],
    [
      "Start",
      source && settings.starts_after !== null && settings.starts_at === null
        ? `${span(settings.starts_after)} after the earlier stage`
        : "",
    ],
    format === "heats"
      ? ["Heats", `Up to ${settings.heat_size}, and ${settings.advance} go on`]
      : ["Matches", settings.best_of > 1 ? `Best of ${settings.best_of}` : "One game"],
    ["Third place", format === "single" && settings.third_place ? "Played for" : ""],
    ["Rounds", format === "swiss" ? String(rounds ?? settings.rounds ?? "Set at the start") : ""],
    ["Seeding", SEEDINGS[settings.seeding]],
    [
      "Entry",
      settings.open
        ? "Anyone with the link"
        : source
          ? "Qualifiers and the invited"
          : "The roster and the invited",
    ],
    ["Time to get ready", span(settings.no_show)],
    ["Time for a game", span(settings.time_limit)],
    [
      "After the first finish",
      format === "heats" && settings.grace ? `${span(settings.grace)} more` : "Ends at once",
    ],
    ["Undo", settings.undo ? "Allowed" : "Off"],
    ["Hints", settings.hints ? "Allowed" : "Off"],
    ["Autoplay", settings.autoplay ? "Safe cards" : "Off"],
    ["Moving runs", settings.supermove === "linear" ? "Linear" : "Doubling"],
    ["Spectators see", spectatorsSee(settings.spectator_delay)],
    ["Caster", settings.caster ? "Sees boards live" : ""],
    ...organisers.map(({ name }, i) => [i ? "Co-organiser" : "Organiser", name]),
  ].filter(([, value]) => value);
}

/** @param {Context} context @returns {Pane} */
export function particulars({ t }) {
  const [rules, draw] = [rulesPanel(), drawPanel()];
  /** @param {string} label @param {string} path @param {string} file */
  const download = (label, path, file) => downloadLink(label, tournamentUrl(t.code) + path, t.code + file);
  const exported = h(
    "div",
    "row",
    download("Standings CSV", "/standings.csv", "-standings.csv"),
    download("Matches CSV", "/matches.csv", "-matches.csv"),
    download("JSON", "", ".json"),
  );
  const el = h("div", "panes", rules.el, draw.el, panel("Export", exported));
  function update() {
    rules.update(rulesOf(t.info));
    draw.update(t.info);
  }
  return { el, update };
}
