/** Reading a race's analysis and a tournament's live games. */

import { raceUrl, read } from "./api.js";
import { tournamentUrl } from "./tournaments.js";

/** @import { LiveGame, RaceAnalysis } from "./types.js" */

/** Rejects with a Refusal. @param {string} code @returns {Promise<RaceAnalysis>} */
export const readAnalysis = (code) => read(`${raceUrl(code)}/analysis`);

/** Closest first. Rejects with a Refusal. @param {string} code @returns {Promise<LiveGame[]>} */
export const readLiveGames = async (code) => (await read(`${tournamentUrl(code)}/live`)).games;
