/** Blocking a player, and taking that back. Each rejects with a Refusal. */

import { askAsPlayer } from "../state/hosting.js";
import { refreshMe } from "../state/me.js";
import { confirmed } from "../ui/dialog.js";
import { requireName } from "../ui/naming.js";
import { toast } from "../ui/toast.js";

/** @typedef {{ id: string, name: string }} Someone */

/** @param {Someone} player */
export async function block({ id, name }) {
  const effect =
    "You will not see their chat or get their invitations, and they cannot join your rooms or meet you in a quick race. If they are seated in your room already, they stay until you remove them. They are not told.";
  if (!(await requireName()) || !(await confirmed(`Block ${name}?`, effect, "Block"))) return;
  await askAsPlayer({ t: "block", player: id });
  toast(`${name} is blocked. Your profile lists whom you have blocked.`);
  await refreshMe();
}

/** @param {Someone} player */
export async function unblock({ id, name }) {
  await askAsPlayer({ t: "block", player: id, blocked: false });
  toast(`${name} is no longer blocked.`);
  await refreshMe();
}
