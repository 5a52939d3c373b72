/** Who this browser is: a name, and the secret token that proves it. */

import { about } from "../net/api.js";
import { refusedAs } from "../net/protocol.js";
import { askOnce } from "../net/wire.js";
import { glyphs } from "./glyphs.js";
import { load, save } from "./storage.js";

/**
 * @import { Player, Welcome } from "../net/types.js"
 * @import { Wire } from "../net/wire.js"
 * @typedef {{ token: string, name: string, shared?: boolean }} Identity A token that came by a private link
 *   is `shared`.
 * @typedef {{ token: string, message: string }} Ban
 */

/**
 * Fires `change` when this browser becomes someone else, and `rename` when its player has a new name.
 * `leave` follows `change` if another tab, or the server, has signed out the player that this one was.
 * `trouble` says that `banMessage` or `lostIdentity` has changed.
 */
export const identityEvents = new EventTarget();

const SUFFIX_TRIES = 5;

export const identity = () => load("identity", /** @type {Identity | null} */ (null));

/** Who this browser was until the server refused its token, and why. */
export const lostIdentity = () =>
  load("lost-identity", /** @type {{ name: string, reason: string } | null} */ (null));

export function forgetLoss() {
  save("lost-identity", null);
  identityEvents.dispatchEvent(new Event("trouble"));
}

/** @type {Ban | null} */
let ban = null;

/** Why and until when this browser's player is banned, if they are. The token is kept, since a ban can end. */
export const banMessage = () => (ban && ban.token === identity()?.token ? ban.message : null);

/** @param {Ban | null} latest */
function noteBan(latest) {
  if (latest?.message === ban?.message) return;
  ban = latest;
  identityEvents.dispatchEvent(new Event("trouble"));
}

/** The code for the next new name, where sign-up is by invitation. */
export const keptInvitation = () => load("invitation", /** @type {string | null} */ (null));

/** @param {string | null} code */
export const keepInvitation = (code) => save("invitation", code);

/** Most browsers also claim to be those after them. */
const BROWSERS = {
  Edge: /Edg/,
  Opera: /OPR\//,
  "Samsung Internet": /SamsungBrowser/,
  Firefox: /Firefox|FxiOS/,
  Chrome: /Chrome|CriOS/,
  Safari: /Safari/,
};
const SYSTEMS = {
  iPhone: /iPhone/,
  iPad: /iPad/,
  Android: /Android/,
  ChromeOS: /CrOS/,
  Windows: /Windows/,
  Mac: /Macintosh/,
  Linux: /Linux/,
};

/** What the player's list of devices calls this one, such as `Firefox on Android`. */
export function deviceLabel(agent = navigator.userAgent) {
  const among = (/** @type {Record<string, RegExp>} */ signs) =>
    Object.keys(signs).find((name) => signs[name].test(agent));
  return [among(BROWSERS) ?? "A browser", among(SYSTEMS)].filter(Boolean).join(" on ");
}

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

/** Null signs out. @param {Identity | null} next @param {ReturnType<typeof lostIdentity>} lost */
export function setIdentity(next, lost = null) {
  save("lost-identity", lost);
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
  const { player } = /** @type {Welcome} */ (
    await askOnce({ t: "hello", name, token, device: deviceLabel(), invitation: keptInvitation() }).catch(
      (error) => {
        // Either would have every later try refused too.
        if (refusedAs(error, "bad_token")) save("unclaimed-token", null);
        if (refusedAs(error, "malformed")) keepInvitation(null);
        throw error;
      },
    )
  );
  keepInvitation(null);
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

/** A player can be renamed elsewhere. @param {string | undefined} token @param {Player | null} player */
function refreshName(token, player) {
  const known = identity();
  if (!known || !player || known.token !== token || known.name === player.name) return;
  save("identity", { ...known, name: player.name });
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
 * its data makes the player again. If the token is of no more use, this browser is signed out, and
 * `lostIdentity` says why.
 * @param {Wire} wire
 * @returns {Promise<Player | null>}
 */
export async function greet(wire) {
  const known = identity();
  const who = known && { name: known.name, token: known.token, device: deviceLabel() };
  try {
    const { player } = /** @type {Welcome} */ (await wire.request({ t: "hello", ...who }));
    refreshName(known?.token, player);
    if (known) noteBan(null);
    return player;
  } catch (error) {
    const { message } = /** @type {Error} */ (error);
    if (known && refusedAs(error, "banned")) noteBan({ token: known.token, message });
    if (!known || !refusedAs(error, "name_taken", "bad_name", "bad_token", "needs_invitation")) throw error;
    if (identity()?.token === known.token) {
      const reason = refusedAs(error, "bad_token") ? message : "the server no longer knows this device";
      setIdentity(null, { name: known.name, reason });
      identityEvents.dispatchEvent(new Event("leave"));
    }
    return greet(wire);
  }
}
