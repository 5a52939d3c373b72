/** Racing: your table, its tools, and your rivals' progress. */

import { isWon } from "../engine/board.js";
import { noteRacing } from "../state/own-race.js";
import { isScripted } from "../state/rated.js";
import { MiniBoard } from "../table/mini-board.js";
import { openKeys } from "../table/keys.js";
import { button, linkButton } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { h, keyedList, redrawing, setText } from "../ui/dom.js";
import { racerName, racerWords } from "../ui/people.js";
import { preferenceControls } from "../ui/preference-controls.js";
import { ordinal, raceTime } from "../ui/wording.js";
import { connectionBadge, countdown, raceClock } from "./indicators.js";
import { hostButton } from "./hosting.js";
import { practise } from "./opening.js";
import { playArea } from "./play-area.js";
import { ratedTag } from "./rated.js";
import { standingsList, steadyStandings } from "./standings.js";
import { tournamentLink, trialLink } from "./way-back.js";

/**
 * @import { Hint, Racer } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 * @import { Table } from "../table/table.js"
 * @typedef {[question: string, detail: string, verb: string]} ForfeitWords
 * @typedef {object} Solo For a race alone that is not practice: what takes the place of the rivals.
 * @property {string} title
 * @property {HTMLElement} strip On the felt of a small screen.
 * @property {HTMLElement} list At the side.
 * @property {() => ForfeitWords} forfeitWords
 */

const RIVALS_IN_STRIP = 3;
const RIVAL_BOARDS = 4;

/**
 * @param {Room} room
 * @param {HTMLElement} chat
 * @param {AbortSignal} signal
 * @param {Solo} [solo]
 */
export function raceStage(room, chat, signal, solo) {
  const { settings } = room.info;
  const alone = settings.size === 1;
  const isPractice = alone && !room.info.parent;
  if (!isPractice) noteRacing(signal);
  const hint = button("Hint", () => askForHint(room, table), { icon: "hint", kind: "tool" });
  const more = button("More", () => showSide(true), { icon: "menu", kind: "tool when-small" });
  const area = playArea(
    room,
    {
      rules: settings,
      restartDetail: "The cards go back to the deal. The clock keeps running.",
      shortcuts: { i: () => hint.click() },
      tools: [settings.hints && hint, more],
    },
    signal,
  );
  /** @type {Table} */
  const table = area.table;

  const leaving = () => solo?.forfeitWords() ?? forfeitWords(room);
  async function askToForfeit() {
    if (await confirmed(...leaving(), "danger", signal)) await room.ask({ t: "forfeit" });
  }
  const forfeit = button(leaving()[2], askToForfeit, { icon: "flag", kind: "small" });
  async function dealAnew() {
    // Otherwise this practice would stay under Yours, with its clock running.
    if (room.me?.status === "racing") await room.ask({ t: "forfeit" });
    await practise(null);
  }

  const banner = h("div", { class: "banner", role: "status" });
  const drawBanner = redrawing(banner, (/** @type {string} */ state) => {
    if (state === "won") return h("div", "won", h("b", null, "All home!"));
    if (state === "unsent") {
      const detail = "It counts once your moves reach the server.";
      return h("div", "solved", h("b", null, "All home, but not sent yet"), detail);
    }
    if (state !== "last left") return null;
    const end = button("End the race", () => room.ask({ t: "forfeit" }), { kind: "primary small" });
    return h("div", null, h("span", null, h("b", null, "You have won."), "The others are out."), end);
  });

  const [strip, standings] = [standingsList(room, "Leaders"), standingsList(room)];
  const [title, rated, watching] = [h("h2"), ratedTag(), h("span", "muted")];
  const [host, boards] = [hostButton(room, signal), rivalBoards(room, signal)];
  const back = button("Back to the table", () => showSide(false), {
    icon: "close",
    bare: true,
    kind: "quiet small when-small",
  });
  const extras = [
    isPractice && button("New deal", dealAnew, { icon: "cards", kind: "small" }),
    forfeit,
    host.el,
    tournamentLink(room.info),
    trialLink(room.info),
    button("Keys", openKeys, { icon: "help", kind: "small" }),
    button("Appearance", () => openDialog("Appearance", preferenceControls()), {
      icon: "sliders",
      kind: "small when-small",
    }),
    linkButton("Home", "/", { icon: "grid", kind: "small when-small" }),
  ];
  const side = h(
    "div",
    "side",
    h(
      "section",
      "panel",
      h("div", "panel-head", title, rated, watching, back),
      solo?.list ?? standings.el,
      boards.el,
      h("div", "row", extras),
    ),
    !alone && chat,
  );
  const felt = h(
    "div",
    "felt race-felt",
    h("h1", "unseen", solo?.title ?? (alone ? "Practice" : `Race ${room.code}`)),
    h("div", "gauges", raceClock(room, signal), area.gauges),
    connectionBadge(room, signal),
    h("div", "strip", solo?.strip ?? (!alone && strip.el)),
    h("div", "playfield", table.el, countdown(room, signal), h("div", "messages", banner, area.messages)),
    area.tools,
  );
  const el = h("div", "race", felt, side, h("div", { class: "scrim", onclick: () => showSide(false) }));
  el.classList.toggle("practice", isPractice);
  side.addEventListener(
    "keydown",
    (event) => event.key === "Escape" && el.classList.contains("side-open") && showSide(false),
  );

  let linesRead = room.chat.at(-1);
  /** On a small screen the side is a sheet over the table. @param {boolean} open */
  function showSide(open) {
    el.classList.toggle("side-open", open);
    linesRead = room.chat.at(-1);
    more.classList.remove("has-news");
    (open ? back : more).focus();
  }

  let lastState = room.connection.state;
  room.listen((message) => {
    if (room.connection.state === "reconnecting" && lastState === "online" && room.game) {
      table.say(["Connection lost. Play on: your moves are sent when it is back."]);
    }
    lastState = room.connection.state;
    if (!message || message.t === "refused") area.update(room.me?.status === "racing");
    if (message?.t === "refused") {
      table.refuse(message.message);
    } else if (message?.t === "racer" && message.racer.time_ms !== null && message.racer.seat !== room.seat) {
      const place = room.standings.find((racer) => racer.seat === message.racer.seat)?.place ?? 1;
      if (place <= 3) {
        table.say([
          h("bdi", null, racerWords(message.racer)),
          ` finished ${ordinal(place)} in ${raceTime(message.racer.time_ms)}`,
        ]);
      }
    }
  }, signal);

  const currentOrder = steadyStandings(room, signal, update);

  function update() {
    const { game, info } = room;
    const order = currentOrder();
    const playing = game !== null && room.me?.status === "racing" && !isWon(game.board);
    area.update(room.me?.status === "racing");
    setText(title, solo?.title ?? info.fixture?.title ?? (info.deal ? `Deal #${info.deal}` : "Get ready"));
    setText(watching, room.spectators ? `${room.spectators} watching` : "");
    rated.hidden = info.unrated !== null;
    forfeit.hidden = info.last_left === room.seat;
    hint.disabled = forfeit.disabled = !playing;
    more.classList.toggle("has-news", room.chat.at(-1) !== linesRead);
    drawBanner(bannerState(room));
    const rivals = order.filter((racer) => racer.seat !== room.seat);
    strip.update(order.filter((racer) => !rivals.slice(RIVALS_IN_STRIP - 1).includes(racer)));
    standings.update(order);
    boards.update(
      settings.rivals === "boards" && game
        ? rivals.slice(0, RIVAL_BOARDS).sort((a, b) => a.seat - b.seat)
        : [],
    );
    host.update();
  }
  return { el, update };
}

