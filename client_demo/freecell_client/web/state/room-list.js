/** Keeping a copy of the list of public rooms. */

/** @import { Listing, Rooms, RoomsChanged } from "../net/types.js" */

/** @param {Listing[]} before @param {Rooms | RoomsChanged} message */
export function updatedList(before, message) {
  if (message.t === "rooms") return [...message.rooms].sort(inListOrder);
  const dropped = new Set([...message.gone, ...message.rooms.map(({ code }) => code)]);
  return [...before.filter(({ code }) => !dropped.has(code)), ...message.rooms].sort(inListOrder);
}

/** Open rooms, then races under way, newest first. @param {Listing} a @param {Listing} b */
function inListOrder(a, b) {
  const byPhase = Number(a.phase !== "open") - Number(b.phase !== "open");
  return byPhase || b.created_at - a.created_at || (a.code < b.code ? -1 : 1);
}
