/** A tournament's shapes, as `freecell_protocol.tournaments` defines them, and its HTTP routes. */

import { read } from "./api.js";

/**
 * @import { Rules } from "../engine/rules.js"
 * @import { Player } from "./protocol.js"
 *
 * @typedef {"single" | "double" | "round-robin" | "swiss" | "heats"} Format
 * @typedef {"registration" | "check_in" | "running" | "finished" | "cancelled"} TournamentPhase
 * @typedef {Rules & {
 *   name: string, format: Format, public: boolean, open: boolean, size: number | null,
 *   seeding: "list" | "random" | "rating", best_of: number, third_place: boolean, rounds: number | null,
 *   heat_size: number, advance: number, starts_at: number | null, check_in: number, no_show: number,
 *   hints: boolean, time_limit: number, grace: number, countdown: number, spectator_delay: number | null,
 *   caster: boolean }} TournamentSettings
 * @typedef {{
 *   entrant: number, name: string, player: string | null, bot: boolean, roster: boolean,
 *   checked_in: boolean, seed: number | null, rating: number | null,
 *   status: "in" | "eliminated" | "absent" | "withdrawn" | "disqualified", place: number | null,
 *   wins: number, draws: number, losses: number, points: number | null, buchholz: number | null,
 *   sonneborn_berger: number | null, match: string | null, race: string | null, waiting_for: string[],
 *   game_difference: number | null, annulled: boolean, awaits_round: boolean, notice: string | null
 *   }} Standing
 * @typedef {{
 *   entrant: number | null, bye: boolean, source: string | null, source_place: number | null,
 *   score: number, place: number | null }} Slot
 * @typedef {{
 *   id: string, number: number, title: string,
 *   stage: "winners" | "losers" | "third" | "final" | "reset" | "league" | "heat", round: number,
 *   status: "waiting" | "playing" | "done", slots: Slot[], players: string[], advance: number,
 *   winner: string | null, draw: boolean,
 *   how: "played" | "bye" | "walkover" | "no_show" | "seed" | "organiser" | null, races: string[],
 *   race: string | null, begun: boolean, no_show_at: number | null, interrupted: boolean }} Match
 * @typedef {{ at: number, by: string, act: string, text: string }} AuditEntry
 * @typedef {{
 *   tournament: string, name: string, phase: TournamentPhase, paused: boolean,
 *   settings: TournamentSettings, organisers: Player[], created_at: number, starts_at: number | null,
 *   ended_at: number | null, accepts_entries: boolean, rounds: number | null, seed_hash: string,
 *   earlier_seeds: string[], notices: string[],
 *   seed: string | null, champion: string | null, standings: Standing[], matches: Match[],
 *   audit: AuditEntry[] }} TournamentInfo
 * @typedef {{
 *   tournament: string, name: string, format: Format, phase: TournamentPhase, entrants: number,
 *   open: boolean, created_at: number, starts_at: number | null }} TournamentListing
 * @typedef {{ entrant: number, name: string, key: string }} Claim
 * @typedef {{ tournament: string, name: string, match: string, title: string, no_show_at: number | null }}
 *   Fixture
 *
 * @typedef {{ t: "tournament", tournament: TournamentInfo, whole: boolean, order: number[], gone: string[] }}
 *   TournamentUpdate
 * @typedef {{ t: "roster", id: number, names: string[], columns: { title: string, examples: string[] }[],
 *   name_column: string | null, seed_column: string | null, notes: string[] }} Roster
 * @typedef {{ name_column?: string, seed_column?: string, encoding?: string }} RosterChoices
 * @typedef {{ t: "claims", id: number, claims: Claim[] }} Claims
 * @typedef {{ t: "voids", id: number, matches: string[], reopens: boolean, effects: string[] }} Voids
 * @typedef {{ entrant: number, name: string, why: "removed" | "absent" | "withdrawn" | "disqualified" }}
 *   DroppedEntrant
 * @typedef {{ t: "dropped", id: number, entrants: DroppedEntrant[] }} Dropped
 * @typedef {{
 *   t: "tournament_patch", fields?: Partial<TournamentInfo>, standings?: Standing[], matches?: Match[],
 *   audit?: AuditEntry[], order?: number[], gone?: string[] }} TournamentPatch
 *   A row that is known already has only its key and the fields that changed.
 */

export const LISTINGS_PAGE = 20;

/** @param {string} code */
export const tournamentUrl = (code) => `/api/tournaments/${encodeURIComponent(code)}`;

/**
 * Public tournaments, newest first. Rejects with a Refusal.
 * @param {boolean} past
 * @returns {Promise<TournamentListing[]>}
 */
export async function readTournaments(past, offset = 0) {
  const page = await read(`/api/tournaments?past=${Number(past)}&offset=${offset}&limit=${LISTINGS_PAGE}`);
  return page.tournaments;
}
