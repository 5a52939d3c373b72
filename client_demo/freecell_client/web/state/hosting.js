/** Opening rooms: with chosen settings, against a bot, or alone. */

import { Wire } from "../net/wire.js";
import { greet } from "./identity.js";
import { Shelf } from "./storage.js";

/**
 * @import { Created, Settings, Strength } from "../net/protocol.js"
 * @typedef {object} Arrival What to do on entering a room, beyond taking a seat.
 * @property {Strength} [bot]
 * @property {boolean} [ready]
 */

/** By room. @type {Shelf<string>} */
export const casterKeys = new Shelf("caster-keys", 20);

/** @type {Partial<Settings>} */
export const BOT_RACE = { public: false, size: 2, countdown: 3, time_limit: 1800, grace: 1800 };
/** @type {Partial<Settings>} */
export const PRACTICE = { public: false, size: 1, countdown: 0, hints: true, time_limit: 4 * 3600 };

/** Rejects with a Refusal. @param {Partial<Settings>} settings */
export async function createRoom(settings) {
  const wire = new Wire("/ws", () => {});
  try {
    await greet(wire);
    return /** @type {Created} */ (await wire.request({ t: "create", settings }));
  } finally {
    wire.close();
  }
}
