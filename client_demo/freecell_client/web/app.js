/** The way in: which page draws which path. The server's `pages.py` lists the first part of each. */

import { dailyPage } from "./pages/daily.js";
import { dealPage } from "./pages/deal.js";
import { followPage } from "./pages/follow.js";
import { ghostPage } from "./pages/ghost.js";
import { homePage } from "./pages/home.js";
import { leaderboardPage } from "./pages/leaderboard.js";
import { privateLinkPage } from "./pages/private-link.js";
import { mePage } from "./pages/me.js";
import { newTournamentPage } from "./pages/new-tournament.js";
import { newTrialPage } from "./pages/new-trial.js";
import { overlayPage } from "./pages/overlay.js";
import { playerPage } from "./pages/player.js";
import { quickPage } from "./pages/quick.js";
import { replayPage } from "./pages/replay.js";
import { roomPage } from "./pages/room.js";
import { rulesPage } from "./pages/rules.js";
import { tournamentPage } from "./pages/tournament.js";
import { tournamentsPage } from "./pages/tournaments.js";
import { trialPage } from "./pages/trial.js";
import { trialRacePage } from "./pages/trial-race.js";
import { trialsPage } from "./pages/trials.js";
import { resumeAutoJoin } from "./tournament/auto_join.js";
import { followPreferences } from "./ui/appearance.js";
import { fill } from "./ui/dom.js";
import { notice, showFailure } from "./ui/layout.js";
import { startRouter } from "./ui/router.js";
import { drawShell } from "./ui/shell.js";

followPreferences();
startRouter({
  outlet: drawShell([
    ["Trials", "/trials"],
    ["Tournaments", "/t"],
    ["Leaderboard", "/leaderboard"],
    ["Rules", "/rules"],
  ]),
  routes: {
    "/": homePage,
    "/quick": quickPage,
    "/ghost/:code/:seat": ghostPage,
    "/leaderboard": leaderboardPage,
    "/overlay/:code": overlayPage,
    "/r/:code": roomPage,
    "/r/:code/replay": replayPage,
    "/t": tournamentsPage,
    "/t/new": newTournamentPage,
    "/t/:code": tournamentPage,
    "/t/:code/live": followPage,
    "/trials": trialsPage,
    "/trials/new": newTrialPage,
    "/trials/:code": trialPage,
    "/trials/:code/deals/:index": trialRacePage,
    "/daily": dailyPage,
    "/p/:name": playerPage,
    "/d/:number": dealPage,
    "/rules": rulesPage,
    "/me": mePage,
    "/link": privateLinkPage,
  },
  missing: ({ el }) => void fill(el, notice("Nothing here", "There is no page at this address.")),
  failed: showFailure,
});
// An overlay in a player's own browser must not be called to their match.
if (!location.pathname.startsWith("/overlay/")) resumeAutoJoin();
