/** The daily deal on the front page. */

import { followDaily, trialClock } from "../state/trial.js";
import { button, linkButton } from "../ui/controls.js";
import { deadline, tickDeadlines } from "../ui/deadline.js";
import { h, redrawing } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { tag } from "../ui/people.js";
import { raceTime } from "../ui/wording.js";
import { shareLine } from "./share-line.js";
import { nextDeal, startTry } from "./starting.js";
import { ownResult, placeWords, streakWords } from "./wording.js";

/** @import { TrialInfo } from "../net/types.js" */

/**
 * It takes its place at once, so that the page does not jump, and goes if the server has no daily deal.
 * @param {(work: () => unknown) => () => Promise<unknown>} named Gets the player a name first.
 * @param {AbortSignal} signal
 */
export function dailyPanel(named, signal) {
  const daily = followDaily(signal);
  const [streak, words, actions] = [h("span"), h("div", "words"), h("div", "row")];
  const [share, before] = [h("div", "share"), h("p", "yesterday muted")];
  const title = h("h2", null, "Daily deal", streak);
  const el = h(
    "section",
    "panel daily",
    h("span", "emblem", icon("timer")),
    title,
    words,
    actions,
    share,
    before,
  );

  async function play() {
    if (!daily.latest) await daily.refresh();
    if (daily.latest) return startTry(daily.latest.today);
    if (daily.failure) throw daily.failure;
  }
  const drawStreak = redrawing(streak, (/** @type {string | null} */ text) => text && tag(text, "gold"));
  const drawWords = redrawing(
    words,
    (/** @type {[string | null, number?, number?]} */ [result, players, closesAt]) => [
      result ? h("p", "result", result) : h("p", "muted", "One deal for everyone."),
      h(
        "p",
        "muted",
        closesAt ? [playedWords(players ?? 0), " · ", deadline(trialClock, closesAt), " left"] : "\u00a0",
      ),
    ],
  );
  const drawActions = redrawing(actions, (/** @type {string | null} */ label) => [
    label && button(label, named(play), { icon: "play", key: "play" }),
    linkButton("Standings", "/daily", { kind: "quiet", key: "standings" }),
  ]);
  const drawShare = redrawing(share, (/** @type {string | null} */ line) => line && shareLine(line));
  const drawYesterday = redrawing(before, () => daily.latest?.yesterday && yesterday(daily.latest.yesterday));

  function draw() {
    el.hidden = daily.failure?.code === "not_found";
    const [today, last] = [daily.latest?.today, daily.latest?.yesterday];
    drawStreak(streakWords(today?.own?.streak));
    drawWords([today ? ownResult(today) : null, today?.players, today?.closes_at]);
    drawActions(playLabel(today));
    drawShare((today?.own?.next === null && today.own.share) || null);
    drawYesterday([last?.trial, last?.standings[0], last && placeWords(last)]);
  }
  daily.listen(draw);
  daily.refresh();
  draw();
  tickDeadlines(trialClock, signal, el);
  return el;
}

/** @param {number} players */
const playedWords = (players) =>
  players ? `${players} ${players === 1 ? "has" : "have"} played` : "Be the first";

/** Null if there is nothing left to play. @param {TrialInfo | undefined} today */
function playLabel(today) {
  if (!today?.own) return "Play today's deal";
  const deal = nextDeal(today);
  if (!deal) return null;
  if (deal.running) return "Resume";
  return today.own.standing ? `Try again (${deal.tries_left} left)` : "Play today's deal";
}

/** @param {TrialInfo} info */
function yesterday(info) {
  const [[first], place] = [info.standings, placeWords(info)];
  return [
    h("a", { href: `/trials/${info.trial}`, "data-key": "yesterday" }, "Yesterday's results"),
    ": ",
    first?.solved && h("bdi", null, first.name, first.bot && " (a program)"),
    first?.solved ? ` won in ${raceTime(first.time_ms)}.` : "nobody solved it.",
    place && ` You were ${place}.`,
  ].map((part) => part || null);
}
