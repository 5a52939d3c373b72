/** The stages of a room that is one of a tournament's games. */

import { connectionBadge } from "../room/indicators.js";
import { ratedNote } from "../room/rated.js";
import { resultsStage } from "../room/results.js";
import { rollCall } from "../room/roll-call.js";
import { settingsList } from "../room/settings.js";
import { tournamentLink } from "../room/way-back.js";
import { follow } from "../state/tournament.js";
import { button } from "../ui/controls.js";
import { fill, h, redrawing, setText } from "../ui/dom.js";
import { panel } from "../ui/layout.js";
import { span } from "../ui/wording.js";
import { deadline, tickDeadlines } from "../ui/deadline.js";
import { outlook } from "./outlook.js";
import { gamesScore, pairing } from "./wording.js";

/**
 * @import { Fixture } from "../net/types.js"
 * @import { Stage } from "../pages/room.js"
 * @import { Room } from "../state/room.js"
 */

/** @param {Room} room */
const gameOf = (room) => /** @type {Fixture} */ (room.info.fixture);

/** @param {Room} room */
function heading(room) {
  const { tournament, name, title } = gameOf(room);
  return h(
    "div",
    "title",
    h("a", { class: "eyebrow", href: `/t/${tournament}` }, name),
    h("h1", null, title),
  );
}

/** @param {Room} room */
const wayBack = (room) => tournamentLink(room.info, "large", "Back to the tournament");

/** How a match of several games stands. @param {Room} room @param {AbortSignal} signal */
function matchScore(room, signal) {
  const el = h("p", { class: "match-score", hidden: true });
  const t = follow(gameOf(room).tournament, signal);
  function update() {
    const match = t.match(gameOf(room).match);
    el.hidden = !gamesScore(t, match);
    if (match && !el.hidden) fill(el, `Best of ${t.info.settings.best_of}: `, pairing(t, match));
  }
  t.listen(update, signal);
  update();
  return el;
}

/** @param {Room} room */
function statusOf(room) {
  const { me, racers } = room;
  const unready = racers.filter((racer) => !racer.ready);
  if (gameOf(room).no_show_at === null) {
    return "The tournament is paused. No game begins, and nobody is a no-show, until it resumes.";
  }
  if (room.removed) return "You no longer have a seat in this game.";
  if (me && !me.ready) {
    return unready.length > 1
      ? "Your room is open. Say when you are ready."
      : "You are the last to get ready.";
  }
  if (!unready.length) return "Everyone is ready.";
  return `Waiting for ${unready.length === 1 ? unready[0].name : `${unready.length} players`} to get ready.`;
}

/** Before the start: who is ready, and how long the rest have. @type {Stage} */
export function gameLobby(room, chat, signal) {
  const [status, actions] = [h("p", { class: "lead", role: "status" }), h("div", "row lobby-actions")];
  const [clock, rated, seats] = [h("div", "roll-call"), ratedNote(room), rollCall(room)];
  const away = span(gameOf(room).arrive_within);
  const stay = h(
    "p",
    "muted",
    `Keep this page open. If you miss the first ${away} of the game, you lose the match.`,
  );
  const drawActions = redrawing(actions, (/** @type {boolean | null} */ ready) => {
    const toggle = () => room.sayReady(!ready);
    return [
      ready === false &&
        button("I'm ready", toggle, { kind: "primary large call", icon: "check", key: "ready" }),
      ready === true && button("Not ready", toggle, { kind: "large", key: "ready" }),
      wayBack(room),
    ];
  });
  const drawClock = redrawing(clock, (/** @type {[number | null, boolean]} */ [at, isLate]) =>
    at === null
      ? [h("b", null, "Paused"), h("span", "muted", "The clock starts afresh when play resumes.")]
      : [
          deadline(room.connection, at),
          h(
            "span",
            "muted",
            isLate ? "to get ready, or you are a no-show" : "until whoever is not ready is a no-show",
          ),
        ],
  );
  const el = h(
    "div",
    "page lobby",
    h(
      "section",
      "felt lobby-head game-head",
      h("div", "stack", heading(room), matchScore(room, signal), status, rated.el, actions, stay),
      clock,
    ),
    seats.el,
    chat,
    panel("Rules in force", settingsList(room.info.settings), connectionBadge(room, signal)),
  );
  tickDeadlines(room.connection, signal);

  function update() {
    setText(status, statusOf(room));
    drawActions(room.me?.ready ?? null);
    stay.hidden = !room.me?.ready;
    drawClock([gameOf(room).no_show_at, room.me?.ready === false]);
    rated.update();
    seats.update();
  }
  return { el, update };
}

/** What comes next for this player, live. @param {Room} room @param {AbortSignal} signal */
function whatNext(room, signal) {
  if (!room.player) return null;
  const t = follow(gameOf(room).tournament, signal);
  const { el, update } = outlook(t, signal, room.code);
  t.listen(update, signal);
  update();
  return el;
}

/** @type {Stage} */
export function gameResults(room, chat, signal) {
  const stage = resultsStage(room, chat, signal);
  const { name, title } = gameOf(room);
  stage.el.querySelector("h1")?.before(h("p", "eyebrow", h("bdi", null, name), ` · ${title}`));
  stage.el.querySelector("h1")?.after(matchScore(room, signal));
  stage.el.firstElementChild?.after(whatNext(room, signal) ?? "");
  return stage;
}

/** @type {Stage} */
export function gameCalledOff(room, _chat, signal) {
  const why =
    room.info.end_reason !== "no_show"
      ? "This game was called off, and does not count."
      : room.me?.ready
        ? "Nobody else was ready in time, so there was no game."
        : "Too few players were ready in time, so there was no game.";
  const words = h("div", "stack", heading(room), h("p", "lead", why), h("div", "row", wayBack(room)));
  const el = h(
    "div",
    "page narrow",
    h("section", "felt game-head called-off", words),
    whatNext(room, signal),
  );
  return { el, update() {} };
}
