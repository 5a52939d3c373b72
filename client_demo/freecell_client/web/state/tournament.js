/** Following a tournament, to watch, play in or organise it. It reconnects by itself, and draws nothing. */

import { Connection } from "../net/connection.js";
import { withLines } from "./chat.js";
import { greet, identityEvents } from "./identity.js";
import { patched } from "./tournament-patch.js";

/**
 * @import { ChatLine, Match, Message, Player, Request, Standing, TournamentInfo }
 *   from "../net/types.js"
 */

export class Tournament {
  /** @type {Player | null} */
  player = null;
  /** Empty until `joinChat`. @type {ChatLine[]} */
  chat = [];
  #wantsChat = false;
  /** @type {TournamentInfo | null} */
  #info = null;
  /** @type {Map<string, Match>} */
  #matches = new Map();
  /** @type {Map<number, Standing>} */
  #entrants = new Map();
  #changes = new EventTarget();
  #life = new AbortController();

  /** @param {string} code */
  constructor(code) {
    this.code = code;
    this.connection = new Connection(`/ws/tournaments/${code}`, {
      enter: async (wire) => {
        this.player = await greet(wire);
        await wire.request({ t: "follow", compact: true });
        if (this.#wantsChat) await wire.request({ t: "chat" });
      },
      receive: (message) => this.#receive(message),
      changed: () => this.#changes.dispatchEvent(new Event("change")),
    });
    identityEvents.addEventListener("change", () => this.connection.renew(), { signal: this.#life.signal });
  }

  /** Whether the tournament has arrived. What follows from `info` can be read only then. */
  get isKnown() {
    return this.#info !== null;
  }

  get info() {
    if (!this.#info) throw new Error("the tournament is not known yet");
    return this.#info;
  }

  get isSigningUp() {
    return this.info.phase === "registration" || this.info.phase === "check_in";
  }

  /** The entrants, without those whom the start left out. */
  get field() {
    return this.info.standings.filter(({ status }) => this.isSigningUp || status !== "absent");
  }

  get isOver() {
    return this.info.phase === "finished" || this.info.phase === "cancelled";
  }

  get isLeague() {
    return this.info.settings.format === "round-robin" || this.info.settings.format === "swiss";
  }

  get isOrganiser() {
    return this.info.organisers.some(({ id }) => id === this.player?.id);
  }

  /** Your entry, if you have one. */
  get me() {
    return this.info.standings.find(({ player }) => player === this.player?.id) ?? null;
  }

  /** @param {string | null | undefined} id */
  match(id) {
    return this.#matches.get(id ?? "") ?? null;
  }

  /** @param {number | null} number */
  entrant(number) {
    return this.#entrants.get(number ?? -1) ?? null;
  }

  /** @param {() => void} listener @param {AbortSignal} signal */
  listen(listener, signal) {
    this.#changes.addEventListener("change", () => listener(), { signal });
  }

  /** Rejects with a Refusal. @param {Request} request */
  ask(request) {
    return this.connection.request(request);
  }

  joinChat() {
    if (this.#wantsChat) return;
    this.#wantsChat = true;
    // If this fails, the next connection asks again.
    this.ask({ t: "chat" }).catch(() => {});
  }

  close() {
    this.#life.abort();
    this.connection.close();
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.t === "chat") {
      this.chat = withLines(this.chat, message.lines, message.hidden);
      this.#changes.dispatchEvent(new Event("change"));
    }
    if (message.t !== "tournament" && message.t !== "tournament_patch") return;
    const info = message.t === "tournament" ? message.tournament : patched(this.info, message);
    this.#info = info;
    this.#matches = new Map(info.matches.map((match) => [match.id, match]));
    this.#entrants = new Map(info.standings.map((standing) => [standing.entrant, standing]));
    this.#changes.dispatchEvent(new Event("change"));
  }
}

/** @type {Map<string, { tournament: Tournament, users: number }>} */
const followed = new Map();

/**
 * A tournament, until `signal` aborts. All who ask for the same one share a connection.
 * @param {string} code
 * @param {AbortSignal} signal
 */
export function follow(code, signal) {
  const known = followed.get(code);
  const shared =
    known && !known.tournament.connection.failure ? known : { tournament: new Tournament(code), users: 0 };
  followed.set(code, shared);
  shared.users++;
  signal.addEventListener("abort", () => {
    if (--shared.users) return;
    if (followed.get(code) === shared) followed.delete(code);
    shared.tournament.close();
  });
  return shared.tournament;
}

/**
 * Whether a code is a tournament's. It asks on a socket, because a browser logs each HTTP 404 as an error.
 * @param {string} code
 * @param {AbortSignal} signal
 * @returns {Promise<boolean>}
 */
export function isTournament(code, signal) {
  const life = new AbortController();
  const t = follow(code, life.signal);
  return new Promise((resolve) => {
    const settle = () => {
      resolve(t.isKnown && !signal.aborted);
      life.abort();
    };
    const look = () => (t.isKnown || t.connection.state === "closed" || signal.aborted) && settle();
    signal.addEventListener("abort", settle, { signal: life.signal });
    t.listen(look, life.signal);
    look();
  });
}
