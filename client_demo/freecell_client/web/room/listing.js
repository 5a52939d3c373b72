/** What is on now: the public rooms, live, and the tournaments that are being played. */

import { Connection } from "../net/connection.js";
import { readTournaments } from "../net/tournaments.js";
import { Polled } from "../state/polled.js";
import { updatedList } from "../state/room-list.js";
import { linkButton } from "../ui/controls.js";
import { h, redrawing, setText } from "../ui/dom.js";
import { avatar, tag } from "../ui/people.js";
import { counted, span } from "../ui/wording.js";
import { ratedTag } from "./rated.js";

/** @import { Listing, TournamentListing } from "../net/types.js" */

const TOURNAMENTS_MS = 15_000;

/** @param {AbortSignal} signal */
export function roomList(signal) {
  const [list, state] = [h("ul", "rows room-list"), h("span", { class: "muted", role: "status" })];
  const draw = redrawing(list, (/** @type {[Listing[], TournamentListing[]]} */ [open, running]) =>
    open.length || running.length
      ? [...open.map(roomRow), ...running.map(tournamentRow)]
      : h("li", "empty", h("b", null, "No rooms are open"), "Create one and it appears here for everyone."),
  );
  /** @type {Listing[] | null} */
  let rooms = null;
  const tournaments = new Polled(
    () => readTournaments(false),
    () => TOURNAMENTS_MS,
    signal,
  );
  function update() {
    const { latest, failure } = tournaments;
    if (!rooms || !(rooms.length || latest || failure)) return;
    draw([rooms, latest?.filter(({ phase }) => phase === "running") ?? []]);
  }
  tournaments.listen(update);
  tournaments.refresh();
  const connection = new Connection("/ws", {
    enter: (wire) => wire.request({ t: "hello" }).then(() => wire.request({ t: "list", changes: true })),
    receive(message) {
      if (message.t !== "rooms" && message.t !== "rooms_changed") return;
      rooms = updatedList(rooms ?? [], message);
      update();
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
    linkButton("Join", `/r/${code}`, { kind: "small", key: `join-${code}` });
  return h(
    "li",
    null,
    avatar(host ?? code),
    h("div", "about", who, h("span", "muted", facts.filter(Boolean).join(" · "))),
    h("div", "row", watch, join),
  );
}

/** Its games are unlisted, so it stands for them. @param {TournamentListing} tournament */
function tournamentRow({ tournament, name, entrants }) {
  const who = h("span", "who", h("bdi", "name", name), tag("Tournament", "gold"));
  return h(
    "li",
    null,
    avatar(name),
    h("div", "about", who, h("span", "muted", `${counted(entrants, "player")} · under way`)),
    linkButton("Watch", `/t/${tournament}/live`, { kind: "small", key: `follow-${tournament}` }),
  );
}
