/** Waiting for a quick race, with something to play meanwhile. */

import { readMe } from "../net/api.js";
import { refusedAs } from "../net/protocol.js";
import { lastPractice } from "../online/practice.js";
import { startWaiting, stopWaiting, waitEvents } from "../online/waiting.js";
import { STRENGTHS } from "../room/opening.js";
import { BOT_RACE, createGhostRoom, createRoom, PRACTICE } from "../state/hosting.js";
import { identity, identityEvents } from "../state/identity.js";
import { attempt, button, linkButton } from "../ui/controls.js";
import { every, fill, h, redrawing, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { showFailure, way } from "../ui/layout.js";
import { namedForm } from "../ui/naming.js";
import { ownRating } from "../ui/ratings.js";
import { navigate, reopen, setTitle } from "../ui/router.js";
import { clock, raceTime } from "../ui/wording.js";

/**
 * @import { Created, Offer } from "../net/types.js"
 * @import { Arrival } from "../state/hosting.js"
 * @import { QuickQueue } from "../state/queue.js"
 * @import { Child } from "../ui/dom.js"
 * @import { Visit } from "../ui/router.js"
 * @typedef {(label: string, create: () => Promise<Created>, arrival: Arrival) => HTMLElement} Play
 *   Makes a button that opens a room to play in while the wait goes on.
 */

/** Whatever comes next takes this page's place, so that a step back does not join the queue again. */
const leaveFor = (/** @type {string} */ path, /** @type {Arrival} */ arrival = {}) =>
  navigate(path, { replace: true, arrival });

/** @param {boolean} isSearching @param {string} title @param {Child[]} content */
const stage = (isSearching, title, ...content) =>
  h(
    "section",
    "felt showcase",
    h("span", isSearching ? "beacon is-searching" : "beacon", icon("bolt")),
    h("div", "title", h("p", "eyebrow", "Quick race"), h("h1", null, title)),
    content,
  );

/** @param {Visit} visit */
export function quickPage({ el, signal, arrival }) {
  setTitle("Quick race");
  if (!identity()) {
    const pitch = h("p", "lead", "A rated race against whoever is waiting, as near your strength as can be.");
    const naming = namedForm("Find a rival", () => reopen());
    return void fill(el, h("div", "page narrow", stage(false, "Who is racing?", pitch, naming)));
  }

  const [waited, status] = [
    h("b", { class: "figure", role: "timer" }),
    h("p", { class: "lead", role: "status" }),
  ];
  /** @type {Play} */
  const play = (label, create, settling) => {
    async function go() {
      const { code } = await create();
      // A person who came in the meantime goes first.
      if (!signal.aborted) leaveFor(`/r/${code}`, { ...settling, ready: true });
    }
    return button(label, go, { key: label.replaceAll(" ", "-") });
  };
  const offers = h("div", { class: "offered", "aria-live": "polite" });
  const drawOffers = redrawing(offers, (/** @type {Offer | null} */ offer) => offer && offered(offer, play));
  function giveUp() {
    stopWaiting();
    leaveFor("/");
  }
  const cancel = button("Cancel", giveUp, { kind: "large" });
  const apology =
    arrival.stoodUp &&
    h("p", { class: "callout", role: "alert" }, "Too few racers turned up, so you are back in the queue.");
  fill(
    el,
    h(
      "div",
      "page narrow",
      apology,
      stage(true, "Finding a rival", waited, status, cancel, ownRating()),
      h("p", "muted centred", "Play while you wait. You are called when someone comes."),
      h("div", "ways offers", practiceWay(play), offers),
    ),
  );

  const queue = startWaiting();
  waitEvents.addEventListener("change", update, { signal });
  identityEvents.addEventListener("change", () => reopen(), { signal });
  const tick = () => setText(waited, clock(queue.waitedMs));
  every(200, signal, tick);
  update();

  function update() {
    const { connection, wait, matched } = queue;
    if (matched) return showMatch(el);
    if (refusedAs(connection.failure, "no_name")) return void reopen();
    if (connection.failure) return showFailure(el, connection.failure);
    setText(status, statusOf(queue));
    drawOffers(connection.state === "online" ? (wait?.offer ?? null) : null);
    tick();
  }
}

/** For someone who was not taken to the room. The notice above has its buttons. @param {HTMLElement} el */
function showMatch(el) {
  const why = h("p", "lead", "Press Race now, above, to say that you are here.");
  fill(el, h("div", "page narrow", stage(false, "Someone has come", why)));
}

/** @param {QuickQueue} queue */
function statusOf({ connection, wait }) {
  if (connection.state === "reconnecting") return "Cannot reach the server. Trying again…";
  if (!wait) return "Joining the queue…";
  return wait.waiting > 1
    ? `${wait.waiting} are waiting, you included. The search widens as you wait.`
    : "Nobody else is waiting yet. The race starts by itself when someone comes.";
}

/** It leads back to the last practice, if that is still open. @param {Play} play */
function practiceWay(play) {
  const start = play("Practise", () => createRoom(PRACTICE), {});
  async function findLast() {
    const last = lastPractice();
    const me = last ? await readMe(identity()?.token) : null;
    if (me?.activities.some(({ code }) => code === last)) {
      start.before(linkButton("Back to your practice", `/r/${last}`));
    }
  }
  attempt(findLast, () => {});
  return way("cards", "On your own", "A random deal, with hints.", start);
}

/** @param {Offer} offer @param {Play} play */
function offered({ bot, ghost }, play) {
  const strength = new Map(STRENGTHS).get(bot) ?? bot;
  return [
    way(
      "bot",
      `${strength} bot`,
      "It plays at a human pace. Not rated.",
      play("Race the bot", () => createRoom(BOT_RACE), { bot }),
    ),
    ghost &&
      way(
        "ghost",
        h("span", null, h("bdi", null, ghost.name), "'s ghost"),
        `A recorded win in ${raceTime(ghost.time_ms)}. Not rated.`,
        play("Race the ghost", () => createGhostRoom(ghost.ghost), {}),
      ),
  ];
}
