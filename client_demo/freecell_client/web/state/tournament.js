/** Following a tournament, to watch, play in or organise it. It reconnects by itself, and draws nothing. */

import { Link } from "../net/link.js";
import { greet, identityEvents } from "./identity.js";

/**
 * @import { Message, Player, Request } from "../net/protocol.js"
 * @import { Match, Standing, TournamentInfo, TournamentPatch } from "../net/tournaments.js"
 */

export class Tournament {
  /** @type {Player | null} */
  player = null;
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
    this.link = new Link(`/ws/tournaments/${code}`, {
      enter: async (wire) => {
        this.player = await greet(wire);
        await wire.request({ t: "follow", compact: true });
      },
      receive: (message) => this.#receive(message),
      changed: () => this.#changes.dispatchEvent(new Event("change")),
    });
    identityEvents.addEventListener("change", () => this.link.renew(), { signal: this.#life.signal });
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

  /** The matches being played that must end before this entrant's next can begin. @param {Standing} entrant */
  holdingUp(entrant) {
    const ahead = new Set(entrant.waiting_for);
    // A set's loop also visits what is added to it on the way.
    for (const id of ahead) {
      const match = this.match(id);
      for (const slot of match?.status === "waiting" ? match.slots : []) {
        const earlier = slot.entrant === null ? slot.source : this.entrant(slot.entrant)?.match;
        if (earlier) ahead.add(earlier);
      }
    }
    return this.info.matches.filter(
      ({ id, status }) => status === "playing" && (entrant.awaits_round || ahead.has(id)),
    );
  }

  /** @param {() => void} listener @param {AbortSignal} signal */
  listen(listener, signal) {
    this.#changes.addEventListener("change", () => listener(), { signal });
  }

  /** Rejects with a Refusal. @param {Request} request */
  ask(request) {
    return this.link.request(request);
  }

  close() {
    this.#life.abort();
    this.link.close();
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.t !== "tournament" && message.t !== "tournament_patch") return;
    const info = (this.#info = message.t === "tournament" ? message.tournament : this.#patched(message));
    this.#matches = new Map(info.matches.map((match) => [match.id, match]));
    this.#entrants = new Map(info.standings.map((standing) => [standing.entrant, standing]));
    this.#changes.dispatchEvent(new Event("change"));
  }

  /** @param {TournamentPatch} patch @returns {TournamentInfo} */
  #patched({ fields, standings = [], matches = [], audit = [], order, gone = [] }) {
    const [before, entrants, drawn] = [this.info, this.#entrants, this.#matches];
    for (const row of standings) entrants.set(row.entrant, { ...entrants.get(row.entrant), ...row });
    for (const row of matches) drawn.set(row.id, { ...drawn.get(row.id), ...row });
    for (const id of gone) drawn.delete(id);
    return {
      ...before,
      ...fields,
      standings: (order ?? before.standings.map((each) => each.entrant)).flatMap(
        (entrant) => entrants.get(entrant) ?? [],
      ),
      matches: [...drawn.values()].sort((a, b) => a.number - b.number),
      audit: [...before.audit, ...audit],
    };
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
    known && !known.tournament.link.failure ? known : { tournament: new Tournament(code), users: 0 };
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
    const look = () => (t.isKnown || t.link.state === "closed" || signal.aborted) && settle();
    signal.addEventListener("abort", settle, { signal: life.signal });
    t.listen(look, life.signal);
    look();
  });
}
