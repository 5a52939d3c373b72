/** One WebSocket to the server: requests and their answers, the heartbeat, and the server's clock. */

import { decode, encode } from "./msgpack.js";
import { Refusal, SUBPROTOCOL, unreachable } from "./protocol.js";

/** @import { Act, Answer, Message, Request } from "./types.js" */

const CONNECT_MS = 8000;
const STALLED_BEATS = 4;
/** After this long with no message, ping. */
const QUIET_MS = 2000;
/** After this much longer with none, the connection is dead. */
const PONG_MS = 3000;
const MOST_UNANSWERED = 64;
const TRIPS_KEPT = 3;

export class Wire {
  /** The server said that it cannot reach its store. */
  stalled = false;
  #stalls = 0;
  isOpen = true;
  /** @type {Map<number, { sentAt: number, resolve(answer: Answer): void, reject(error: Error): void }>} */
  #waiting = new Map();
  /** Of a long message. @type {Uint8Array[]} */
  #parts = [];
  #lastId = 0;
  #heard = false;
  #offset = Date.now() - performance.now();
  #bestTrip = Infinity;
  /** Of the latest pings. @type {number[]} */
  #trips = [];
  #pingedAt = -Infinity;
  #timer;
  #socket;
  #receive;
  /** @type {(code: number | null) => void} */
  #ended = () => {};

  /** @param {string} path @param {(message: Message) => void} receive */
  constructor(path, receive) {
    this.#receive = receive;
    const socket = new WebSocket(location.origin.replace(/^http/, "ws") + path, SUBPROTOCOL);
    socket.binaryType = "arraybuffer";
    this.#socket = socket;
    this.#timer = setTimeout(() => this.close(), CONNECT_MS);
    /** Settles at the end, with the server's close code if it sent one. @type {Promise<number | null>} */
    this.closed = new Promise((resolve) => (this.#ended = resolve));
    /** Whether it connected. @type {Promise<boolean>} */
    this.opened = new Promise((resolve) => {
      socket.onopen = () => {
        this.#rest();
        resolve(true);
      };
      this.closed.then(() => resolve(false));
    });
    socket.onmessage = (event) => this.#read(new Uint8Array(event.data));
    socket.onclose = (event) => this.close(event.code);
  }

  /** The server's clock. */
  now() {
    return performance.now() + this.#offset;
  }

  /** In milliseconds: the median of the latest pings, so that one late answer does not count. */
  get roundTrip() {
    const trips = [...this.#trips].sort((a, b) => a - b);
    return trips.length ? trips[(trips.length - 1) >> 1] : null;
  }

  /** Keep `roundTrip` this fresh. The heartbeat does not, as it pings only in silence. @param {number} ms */
  pingIfOlderThan(ms) {
    // The first ping competes with the loading of the page, so the next ones follow sooner.
    const pause = this.#trips.length < TRIPS_KEPT ? ms / 4 : ms;
    if (this.isOpen && !this.stalled && performance.now() - this.#pingedAt > pause) this.#ping();
  }

  /** @param {Request | Act} message */
  send(message) {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(encode(message));
  }

  /**
   * Rejects with a Refusal.
   * @param {Request} request
   * @returns {Promise<Answer>}
   */
  async request(request) {
    if (!(await this.opened) || !this.isOpen) throw unreachable();
    if (this.#waiting.size >= MOST_UNANSWERED) throw new Refusal("limit", "the server is busy; try again");
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, { sentAt: performance.now(), resolve, reject });
      this.send({ ...request, id });
    });
  }

  /** Ping now, and close unless something is heard soon. */
  probe() {
    if (this.#socket.readyState !== WebSocket.OPEN) return;
    clearTimeout(this.#timer);
    this.#heard = false;
    this.#ping();
    this.#timer = setTimeout(() => (this.#heard ? this.#rest() : this.close()), PONG_MS);
  }

  /**
   * It does not wait for the closing handshake, which a dead network never finishes.
   * @param {number | null} code
   */
  close(code = null) {
    if (!this.isOpen) return;
    this.isOpen = false;
    clearTimeout(this.#timer);
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    for (const { reject } of this.#waiting.values()) reject(unreachable());
    this.#waiting.clear();
    this.#ended(code);
  }

  #ping() {
    this.#pingedAt = performance.now();
    this.request({ t: "ping" }).catch(() => {});
  }

  #rest() {
    clearTimeout(this.#timer);
    this.#heard = false;
    this.#timer = setTimeout(() => (this.#heard && !this.stalled ? this.#rest() : this.probe()), QUIET_MS);
  }

  /** @param {Uint8Array} bytes @returns {void} */
  #read(bytes) {
    this.#heard = true;
    const message = /** @type {Message} */ (decode(bytes));
    if (message.t === "part") return this.#gather(message.data, message.last);
    if (!("id" in message)) return this.#receive(message);
    if (message.t === "pong" && message.stalled !== this.stalled) {
      this.stalled = message.stalled;
      this.#receive(message);
    }
    if (message.t === "pong") this.#stalls = message.stalled ? this.#stalls + 1 : 0;
    // Behind a proxy, the next connection may go to a node that still reaches the store.
    if (this.#stalls === STALLED_BEATS) return this.close();
    const asked = this.#waiting.get(message.id);
    if (!asked) return;
    this.#waiting.delete(message.id);
    if (message.t === "pong") {
      this.#trips = [performance.now() - asked.sentAt, ...this.#trips].slice(0, TRIPS_KEPT);
    }
    if ("now" in message) this.#setClock(message.now, asked.sentAt);
    if (message.t === "error") asked.reject(new Refusal(message.code, message.message));
    else asked.resolve(message);
  }

  /** @param {Uint8Array} part @param {boolean} last */
  #gather(part, last) {
    this.#parts.push(part);
    if (!last) return;
    const whole = new Uint8Array(this.#parts.reduce((size, each) => size + each.length, 0));
    let at = 0;
    for (const each of this.#parts.splice(0)) {
      whole.set(each, at);
      at += each.length;
    }
    this.#read(whole);
  }

  /** @param {number} serverNow @param {number} sentAt */
  #setClock(serverNow, sentAt) {
    const trip = performance.now() - sentAt;
    const offset = serverNow - sentAt - trip / 2;
    // The quickest round trip says most, unless this device's timer stood still while it slept.
    if (trip < this.#bestTrip || Math.abs(offset - this.#offset) > trip + this.#bestTrip) {
      this.#bestTrip = trip;
      this.#offset = offset;
    }
  }
}

/** Connect, send `requests` in turn, and give the last answer. @param {Request[]} requests */
export async function askOnce(...requests) {
  const wire = new Wire("/ws", () => {});
  try {
    const answers = [];
    for (const request of requests) answers.push(await wire.request(request));
    return answers[answers.length - 1];
  } finally {
    wire.close();
  }
}
