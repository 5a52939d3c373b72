/** The host's controls once a race is under way. */

import { button } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { h, redrawing } from "../ui/dom.js";
import { racerName, racerWords } from "../ui/people.js";
import { outcome } from "../ui/wording.js";

/**
 * @import { Racer } from "../net/protocol.js"
 * @import { Room } from "../state/room.js"
 */

/** @param {Room} room */
export async function cancelRoom(room) {
  if (await confirmed("Close this room?", "It ends for everyone, with no result.", "Close the room")) {
    await room.ask({ t: "cancel" });
  }
}

/**
 * A button that shows only to the host. Call `update` when the room changes.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function hostButton(room, signal) {
  const el = button("Host", () => openHostControls(room, signal), { icon: "crown", kind: "small" });
  return { el, update: () => (el.hidden = !canIntervene(room)) };
}

/**
 * The server lets no host decide a rated race, or take away a win.
 * @param {Room} room
 */
function canIntervene({ isHost, info }) {
  const isSettled = (info.phase === "running" && !info.unrated) || info.last_left !== null;
  return isHost && info.settings.size > 1 && !isSettled;
}

/** @param {Room} room @param {AbortSignal} signal */
function openHostControls(room, signal) {
  /** @param {Racer} racer */
  async function disqualify(racer) {
    const [seat, name] = [racer.seat, racerWords(racer)];
    if (
      !(await confirmed("Disqualify this racer?", `${name} stops racing and is ranked last.`, "Disqualify"))
    ) {
      return;
    }
    await room.ask({ t: "disqualify", seat });
    draw(room.racers);
  }
  const list = h("ul", "rows");
  const draw = redrawing(list, (/** @type {Racer[]} */ racers) =>
    racers.map((racer) => {
      const isDone = racer.status === "disqualified" || racer.status === "finished";
      const action = isDone
        ? h("span", "muted", outcome(racer))
        : button("Disqualify", () => disqualify(racer), { kind: "small" });
      return h("li", null, racerName(racer, { you: racer.seat === room.seat }), action);
    }),
  );
  draw(room.racers);
  const dialog = openDialog(
    "Host controls",
    list,
    button("Close the room", () => cancelRoom(room), { kind: "danger" }),
  );
  signal.addEventListener("abort", dialog.close);
}
