/** After the race: the podium, the review, the chart, everyone's result and what to do next. */

import { keepPrompt } from "../account/keep-prompt.js";
import { reviewPanel } from "../analysis/review.js";
import { isWon } from "../engine/board.js";
import { raceUrl, readReplay } from "../net/api.js";
import { casterKeys } from "../state/hosting.js";
import { knownMe, refreshMe } from "../state/me.js";
import { Playback } from "../state/playback.js";
import { isScripted } from "../state/rated.js";
import { attempt, button, downloadLink, linkButton } from "../ui/controls.js";
import { fill, h, redrawing } from "../ui/dom.js";
import { notice, panel } from "../ui/layout.js";
import { racerWords } from "../ui/people.js";
import { raceLinks } from "../ui/reporting.js";
import { day, ordinal, raceTime } from "../ui/wording.js";
import { progressChart } from "./chart.js";
import { ghostComparison, openChallenge, runOf } from "./ghosts.js";
import { goToRoom, practise } from "./opening.js";
import { confetti, podium } from "./podium.js";
import { quickLink } from "./quick.js";
import { ratedNote } from "./rated.js";
import { resultsTable } from "./results-table.js";
import { runningScore } from "./running-score.js";
import { isAway } from "./standings.js";
import { isVoid, splitByVoids } from "./voids.js";
import { tournamentLink, trialLink, trialOf } from "./way-back.js";

/**
 * @import { Created, Racer, Ratings } from "../net/types.js"
 * @import { Stage } from "../pages/room.js"
 * @import { Room } from "../state/room.js"
 */

/** A race reaches its player's record a moment after its end. */
const RECORDED_MS = 1500;
const RULED = { voided: "This race is void", corrected: "This result was corrected" };

/** @type {Stage} */
export function resultsStage(room, chat, signal) {
  const { info, standings } = room;
  const alone = info.settings.size === 1;
  const [actions, chart] = [h("div", "row"), h("div", "chart-space")];
  const drawActions = redrawing(actions, () => nextSteps(room));
  const drawChart = async () =>
    fill(chart, progressChart(new Playback(await readReplay(room.code)), room.seat, signal));
  attempt(drawChart, (problem) => fill(chart, h("p", "muted", problem)));

  const ending = {
    time_limit: "Time ran out",
    closed: "The trial closed",
    moderator: "A moderator ended it",
    grace: "Time ran out after the first finish",
  }[String(info.end_reason)];
  const facts = [
    h("a", { href: `/d/${info.deal}` }, `Deal #${info.deal}`),
    h("span", null, day(info.ends_at ?? 0)),
    ending && h("span", null, ending),
    info.interrupted && h("strong", null, "Interrupted: the server was out for part of this race"),
  ];
  const isRated = !info.unrated;
  const [rated, heading] = [ratedNote(room), h("h1")];
  let placings = placingsOf(room, isRated);
  fill(heading, placings.headline);
  const score = runningScore(room);
  const again = button("Practise this deal", () => practise(info.deal), { icon: "cards", kind: "small" });
  // Their review would say that they made no moves.
  const hasOnlyLateMoves = room.late !== null && room.me?.moves === 0;
  const won = room.me?.status === "finished" && room.me.place === 1 && !isVoid(placings.voids, room.seat);
  const el = h(
    "div",
    "page results",
    h(
      "section",
      "felt results-head",
      won && confetti(),
      h(
        "div",
        "stack",
        heading,
        ghostComparison(room),
        score.el,
        h("p", "facts muted", facts),
        !alone && rated.el,
        actions,
      ),
      placings.stepsEl,
    ),
    h("div", "stack", !hasOnlyLateMoves && reviewPanel(room, signal), panel("Cards home over time", chart)),
    h(
      "div",
      "stack",
      panel("Results", placings.table.el, h("div", "row", movesLink(room.code), again)),
      !alone && chat,
      room.me && keepPrompt(signal),
    ),
    raceLinks(
      room.code,
      standings.filter((racer) => racer.seat !== room.seat && !isScripted(racer)),
      signal,
    ),
  );
  if (room.me && !knownMe()?.at_risk) {
    setTimeout(() => signal.aborted || refreshMe().catch(() => {}), RECORDED_MS);
  }
  /** @type {Ratings | null} */
  let shown = null;

  function update() {
    drawActions([
      room.info.has_rematch,
      room.info.rematch,
      canPlayOut(room),
      room.ratings?.after_voids?.length,
    ]);
    score.update();
    rated.update();
    if (room.ratings === shown) return;
    shown = room.ratings;
    if (JSON.stringify(shown?.after_voids ?? []) !== JSON.stringify(placings.voids)) {
      const earlier = placings;
      placings = placingsOf(room, isRated);
      earlier.stepsEl.replaceWith(placings.stepsEl);
      earlier.table.el.replaceWith(placings.table.el);
      el.querySelector(".confetti")?.remove();
    }
    const ruled = shown?.ruling && !placings.voids.length && RULED[shown.ruling];
    fill(heading, ruled || placings.headline);
    if (ruled) el.querySelector(".confetti")?.remove();
    for (const part of [placings.steps, placings.table]) part.showRatings(shown?.changes ?? []);
  }
  return { el, update };
}

