/** A room's page. It enters the room, and shows the stage that the room and the viewer are at. */

import { isWon } from "../engine/board.js";
import { Refusal, refusedAs, roomCode } from "../net/protocol.js";
import { chatPanel } from "../room/chat.js";
import { lobbyStage } from "../room/lobby.js";
import { quickCalledOff, quickLobby } from "../room/quick.js";
import { raceStage } from "../room/race.js";
import { cancelledStage, resultsStage } from "../room/results.js";
import { watchStage } from "../room/watch.js";
import { trialOf } from "../room/way-back.js";
import { casterKeys } from "../state/hosting.js";
import { Room } from "../state/room.js";
import { isTournament } from "../state/tournament.js";
import { isTrial } from "../state/trial.js";
import { noteShownRoom } from "../tournament/auto_join.js";
import { gameCalledOff, gameLobby, gameResults } from "../tournament/game-room.js";
import { isSealed, sealedNotice } from "../trial/sealed.js";
import { tryStage, tryStageOf } from "../trial/try-room.js";
import { motionIsReduced } from "../ui/appearance.js";
import { attempt, button } from "../ui/controls.js";
import { fill, within } from "../ui/dom.js";
import { loading, notice, showFailure } from "../ui/layout.js";
import { navigate, reopen, setTitle, takeSecret } from "../ui/router.js";
import { toast } from "../ui/toast.js";

/**
 * @import { Arrival } from "../state/hosting.js"
 * @import { Visit } from "../ui/router.js"
 * @typedef {(room: Room, chat: HTMLElement, signal: AbortSignal) => { el: HTMLElement, update(): void }}
 *   Stage
 */

/** Long enough to see the last cards fly home. */
const CELEBRATION_MS = 1500;
const TITLES = {
  open: "Room",
  countdown: "Starting!",
  running: "Race",
  finished: "Results",
  cancelled: "Closed",
};

/** @param {Visit} visit */
export async function roomPage({ el, params, signal, arrival }) {
  const code = roomCode(params.code);
  if (!code) throw new Refusal("not_found", "that is not a room code: a code is like K7QX4M");
  const given = takeSecret("caster");
  if (given) casterKeys.set(code, given);
  const room = new Room(code, casterKeys.get(code));
  signal.addEventListener("abort", () => room.connection.close());
  fill(el, loading(`Opening room ${code}…`));
  setTitle(`Room ${code}`);

  const failure = await new Promise((resolve) => {
    room.listen(() => {
      if (room.connection.state === "online") resolve(null);
      else if (room.connection.state === "closed" && !signal.aborted) resolve(room.connection.failure);
      else if (room.connection.state === "reconnecting" && !room.hasEntered) {
        fill(el, loading("Cannot reach the server. Trying again…"));
      }
    }, signal);
  });
  // A tournament's code looks like a room's, and so does a trial's.
  if (refusedAs(failure, "not_found") && (await isTournament(code, signal))) {
    return navigate(`/t/${code}`, { replace: true });
  }
  if (refusedAs(failure, "not_found") && (await isTrial(code)) && !signal.aborted) {
    return navigate(`/trials/${code}`, { replace: true });
  }
  if (isSealed(failure, code)) return void fill(el, sealedNotice(code));
  if (failure) throw failure;
  if (casterKeys.get(code) && !room.casterKey) {
    casterKeys.set(code, null);
    toast("That caster link is not for this room, so you are watching like anyone else.");
  }
  await attempt(() => settleIn(room, arrival));
  if (!signal.aborted) followStages(el, room, signal);
}

/**
 * Someone with a name who opens an open room takes a seat, unless they came to watch.
 * @param {Room} room
 * @param {Arrival} arrival
 */
async function settleIn(room, { bot, ready }) {
  if (room.player && !room.me && room.hasFreeSeat && !new URLSearchParams(location.search).has("watch")) {
    await room.sit();
  }
  if (bot) await room.ask({ t: "add_bot", strength: bot });
  if (ready && room.me && room.info.phase === "open") await room.ask({ t: "ready" });
}

/** @param {Room} room */
function titleOf({ info: { phase, fixture, parent, sealed }, code, me }) {
  if (sealed && parent) return parent.title;
  if (!fixture) return `${TITLES[phase]} ${code}`;
  return `${phase === "open" && me ? "Your match" : TITLES[phase]} · ${fixture.title}`;
}

/** @param {Room} room @returns {Stage} */
function stageOf({ info, me }) {
  if (trialOf(info)) return tryStageOf(info);
  if (info.phase === "open") return info.fixture ? gameLobby : info.quick ? quickLobby : lobbyStage;
  if (info.phase === "finished") return info.fixture ? gameResults : resultsStage;
  if (info.phase === "cancelled") {
    return info.fixture ? gameCalledOff : info.quick ? quickCalledOff : cancelledStage;
  }
  return me?.status === "waiting" || me?.status === "racing" ? raceStage : watchStage;
}

/** @param {HTMLElement} el @param {Room} room @param {AbortSignal} signal */
function followStages(el, room, signal) {
  noteShownRoom(room, signal);
  const chat = chatPanel(room);
  /** @type {{ stage: Stage, life: AbortController, update(): void } | null} */
  let shown = null;
  /** @type {"not yet" | "now" | "over"} */
  let celebration = "not yet";
  let frame = 0;

  function draw() {
    frame = 0;
    if (signal.aborted) return;
    if (room.connection.failure) {
      shown?.life.abort();
      return showEnd(el, room.connection.failure);
    }
    if (
      celebration === "not yet" &&
      (shown?.stage === raceStage || shown?.stage === tryStage) &&
      room.game &&
      isWon(room.game.board) &&
      !motionIsReduced()
    ) {
      celebration = "now";
      setTimeout(() => {
        celebration = "over";
        draw();
      }, CELEBRATION_MS);
    }
    const stage = celebration === "now" && shown ? shown.stage : stageOf(room);
    if (stage !== shown?.stage) {
      const isFirst = shown === null;
      shown?.life.abort();
      const life = within(signal);
      const view = stage(room, chat.el, life.signal);
      shown = { stage, life, update: view.update };
      fill(el, view.el);
      scrollTo(0, 0);
      chat.follow();
      if (!isFirst) focusHeading(view.el);
    }
    shown.update();
    chat.update();
  }

  // However many messages arrive, the page is drawn once a frame. A hidden tab gets only its title.
  room.listen((message) => {
    if (message?.t === "gone" && !room.me) history.replaceState(null, "", `${location.pathname}?watch`);
    if (!room.connection.failure) setTitle(titleOf(room));
    frame ||= requestAnimationFrame(draw);
  }, signal);
  setTitle(titleOf(room));
  draw();
}

/** So that a screen reader says where the race has got to. @param {HTMLElement} stage */
function focusHeading(stage) {
  const heading = stage.querySelector("h1");
  heading?.setAttribute("tabindex", "-1");
  heading?.focus({ preventScroll: true });
}

/** @param {HTMLElement} el @param {Refusal} failure */
function showEnd(el, failure) {
  if (failure.code !== "replaced") return showFailure(el, failure);
  const back = button("Play here instead", () => reopen(), { kind: "primary" });
  fill(
    el,
    notice(
      "You are playing somewhere else",
      "Another tab or device has your seat. Your moves are safe.",
      back,
    ),
  );
}
