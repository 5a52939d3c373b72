/** Waiting for a quick race, with something else to race if nobody comes. */

import { refusedAs } from "../net/protocol.js";
import { STRENGTHS } from "../room/opening.js";
import { BOT_RACE, createGhostRoom, createRoom } from "../state/hosting.js";
import { identity } from "../state/identity.js";
import { QuickQueue } from "../state/queue.js";
import { button } from "../ui/controls.js";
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
 * @import { Child } from "../ui/dom.js"
 * @import { Visit } from "../ui/router.js"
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
  const offers = h("div", { class: "stack", "aria-live": "polite" });
  const drawOffers = redrawing(
    offers,
    (/** @type {Offer | null} */ offer) => offer && offered(offer, signal),
  );
  const cancel = button("Cancel", () => leaveFor("/"), { kind: "large" });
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
      offers,
    ),
  );

  const queue = new QuickQueue(signal, update);
  const tick = () => setText(waited, clock(queue.waitedMs));
  every(200, signal, tick);
  update();

  function update() {
    const { connection, wait, matched } = queue;
    if (matched) return leaveFor(`/r/${matched}`);
    if (refusedAs(connection.failure, "no_name")) return void reopen();
    if (connection.failure) return showFailure(el, connection.failure);
    setText(status, statusOf(queue));
    drawOffers(connection.state === "online" ? (wait?.offer ?? null) : null);
    tick();
  }
}

/** @param {QuickQueue} queue */
function statusOf({ connection, wait }) {
  if (connection.state === "reconnecting") return "Cannot reach the server. Trying again…";
  if (!wait) return "Joining the queue…";
  return wait.waiting > 1
    ? `${wait.waiting} are waiting, you included. The search widens as you wait.`
    : "Nobody else is waiting yet. The race starts by itself when someone comes.";
}

/** @param {Offer} offer @param {AbortSignal} signal */
function offered({ bot, ghost }, signal) {
  /** @param {string} label @param {() => Promise<Created>} create @param {Arrival} arrival */
  function accept(label, create, arrival) {
    const go = async () => {
      const { code } = await create();
      // A person who came in the meantime goes first.
      if (!signal.aborted) leaveFor(`/r/${code}`, { ...arrival, ready: true });
    };
    return button(label, go, { kind: "primary", key: label.replaceAll(" ", "-") });
  }
  const strength = new Map(STRENGTHS).get(bot) ?? bot;
  return [
    h("p", "muted centred", "You are still in the queue. Or start now, in a race that is not rated:"),
    h(
      "div",
      "ways offers",
      way(
        "bot",
        `${strength} bot`,
        "It plays at a human pace.",
        accept("Race the bot", () => createRoom(BOT_RACE), { bot }),
      ),
      ghost &&
        way(
          "ghost",
          h("span", null, h("bdi", null, ghost.name), "'s ghost"),
          `A recorded win in ${raceTime(ghost.time_ms)}.`,
          accept("Race the ghost", () => createGhostRoom(ghost.ghost), {}),
        ),
    ),
  ];
}
