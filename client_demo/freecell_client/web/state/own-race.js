/** Whether this tab shows a race of the player's own that an invitation must not interrupt. */

/** Fires `change` when such a race begins or ends. */
export const ownRaceEvents = new EventTarget();

/** @type {AbortSignal | null} */
let race = null;

export const isRacing = () => race !== null && !race.aborted;

/** @param {AbortSignal} signal Aborts when the race ends for this player, or they leave its page. */
export function noteRacing(signal) {
  const announce = () => ownRaceEvents.dispatchEvent(new Event("change"));
  race = signal;
  signal.addEventListener("abort", announce);
  announce();
}
