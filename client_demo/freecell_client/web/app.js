/** The way in: which page draws which path. The server reads the routes too, to preload each one's modules. */

import { LoadFailure, loadInBackground, loadModule, reloadIfUpgraded } from "./net/modules.js";
import { load } from "./state/storage.js";
import { followPreferences } from "./ui/appearance.js";
import { button } from "./ui/controls.js";
import { fill } from "./ui/dom.js";
import { loading, notice, showFailure } from "./ui/layout.js";
import { reopen, startRouter } from "./ui/router.js";
import { drawShell } from "./ui/shell.js";

/** What lies between any page and a race, in the order in which it is needed. */
const WAY_TO_A_RACE = [
  "pages/quick.js",
  "pages/room.js",
  "pages/room-stages.js",
  "alerts/room.js",
  "room/race.js",
];
/** The longest that the first page has the network to itself. */
const HEAD_START_MS = 3000;

/**
 * @param {string} module
 * @param {string} name The function that it exports.
 * @param {string[]} next Modules that the page can begin without, but needs straight away.
 */
function page(module, name, ...next) {
  return async () => {
    const loaded = loadModule(module);
    next.forEach(whenLoaded);
    return (await loaded)[name];
  };
}

followPreferences();
const drawn = startRouter({
  outlet: drawShell([
    ["Events", "/events"],
    ["Trials", "/trials"],
    ["Tournaments", "/t"],
    ["Leaderboard", "/leaderboard"],
    ["Rules", "/rules"],
  ]),
  routes: {
    "/": page("pages/home.js", "homePage"),
    "/quick": page("pages/quick.js", "quickPage"),
    "/ghost/:code/:seat": page("pages/ghost.js", "ghostPage"),
    "/leaderboard": page("pages/leaderboard.js", "leaderboardPage"),
    "/overlay/:code": page("pages/overlay.js", "overlayPage"),
    "/r/:code": page("pages/room.js", "roomPage", "pages/room-stages.js", "alerts/room.js"),
    "/r/:code/replay": page("pages/replay.js", "replayPage"),
    "/t": page("pages/tournaments.js", "tournamentsPage"),
    "/t/new": page("pages/new-tournament.js", "newTournamentPage"),
    "/t/:code": page("pages/tournament.js", "tournamentPage"),
    "/t/:code/live": page("pages/follow.js", "followPage"),
    "/trials": page("pages/trials.js", "trialsPage"),
    "/trials/new": page("pages/new-trial.js", "newTrialPage"),
    "/trials/:code": page("pages/trial.js", "trialPage"),
    "/trials/:code/deals/:index": page("pages/trial-race.js", "trialRacePage"),
    "/events": page("pages/events.js", "eventsPage"),
    "/seasons/new": page("pages/new-season.js", "newSeasonPage"),
    "/seasons/:code": page("pages/season.js", "seasonPage"),
    "/schedules/:code": page("pages/schedule.js", "schedulePage"),
    "/daily": page("pages/daily.js", "dailyPage"),
    "/p/:name": page("pages/player.js", "playerPage"),
    "/d/:number": page("pages/deal.js", "dealPage"),
    "/rules": page("pages/rules.js", "rulesPage"),
    "/me": page("pages/me.js", "mePage"),
    "/moderation": page("pages/moderation.js", "moderationPage"),
    "/moderation/races/:code": page("pages/race-evidence.js", "raceEvidencePage"),
    "/moderation/players/:id": page("pages/player-evidence.js", "playerEvidencePage"),
    "/community": page("pages/community.js", "communityPage"),
    "/sign-in": page("pages/sign-in.js", "signInPage"),
    "/pair": page("pages/pair.js", "pairPage"),
    "/join": page("pages/join.js", "joinPage"),
    "/link": page("pages/private-link.js", "privateLinkPage"),
  },
  missing: ({ el }) => void fill(el, notice("Nothing here", "There is no page at this address.")),
  waiting: (el) => fill(el, loading("Loading…")),
  failed: (el, error) => (error instanceof LoadFailure ? showLoadFailure(el, error) : showFailure(el, error)),
});
// An overlay in a player's own browser must not be called to their match, or show them as online.
if (!location.pathname.startsWith("/overlay/")) {
  resumeTournaments();
  afterFirstPage();
}

/** The keys are those under which `auto_join.js` and `calls.js` store what they have to carry on with. */
async function resumeTournaments() {
  if (!["playing-in", "losses"].some((key) => load(key, []).length)) return;
  (await whenLoaded("tournament/auto_join.js"))?.resumeAutoJoin();
}

async function afterFirstPage() {
  await new Promise((resolve) => {
    drawn.then(() => requestAnimationFrame(() => setTimeout(resolve)));
    setTimeout(resolve, HEAD_START_MS);
  });
  (await whenLoaded("online/start.js"))?.startOnline();
  for (const module of WAY_TO_A_RACE) await whenLoaded(module);
}

/** Null if it takes a reload, which the next page to be opened will see to. @param {string} module */
function whenLoaded(module) {
  return loadInBackground(module).catch(() => null);
}

/** @param {HTMLElement} el @param {LoadFailure} failure */
function showLoadFailure(el, failure) {
  if (reloadIfUpgraded(failure)) return;
  const { reason } = failure;
  const [title, detail, action] =
    reason === "upgrade"
      ? ["There is a new version", "Reload the page to carry on. Nothing is lost.", "Reload"]
      : ["This page did not load", "Check your connection, and try again.", "Try again"];
  const retry = () => (reason === "network" ? reopen() : location.reload());
  fill(el, notice(title, detail, button(action, retry, { kind: "primary" })));
}
