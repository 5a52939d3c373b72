/**
 * Being in a room, in a seat or as a spectator. It reconnects and catches up by itself, and draws nothing.
 */

import { isWon } from "../engine/board.js";
import { Game, IllegalMove } from "../engine/game.js";
import { Connection } from "../net/connection.js";
import { Refusal, refusedAs } from "../net/protocol.js";
import { withLines } from "./chat.js";
import { greet, identity, randomHex } from "./identity.js";
import { OwnActions } from "./own-actions.js";
import { Mirror } from "./mirror.js";
import { PlayOut } from "./play-out.js";
import { ranked } from "./standings.js";
import { StoredMap } from "./storage.js";

/**
 * @import { Action } from "../engine/game.js"
 * @import { ChatLine, Join, Message, Player, Racer, Ratings, Request, Seat } from "../net/types.js"
 * @import { Wire } from "../net/wire.js"
 * @typedef {(message: Message | null) => void} Listener Null is a change that no message caused.
 */

/**
 * By room, the seats that this browser holds and what it has played there.
 * @type {StoredMap<{ player: string, actions: Action[] }>}
 */
export const heldSeats = new StoredMap("seats", 4);

/** By room, the player in this browser whom its host removed. @type {StoredMap<string>} */
const removals = new StoredMap("removals", 20);

export class Room {
  /** @type {Player | null} */
  player = null;
  /** The seat that this tab plays. @type {number | null} */
  seat = null;
  /** @type {ChatLine[]} */
  chat = [];
  /**
   * The ids of the racers, and of the host, who are connected. Null until it is known.
   * @type {Set<string> | null}
   */
  online = null;
  spectators = 0;
  /** What a rated race did to its racers' ratings, from a moment after its end. @type {Ratings | null} */
  ratings = null;
  /**
   * Moves that were made here, and had not reached the server when this racer's race ended.
   * @type {{ moves: number, isWon: boolean } | null}
   */
  late = null;
  /** This racer's game as they left it, if they did not finish. @type {PlayOut | null} */
  #playOut = null;
  /** @type {Mirror | null} */
  #mirror = null;
  /** @type {OwnActions | null} */
  #ownActions = null;
  /** The last `seat`, until the deal is known and `#ownActions` can take it. @type {Seat | null} */
  #seated = null;
  /** @type {number | null} */
  #claim = null;
  /** @type {Wire | null} */
  #wire = null;
  #client = randomHex(6);
  #hasEntered = false;
  /** @type {Set<Listener>} */
  #listeners = new Set();

  /** @param {string} code @param {string | null} casterKey */
  constructor(code, casterKey) {
    this.code = code;
    this.casterKey = casterKey;
    this.connection = new Connection(`/ws/rooms/${code}`, {
      enter: (wire) => this.#enter(wire),
      receive: (message) => this.#receive(message),
      changed: () => this.#connectionChanged(),
    });
  }

  /** Whether the room is known. What follows from the mirror can be read only then. */
  get hasEntered() {
    return this.#hasEntered;
  }

