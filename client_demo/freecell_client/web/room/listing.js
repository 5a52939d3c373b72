/** Rooms to go to: the public ones, live, and those where this browser still has a seat. */

import { readRace } from "../net/api.js";
import { Connection } from "../net/connection.js";
import { refusedAs } from "../net/protocol.js";
import { identity } from "../state/identity.js";
import { updatedList } from "../state/room-list.js";
import { heldSeats } from "../state/room.js";
import { attempt, linkButton } from "../ui/controls.js";
import { h, redrawing, setText } from "../ui/dom.js";
import { avatar, tag } from "../ui/people.js";
import { counted, span } from "../ui/wording.js";
import { ratedTag } from "./rated.js";
import { trialOf } from "./way-back.js";

/** @import { Listing, RaceReport } from "../net/types.js" */

/** @param {AbortSignal} signal */
export function roomList(signal) {
  const [list, state] = [h("ul", "rows room-list"), h("span", { class: "muted", role: "status" })];
  const draw = redrawing(list, (/** @type {Listing[]} */ rooms) =>
    rooms.length
      ? rooms.map(roomRow)
      : h("li", "empty", h("b", null, "No rooms are open"), "Create one and it appears here for everyone."),
  );
  /** @type {Listing[]} */
  let rooms = [];
  const connection = new Connection("/ws", {
    enter: (wire) => wire.request({ t: "hello" }).then(() => wire.request({ t: "list", changes: true })),
    receive(message) {
      if (message.t !== "rooms" && message.t !== "rooms_changed") return;
      rooms = updatedList(rooms, message);
      draw(rooms);
    },
    changed: () => setText(state, connection.state === "online" ? "" : "Reconnecting…"),
  });
  signal.addEventListener("abort", () => connection.close());
  return h("section", "panel", h("div", "panel-head", h("h2", null, "Rooms"), state), list);
}

/** @param {Listing} room */
function roomRow({ code, phase, host, racers, settings, rated, quick }) {
  const open = phase === "open";
  const facts = [
    open ? `${racers} of ${settings.size} seats` : counted(racers, "racer"),
    span(settings.time_limit),
    settings.deal && `deal #${settings.deal}`,
    settings.hints && "hints",
    !settings.undo && "no undo",
  ];
  const who = h(
    "span",
    "who",
    h("bdi", "name", host ?? (quick ? "Quick race" : code)),
    open ? tag("Open", "you") : tag("Live", "live"),
    rated && ratedTag(),
  );
  const watch = linkButton("Watch", `/r/${code}?watch`, {
    kind: open ? "quiet small" : "small",
    key: `watch-${code}`,
  });
  const join =
    open &&
    racers < settings.size &&
    linkButton("Join", `/r/${code}`, { kind: "primary small", key: `join-${code}` });
  return h(
    "li",
    null,
    avatar(host ?? code),
    h("div", "about", who, h("span", "muted", facts.filter(Boolean).join(" · "))),
    h("div", "row", watch, join),
  );
}

/** @param {RaceReport} race */
function waitingWords(race) {
  const trial = trialOf(race);
  if (trial) {
    const state = race.phase === "open" ? "is waiting" : "is running";
    return ["Your try in ", h("bdi", null, trial.name), ` ${state}.`];
  }
  return race.settings.size === 1
    ? `Your practice of deal #${race.deal} is waiting.`
    : `You have a seat in room ${race.race}.`;
}

/** A way back to the latest seat that this browser still holds. It stays hidden if there is none. */
export function unfinishedRace() {
  const el = h("p", { class: "callout", hidden: true });
  async function find() {
    for (const [code, { player }] of heldSeats.entries()) {
      const race = await readRace(code, identity()?.token).catch((error) =>
        refusedAs(error, "not_found", "not_allowed") ? null : Promise.reject(error),
      );
      const status = race?.standings.find(
        (racer) => racer.player === player && racer.name === identity()?.name,
      )?.status;
      if (race && race.phase !== "cancelled" && (status === "waiting" || status === "racing")) {
        el.append(
          h("span", null, waitingWords(race)),
          linkButton("Go back in", `/r/${code}`, { kind: "small" }),
        );
        el.hidden = false;
        return;
      }
      heldSeats.set(code, null);
    }
  }
  // The room list already says when the server cannot be reached.
  attempt(find, () => {});
  return el;
}
