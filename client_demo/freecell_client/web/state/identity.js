/** Who this browser is: a name, and the secret token that proves it. */

import { about } from "../net/api.js";
import { refusedAs } from "../net/protocol.js";
import { askOnce } from "../net/wire.js";
import { glyphs } from "./glyphs.js";
import { load, save } from "./storage.js";

/**
 * @import { Player, Welcome } from "../net/types.js"
 * @import { Wire } from "../net/wire.js"
 * @typedef {{ token: string, name: string }} Identity
 */

/**
 * Fires `change` when this browser becomes someone else, and `rename` when its player has a new name.
 * `leave` follows `change` if another tab has signed out the player that this one was.
 */
export const identityEvents = new EventTarget();

const SUFFIX_TRIES = 5;

export const identity = () => load("identity", /** @type {Identity | null} */ (null));

/** Whose token this tab has last acted on. */
let tabToken = identity()?.token;

function followOtherTabs() {
  const [before, now] = [tabToken, identity()?.token];
  if (before === now) return;
  tabToken = now;
  identityEvents.dispatchEvent(new Event("change"));
  if (before) identityEvents.dispatchEvent(new Event("leave"));
}
// Node, where the rules are tested, has neither tabs nor these events.
for (const type of ["storage", "pageshow"]) globalThis.addEventListener?.(type, followOtherTabs);

/** Null signs out. @param {Identity | null} next */
export function setIdentity(next) {
  tabToken = next?.token;
  save("identity", next);
  save("unclaimed-token", null);
  identityEvents.dispatchEvent(new Event("change"));
}

/** Works over plain HTTP, which `crypto.randomUUID` does not. @param {number} bytes */
export function randomHex(bytes) {
  const random = crypto.getRandomValues(new Uint8Array(bytes));
  return Array.from(random, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** Become a new player. Rejects with a Refusal. @param {string} name */
export async function register(name) {
  // Saved first: if the answer is lost, the next try signs in as the player that this one made.
  const token = load("unclaimed-token", "") || randomHex(24);
  save("unclaimed-token", token);
  const { player } = /** @type {Welcome} */ (await askOnce({ t: "hello", name, token }));
  setIdentity({ token, name: player?.name ?? name });
}

/** Become a new player, with a number after the name if it is taken. @param {string} name */
export async function registerLike(name) {
  for (let candidate = name, tries = 0; ; tries++) {
    try {
      return await register(candidate);
    } catch (error) {
      if (!refusedAs(error, "name_taken") || tries === SUFFIX_TRIES) throw error;
    }
    const suffix = ` ${100 + Math.floor(Math.random() * 900)}`;
    const room = Math.max(0, (await about()).limits.max_name_length - suffix.length);
    const kept = glyphs(name);
    while ([...kept.join("")].length > room) kept.pop();
    candidate = kept.join("") + suffix;
  }
}

/** An operator can rename a player. @param {string | undefined} token @param {Player | null} player */
function refreshName(token, player) {
  const known = identity();
  if (!known || !player || known.token !== token || known.name === player.name) return;
  save("identity", { token, name: player.name });
  identityEvents.dispatchEvent(new Event("rename"));
}

/** The player whom a token belongs to. Rejects with a Refusal. @param {string} token */
export async function ownerOf(token) {
  const { player } = /** @type {Welcome} */ (await askOnce({ t: "hello", token }));
  refreshName(token, player);
  return /** @type {Player} */ (player);
}

/**
 * Say hello as this browser's player, or as nobody. The name goes along, so that a server that has lost
 * its data makes the player again. If someone else has the name by then, this browser is signed out.
 * @param {Wire} wire
 * @returns {Promise<Player | null>}
 */
export async function greet(wire) {
  const known = identity();
  try {
    const { player } = /** @type {Welcome} */ (await wire.request({ t: "hello", ...known }));
    refreshName(known?.token, player);
    return player;
  } catch (error) {
    if (!known || !refusedAs(error, "name_taken", "bad_name", "bad_token")) throw error;
    if (identity()?.token === known.token) setIdentity(null);
    return greet(wire);
  }
}