/** The parts of the page that say who came where, which a void changes. @param {Room} room @param {boolean} isRated */
function placingsOf(room, isRated) {
  const voids = room.ratings?.after_voids ?? [];
  const racers = splitByVoids(room.standings, voids);
  const first = racers.counting[0]?.status;
  const lostWinner = racers.counting[0]?.seat !== room.standings[0]?.seat && first !== "finished";
  const hasWinner =
    first === "finished" || (first === "unfinished" && room.info.settings.size > 1 && !lostWinner);
  const steps = podium(racers.counting, isRated);
  return {
    voids,
    headline: lostWinner ? voidHeadline(room, racers.counting) : headline(room, racers.counting),
    steps,
    stepsEl: hasWinner ? steps.el : h("span", { hidden: true }),
    table: resultsTable(room, racers, isRated),
  };
}

/** @param {Room} room @param {Racer[]} counting */
function voidHeadline({ standings }, counting) {
  if (!counting.length) return RULED.voided;
  return h("span", null, h("bdi", null, standings[0].name), "'s result is void");
}

/** @param {string} code */
export const movesLink = (code) =>
  downloadLink("Download the moves", `${raceUrl(code)}/moves.txt`, `freecell-${code}.txt`);

/** @param {Room} room @param {Racer[]} standings Those whose results count. */
function headline({ seat, info }, standings) {
  const me = standings.find((racer) => racer.seat === seat);
  const winners = standings.filter(
    (racer) => racer.place === 1 && (racer.status === "finished" || racer.status === "unfinished"),
  );
  if (info.settings.size === 1) {
    return standings[0]?.time_ms ? `Solved in ${raceTime(standings[0].time_ms)}` : "Not this time";
  }
  if (!winners.length) return "Nobody finished";
  if (winners.length > 1) return "A dead heat";
  const unfinished = winners[0].seat === info.last_left ? " as the last racer left" : " on cards home";
  const how = winners[0].status === "unfinished" ? unfinished : "";
  if (winners[0].seat === me?.seat) return `You win${how}!`;
  if (me?.status === "finished" && me.place) return `You finished ${ordinal(me.place)}`;
  return h("span", null, h("bdi", null, racerWords(winners[0])), ` wins${how}`);
}

/** @param {Room} room */
const canPlayOut = ({ playOut }) => playOut !== null && !isWon(playOut.game.board);

/** @param {Room} room */
function nextSteps(room) {
  const { me, info, code } = room;
  // A rematch has the same caster key, and the server gives a key out only once.
  if (info.rematch && room.casterKey) casterKeys.set(info.rematch, room.casterKey);
  async function again() {
    // Whoever has left this page would not see that there is a rematch.
    const absent = room.info.has_rematch ? [] : room.racers.filter((racer) => isAway(room, racer));
    const invite = absent.map(({ name }) => name);
    const created = /** @type {Created} */ (await room.ask({ t: "rematch" }));
    goToRoom({ ...created, caster_key: room.casterKey }, { ready: true, invite }, me !== null);
  }
  const replay = linkButton("Replay", `/r/${code}/replay`, { icon: "play", kind: "large", key: "replay" });
  const run = me && !isVoid(room.ratings?.after_voids ?? [], me.seat) && runOf(code, me);
  const challenge =
    run &&
    button("Challenge a friend", () => openChallenge(run, me), {
      icon: "ghost",
      kind: "large",
      key: "challenge",
    });
  const playOut =
    canPlayOut(room) &&
    button("Play it out", () => room.playOut?.show(true), { icon: "cards", kind: "large", key: "play-out" });
  const always = [playOut, replay, challenge];
  if (info.fixture) return [tournamentLink(info, "primary large", "Back to the tournament"), ...always];
  if (trialOf(info)) return [trialLink(info, "primary large", "Back to the trial"), ...always];
  if (info.quick) return [quickLink(me ? "Another quick race" : "Quick race"), ...always];
  if (info.settings.size === 1) {
    return [button("New deal", () => practise(null), { kind: "primary large", icon: "cards" }), ...always];
  }
  const look = { kind: "primary large", key: "rematch", icon: /** @type {const} */ ("restart") };
  return [
    me || room.isHost
      ? button(info.has_rematch ? "Join the rematch" : "Rematch", again, look)
      : info.rematch && linkButton("Watch the rematch", `/r/${info.rematch}?watch`, look),
    ...always,
  ];
}

/** @type {Stage} */
export function cancelledStage({ info, code }) {
  const why = {
    host: "The host closed it.",
    moderator: "A moderator cancelled it.",
    empty: "Everyone left it.",
    abandoned: "Nothing happened in it for a long time.",
  }[String(info.end_reason)];
  return {
    el: notice(`Room ${code} is closed`, `${why ?? "It was called off."} There is no result.`),
    update() {},
  };
}
