/** A player: their figures, rating, best times, record against each rival, and races. */

import { playerLinks } from "../account/player-links.js";
import { kindName } from "../events/listing.js";
import { eventPath } from "../events/references.js";
import { readBestTimes, readPlayer, readRivals } from "../net/api.js";
import { readPlayerEvents } from "../net/events.js";
import { ghostLink } from "../room/ghosts.js";
import { PROVISIONAL_RACES } from "../state/rated.js";
import { bestTime, sightNote } from "../ui/best-times.js";
import { linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { playerFigures } from "../ui/figures.js";
import { icon } from "../ui/icons.js";
import { loading, pagedTable, pageHead, panel, withExtra } from "../ui/layout.js";
import { avatar, playerLink, tag } from "../ui/people.js";
import { ratingChart } from "../ui/rating-chart.js";
import { HELD_BACK, ratingChange, ratingFigure } from "../ui/ratings.js";
import { roleBadge } from "../ui/role-badge.js";
import { setTitle } from "../ui/router.js";
import { counted, day, ordinal, outcome } from "../ui/wording.js";

/**
 * @import { BestTime, PastEvent, PastRace, PlayerEvents, PlayerPage, Rivalry } from "../net/types.js"
 * @import { Visit } from "../ui/router.js"
 */

/** @type {Record<string, [string, string][]>} */
const COLUMNS = {
  races: [
    ["Place", ""],
    ["Deal", "grow"],
    ["Result", "number extra"],
    ["Moves", "number extra"],
    ["Rating", "number"],
    ["Date", "number extra"],
    ["Replay", "number acts"],
  ],
  events: [
    ["Place", ""],
    ["Event", "grow"],
    ["Kind", "extra"],
    ["Date", "number extra"],
  ],
  best: [
    ["Deal", "grow"],
    ["Time", "number"],
    ["Moves", "number"],
    ["Ghost", "number acts"],
  ],
  rivals: [
    ["Rival", "grow"],
    ["Ahead", "number"],
    ["Level", "number"],
    ["Behind", "number"],
  ],
};

/** @param {string} title @param {string} detail */
const empty = (title, detail) => h("p", "empty", h("b", null, title), detail);

/** @param {Visit} visit */
export async function playerPage({ el, params, signal }) {
  fill(el, loading("Loading…"));
  // The page is worth showing even if its events cannot be read.
  const [player, placed] = await Promise.all([
    readPlayer(params.name),
    readPlayerEvents(params.name, 0).catch(() => null),
  ]);
  if (signal.aborted) return;
  const { name, bot, total, best_times: times, rivalries } = player;
  setTitle(name);
  const races = total
    ? pagedTable(COLUMNS.races, player.races.map(raceRow), total, async (offset) =>
        (await readPlayer(name, offset)).races.map(raceRow),
      )
    : empty("No races yet", "A race appears here when it ends.");
  const best = times.total
    ? pagedTable(COLUMNS.best, times.best.map(bestRow), times.total, async (offset) =>
        (await readBestTimes(name, offset)).best.map(bestRow),
      )
    : empty("No times yet", "A win without hints sets one.");
  const rivals = rivalries.total
    ? pagedTable(COLUMNS.rivals, rivalries.rivals.map(rivalRow), rivalries.total, async (offset) =>
        (await readRivals(name, offset)).rivals.map(rivalRow),
      )
    : empty("No rivals yet", "The record against each one appears here.");
  const title = h(
    "span",
    "titled",
    avatar(name, bot),
    h("bdi", null, name),
    bot && tag("Bot"),
    roleBadge(player.id),
  );
  const records = !bot && [
    ratingPanel(player, signal),
    h("div", "halves", panel("Best times", best, times.total > 0 && sightNote()), panel("Rivals", rivals)),
  ];
  const figures = player.stats.games
    ? playerFigures(player.stats, signal)
    : empty(
        total ? "No games count yet" : "No games yet",
        "Win rate, streaks and times start with the first. Practice counts.",
      );
  const head = pageHead(title, counted(total, "race"), playerLinks(player, signal));
  const [titles, events] = placed ? [titlesPanel(placed), eventsPanel(name, placed)] : [];
  fill(
    el,
    h(
      "div",
      "page narrow player",
      head,
      titles,
      panel("Figures", figures),
      records,
      events,
      panel("Races", races),
    ),
  );
}

/** @param {PlayerEvents} placed */
function titlesPanel({ titles, total_titles }) {
  if (!titles.length) return null;
  const won = titles.map((event) =>
    h(
      "li",
      null,
      h(
        "a",
        { href: eventPath(event) },
        icon(event.kind === "season" ? "crown" : "trophy"),
        h("bdi", "name", event.name),
        h("span", "fine", day(event.ended_at)),
      ),
    ),
  );
  const earlier = total_titles - titles.length;
  return panel(
    "Titles",
    h("ul", "titles", won),
    earlier > 0 && h("p", "muted fine", `And ${counted(earlier, "earlier title")}.`),
  );
}

/** @param {string} name @param {PlayerEvents} placed */
function eventsPanel(name, { events, total }) {
  if (!total) return null;
  const fetchRows = async (/** @type {number} */ offset) =>
    (await readPlayerEvents(name, offset)).events.map(eventRow);
  return panel("Events", pagedTable(COLUMNS.events, events.map(eventRow), total, fetchRows));
}

/** @param {PastEvent} event */
function eventRow(event) {
  const [kind, date] = [kindName(event.kind), day(event.ended_at)];
  const link = h("a", { class: "name", href: eventPath(event) }, h("bdi", null, event.name));
  return [
    tag(ordinal(event.place), event.place === 1 ? "gold" : ""),
    withExtra(link, `${kind} · ${date}`),
    kind,
    date,
  ];
}

/** @param {PlayerPage} player @param {AbortSignal} signal */
function ratingPanel({ rating, chart, bot }, signal) {
  if (bot) return panel("Rating", empty("No rating", "Programs are not rated."));
  if (!rating) {
    return panel("Rating", empty("No rating yet", "The first rated race gives one. Any quick race will do."));
  }
  const { uncertainty, races, provisional, held_back } = rating;
  const basis = provisional
    ? `Provisional: ${races} of ${PROVISIONAL_RACES} rated races`
    : counted(races, "rated race");
  return panel(
    "Rating",
    h(
      "div",
      "row between",
      h(
        "p",
        "standing",
        ratingFigure(rating.rating, provisional),
        " ",
        h("span", "muted", `±${uncertainty}`),
      ),
      h("p", "facts muted", h("span", null, basis), h("a", { href: "/leaderboard" }, "Leaderboard")),
    ),
    held_back > 0 && h("p", "muted fine", `The leaderboard shows ${rating.rating - held_back}. ${HELD_BACK}`),
    chart.length > 0 && ratingChart(chart, signal),
  );
}

/** @param {number} deal */
const dealLink = (deal) => h("a", { href: `/d/${deal}`, class: "name" }, `#${deal}`);

/** @param {PastRace} past */
function raceRow({ race, deal, ended_at, racers, result, rating }) {
  const won = racers > 1 && result.place === 1 && result.status === "finished";
  const place = racers > 1 ? `${ordinal(result.place ?? 0)} of ${racers}` : "Solo";
  return [
    h("a", { href: `/r/${race}`, class: won ? "tag gold" : "tag" }, place),
    withExtra(dealLink(deal), outcome(result)),
    outcome(result),
    result.moves,
    rating && ratingChange(rating),
    day(ended_at),
    linkButton(`Replay race ${race}`, `/r/${race}/replay`, { icon: "play", bare: true, kind: "quiet small" }),
  ];
}

/** @param {BestTime} best */
function bestRow(best) {
  const { deal, race, seat, moves } = best;
  return [dealLink(deal), bestTime(best), moves, ghostLink(`Race the ghost on deal ${deal}`, { race, seat })];
}

/** @param {Rivalry} rivalry */
function rivalRow({ name, wins, draws, losses }) {
  const count = (/** @type {number} */ times, /** @type {boolean} */ leads) =>
    leads ? h("b", null, times) : h("span", "muted", times);
  return [playerLink(name), count(wins, wins > losses), count(draws, false), count(losses, losses > wins)];
}
