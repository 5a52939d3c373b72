/** Signing this browser in and out. Each function that asks the server rejects with a Refusal. */

import { read } from "../net/api.js";
import { Refusal, unreachable } from "../net/protocol.js";
import { askOnce } from "../net/wire.js";
import { deviceLabel, identity, setIdentity } from "./identity.js";

/** @import { Account, Pair, SignedIn, SignIn } from "../net/types.js" */

/** @returns {Promise<Account>} */
export const readAccount = () => read("/api/me/account", identity()?.token);

/** Null with no name, or if the server will not say. */
export const accountIfAny = async () => (identity() ? readAccount().catch(() => null) : null);

/** @param {Account} account */
export const hasOneWayIn = ({ has_password, devices }) => !has_password && devices.length === 1;

/**
 * Whether other browsers may hold this one's token. Before devices were listed, any could give out its own
 * as a private link.
 * @param {Account} account
 */
export const mayShareToken = ({ devices }) =>
  Boolean(identity()?.shared) || devices.some(({ current, added_at }) => current && added_at === null);

/** @param {string} token */
export const endToken = (token) => askOnce({ t: "hello", token }, { t: "sign_out" });

/**
 * Become the player whom a password or a code proves.
 * @param {SignIn | Pair} request
 * @param {Account | null} replaced Who this browser is now. It leaves that player's list of devices.
 */
export async function signIn(request, replaced) {
  const unwanted = replaced && !mayShareToken(replaced) && identity()?.token;
  const { token, player } = /** @type {SignedIn} */ (
    await askOnce({ t: "hello" }, { ...request, device: deviceLabel() })
  );
  setIdentity({ token, name: player.name });
  if (unwanted) endToken(unwanted).catch(() => {});
  return player;
}

/** All that the server keeps of this browser's player. */
export async function readExport() {
  const headers = { "Freecell-Token": identity()?.token ?? "" };
  const response = await fetch("/api/me/export", { headers }).catch(() => null);
  if (response?.ok) return response.blob().catch(() => Promise.reject(unreachable()));
  const body = await response?.json().catch(() => null);
  throw body ? new Refusal(body.error, body.message) : unreachable();
}

/** The code in what someone typed or pasted, which may be a whole link. @param {string} text @param {string} key */
export const codeIn = (text, key) =>
  text.includes("#") ? (new URLSearchParams(text.trim().split("#")[1]).get(key) ?? "") : text.trim();
