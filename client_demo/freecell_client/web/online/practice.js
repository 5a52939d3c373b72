/** Telling practice, which a quick race may interrupt, from a race that matters. */

import { readRace } from "../net/api.js";
import { identity } from "../state/identity.js";
import { isScripted } from "../state/rated.js";
import { loadForTab, saveForTab } from "../state/storage.js";
import { every } from "../ui/dom.js";

const LOOK_MS = 500;

/** The code of the room on the page. */
export const shownRoom = () => /^\/r\/([^/]+)\/?$/.exec(location.pathname)?.[1] ?? null;

/** The code of the room that this tab last practised in while it waited, or an empty one. */
export const lastPractice = () => loadForTab("practice", "");

/**
 * Note each practice that the player begins, alone or against bots and ghosts.
 * @param {AbortSignal} signal
 * @param {() => void} racing Called if they begin any other race.
 */
export function watchPractice(signal, racing) {
  let checked = "";
  every(LOOK_MS, signal, async () => {
    const code = shownRoom();
    if (!code || code === checked || !document.querySelector(".race")) return;
    checked = code;
    const race = await readRace(code, identity()?.token).catch(() => null);
    const players = race?.standings.filter((racer) => !isScripted(racer));
    if (!race) checked = "";
    else if (!race.parent && players?.length === 1) saveForTab("practice", code);
    else if (!signal.aborted) racing();
  });
}
