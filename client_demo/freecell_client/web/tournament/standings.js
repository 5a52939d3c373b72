/** Everyone in a tournament: who has entered before the start, and how they stand after it. */

import { byGroup, goingOn } from "../state/groups.js";
import { button, linkButton } from "../ui/controls.js";
import { fill, h, keyedList, redrawing, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { avatar, tag } from "../ui/people.js";
import { openEntrant } from "./entrant-dialog.js";
import { gameLink } from "./match-card.js";
import { points } from "./wording.js";

/**
 * @import { Standing } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 * @import { Context, Pane } from "./rounds.js"
 * @typedef {[heading: string, meaning: string, kind: string, value: (each: Standing) => string | number]} Column
 */

const OUT = {
  in: "",
  eliminated: "Out",
  absent: "Absent",
  withdrawn: "Withdrew",
  disqualified: "Disqualified",
};

/** @param {Tournament} t @param {Standing} standing */
function who(t, { entrant, name, bot }) {
  const you = entrant === t.me?.entrant;
  return h(
    "span",
    "who",
    h("bdi", { class: "name", title: name }, name),
    you && tag("You", "you"),
    bot && tag("Bot"),
  );
}

/** Adds how they came from an earlier stage, if they did. @param {HTMLElement} name @param {Standing} standing */
function withQualification(name, { qualified }) {
  if (qualified) name.append(h("small", "qualified muted", h("span", "unseen", "Qualified: "), qualified));
  return name;
}

/** @param {Tournament} t @param {Standing} standing */
function manage(t, { entrant, name }) {
  return button(`Manage ${name}`, () => openEntrant(t, entrant), {
    icon: "more",
    bare: true,
    kind: "quiet small",
    key: `manage-${entrant}`,
  });
}

/** In a league or a group that has not finished. @param {Tournament} t @param {Standing} standing */
function placeSoFar({ info: { standings } }, standing) {
  let index = standings.indexOf(standing);
  while (standings[index].tied) index--;
  return index + 1 - standings.findIndex(({ group }) => group === standing.group);
}

/**
 * Rows for `keyedList` that are drawn again when anything in them changes.
 * @param {Tournament} t
 * @param {"li" | "tr"} tagName
 * @param {(standing: Standing) => import("../ui/dom.js").Child[]} draw
 * @param {(standing: Standing) => boolean} goesOn
 */
const rowsOf =
  (t, tagName, draw, goesOn = () => false) =>
  () => {
    const el = h(tagName);
    const redraw = redrawing(el, (/** @type {[Standing, ...unknown[]]} */ [standing]) => draw(standing));
    /** @param {Standing} standing */
    function update(standing) {
      const you = standing.entrant === t.me?.entrant;
      el.classList.toggle("is-you", you);
      el.classList.toggle("goes-on", goesOn(standing));
      redraw([
        standing,
        you,
        goesOn(standing),
        t.isOrganiser,
        t.info.phase,
        t.isLeague && placeSoFar(t, standing),
      ]);
    }
    return { el, update };
  };

/** @param {Context} context @returns {Pane} */
export function entrantList({ t }) {
  const [list, count] = [h("ol", "rows entrants"), h("span", "muted")];
  const none = t.info.settings.qualify_from ? "Nobody has qualified yet" : "Nobody has entered yet";
  const empty = h("p", "empty", h("b", null, none), "Names appear here as they do.");
  const draw = keyedList(
    list,
    (/** @type {Standing} */ { entrant }) => entrant,
    rowsOf(t, "li", (standing) => [
      standing.seed !== null && h("span", "place", standing.seed),
      avatar(standing.name, standing.bot),
      withQualification(who(t, standing), standing),
      standing.rating !== null && h("span", "rating", h("span", "unseen", "Rating "), standing.rating),
      standing.checked_in
        ? h("span", "is-ready", icon("check"), "Here")
        : t.info.phase === "check_in" && standing.player !== null && h("span", "muted unready", "Not here"),
      standing.player === null && tag("Unclaimed"),
      t.isOrganiser && !t.isOver && manage(t, standing),
    ]),
  );
  function update() {
    const { standings, phase, settings } = t.info;
    const here = standings.filter((each) => each.checked_in).length;
    const entered = `${standings.length}${settings.size ? ` of ${settings.size}` : ""} entered`;
    setText(count, phase === "check_in" ? `${here} of ${standings.length} checked in` : entered);
    empty.hidden = standings.length > 0;
    draw(standings);
  }
  return {
    el: h("section", "panel", h("div", "panel-head", h("h2", null, "Players"), count), list, empty),
    update,
  };
}

/** @param {Tournament} t @returns {Column[]} */
function columnsOf(t) {
  /** @type {Record<string, Column>} */
  const all = {
    seed: ["Seed", "Seed", "number extra muted", (each) => each.seed ?? ""],
    rating: ["Rating", "Rating at the seeding", "number extra muted", (each) => each.rating ?? ""],
    won: ["W", "Won", "number", (each) => each.wins],
    lost: ["L", "Lost", "number", (each) => each.losses],
    record: [
      "W–D–L",
      "Won, drawn, lost",
      "number extra muted",
      (each) => `${each.wins}–${each.draws}–${each.losses}`,
    ],
    points: ["Pts", "Points", "number total", (each) => points(each.points)],
    buchholz: ["Buch", "Buchholz", "number muted", (each) => points(each.buchholz)],
    games: [
      "GD",
      "Game difference",
      "number muted",
      ({ game_difference: lead }) => (lead && lead > 0 ? `+${lead}` : (lead ?? "")),
    ],
    berger: ["SB", "Sonneborn-Berger", "number muted", (each) => points(each.sonneborn_berger)],
  };
  const rating = t.info.settings.seeding === "rating" ? [all.rating] : [];
  if (!t.isLeague) return [all.seed, ...rating, all.won, all.lost];
  const first = t.info.settings.format === "swiss" ? [all.buchholz] : countsGames(t) ? [all.games] : [];
  return [...rating, all.record, all.points, ...first, all.berger];
}

/** @param {Tournament} t */
const countsGames = (t) => t.info.standings.some((each) => each.game_difference !== null);

/** @param {Tournament} t */
function tieBreaks(t) {
  const steps = [
    t.info.settings.format === "swiss" ? "Buchholz (your opponents' points)" : "the matches among those tied",
    countsGames(t) && "game difference (games won less games lost)",
    "Sonneborn-Berger (the points of those you beat, and half of those you drew with)",
  ];
  return `Ties are settled by ${steps.filter(Boolean).join(", then ")}.`;
}

/** @param {Context} context @returns {Pane} */
export function standingsTable({ t, knockout }) {
  const columns = columnsOf(t);
  const [title, tables, uncounted] = [h("h2"), h("div", "stack"), h("p", "muted fine")];
  const cut = h("p", "muted fine cut-key");
  /** @type {Set<Standing>} */
  let through = new Set();

  /** @param {Standing} standing */
  function cells(standing) {
    const rank = t.isLeague && standing.seed !== null && placeSoFar(t, standing);
    const name = who(t, standing);
    const out = t.isOver && standing.status === "eliminated" ? "" : OUT[standing.status];
    if (out) name.append(tag(out, standing.status === "disqualified" ? "warn" : ""));
    if (standing.place === 1 && !t.info.next_stage) name.append(icon("trophy"));
    if (through.has(standing)) {
      name.append(t.isOver ? tag("Through", "you") : h("span", "unseen", "(above the cut)"));
    }
    withQualification(name, standing);
    const match = t.match(standing.match);
    const live = match && standing.race && gameLink(t, match, standing.race);
    const look = {
      icon: /** @type {const} */ ("eye"),
      bare: true,
      kind: `quiet small${match?.begun ? " is-live" : ""}`,
    };
    return [
      h("td", "place-column", standing.place ?? rank),
      h("td", "grow", name),
      ...columns.map(([, , kind, value]) => h("td", kind, value(standing))),
      h(
        "td",
        "acts",
        live &&
          linkButton(`${live.verb} ${standing.name}`, live.href, {
            ...look,
            key: `live-${standing.entrant}`,
          }),
        t.isOrganiser && !t.isOver && manage(t, standing),
      ),
    ];
  }

  const heading = (/** @type {string} */ text, kind = "") => h("th", { scope: "col", class: kind }, text);

  /** @param {[string | null, Standing[]]} part */
  function table([group]) {
    const [body, players] = [h("tbody"), heading("", group ? "grow group-name" : "grow")];
    const rows = rowsOf(t, "tr", cells, (standing) => through.has(standing));
    const draw = keyedList(body, (/** @type {Standing} */ { entrant }) => entrant, rows);
    const head = h(
      "tr",
      null,
      fill(heading(""), h("span", "unseen", "Place")),
      players,
      columns.map(([short, meaning, kind]) => fill(heading("", kind), h("abbr", { title: meaning }, short))),
      fill(heading("", "acts"), h("span", "unseen", "Actions")),
    );
    /** @param {[string | null, Standing[]]} part */
    function drawRows([, standings]) {
      setText(players, group ? `Group ${group}` : t.info.settings.groups ? "In no group" : "Player");
      draw(standings);
    }
    return {
      el: h(
        "table",
        { class: "data", "aria-label": group && `Group ${group}` },
        h("thead", null, head),
        body,
      ),
      update: drawRows,
    };
  }

  const draw = keyedList(tables, (/** @type {[string | null, Standing[]]} */ [group]) => group, table);
  const el = h(
    "section",
    "panel ranking",
    title,
    cut,
    tables,
    t.isLeague && h("p", "muted fine", tieBreaks(t)),
    uncounted,
  );
  function update() {
    setText(title, t.info.phase === "finished" ? "Final standings" : "Standings");
    const leavers = t.info.standings.filter((each) => each.annulled).map((each) => each.name);
    uncounted.hidden = !leavers.length;
    setText(uncounted, `${leavers.join(", ")} left before playing half, so their matches count for nobody.`);
    el.classList.toggle("unplaced", !t.isLeague && t.info.phase !== "finished");
    const groups = byGroup(t.info.standings);
    through = new Set(groups.flatMap(([, group]) => goingOn(t, group, knockout())));
    const { advance } = t.info.settings;
    cut.hidden = !through.size || t.isOver;
    setText(
      cut,
      `${advance > 1 ? `The best ${advance} of each group go` : "Each group's winner goes"} on to the knockout.`,
    );
    draw(groups);
  }
  return { el, update };
}
