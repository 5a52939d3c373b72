/** The shapes of what the server sends, as `freecell_protocol` defines them, and how it says no. */

/**
 * @import { Move } from "../engine/board.js"
 * @import { Action } from "../engine/game.js"
 * @import { Rules } from "../engine/rules.js"
 * @import { Claims, Dropped, Fixture, Roster, TournamentPatch, TournamentUpdate, Voids } from "./tournaments.js"
 *
 * @typedef {"open" | "countdown" | "running" | "finished" | "cancelled"} Phase
 * @typedef {"waiting" | "racing" | "finished" | "unfinished" | "forfeited" | "disqualified"} Status
 * @typedef {"none" | "delayed" | "live"} Sight
 * @typedef {"easy" | "medium" | "hard"} Strength
 * @typedef {"all_done" | "time_limit" | "grace" | "host" | "empty" | "abandoned" | "no_show"} EndReason
 * @typedef {"deal" | "hints" | "rivals" | "delay" | "caster" | "bots" | "alone" | "interrupted"} Unrated
 * @typedef {Rules & {
 *   public: boolean, deal: number | null, hints: boolean, time_limit: number, grace: number,
 *   countdown: number, size: number, start: "ready" | "host", min_racers: number,
 *   rivals: "progress" | "boards", spectator_delay: number | null, caster: boolean }} Settings
 * @typedef {{ id: string, name: string, bot: boolean }} Player
 * @typedef {{ race: string, seat: number }} Ghost
 * @typedef {{
 *   seat: number, player: string, name: string, bot: boolean, strength: Strength | null, ghost: Ghost | null,
 *   ready: boolean, status: Status, cards_home: number, home_ms: number, moves: number, hints: number,
 *   time_ms: number | null, place: number | null, merit: number }} Racer
 * @typedef {{
 *   code: string, settings: Settings, phase: Phase, host: Player | null, deal: number | null,
 *   created_at: number, starts_at: number | null, ends_at: number | null, end_reason: EndReason | null,
 *   rematch: string | null, has_rematch: boolean, fixture: Fixture | null, interrupted: boolean,
 *   unrated: Unrated | null, quick: boolean, last_left: number | null }} RoomInfo
 * @typedef {{
 *   code: string, phase: Phase, host: string | null, racers: number, settings: Settings,
 *   created_at: number, rated: boolean, quick: boolean }} Listing
 * @typedef {{ n: number, player: string, name: string, text: string, at: number }} ChatLine
 * @typedef {{ bot: Strength, ghost: { ghost: Ghost, name: string, time_ms: number } | null }} Offer
 */

/**
 * Ratings.
 * @typedef {"corrected" | "voided"} Ruling
 * @typedef {{ rating: number, uncertainty: number, races: number, provisional: boolean }} Rating
 * @typedef {{ seat: number, before: number, after: number, provisional: boolean }} RatingChange
 */

/**
 * Live analysis.
 * @typedef {"winnable" | "dead_end" | "unknown"} Outlook
 * @typedef {{
 *   seat: number, after: number, outlook: Outlook, to_go: number | null, lost_n: number | null,
 *   lost_by: string | null }} Verdict
 * @typedef {{ cards: number, time_ms: number | null }} Split
 * @typedef {{ seat: number, splits: Split[] }} SeatSplits
 * @typedef {{ time_ms: number, seat: number, cards_home: number }} LeadChange
 */

