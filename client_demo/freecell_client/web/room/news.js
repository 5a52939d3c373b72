/** What befell the viewer while they were away, above whichever stage the room is at. */

import { StoredMap } from "../state/storage.js";
import { h, redrawing } from "../ui/dom.js";
import { toast } from "../ui/toast.js";
import { counted } from "../ui/wording.js";

/** @import { Room } from "../state/room.js" */

/** By room, the player in this browser who last saw themselves as its host. @type {StoredMap<string>} */
const hostedRooms = new StoredMap("hosted", 20);

/** Call `update` when the room changes. @param {Room} room */
export function roomNews(room) {
  const el = h("div", { class: "room-news", role: "status" });
  const draw = redrawing(el, (/** @type {string[]} */ lines) => lines.map((line) => h("p", null, line)));
  let wasHost = room.player !== null && hostedRooms.get(room.code) === room.player.id;
  let lostRoom = "";

  function followHost() {
    if (room.isHost === wasHost) return;
    wasHost = room.isHost;
    hostedRooms.set(room.code, room.isHost && room.player ? room.player.id : null);
    const { host } = room.info;
    lostRoom = room.isHost || !host ? "" : `You were away, so ${host.name} is now the host of this room.`;
    // The table has no space for news.
    if (lostRoom && room.me?.status === "racing") toast(lostRoom);
  }

  function update() {
    followHost();
    draw([!room.isOver && lostRoom, lateMoves(room)].flatMap((line) => line || []));
  }
  return { el, update };
}

/** @param {Room} room */
function lateMoves({ late, me }) {
  if (!late || !me) return "";
  const moves = late.moves === 1 ? "last move" : `last ${late.moves} moves`;
  const cleared = late.isWon ? "You cleared the board, but your" : "Your";
  const counts = `${counted(me.moves, "move")} and ${counted(me.cards_home, "card")} home`;
  return `${cleared} ${moves} did not reach the server before your race ended. Your result counts only what did: ${counts}.`;
}
