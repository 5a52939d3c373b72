/** Lists of tournaments: the public ones, and those that this browser plays in or organises. */

import { LISTINGS_PAGE, readTournaments } from "../net/tournaments.js";
import { attempt, button, linkButton } from "../ui/controls.js";
import { every, fill, h, redrawing } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { panel } from "../ui/layout.js";
import { counted, day } from "../ui/wording.js";
import { ownTournaments } from "./auto_join.js";
import { formatName, moment, phaseTag } from "./wording.js";

/** @import { TournamentListing } from "../net/types.js" */

const REFRESH_MS = 15_000;
const ON_THE_FRONT_PAGE = 3;

/** @param {string} code @param {string} name @param {string} facts @param {Element} mark */
function row(code, name, facts, mark) {
  const about = h("span", "about", h("bdi", "name", name), h("span", "muted fine", facts));
  const link = h(
    "a",
    { href: `/t/${code}`, "data-key": code },
    h("span", "emblem", icon("trophy")),
    about,
    mark,
  );
  return h("li", null, link);
}

/** @param {TournamentListing} listing */
function listingRow({ tournament, name, format, phase, entrants, open, starts_at, created_at }) {
  const isAhead = phase === "registration" || phase === "check_in";
  const facts = [
    formatName(format),
    counted(entrants, "player"),
    isAhead && !open && "roster only",
    isAhead
      ? starts_at && `starts ${moment(starts_at)}`
      : phase !== "running" && day(starts_at ?? created_at),
  ];
  return row(tournament, name, facts.filter(Boolean).join(" · "), phaseTag(phase));
}

/**
 * Its first page is read again now and then, until more is asked for.
 * @param {string} title
 * @param {boolean} past
 * @param {string} none What to say if there are none.
 * @param {AbortSignal} signal
 */
export async function publicTournaments(title, past, none, signal) {
  const list = h("ul", "rows tournament-list");
  const draw = redrawing(list, (/** @type {TournamentListing[]} */ all) =>
    all.length ? all.map(listingRow) : h("li", "empty", none),
  );
  /** @type {TournamentListing[]} */
  let shown = [];
  /** @param {number} offset */
  async function readFrom(offset) {
    const page = await readTournaments(past, offset);
    shown = [...shown.slice(0, offset), ...page];
    draw(shown);
    more.hidden = page.length < LISTINGS_PAGE;
  }
  const more = button("Show more", () => readFrom(shown.length));
  const refresh = () => !document.hidden && shown.length <= LISTINGS_PAGE && readFrom(0);
  every(REFRESH_MS, signal, () => attempt(refresh, () => {}));
  await readFrom(0);
  return panel(title, list, more);
}

/** The way back to one that is not listed. Null if there are none. */
export function yourTournaments() {
  const rows = ownTournaments.entries().map(([code, name]) => row(code, name, code, icon("arrow")));
  return rows.length ? panel("Yours", h("ul", "rows tournament-list", rows)) : null;
}

/** For the front page. */
export function tournamentsTeaser() {
  const list = h("ul", { class: "rows tournament-list", hidden: true });
  async function load() {
    const listings = await readTournaments(false);
    fill(list, listings.slice(0, ON_THE_FRONT_PAGE).map(listingRow)).hidden = !listings.length;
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
  return h("section", "panel", h("div", "row between", words, actions), list);
}
