/** A recorded race, and where each racer stood at any moment of it. */

import { after } from "../engine/board.js";
import { deal } from "../engine/deals.js";
import { ranked } from "./standings.js";

/**
 * @import { Board } from "../engine/board.js"
 * @import { Racer, Replay, TimedAction } from "../net/types.js"
 */

/** A merit behind every finisher's. The one in a report is for how that racer's race ended. */
const STILL_RACING = 2 ** 52;

export class Playback {
  /**
   * By seat, the position after each number of actions, as far as it has been needed.
   * @type {Map<number, Board[]>}
   */
  #boards = new Map();
  #outAt;

  /** @param {Replay} replay */
  constructor({ report, runs }) {
    this.race = report;
    this.opening = deal(report.deal ?? 1);
    this.runs = new Map(runs.map(({ seat, actions }) => [seat, actions]));
    this.#outAt = new Map(runs.map(({ seat, out_ms }) => [seat, out_ms]));
    /** From the start to the last action. */
    this.duration = Math.max(1, ...runs.map(({ actions }) => actions.at(-1)?.time_ms ?? 0));
  }

  /**
   * The racers as they stood, best first.
   * @param {number} time
   * @param {{ seat: number, moves: number } | null} exactly Picks among one racer's actions that share a time.
   */
  standingsAt(time, exactly = null) {
    const { standings, phase } = this.race;
    if (time >= this.duration && phase !== "running" && !exactly) return ranked(standings);
    const movesOf = (/** @type {number} */ seat) =>
      seat === exactly?.seat ? exactly.moves : madeBy(this.runs.get(seat) ?? [], time);
    return ranked(standings.map((racer) => this.#racerAfter(racer, movesOf(racer.seat), time)));
  }

  /** @param {number} seat @param {number} made How many of their actions. */
  boardAfter(seat, made) {
    const actions = this.runs.get(seat) ?? [];
    const boards = this.#boards.get(seat) ?? [this.opening];
    this.#boards.set(seat, boards);
    for (const { action, steps } of actions.slice(boards.length - 1, made)) {
      boards.push(action === "restart" ? this.opening : after(boards[boards.length - 1], steps));
    }
    return boards[made];
  }

  /**
   * When one of `seats` next acts, or last acted before now.
   * @param {number[]} seats
   * @param {number} time
   * @param {1 | -1} way
   */
  neighbour(seats, time, way) {
    const times = seats.flatMap((seat) => (this.runs.get(seat) ?? []).map((action) => action.time_ms));
    if (way > 0) return times.reduce((best, at) => (at > time && at < best ? at : best), this.duration);
    return times.reduce((best, at) => (at < time && at > best ? at : best), 0);
  }

  /** @param {Racer} racer @param {number} moves @param {number} time @returns {Racer} */
  #racerAfter(racer, moves, time) {
    const actions = this.runs.get(racer.seat) ?? [];
    const cards_home = actions[moves - 1]?.cards_home ?? 0;
    const home_ms = cards_home
      ? (actions.find((action) => action.cards_home >= cards_home)?.time_ms ?? 0)
      : 0;
    const now = { ...racer, moves, cards_home, home_ms, place: null };
    if (cards_home === 52 && racer.status === "finished") return now;
    const hasLeft = moves >= racer.moves && time >= (this.#outAt.get(racer.seat) ?? Infinity);
    const isOut = hasLeft && (racer.status === "forfeited" || racer.status === "disqualified");
    // Runs that were made alone go by how far they got, however they ended.
    const behind = isOut && this.race.settings.size > 1 ? (racer.place ?? 1) : 0;
    return { ...now, status: isOut ? racer.status : "racing", merit: STILL_RACING + behind, time_ms: null };
  }
}

/**
 * How many of `actions` had been made by `time`.
 * @param {TimedAction[]} actions
 * @param {number} time
 */
function madeBy(actions, time) {
  let [low, high] = [0, actions.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (actions[middle].time_ms <= time) low = middle + 1;
    else high = middle;
  }
  return low;
}
