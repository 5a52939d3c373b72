/** Which of a tournament's live games to show. It is told the games and the time, and does no I/O. */

/** @import { LiveGame } from "../net/types.js" */

/** How long a game is shown before a closer one can take its place. */
export const DWELL_MS = 30_000;
/** How long a game stays on after its end. */
export const LINGER_MS = 8000;
/** By how many cards another game must be closer. */
export const CLEARLY_CLOSER = 4;
/** With this many cards home a finish is moments away, and nobody wants to miss it. */
const HOME_STRAIGHT = 39;

export class Director {
  /** The game to show. @type {LiveGame | null} */
  game = null;
  /** The match whose games are shown, however close the others are. @type {string | null} */
  pinned = null;
  #shownAt = 0;
  /** @type {number | null} */
  #endedAt = null;

  /** @param {LiveGame[]} games Closest first. @param {number} now */
  consider(games, now) {
    const current = games.find(({ race }) => race === this.game?.race) ?? null;
    this.#endedAt = current || !this.game ? null : (this.#endedAt ?? now);
    const next = this.#choose(games, current, now);
    if (next?.race !== this.game?.race) [this.#shownAt, this.#endedAt] = [now, null];
    this.game = next;
  }

  /** @param {LiveGame[]} games @param {LiveGame | null} current @param {number} now */
  #choose(games, current, now) {
    const lingers = this.#endedAt !== null && now - this.#endedAt < LINGER_MS;
    if (this.pinned !== null) {
      if (lingers && this.game?.match === this.pinned) return this.game;
      return games.find(({ match }) => match === this.pinned) ?? null;
    }
    if (lingers) return this.game;
    if (!current) return games[0] ?? null;
    if (now - this.#shownAt < DWELL_MS || isAboutToEnd(current)) return current;
    return games.find((game) => isUnderWay(game) && game.gap <= current.gap - CLEARLY_CLOSER) ?? current;
  }
}

/** Every game is level before its first card goes home, which does not make it close. @param {LiveGame} game */
const isUnderWay = ({ standings }) => standings.some((racer) => racer.cards_home > 0);

/** @param {LiveGame} game */
const isAboutToEnd = ({ standings }) =>
  standings.some((racer) => racer.status === "racing" && racer.cards_home >= HOME_STRAIGHT);