/** @param {Room} room */
function bannerState({ game, info, seat, pending, connection }) {
  if (game && isWon(game.board)) return pending && connection.state !== "online" ? "unsent" : "won";
  return game && info.last_left === seat ? "last left" : "";
}

/** @param {Room} room @returns {ForfeitWords} */
function forfeitWords({ info, racers, seat }) {
  const rivals = racers.filter((racer) => racer.seat !== seat);
  if (!rivals.length) return ["Give up this deal?", "You can try it again afterwards.", "Give up"];
  if (rivals.every(isScripted)) {
    const rival = rivals.some((racer) => racer.ghost) ? "the ghost's whole run" : "a bot";
    const detail = `The race ends now. If you are ahead of ${rival}, you keep your place. If not, you forfeit.`;
    return ["Stop here?", detail, "Stop"];
  }
  const hasAgreed = racers.some((racer) => racer.seat === seat && (racer.ready || racer.moves));
  const wayOut = hasAgreed ? "" : " You never got ready, so to close the page instead costs you nothing.";
  const cost = info.unrated ? "" : ` The race is rated, so it still counts.${wayOut}`;
  return ["Forfeit this race?", `You cannot come back in, but you can watch the others.${cost}`, "Forfeit"];
}

/** @param {Room} room @param {Table} table */
async function askForHint(room, table) {
  table.say(["Looking for a way to win…"], "lasting");
  const asked = room.ask({ t: "hint" }).finally(() => table.say([]));
  const { after, outcome, move } = /** @type {Hint} */ (await asked);
  if (after !== room.moves) return;
  if (move) table.showHint(move);
  else if (outcome === "unsolvable") {
    table.say(["This position cannot be won. Go back a few moves, or restart."], "lasting");
  } else table.say(["No win was found from here, though there may be one."]);
}

/**
 * The leading rivals' boards, in a room that shows them.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
function rivalBoards(room, signal) {
  const el = h("div", "rival-boards");
  /** @type {Map<number, MiniBoard>} */
  const views = new Map();
  const update = keyedList(
    el,
    (/** @type {Racer} */ racer) => racer.seat,
    (racer) => {
      const view = views.get(racer.seat) ?? new MiniBoard(signal);
      views.set(racer.seat, view);
      return {
        el: h("div", "felt", racerName(racer), view.el),
        update: () => view.show(room.mirror.boards.get(racer.seat) ?? null),
      };
    },
  );
  return { el, update };
}
