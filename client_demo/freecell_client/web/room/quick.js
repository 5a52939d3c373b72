/** The stages of a room that the quick-race queue made. It has no host, and nothing to press. */

import { linkButton } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { notice, panel } from "../ui/layout.js";
import { navigate } from "../ui/router.js";
import { connectionBadge } from "./indicators.js";
import { ratedNote } from "./rated.js";
import { readyOnArrival } from "./ready.js";
import { rollCall } from "./roll-call.js";
import { settingsList } from "./settings.js";

/**
 * @import { Stage } from "../pages/room.js"
 * @import { Room } from "../state/room.js"
 */

/** @param {string} label */
export const quickLink = (label, size = "large") =>
  linkButton(label, "/quick", { kind: `primary ${size}`, icon: "bolt", key: "quick" });

/** @param {Room} room */
function statusOf({ racers, seat }) {
  const awaited = racers.filter((racer) => !racer.ready && racer.seat !== seat);
  if (!awaited.length) return "Everyone is here.";
  const who = awaited.length === 1 ? awaited[0].name : `${awaited.length} racers`;
  return `Waiting a few seconds for ${who} to arrive.`;
}

/** @type {Stage} */
export function quickLobby(room, chat, signal) {
  const [status, rated, seats] = [h("p", { class: "lead", role: "status" }), ratedNote(room), rollCall(room)];
  const title = h("div", "title", h("p", "eyebrow", "Quick race"), h("h1", null, "It's a match"));
  const el = h(
    "div",
    "page lobby",
    h("section", "felt lobby-head quick-head", h("div", "stack", title, status, rated.el)),
    seats.el,
    chat,
    panel("Rules in force", settingsList(room.info.settings), connectionBadge(room, signal)),
  );

  readyOnArrival(room, signal);
  room.listen((message) => {
    if (message && room.info.end_reason === "no_show" && room.me) {
      navigate("/quick", { replace: true, arrival: { stoodUp: true } });
    }
  }, signal);

  function update() {
    setText(status, statusOf(room));
    rated.update();
    seats.update();
  }
  return { el, update };
}

/** @type {Stage} */
export function quickCalledOff({ info }) {
  const why = info.end_reason === "no_show" ? "Too few racers arrived in time." : "It was called off.";
  return {
    el: notice("This quick race is off", `${why} No rating has changed.`, quickLink("Find another race")),
    update() {},
  };
}
