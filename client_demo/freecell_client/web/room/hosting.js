/** The host's controls once a race is under way. */

import { canCancel, canDisqualify, canIntervene } from "../state/host-powers.js";
import { button } from "../ui/controls.js";
import { confirmed, openDialog } from "../ui/dialog.js";
import { h, redrawing } from "../ui/dom.js";
import { racerName, racerWords } from "../ui/people.js";
import { outcome } from "../ui/wording.js";

/**
 * @import { Racer } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 */

/** @param {Room} room @param {AbortSignal} signal Withdraws the question. */
export async function cancelRoom(room, signal) {
  const detail = "It ends for everyone, with no result.";
  if (await confirmed("Close this room?", detail, "Close the room", "danger", signal)) {
    await room.ask({ t: "cancel" });
  }
}

/**
 * A button that shows only while the host can do something. Call `update` when the room changes.
 * @param {Room} room
 * @param {AbortSignal} signal
 */
export function hostButton(room, signal) {
  /** @type {ReturnType<typeof openHostControls> | null} */
  let controls = null;
  const el = button("Host", () => (controls = openHostControls(room)), { icon: "crown", kind: "small" });
  signal.addEventListener("abort", () => controls?.close());
  function update() {
    el.hidden = !room.isHost || room.info.settings.size < 2 || !canIntervene(room.info);
    if (el.hidden) controls?.close();
    else controls?.update();
  }
  return { el, update };
}

/** @param {Room} room */
function openHostControls(room) {
  const life = new AbortController();
  /** @param {Racer} racer */
  async function disqualify(racer) {
    const detail = `${racerWords(racer)} stops racing and is ranked last.`;
    if (await confirmed("Disqualify this racer?", detail, "Disqualify", "danger", life.signal)) {
      await room.ask({ t: "disqualify", seat: racer.seat });
    }
  }
  /** @param {Racer} racer */
  function actionFor(racer) {
    const look = { kind: "small", key: `seat-${racer.seat}` };
    if (canDisqualify(room.info, racer)) return button("Disqualify", () => disqualify(racer), look);
    return racer.status === "waiting"
      ? button("Remove", () => room.ask({ t: "remove", seat: racer.seat }), look)
      : h("span", "muted", outcome(racer));
  }
  const list = h("ul", "rows");
  const draw = redrawing(list, () =>
    room.racers.map((racer) =>
      h("li", null, racerName(racer, { you: racer.seat === room.seat }), actionFor(racer)),
    ),
  );
  const cancel = button("Close the room", () => cancelRoom(room, life.signal), { kind: "danger" });
  const stands = h("p", "muted", "Someone has finished, so the room can no longer be closed.");

  function update() {
    // Not on every move, which would replace a button between its press and its release.
    draw(room.racers.map(({ seat, status }) => [seat, status]));
    cancel.hidden = !canCancel(room.info, room.racers);
    stands.hidden = !cancel.hidden;
  }
  update();
  const { close, closed } = openDialog("Host controls", list, cancel, stands);
  closed.then(() => life.abort());
  return { close, update };
}
