/** Lists of tournaments: the public ones, and those that this browser plays in or organises. */

import { readTournaments } from "../net/tournaments.js";
import { attempt, linkButton } from "../ui/controls.js";
import { h, redrawing } from "../ui/dom.js";
import { byLine, eventList, eventRow } from "../ui/event-list.js";
import { icon } from "../ui/icons.js";
import { panel } from "../ui/layout.js";
import { counted, day, moment } from "../ui/wording.js";
import { ownTournaments } from "./auto_join.js";
import { formatName, phaseTag, upNextTag } from "./wording.js";

/** @import { TournamentListing } from "../net/types.js" */

const ON_THE_FRONT_PAGE = 3;

/** @param {string} code @param {string} name @param {string} facts @param {Element} mark */
const row = (code, name, facts, mark) => eventRow(`/t/${code}`, "trophy", name, facts, mark);

/** @param {TournamentListing} listing */
function listingRow(listing) {
  const { tournament, name, format, phase, paused, organiser, entrants, open, starts_at, created_at } =
    listing;
  const isAhead = phase === "registration" || phase === "check_in";
  const { groups, after_groups: awaitsGroups } = listing;
  const facts = [
    groups
      ? `${counted(groups, "group")}, then a knockout`
      : formatName(format) + (awaitsGroups ? ", after the groups" : ""),
    (entrants > 0 || !awaitsGroups) && counted(entrants, "player"),
    isAhead && !open && !awaitsGroups && "closed entry",
    isAhead
      ? starts_at && `starts ${moment(starts_at)}`
      : phase !== "running" && day(starts_at ?? created_at),
    byLine(organiser),
  ];
  const mark = awaitsGroups && phase === "registration" ? upNextTag() : phaseTag(phase, paused);
  return row(tournament, name, facts.filter(Boolean).join(" · "), mark);
}

/** A page of the list, with each group stage above its knockout. @param {boolean} past */
async function readInOrder(past, offset = 0) {
  const page = await readTournaments(past, offset);
  return page.sort((a, b) =>
    a.created_at === b.created_at ? Number(a.after_groups) - Number(b.after_groups) : 0,
  );
}

/**
 * @param {string} title
 * @param {boolean} past
 * @param {string} none What to say if there are none.
 * @param {AbortSignal} signal
 */
export const publicTournaments = (title, past, none, signal) =>
  eventList(title, none, (offset) => readInOrder(past, offset), listingRow, signal);

/** The way back to one that is not listed. Null if there are none. */
export function yourTournaments() {
  const rows = ownTournaments.entries().map(([code, name]) => row(code, name, code, icon("arrow")));
  return rows.length ? panel("Yours", h("ul", "rows event-list", rows)) : null;
}

/** For the front page. */
export function tournamentsTeaser() {
  const list = h("ul", { class: "rows event-list", hidden: true });
  const draw = redrawing(list, (/** @type {TournamentListing[]} */ shown) => shown.map(listingRow));
  /** @type {TournamentListing[]} */
  let listings = [];
  /** @type {string[]} */
  let leftOut = [];

  function update() {
    draw(listings.filter(({ tournament }) => !leftOut.includes(`/t/${tournament}`)));
    list.hidden = !listings.length;
  }
  async function load() {
    listings = (await readInOrder(false)).slice(0, ON_THE_FRONT_PAGE);
    update();
  }
  /** @param {string[]} paths Of the events that the page names elsewhere. */
  function leaveOut(paths) {
    leftOut = paths;
    update();
  }
  // The room list already says when the server cannot be reached.
  attempt(load, () => {});
  const words = h(
    "div",
    null,
    h("h2", null, "Tournaments"),
    h("p", "muted fine", "Brackets and leagues that run themselves."),
  );
  const actions = h(
    "div",
    "row",
    linkButton("All tournaments", "/t", { kind: "small" }),
    linkButton("Organise one", "/t/new", { kind: "small", icon: "plus" }),
  );
  return { el: h("section", "panel", h("div", "row between", words, actions), list), leaveOut };
}
