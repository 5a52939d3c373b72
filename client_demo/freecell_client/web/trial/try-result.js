/** The end of a try while its trial is open: your time, where it puts you, and what to play next. */

import { gauge } from "../room/indicators.js";
import { confetti } from "../room/podium.js";
import { trialLink } from "../room/way-back.js";
import { Trial } from "../state/trial.js";
import { button } from "../ui/controls.js";
import { h, redrawing } from "../ui/dom.js";
import { ordinal, raceTime, sentence } from "../ui/wording.js";
import { shareLine } from "./share-line.js";
import { startTry } from "./starting.js";
import { tries } from "./wording.js";

/**
 * @import { Parent, TrialInfo } from "../net/types.js"
 * @import { Stage } from "../pages/room.js"
 * @import { Room } from "../state/room.js"
 */

/** @param {Room} room */
const parentOf = (room) => /** @type {Parent} */ (room.info.parent);

/** The trial's name, and which try this is. @param {Room} room */
export function tryHeading(room) {
  const { name, title } = parentOf(room);
  return h("p", "eyebrow", !title.startsWith(name) && [h("bdi", null, name), " · "], h("bdi", null, title));
}

/** @param {Room} room */
function headline({ me, info }) {
  if (me?.status === "finished") return me.too_fast ? "Too fast to count" : "Solved";
  if (me?.status === "forfeited") return "You gave up";
  return info.end_reason === "closed" ? "The trial closed" : "Time ran out";
}

/** @type {Stage} */
export function tryResult(room, _chat, signal) {
  const t = new Trial(parentOf(room).code, signal);
  const time = room.me?.time_ms ?? null;
  const [figures, notes] = [h("div", "tally"), h("div", { class: "stack notes", role: "status" })];
  const [actions, share] = [h("div", "row"), h("div", "share")];

  const drawFigures = redrawing(figures, (/** @type {string[][]} */ all) =>
    all.map(([value, label]) => gauge(label, "", value).el),
  );
  const drawNotes = redrawing(notes, (/** @type {string[]} */ all) =>
    all.map((text) => h("p", "muted", text)),
  );
  const drawShare = redrawing(share, (/** @type {string | null} */ line) => line && shareLine(line));
  const drawActions = redrawing(
    actions,
    (/** @type {{ again?: number, next?: number }} */ { again, next }) => {
      /** @param {string} label @param {number} index @param {boolean} isFirst */
      const start = (label, index, isFirst) =>
        button(label, () => startTry(t.info, index), {
          kind: isFirst ? "primary large" : "large",
          key: label,
        });
      return [
        again && start("Try again", again, true),
        next && start("Next deal", next, !again),
        trialLink(room.info, again || next ? "large" : "primary large", "Back to the trial"),
      ];
    },
  );

  function draw() {
    const info = t.polled.latest?.info;
    if (!info) {
      drawNotes(t.polled.failure ? [sentence(t.polled.failure.message)] : []);
      return drawActions({});
    }
    const index = parentOf(room).index ?? 1;
    const playable = info.own?.barred
      ? []
      : (info.own?.deals ?? []).filter((each) => each.tries_left || each.running);
    later.hidden = info.phase === "cancelled";
    drawFigures(figuresOf(info));
    drawNotes(notesOf(room, info, index));
    drawShare(info.own?.share ?? null);
    drawActions({
      again: playable.find((each) => each.index === index)?.index,
      next: (playable.find((each) => each.index > index) ?? playable.find((each) => each.index < index))
        ?.index,
    });
  }
  t.polled.listen(draw);
  t.polled.refresh();

  const [caption, figure] =
    time === null ? ["Cards home", `${room.me?.cards_home ?? 0}/52`] : ["Your time", raceTime(time)];
  const card = h(
    "section",
    "felt showcase try-result",
    time !== null && !room.me?.too_fast && confetti(),
    h("div", "title", tryHeading(room), h("h1", null, headline(room))),
    h("p", "mark", h("span", "unseen", caption), " ", h("b", "figure", figure)),
    figures,
    notes,
    actions,
    share,
  );
  const later = h(
    "p",
    "muted centred",
    "The deal's number, the replays and your review open when the trial closes.",
  );
  return { el: h("div", "page narrow", card, later), update() {} };
}

/** @param {TrialInfo} info */
function figuresOf({ own, players, settings }) {
  const { standing, streak } = own ?? {};
  const isSeveral = standing && settings.deals > 1;
  return [
    standing?.place && [ordinal(standing.place), `of ${players} so far`],
    isSeveral && [`${standing.solved}/${settings.deals}`, "solved"],
    isSeveral && standing.solved && [raceTime(standing.time_ms), "in all"],
    streak?.current && [String(streak.current), streak.current === 1 ? "day in a row" : "days in a row"],
  ].flatMap((figure) => (figure ? [figure] : []));
}

/** @param {Room} room @param {TrialInfo} info @param {number} index */
function notesOf({ me, info: { interrupted } }, { own, settings }, index) {
  const counts = own?.standing?.results.find((result) => result.index === index)?.time_ms;
  const deal = own?.deals[index - 1];
  const left = deal?.tries_left ? `You have ${tries(deal.tries_left)} left` : "You have no tries left";
  return [
    me?.too_fast && "No person can play at that pace, so this try counts as failed.",
    me?.time_ms &&
      !me.too_fast &&
      counts &&
      counts !== me.time_ms &&
      `With your other tries, this deal counts as ${raceTime(counts)}.`,
    !counts && deal && !own?.barred && `${left} at this deal.`,
    interrupted && "The server was out during this try, and the standings mark it.",
    settings.blind && "This trial is blind, so there are no places until it closes.",
    own?.barred && sentence(own.barred),
  ].flatMap((note) => note || []);
}