  get mirror() {
    if (!this.#mirror) throw new Error("the room is not known yet");
    return this.#mirror;
  }

  get info() {
    return this.mirror.info;
  }

  get isOver() {
    return this.info.phase === "finished" || this.info.phase === "cancelled";
  }

  get isHost() {
    return this.player !== null && this.info.host?.id === this.player.id;
  }

  /** In the order of their seats. */
  get racers() {
    return [...this.mirror.racers.values()];
  }

  get standings() {
    return ranked(this.mirror.racers.values());
  }

  get me() {
    return this.seat === null ? null : (this.mirror.racers.get(this.seat) ?? null);
  }

  /** The host took this player's seat away. */
  get removed() {
    return this.player !== null && removals.get(this.code) === this.player.id;
  }

  /** Null unless there is a deal to play out. A sealed deal has none, as that would be practice for a try. */
  get playOut() {
    return this.info.phase === "finished" && !this.info.sealed ? this.#playOut : null;
  }

  get hasFreeSeat() {
    const { phase, fixture, quick, settings } = this.info;
    return phase === "open" && !fixture && !quick && this.mirror.racers.size < settings.size;
  }

  /** Your game, unconfirmed moves included, or null before the start. */
  get game() {
    return this.#ownActions?.game ?? null;
  }

  /** How many actions you have made. */
  get moves() {
    return this.#ownActions?.actions.length ?? 0;
  }

  /** How many of them the server has yet to confirm. */
  get pending() {
    return this.moves - (this.#ownActions?.confirmed ?? 0);
  }

  /** @param {Listener} listener @param {AbortSignal} signal */
  listen(listener, signal) {
    this.#listeners.add(listener);
    signal.addEventListener("abort", () => this.#listeners.delete(listener));
  }

  /**
   * It shows in `game` at once and does not wait for the network. Throws IllegalMove.
   * @param {Action} action
   */
  play(action) {
    if (this.connection.failure) throw new IllegalMove(this.connection.failure.message);
    if (!this.#ownActions) throw new IllegalMove("the race has not started");
    if (this.me?.status !== "racing") throw new IllegalMove("your race is over");
    this.#ownActions.play(action);
    this.#sendActions();
    this.#remember();
    this.#notify(null);
  }

  /** Rejects with a Refusal. @param {Request} request */
  ask(request) {
    // A visitor who has just chosen a name is still nobody on this connection.
    if (!this.player && identity()) this.connection.renew();
    return this.connection.request(request);
  }

  /** It outlasts a dropped connection, since a lost press could make a no-show. @param {boolean} ready */
  sayReady(ready = true) {
    return this.connection.insist({ t: "ready", ready });
  }

  async sit() {
    try {
      await this.ask(this.#join());
    } catch (error) {
      if (refusedAs(error, "removed")) {
        this.#loseSeat(true);
        this.#notify(null);
      }
      throw error;
    }
  }

  /**
   * It asks for a snapshot. On a connection that is already watching, missed diffs could come twice.
   * @returns {Join}
   */
  #join() {
    return { t: "join", client: this.#client, claim: this.#claim };
  }

  /** @param {Wire} wire */
  async #enter(wire) {
    this.player = await greet(wire);
    this.#wire = wire;
    if (this.seat !== null) {
      try {
        return await wire.request({ ...this.#join(), since: this.#mirror?.since });
      } catch (error) {
        if (!refusedAs(error, "removed", "wrong_phase", "room_full", "no_name")) throw error;
        this.#loseSeat(refusedAs(error, "removed"));
      }
    }
    if (await this.#watchOrFindSeat(wire)) await wire.request(this.#join());
    this.#hasEntered = true;
  }

  /**
   * Watch, and say whether this player has a seat to take instead.
   * @param {Wire} wire
   * @returns {Promise<boolean>}
   */
  async #watchOrFindSeat(wire) {
    try {
      await wire.request({ t: "watch", caster_key: this.casterKey, since: this.#mirror?.since });
    } catch (error) {
      if (refusedAs(error, "bad_key")) {
        this.casterKey = null;
        return this.#watchOrFindSeat(wire);
      }
      if (!refusedAs(error, "still_racing")) throw error;
      // Opening the page takes the seat, but a tab that merely reconnects must not.
      if (this.#hasEntered) throw new Refusal("replaced", "you are playing this race somewhere else");
      return true;
    }
    return !this.#hasEntered && this.racers.some((racer) => racer.player === this.player?.id);
  }

  /** @param {boolean} removed */
  #loseSeat(removed) {
    this.seat = this.#claim = this.#seated = this.#ownActions = null;
    if (removed && this.player) removals.set(this.code, this.player.id);
    heldSeats.set(this.code, null);
  }

  #connectionChanged() {
    if (this.connection.state !== "online") {
      this.#seated = null;
      this.#ownActions?.disconnect();
    }
    this.#notify(null);
  }

  /** @param {Message} message */
  #receive(message) {
    if (message.t === "snapshot") this.#mirror = new Mirror(message);
    else if ("q" in message || message.t === "delayed") this.mirror.apply(message);
    else if (message.t === "ratings") this.ratings = message;
    else if (message.t === "seat") {
      [this.seat, this.#claim, this.#seated] = [message.seat, message.claim, message];
    } else if (message.t === "presence") {
      [this.online, this.spectators] = [new Set(message.online), message.spectators];
    } else if (message.t === "chat") {
      this.chat = withLines(this.chat, message.lines, message.hidden);
    }
    if (message.t === "gone" && message.seat === this.seat) this.#loseSeat(message.removed);
    if (this.seat !== null) this.#updateOwnActions(message);
    this.#notify(message);
  }

  /** @param {Message} message */
  #updateOwnActions(message) {
    const { info, me } = this;
    const opening = this.#ownActions?.opening ?? this.mirror.opening;
    if (me && me.status !== "waiting" && opening) {
      const held = this.#ownActions ? null : heldSeats.get(this.code);
      const saved = held?.player === me.player ? held.actions : [];
      const own = (this.#ownActions ??= new OwnActions(new Game(info.settings, opening), saved));
      if (this.#seated) own.resume(this.#seated.epoch, this.#seated.actions);
      this.#seated = null;
      if (message.t === "refused") own.refuse(message.n, message.epoch);
      own.confirm(me.moves);
      if (me.status === "racing") this.#sendActions();
      else this.#endOwnActions(own, me);
    }
    if (["seat", "refused", "snapshot"].includes(message.t)) this.#remember();
  }

  /** Go back to what the server counted, and keep the game as it was for playing out. @param {OwnActions} own @param {Racer} me */
  #endOwnActions(own, me) {
    const { game, actions } = own;
    if (actions.length > me.moves) this.late = { moves: actions.length - me.moves, isWon: isWon(game.board) };
    if (actions.length >= me.moves && !isWon(game.board) && !this.late?.isWon) {
      this.#playOut ??= new PlayOut(game, actions.length, () => this.#notify(null));
    }
    own.cut(me.moves);
  }

  #sendActions() {
    for (const act of this.#ownActions?.takeUnsent() ?? []) this.#wire?.send(act);
  }

  #remember() {
    const held =
      this.me && !this.isOver ? { player: this.me.player, actions: this.#ownActions?.actions ?? [] } : null;
    heldSeats.set(this.code, held);
  }

  /** @param {Message | null} message */
  #notify(message) {
    for (const listener of [...this.#listeners]) listener(message);
  }
}
