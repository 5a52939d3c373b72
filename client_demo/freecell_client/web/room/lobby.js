/** A room before the start: the invitation, who is ready, and the host's controls. */

import { about, raceUrl } from "../net/api.js";
import { casterKeys } from "../state/hosting.js";
import { identity } from "../state/identity.js";
import { button, copyField, sharingAdvice } from "../ui/controls.js";
import { h, redrawing, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { panel } from "../ui/layout.js";
import { namedForm } from "../ui/naming.js";
import { racerAvatar, racerName, racerWords, tag } from "../ui/people.js";
import { placeLinks } from "../ui/reporting.js";
import { counted } from "../ui/wording.js";
import { connectionBadge } from "./indicators.js";
import { cancelRoom } from "./hosting.js";
import { STRENGTHS } from "./opening.js";
import { overlayButton } from "./overlay-link.js";
import { ratedNote } from "./rated.js";
import { runningScore } from "./running-score.js";
import { settingsList } from "./settings.js";
import { isAway } from "./standings.js";

/**
 * @import { Racer } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 */

/**
 * @param {Room} room
 * @param {HTMLElement} chat
 * @param {AbortSignal} signal
 * @param {{ control: HTMLElement, answers: HTMLElement }} invite For inviting a player by name.
 */
export function lobbyStage(room, chat, signal, invite) {
  const [status, count] = [h("p", { class: "lead", role: "status" }), h("span", "muted")];
  const [actions, seats, bots] = [
    h("div", "row lobby-actions"),
    h("ul", "rows seats"),
    h("div", "row add-bots"),
  ];
  const close = button("Close the room", () => cancelRoom(room, signal), { kind: "quiet small" });
  const [rated, overlay] = [ratedNote(room), overlayButton(room.code, "small")];
  const score = runningScore(room);
  const drawActions = redrawing(actions, (/** @type {Standing} */ standing) => actionsFor(room, standing));
  const drawSeats = redrawing(seats, (/** @type {SeatView[]} */ views) =>
    views.length
      ? views.map((view) => seatRow(room, view))
      : h("li", "muted", "Nobody has taken a seat yet."),
  );
  bots.append(
    h("span", "muted", "Add a bot"),
    ...STRENGTHS.map(([strength, label]) =>
      button(label, () => room.ask({ t: "add_bot", strength }), { kind: "small", icon: "plus" }),
    ),
  );
  const el = h(
    "div",
    "page lobby",
    h(
      "section",
      "felt lobby-head",
      h(
        "div",
        "stack",
        h("h1", null, h("small", null, "Room "), room.code),
        invite.answers,
        status,
        score.el,
        rated.el,
        actions,
      ),
      invitation(room),
    ),
    h(
      "section",
      "panel racers",
      h("div", "panel-head", h("h2", null, "Racers"), count),
      seats,
      invite.control,
      bots,
    ),
    chat,
    panel(
      "Rules in force",
      settingsList(room.info.settings),
      overlay,
      h("div", "row between", connectionBadge(room, signal), close),
    ),
    placeLinks("room", room.code, signal),
  );

  function update() {
    const { me, isHost, hasFreeSeat, racers, info } = room;
    setText(status, statusOf(room));
    setText(
      count,
      `${racers.length} of ${info.settings.size} seats${room.spectators ? ` · ${room.spectators} watching` : ""}`,
    );
    const canSit = !me && hasFreeSeat && !room.removed;
    drawActions({ ready: me?.ready ?? null, canSit, canStart: isHost && racers.length > 0 });
    drawSeats(
      racers.map((racer) => ({
        racer,
        you: racer.seat === room.seat,
        host: racer.player === info.host?.id,
        away: isAway(room, racer),
        isHost,
      })),
    );
    bots.hidden = !isHost || !hasFreeSeat;
    close.hidden = overlay.hidden = !isHost;
    rated.update();
    score.update();
  }
  return { el, update };
}

/** @param {Room} room */
function statusOf(room) {
  const { me, racers, info } = room;
  const host = info.host?.name ?? "the host";
  if (!me && room.removed) return "The host removed you from this race. You can still watch.";
  if (!me && !room.isHost) {
    return room.hasFreeSeat
      ? `Race ${host} on the same deal. First to clear the board wins.`
      : "Every seat is taken. Stay to watch.";
  }
  const missing = Math.min(info.settings.min_racers, info.settings.size) - racers.length;
  if (info.settings.start === "host") {
    return room.isHost ? "Start when everyone is here." : `Waiting for ${host} to start.`;
  }
  if (missing > 0) {
    return `Waiting for ${counted(missing, "more racer")}. Share the link${room.isHost ? " or add a bot" : ""}.`;
  }
  const unready = racers.filter((racer) => !racer.ready);
  if (me && !me.ready) {
    return unready.length === 1 ? "Everyone else is ready." : "The race starts when everyone is ready.";
  }
  if (!unready.length) {
    return `Waiting for someone to race the ${racers.some((racer) => racer.ghost) ? "ghost" : "bots"}.`;
  }
  return `Waiting for ${unready.length === 1 ? unready[0].name : `${unready.length} racers`} to get ready.`;
}

/**
 * @typedef {{ ready: boolean | null, canSit: boolean, canStart: boolean }} Standing `ready` is null with no
 *   seat.
 * @param {Room} room
 * @param {Standing} standing
 */
function actionsFor(room, { ready, canSit, canStart }) {
  async function sit() {
    await room.sit();
    history.replaceState(null, "", location.pathname);
    await room.sayReady();
  }
  if (canSit && !identity()) return namedForm("Join the race", sit);
  const toggle = () => room.sayReady(!ready);
  const start = {
    kind: ready === false ? "large" : "primary large",
    key: "start",
    icon: /** @type {const} */ ("play"),
  };
  return [
    ready === false && button("I'm ready", toggle, { kind: "primary large", icon: "check", key: "ready" }),
    ready === true && button("Not ready", toggle, { kind: "large", key: "ready" }),
    canStart && button("Start now", () => room.ask({ t: "start" }), start),
    canSit && button("Join the race", sit, { kind: canStart ? "large" : "primary large", key: "ready" }),
  ];
}

/**
 * @typedef {{ racer: Racer, you: boolean, host: boolean, away: boolean, isHost: boolean }} SeatView
 * @param {Room} room
 * @param {SeatView} view
 */
function seatRow(room, { racer, you, host, away, isHost }) {
  const who = racerName(racer, { you, linked: true });
  if (host) who.append(tag("Host"));
  // A host gives up only the seat, and keeps the room.
  const remove = () => (isHost ? room.ask({ t: "remove", seat: racer.seat }) : room.ask({ t: "leave" }));
  return h(
    "li",
    null,
    racerAvatar(racer),
    who,
    away
      ? tag("Away", "warn")
      : racer.ready
        ? h("span", "is-ready", icon("check"), "Ready")
        : h("span", "muted unready", "Not ready"),
    (isHost || you) &&
      button(you ? "Give up your seat" : `Remove ${racerWords(racer)}`, remove, {
        icon: "close",
        bare: true,
        kind: "quiet small",
        key: `seat-${racer.seat}`,
      }),
  );
}

/** @param {Room} room */
function invitation(room) {
  const code = h("img", {
    class: "qr",
    src: `${raceUrl(room.code)}/qr.svg`,
    alt: "QR code of the link to this room",
  });
  const advice = h("p", "muted");
  const el = h("div", "invitation", h("h2", null, "Invite your rivals"), advice, code);
  about().then(({ url }) => {
    advice.textContent = sharingAdvice(url);
    const [link, key] = [`${url}/r/${room.code}`, casterKeys.get(room.code)];
    el.append(copyField("Link to this room", link));
    if (key) {
      el.append(
        h("p", "muted", "For your caster only: every board, live."),
        copyField("Caster link", `${link}?watch#caster=${key}`),
      );
    }
  });
  return el;
}
