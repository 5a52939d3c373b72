/** What an overlay says of a race or of a tournament, as plain data. */

import { byGroup } from "../state/groups.js";
import { gamesScore, pointsWords } from "../tournament/wording.js";
import { clock, counted, outcome } from "../ui/wording.js";

/**
 * @import { Racer, RoomInfo, Standing } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 *
 * @typedef {object} Line
 * @property {string} key
 * @property {number | null} place
 * @property {string} name
 * @property {string} label Such as `Bot`.
 * @property {string} score
 * @property {number | null} home Cards home, for a bar.
 * @property {"" | "won" | "out"} standing
 *
 * @typedef {object} Scene
 * @property {string} eyebrow
 * @property {string} title
 * @property {string} [figure] The clock.
 * @property {string} [caption] Under the clock.
 * @property {string} [champion]
 * @property {Line[]} lines
 */

/** Groups are shown in turn, each for this long. */
const GROUP_MS = 8000;

/** @param {string} title @returns {Scene} */
export const plainScene = (title) => ({ eyebrow: "FreeCell Race", title, lines: [] });

/**
 * @param {RoomInfo} info
 * @param {Racer[]} standings
 * @param {number} now By the server's clock.
 * @returns {Scene}
 */
export function raceScene(info, standings, now) {
  const [figure, caption] = clockOf(info, now);
  return {
    eyebrow: info.fixture?.name ?? "FreeCell Race",
    // An unlisted room's code is its invitation, and a stream is no place for it.
    title: info.fixture?.title ?? (info.deal ? `Deal #${info.deal}` : "Next race"),
    figure,
    caption,
    lines: standings.map((racer) => racerLine(info, racer)),
  };
}

/** @param {RoomInfo} info @param {number} now */
function clockOf({ phase, starts_at, ends_at }, now) {
  const [start, end] = [starts_at ?? now, ends_at ?? now];
  if (phase === "open") return ["", "Getting ready"];
  if (phase === "cancelled") return ["", "Called off"];
  if (phase === "countdown") return [String(Math.max(1, Math.ceil((start - now) / 1000))), "Starting"];
  if (phase === "finished") return [clock(end - start), "Result"];
  return [clock(now - start), end - now > 3_600_000 ? "" : `${clock(end - now + 999)} left`];
}

/** @param {RoomInfo} info @param {Racer} racer @returns {Line} */
function racerLine({ code, phase, last_left }, racer) {
  const { status } = racer;
  const isLastLeft = racer.seat === last_left;
  const waits = status === "waiting";
  return {
    key: `${code} ${racer.seat}`,
    place: waits || phase === "cancelled" ? null : racer.place,
    name: racer.name,
    label: isLastLeft ? "Winner" : racer.ghost ? "Ghost" : racer.bot ? "Bot" : "",
    score: !waits ? outcome(racer) : phase === "open" && racer.ready ? "Ready" : "",
    home: racer.cards_home,
    standing:
      status === "finished" || isLastLeft
        ? "won"
        : status === "forfeited" || status === "disqualified"
          ? "out"
          : "",
  };
}

/** @param {Tournament} t @returns {Scene} */
export function tournamentScene(t) {
  const { name, phase, paused, champion } = t.info;
  const standings = t.field;
  const title = {
    registration: "Registration is open",
    check_in: "Check-in is open",
    running: "Standings",
    finished: "Final standings",
    cancelled: "Cancelled",
  }[phase];
  const groups = byGroup(standings).filter(([group]) => group);
  const [group, rows] = groups.length
    ? groups[Math.floor(t.connection.now() / GROUP_MS) % groups.length]
    : [null, standings];
  return {
    eyebrow: name,
    title: group
      ? `Group ${group}: ${title.toLowerCase()}`
      : t.info.awaits_qualifiers
        ? "Waiting for the qualifiers"
        : t.isSigningUp && t.info.group_stage
          ? "Qualified"
          : title,
    caption: t.isSigningUp ? counted(standings.length, "player") : paused && !t.isOver ? "Paused" : "",
    champion: champion ?? "",
    lines: rows.map((standing) => entrantLine(t, standing)),
  };
}

/** @param {Tournament} t @param {Standing} standing @returns {Line} */
function entrantLine(t, { entrant, name, bot, place, status, wins, losses, points: earned, match }) {
  const games = gamesScore(t, t.match(match), entrant);
  const record = t.info.settings.format === "heats" ? "" : `${wins}–${losses}`;
  const isOut = status !== "in" && !(t.isOver && status === "eliminated");
  return {
    key: String(entrant),
    place: t.isSigningUp ? null : place,
    name,
    label: games ? `Games ${games}` : bot ? "Bot" : "",
    score: t.isSigningUp ? "" : t.isLeague ? pointsWords(earned ?? 0) : record,
    home: null,
    standing: t.info.phase === "finished" && place === 1 ? "won" : isOut ? "out" : "",
  };
}
