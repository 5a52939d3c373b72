/** Inviting one player to a new room for two. */

import { askAsPlayer, createRoom } from "../state/hosting.js";
import { RATED_DELAY } from "../state/rated.js";
import { navigate } from "../ui/router.js";
import { stopWaiting } from "./waiting.js";

/** Rejects with a Refusal, and then leaves no room behind. @param {string} name */
export async function inviteToDuel(name) {
  const { code } = await createRoom({ public: false, size: 2, spectator_delay: RATED_DELAY });
  const socket = `/ws/rooms/${code}`;
  try {
    await askAsPlayer({ t: "invite_racer", name }, socket);
  } catch (error) {
    await askAsPlayer({ t: "cancel" }, socket).catch(() => {});
    throw error;
  }
  stopWaiting();
  navigate(`/r/${code}`);
}
