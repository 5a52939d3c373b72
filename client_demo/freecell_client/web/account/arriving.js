/** What the pages that sign this browser in have in common. */

import { accountIfAny, hasOneWayIn } from "../state/account.js";
import { loadForTab, saveForTab } from "../state/storage.js";
import { navigate, takeSecret } from "../ui/router.js";
import { toast } from "../ui/toast.js";
import { choosePassword } from "./password.js";

/**
 * The secret of the link that was opened. It leaves the address, so the tab keeps it for a reload and for
 * "Try again" until the page is left.
 * @param {string} name
 * @param {AbortSignal} signal
 */
export function linkSecret(name, signal) {
  const [key, path] = [`link-${name}`, location.pathname];
  const secret = takeSecret(name) ?? loadForTab(key, "");
  saveForTab(key, secret);
  signal.addEventListener("abort", () => location.pathname === path || saveForTab(key, null));
  return secret;
}

/** @param {string} name @param {string} path */
export function welcome(name, path) {
  navigate(path, { replace: true });
  toast(`You are ${name} on this device.`);
}

/** A recovery code ends every other way in, so a password is suggested. @param {string} name @param {string} path */
export async function welcomeByCode(name, path) {
  const account = await accountIfAny();
  if (!account || !hasOneWayIn(account)) return welcome(name, path);
  navigate("/me", { replace: true });
  choosePassword(false, `Welcome back, ${name}. This browser is now your only way in, so choose a password.`);
}
