/** A race's analysis and a tournament's live games, as `freecell_protocol` defines them, and their routes. */

import { raceUrl, read } from "./api.js";
import { tournamentUrl } from "./tournaments.js";

/**
 * @import { Move } from "../engine/board.js"
 * @import { LeadChange, Phase, Racer, Sight, Split, Verdict } from "./protocol.js"
 *
 * @typedef {{
 *   n: number, move: Move, notation: string, words: string, time_ms: number, stayed_ms: number,
 *   left_n: number | null, winning_line: Move[], winning_notation: string }} LosingMove
 * @typedef {{
 *   seat: number, name: string, splits: Split[], losing_move: LosingMove | null, dead_ends: LosingMove[],
 *   verdicts: Verdict[] }} PlayerAnalysis
 * @typedef {{
 *   race: string, boards: Sight, complete: boolean, lead_changes: LeadChange[], players: PlayerAnalysis[]
 *   }} RaceAnalysis
 * @typedef {{ race: string, match: string, title: string, phase: Phase, gap: number, standings: Racer[] }}
 *   LiveGame
 */

/** Rejects with a Refusal. @param {string} code @returns {Promise<RaceAnalysis>} */
export const readAnalysis = (code) => read(`${raceUrl(code)}/analysis`);

/** Closest first. Rejects with a Refusal. @param {string} code @returns {Promise<LiveGame[]>} */
export const readLiveGames = async (code) => (await read(`${tournamentUrl(code)}/live`)).games;
