/** Inviting one player to a new room for two. */

import { Wire } from "../net/wire.js";
import { createRoom } from "../state/hosting.js";
import { greet } from "../state/identity.js";
import { RATED_DELAY } from "../state/rated.js";
import { navigate } from "../ui/router.js";
import { stopWaiting } from "./waiting.js";

/** Rejects with a Refusal, and then leaves no room behind. @param {string} name */
export async function inviteToDuel(name) {
  const { code } = await createRoom({ public: false, size: 2, spectator_delay: RATED_DELAY });
  const wire = new Wire(`/ws/rooms/${code}`, () => {});
  try {
    await greet(wire);
    await wire.request({ t: "watch" });
    await wire.request({ t: "invite_racer", name });
  } catch (error) {
    await wire.request({ t: "cancel" }).catch(() => {});
    throw error;
  } finally {
    wire.close();
  }
  stopWaiting();
  navigate(`/r/${code}`);
}
