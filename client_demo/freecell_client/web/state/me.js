/** What the server last said of this browser's player, such as their role. `online/account.js` keeps it fresh. */

import { readMe } from "../net/api.js";
import { identity, identityEvents } from "./identity.js";

/** @import { Me } from "../net/types.js" */

/** Fires `change` after each read. */
const meEvents = new EventTarget();

/** @type {{ token: string | undefined, me: Me | null }} */
let known = { token: undefined, me: null };
let [asked, answered] = [0, 0];

/** Null with no name, and until the first answer. */
export const knownMe = () => (known.token === identity()?.token ? known.me : null);

export const isModerator = () => ["moderator", "owner"].includes(knownMe()?.role ?? "");

/** Rejects with a Refusal. */
export async function refreshMe() {
  const [token, number] = [identity()?.token, ++asked];
  const me = await readMe(token);
  if (number > answered) {
    [known, answered] = [{ token, me }, number];
    meEvents.dispatchEvent(new Event("change"));
  }
  return me;
}

/** Call `draw` now, and whenever `knownMe` may have changed. @param {() => void} draw @param {AbortSignal} [signal] */
export function followMe(draw, signal) {
  meEvents.addEventListener("change", draw, { signal });
  identityEvents.addEventListener("change", draw, { signal });
  draw();
}
