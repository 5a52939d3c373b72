/** A room's page. It enters the room, and shows the stage that the room and the viewer are at. */

import { isWon } from "../engine/board.js";
import { loadInBackground, loadModule } from "../net/modules.js";
import { Refusal, roomCode } from "../net/protocol.js";
import { chatPanel } from "../room/chat.js";
import { roomNews } from "../room/news.js";
import { casterKeys, newRooms } from "../state/hosting.js";
import { Room } from "../state/room.js";
import { motionIsReduced } from "../ui/appearance.js";
import { attempt, button } from "../ui/controls.js";
import { fill, h, within } from "../ui/dom.js";
import { loading, notice, showFailure } from "../ui/layout.js";
import { reopen, setTitle, takeSecret } from "../ui/router.js";
import { toast } from "../ui/toast.js";
import { counted } from "../ui/wording.js";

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
  signal.addEventListener("abort", () => leavePage(room));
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
  if (failure) return (await loadModule("pages/room-refusal.js")).showRefusal(el, code, failure, signal);
  if (casterKeys.get(code) && !room.casterKey) {
    casterKeys.set(code, null);
    toast("That caster link is not for this room, so you are watching like anyone else.");
  }
  // These are not imported, so that they arrive during the round trips of entering and sitting down.
  const [{ roomStages }] = await Promise.all([
    loadInBackground("pages/room-stages.js"),
    loadInBackground("alerts/room.js").then(({ alertsFor }) => signal.aborted || alertsFor(room, signal)),
    attempt(() => settleIn(room, arrival)),
  ]);
  if (signal.aborted) return;
  followStages(el, room, roomStages, signal);
  const autoJoin = await loadInBackground("tournament/auto_join.js").catch(() => null);
  if (!signal.aborted) autoJoin?.noteShownRoom(room, signal);
}

/** Whoever goes to another page is no longer ready, or a friend's race could start without them. @param {Room} room */
function leavePage(room) {
  const close = () => room.connection.close();
  const isWaiting = room.connection.state === "online" && room.me?.ready && room.info.phase === "open";
  if (isWaiting && room.info.host) room.ask({ t: "ready", ready: false }).then(close, close);
  else close();
}

/**
 * Someone with a name who opens an open room takes a seat, unless they came to watch. A host does so
 * only on first coming: their own link must not undo their choice to have none.
 * @param {Room} room
 * @param {Arrival} arrival
 */
async function settleIn(room, { bot, ready, invite = [] }) {
  const isNew = newRooms.delete(room.code);
  const wantsSeat = (isNew || ready || !room.isHost) && !new URLSearchParams(location.search).has("watch");
  if (wantsSeat && room.player && !room.me && !room.removed && room.hasFreeSeat) await room.sit();
  // Nobody asked for these by name, so a refusal, as for someone who is offline, is no news.
  for (const name of invite) room.ask({ t: "invite_racer", name }).catch(() => {});
  if (bot) await room.ask({ t: "add_bot", strength: bot });
  // The clock must not start before the table can be drawn.
  if (ready && !(await loadInBackground("room/race.js").catch(() => null))) return;
  if (ready && room.me && room.info.phase === "open") await room.sayReady();
}

/** @param {Room} room */
function titleOf({ info: { phase, fixture, parent, sealed }, code, me }) {
  if (sealed && parent) return parent.title;
  if (!fixture) return `${TITLES[phase]} ${code}`;
  return `${phase === "open" && me ? "Your match" : TITLES[phase]} · ${fixture.title}`;
}

/**
 * @param {HTMLElement} el
 * @param {Room} room
 * @param {typeof import("./room-stages.js").roomStages} roomStages
 * @param {AbortSignal} signal
 */
function followStages(el, room, roomStages, signal) {
  const [chat, news, stages] = [chatPanel(room), roomNews(room), roomStages(room, draw)];
  const stageBox = h("div", "stage");
  fill(el, news.el, stageBox);
  /** @type {{ stage: Stage, el: HTMLElement, life: AbortController, update(): void } | null} */
  let shown = null;
  /** @type {"not yet" | "now" | "over"} */
  let celebration = "not yet";
  let frame = 0;

  function draw() {
    frame = 0;
    if (signal.aborted) return;
    if (room.connection.failure) {
      shown?.life.abort();
      return showEnd(el, room.connection.failure, room.pending);
    }
    if (
      celebration === "not yet" &&
      shown?.el.matches(".race") &&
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
    // A win that came too late is taken back, and is nothing to celebrate.
    const stage = celebration === "now" && shown && !room.late ? shown.stage : stages.current();
    if (stage !== shown?.stage) {
      const isFirst = !shown?.el.querySelector("h1");
      shown?.life.abort();
      const life = within(signal);
      const view = stage(room, chat.el, life.signal);
      shown = { stage, life, ...view };
      fill(stageBox, view.el);
      scrollTo(0, 0);
      chat.follow();
      if (!isFirst) focusHeading(view.el);
    }
    shown.update();
    chat.update();
    news.update();
  }

  // However many messages arrive, the page is drawn once a frame. A hidden tab gets only its title.
  room.listen((message) => {
    if (message?.t === "gone" && !room.me) history.replaceState(null, "", `${location.pathname}?watch`);
    if (!room.connection.failure) setTitle(titleOf(room));
    frame ||= requestAnimationFrame(draw);
  }, signal);
  setTitle(titleOf(room));
  draw();
  stages.loadAhead();
}

/** So that a screen reader says where the race has got to. @param {HTMLElement} stage */
function focusHeading(stage) {
  const heading = stage.querySelector("h1");
  heading?.setAttribute("tabindex", "-1");
  heading?.focus({ preventScroll: true });
}

/** @param {HTMLElement} el @param {Refusal} failure @param {number} pending Moves not yet confirmed. */
function showEnd(el, failure, pending) {
  if (failure.code !== "replaced") return showFailure(el, failure);
  const back = button("Play here instead", () => reopen(), { kind: "primary" });
  const moves = pending
    ? `The server had not confirmed ${counted(pending, "move")} made here, and play goes on from the position that it has.`
    : "Your moves are safe.";
  fill(el, notice("You are playing somewhere else", `Another tab or device has your seat. ${moves}`, back));
}
