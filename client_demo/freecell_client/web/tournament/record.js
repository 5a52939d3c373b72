/** What anyone can check: the organisers' acts, the rules, the seed behind the deals, and the exports. */

import { tournamentUrl } from "../net/tournaments.js";
import { spectatorsSee } from "../room/settings.js";
import { linkButton } from "../ui/controls.js";
import { h, keyedList, redrawing } from "../ui/dom.js";
import { panel } from "../ui/layout.js";
import { span } from "../ui/wording.js";
import { formatName, moment, SEEDINGS } from "./wording.js";

/**
 * @import { AuditEntry, TournamentInfo } from "../net/types.js"
 * @import { Context, Pane } from "./rounds.js"
 */

/** @param {Context} context @returns {Pane} */
export function auditList({ t }) {
  const [list, empty] = [
    h("ol", "audit"),
    h("p", "muted", "Everything that an organiser does is listed here."),
  ];
  const draw = keyedList(
    list,
    (/** @type {[number, AuditEntry]} */ [number]) => number,
    ([, { at, by, text }]) => ({
      el: h(
        "li",
        null,
        h("time", { class: "muted", datetime: new Date(at).toISOString() }, moment(at)),
        h("span", null, h("b", null, h("bdi", null, by)), ` ${text}`),
      ),
    }),
  );
  function update() {
    empty.hidden = t.info.audit.length > 0;
    draw([...t.info.audit.entries()].reverse());
  }
  return { el: panel("Audit list", empty, list), update };
}

/** @param {TournamentInfo} info */
function rulesOf({ settings, rounds, organisers }) {
  const { format } = settings;
  return [
    ["Format", formatName(format)],
    format === "heats"
      ? ["Heats", `Up to ${settings.heat_size}, and ${settings.advance} go on`]
      : ["Matches", settings.best_of > 1 ? `Best of ${settings.best_of}` : "One game"],
    ["Third place", format === "single" && settings.third_place ? "Played for" : ""],
    ["Rounds", format === "swiss" ? String(rounds ?? settings.rounds ?? "Set at the start") : ""],
    ["Seeding", SEEDINGS[settings.seeding]],
    ["Entry", settings.open ? "Anyone with the link" : "The roster only"],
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
  const [rules, seeds] = [h("dl", "pairs"), h("div", "stack")];
  const drawRules = redrawing(rules, (/** @type {string[][]} */ rows) =>
    rows.map(([name, value]) => h("div", null, h("dt", null, name), h("dd", null, h("bdi", null, value)))),
  );
  /** @param {string} label @param {string} value */
  const digest = (label, value) =>
    h("div", null, h("dt", null, label), h("dd", null, h("code", null, value)));
  const drawSeeds = redrawing(seeds, (/** @type {string | null} */ seed) => [
    h(
      "p",
      "muted fine",
      seed
        ? "Every deal came from this seed. Its hash was public from the start, so the deals were fixed beforehand."
        : "Every deal comes from a secret seed, which is shown here at the end. Its hash fixes it now.",
    ),
    h(
      "dl",
      "digests",
      digest("SHA-256 of the seed", t.info.seed_hash),
      seed && digest("Seed", seed),
      t.info.earlier_seeds.map((earlier) => digest("Seed before it was reopened", earlier)),
    ),
  ]);
  /** @param {string} label @param {string} path @param {string} file */
  const download = (label, path, file) =>
    Object.assign(linkButton(label, tournamentUrl(t.code) + path, { icon: "download", kind: "small" }), {
      download: t.code + file,
    });
  const exported = h(
    "div",
    "row",
    download("Standings CSV", "/standings.csv", "-standings.csv"),
    download("Matches CSV", "/matches.csv", "-matches.csv"),
    download("JSON", "", ".json"),
  );
  const el = h(
    "div",
    "panes",
    panel("Rules in force", rules),
    panel("A fair draw", seeds),
    panel("Export", exported),
  );
  function update() {
    drawRules(rulesOf(t.info));
    drawSeeds(t.info.seed);
  }
  return { el, update };
}