/**
 * Messages on the WebSocket.
 * @typedef {{ t: string, [field: string]: unknown }} Request
 * @typedef {{ t: "welcome", id: number, now: number, player: Player | null }} Welcome
 * @typedef {{ t: "created", id: number, code: string, caster_key: string | null, warning: string | null }}
 *   Created
 * @typedef {{ t: "hint", id: number, after: number, outcome: string, move: Move | null }} Hint
 * @typedef {Welcome | Created | Hint | Roster | Claims | Dropped | Voids
 *   | { t: "ok", id: number }
 *   | { t: "error", id: number, code: string, message: string }
 *   | { t: "pong", id: number, now: number, stalled: boolean }} Answer
 * @typedef {{
 *   t: "snapshot", seq: number, stamp: number, room: RoomInfo, racers: Racer[], boards: Sight,
 *   cards: { seat: number, piles: Uint8Array[] }[], stream?: number }} Snapshot
 * @typedef {{ s: number, m?: Uint8Array, r?: boolean }} CardsMoved
 * @typedef {{ q: number, c: number } & (
 *   | ({ t: "m", n: number, h: number, a?: number } & CardsMoved)
 *   | { t: "racer", racer: Racer, ends_at: number | null, unrated: Unrated | null, last_left: number | null }
 *   | { t: "gone", seat: number, removed: boolean, unrated: Unrated | null }
 *   | { t: "room", room: RoomInfo })} Diff
 * @typedef {{ t: "seat", seat: number, claim: number, epoch: number, actions: Action[] }} Seat
 * @typedef {{ t: "queue", since: number, waiting: number, offer: Offer | null }} Queue
 * @typedef {{ t: "ratings", changes: RatingChange[], ruling: Ruling | null }} Ratings
 * @typedef {{
 *   t: "analysis", verdicts: Verdict[], splits: SeatSplits[], lead_changes: LeadChange[], whole: boolean
 *   }} Analysis
 * @typedef {Answer | Snapshot | Diff | Seat | TournamentUpdate | TournamentPatch | Queue | Ratings | Analysis
 *   | { t: "matched", code: string }
 *   | ({ t: "delayed" } & CardsMoved)
 *   | { t: "ack", n: number }
 *   | { t: "refused", n: number, epoch: number, code: string, message: string }
 *   | { t: "presence", online: string[], spectators: number }
 *   | { t: "chat", lines: ChatLine[] }
 *   | { t: "part", data: Uint8Array, last: boolean }
 *   | { t: "rooms", rooms: Listing[] }
 *   | { t: "rooms_changed", rooms: Listing[], gone: string[] }} Message
 */

/**
 * Documents of the HTTP API.
 * @typedef {Omit<RoomInfo, "code"> & {
 *   race: string, standings: Racer[], ratings: RatingChange[], ruling: Ruling | null }} RaceReport
 * @typedef {{ time_ms: number, action: Action, steps: Move[], cards_home: number }} TimedAction
 * @typedef {{ report: RaceReport, boards: Sight, runs: { seat: number, actions: TimedAction[] }[] }} Replay
 * @typedef {{
 *   race: string, deal: number, ended_at: number, racers: number, result: Racer,
 *   rating: RatingChange | null }} PastRace
 * @typedef {{ race: string, ended_at: number, rating: number, uncertainty: number }} RatingPoint
 * @typedef {{
 *   name: string, deal: number, time_ms: number, moves: number, race: string, seat: number,
 *   ended_at: number }} BestTime
 * @typedef {{ total: number, best: BestTime[] }} BestTimes
 * @typedef {{ name: string, wins: number, losses: number, draws: number }} Rivalry
 * @typedef {{ total: number, rivals: Rivalry[] }} Rivalries
 * @typedef {Player & {
 *   rating: Rating | null, chart: RatingPoint[], best_times: BestTimes, rivalries: Rivalries, total: number,
 *   races: PastRace[] }} PlayerPage
 * @typedef {Rating & { rank: number, name: string }} RankedPlayer
 * @typedef {{ total: number, players: RankedPlayer[] }} Leaderboard
 * @typedef {{ deal: number, winnable: boolean | null, total: number, best: BestTime[] }} DealPage
 * @typedef {{ url: string, limits: { max_racers: number, max_name_length: number, max_chat_length: number }
 *   }} About
 */

export const SUBPROTOCOL = "freecell.v1";

/** The server said no, or with the code `unreachable` could not be asked. The message is for a person. */
export class Refusal extends Error {
  /** @param {string} code @param {string} message */
  constructor(code, message) {
    super(message);
    this.code = code;
  }
}

export const unreachable = () => new Refusal("unreachable", "cannot reach the server; check your connection");

/** @param {unknown} error @param {string[]} codes */
export const refusedAs = (error, ...codes) => error instanceof Refusal && codes.includes(error.code);

/** The code in what someone typed or pasted, which may be a whole link, or null. @param {string} text */
export function roomCode(text) {
  const code = (/\/r\/([^/?#\s]+)/.exec(text)?.[1] ?? text.replace(/\s/g, "")).toUpperCase();
  return /^[A-Z0-9][A-Z0-9-]{3,63}$/.test(code) ? code : null;
}
