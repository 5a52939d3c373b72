/**
 * Taking a player to check-in, and to each of their rooms as it opens, from wherever they are on the site.
 *
 * From a group stage they are taken on to its knockout.
 *
 * A browser is taken to each once, so the back button works and a second tab does not grab the seat.
 * Whoever is not taken, or leaves again, has the notice of `calls.js`.
 */

import { awakeSwitch } from "../alerts/awake.js";
import { refusedAs } from "../net/protocol.js";
import { StoredMap } from "../state/storage.js";
import { follow } from "../state/tournament.js";
import { navigate } from "../ui/router.js";
import { showCalls, showLosses, showMissedCut } from "./calls.js";

/**
 * @import { Room } from "../state/room.js"
 * @import { Tournament } from "../state/tournament.js"
 */

/** Long enough for the last cards to fly home and the result to be read. */
const RESULT_MS = 4000;
/** How long a tab that is not in use leaves for one that is to go first. */
const OTHER_TAB_MS = 600;
/** How long after the finish a player is still called, if a replay or a correction reopens the tournament. */
const REOPENING_MS = 3_600_000;

/** A screen is kept awake through a break before a knockout that is no longer than this. */
const SHORT_BREAK_MS = 1_800_000;

/** By code, the names of the tournaments that this browser has a stake in. @type {StoredMap<string>} */
export const ownTournaments = new StoredMap("tournaments", 8);
/** The codes of those that it may still be called to play in. @type {StoredMap<true>} */
const playingIn = new StoredMap("playing-in", 5);
/** The calls that it has answered, most of them by their paths. @type {StoredMap<true>} */
const visited = new StoredMap("fixtures", 12);

/** By tournament, how to look again at whether it is time to go. @type {Map<string, () => void>} */
const followed = new Map();
/** Those of them to whose rooms the player is called, and not taken. @type {Set<string>} */
const onlyCalledTo = new Set();
/**
 * The room on the page, and when your race in it last began or ended.
 * @type {{ room: Room, racedAt: number } | null}
 */
let present = null;

/** Carry on after a reload. */
export function resumeAutoJoin() {
  showLosses();
  for (const [code] of playingIn.entries()) autoJoin(code);
}

/** Follow a tournament for as long as this browser's player can still play in it. @param {string} code */
export function autoJoin(code) {
  if (onlyCalledTo.delete(code)) followed.get(code)?.();
  if (!followed.has(code)) startFollowing(code);
}

/** For one that this browser has never opened. They may be playing it on another device, whose seat it must not take. @param {string} code */
export function callWithoutGoing(code) {
  if (followed.has(code)) return;
  if (!playingIn.get(code)) onlyCalledTo.add(code);
  startFollowing(code);
}

/** @param {string} code */
function startFollowing(code) {
  const life = new AbortController();
  const t = follow(code, life.signal);
  const stayAwake = awakeSwitch(life.signal);
  let [timer, hasHandedOn] = [0, false];

  function look() {
    clearTimeout(timer);
    if (t.connection.failure) return stop(refusedAs(t.connection.failure, "not_found"));
    if (t.connection.state !== "online") return;
    const { group_stage, next_stage, starts_at } = t.info;
    // Until a knockout starts, anyone from its groups may yet come in as a reserve.
    if (!t.me && group_stage && followed.has(group_stage) && !t.isOver) {
      if (!t.info.awaits_qualifiers) tellOfCut(t, group_stage);
      if (t.isSigningUp) return stayAwake(false);
    }
    // Someone who is knocked out or disqualified stays, because an organiser can bring them back.
    if (!t.me || t.me.status === "absent" || t.me.status === "withdrawn") return stop(true);
    const left = t.isOver ? (t.info.ended_at ?? 0) + REOPENING_MS - t.connection.now() : Infinity;
    if (t.info.phase === "cancelled" || left <= 0) return stop(true);
    if (onlyCalledTo.has(code)) return;
    if (!playingIn.get(code)) playingIn.set(code, true);
    // A phone that sleeps hears no call. Registration can last for days, so it does not count.
    const isBetweenStages = group_stage !== null && t.isSigningUp;
    const isShortBreak = isBetweenStages && (starts_at ?? Infinity) - t.connection.now() <= SHORT_BREAK_MS;
    stayAwake(
      t.me.status === "in" && (isShortBreak || t.info.phase === "check_in" || t.info.phase === "running"),
    );
    if (t.isOver) {
      if (next_stage && t.me.status === "in" && !hasHandedOn) {
        hasHandedOn = true;
        autoJoin(next_stage);
      }
      timer = setTimeout(look, left);
      return;
    }
    const isAwaited = t.info.phase === "check_in" && !t.me.checked_in;
    const path = t.me.race ? `/r/${t.me.race}` : (isAwaited || isBetweenStages) && `/t/${code}`;
    // To be brought from the groups does not use up the call to check-in.
    const call = t.me.race || isAwaited ? path : `qualified ${code}`;
    if (!path || !call || visited.get(call)) return;
    if (location.pathname === path) return visited.set(call, true);
    if (present && isRacing(present.room)) return;
    const reading = present ? present.racedAt + RESULT_MS - performance.now() : 0;
    const forOtherTabs = document.hidden ? 2 * OTHER_TAB_MS : document.hasFocus() ? 0 : OTHER_TAB_MS;
    timer = setTimeout(() => go(path, call), Math.max(0, reading) + forOtherTabs);
  }

  /** @param {boolean} forGood */
  function stop(forGood) {
    if (forGood) playingIn.set(code, null);
    followed.delete(code);
    life.abort();
  }

  followed.set(code, look);
  // It listens first, so that it can tell of a missed check-in before `look` stops following.
  showCalls(t, life.signal);
  t.listen(look, life.signal);
  look();
}

/** Once, unless the page says it already. @param {Tournament} knockout @param {string} groups Their code. */
function tellOfCut(knockout, groups) {
  const call = `cut ${knockout.code}`;
  // Whoever had qualified has declined, or has a notice from the server.
  if (visited.get(call) || visited.get(`qualified ${knockout.code}`)) return;
  visited.set(call, true);
  const isInOwnGame = present?.room.me && present.room.info.fixture?.tournament === groups;
  if (location.pathname !== `/t/${groups}` && !isInOwnGame) showMissedCut(knockout);
}

/** @param {string} path @param {string} call */
function go(path, call) {
  if (visited.get(call)) return;
  visited.set(call, true);
  // One game takes the place of the last, so that a step back is the bracket however many were played.
  navigate(path, { replace: Boolean(present?.room.info.fixture) });
}

/** Practice can be taken up again later, so it does not count. @param {Room} room */
function isRacing({ info, me }) {
  const isOn = info.phase === "countdown" || info.phase === "running";
  return isOn && info.settings.size > 1 && (me?.status === "waiting" || me?.status === "racing");
}

/**
 * Say which room is on the page, so that nobody is taken away in the middle of a race or from its result.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function noteShownRoom(room, signal) {
  const here = (present = { room, racedAt: -Infinity });
  const lookAgain = () => [...followed.values()].forEach((look) => look());
  const stage = () => (isRacing(room) ? "racing" : room.me && room.info.phase === "finished" ? "result" : "");
  let shown = stage();
  room.listen(() => {
    if (shown === stage()) return;
    shown = stage();
    here.racedAt = performance.now();
    lookAgain();
  }, signal);
  signal.addEventListener("abort", () => {
    present = null;
    queueMicrotask(lookAgain);
  });
  if (room.info.fixture && room.me) visited.set(`/r/${room.code}`, true);
  if (room.info.fixture && room.player) autoJoin(room.info.fixture.tournament);
}
