/** Opening rooms: with chosen settings, against a bot or a ghost, or alone. */

import { Wire } from "../net/wire.js";
import { greet } from "./identity.js";
import { StoredMap } from "./storage.js";

/**
 * @import { Created, Ghost, Request, Settings, Strength } from "../net/types.js"
 * @typedef {object} Arrival What to do on entering a room, beyond taking a seat, or the queue.
 * @property {Strength} [bot]
 * @property {boolean} [ready]
 * @property {string[]} [invite] The names of players to invite.
 * @property {boolean} [stoodUp] Say that the last match came to nothing.
 */

/** By room. @type {StoredMap<string>} */
export const casterKeys = new StoredMap("caster-keys", 20);

/** The codes of the rooms that this tab has created, and has yet to enter. @type {Set<string>} */
export const newRooms = new Set();

/** @type {Partial<Settings>} */
export const BOT_RACE = { public: false, size: 2, countdown: 3, time_limit: 1800, grace: 1800 };
/** @type {Partial<Settings>} */
export const PRACTICE = { public: false, size: 1, countdown: 0, hints: true, time_limit: 4 * 3600 };

/** Connect as this browser's player for one request. Rejects with a Refusal. @param {Request} request */
export async function askAsPlayer(request, path = "/ws") {
  const wire = new Wire(path, () => {});
  try {
    await greet(wire);
    return await wire.request(request);
  } finally {
    wire.close();
  }
}

/** Rejects with a Refusal. @param {Partial<Settings>} settings */
export async function createRoom(settings) {
  const created = /** @type {Created} */ (await askAsPlayer({ t: "create", settings }));
  newRooms.add(created.code);
  return created;
}

/** Rejects with a Refusal. @param {Ghost} ghost */
export async function createGhostRoom({ race, seat }) {
  return /** @type {Created} */ (await askAsPlayer({ t: "race_ghost", race, seat }));
}
