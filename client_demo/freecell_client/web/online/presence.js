/** This tab's one connection for its named player. It says that they are online, and hears of invitations and notices. */

import { Connection } from "../net/connection.js";
import { unreachable } from "../net/protocol.js";
import { banMessage, greet, identity, identityEvents } from "../state/identity.js";

/**
 * @import { Invitations, Notice, RaceInvitation, Request } from "../net/types.js"
 * @typedef {RaceInvitation["state"] | "unanswered"} Outcome
 * @typedef {{ code: string, name: string, outcome: Outcome }} Sent
 */

const MOST_SENT_KEPT = 20;

/** Fires `change` when an invitation comes, is answered or runs out. */
export const invitationEvents = new EventTarget();

/** Fires `told` when the server has sent the notices, whether or not they have changed. */
export const noticeEvents = new EventTarget();

/** @type {{ token?: string, notices: Notice[] }} */
let told = { notices: [] };
/** @type {Connection | null} */
let connection = null;
/** @type {RaceInvitation[]} */
let received = [];
/** The server forgets those that run out, but their sender is still to be told. @type {RaceInvitation[]} */
let sent = [];
let expiry = 0;

export const serverClock = { now: () => connection?.now() ?? Date.now() };

/** @param {RaceInvitation} invitation */
const isOpen = ({ expires_at }) => serverClock.now() < expires_at;

/** Those that wait for this player's answer, the oldest first. */
export const receivedInvitations = () => received.filter(isOpen);

/** The oldest first. */
export const ownNotices = () => (told.token === identity()?.token ? told.notices : []);

/** @returns {Sent[]} */
export const sentInvitations = () =>
  sent.map((each) => ({
    code: each.code,
    name: each.name,
    outcome: each.state === "pending" && !isOpen(each) ? "unanswered" : each.state,
  }));

/** Stay connected as whoever this browser is, for as long as it is someone. */
export function stayOnline() {
  identityEvents.addEventListener("change", connect);
  // A ban closes the connection for good, and another connection may find that it has ended.
  identityEvents.addEventListener("trouble", () => connection?.failure && !banMessage() && connect());
  connect();
}

/** Rejects with a Refusal. @param {Request} request */
export const askOnline = (request) => connection?.request(request) ?? Promise.reject(unreachable());

function connect() {
  connection?.close();
  [received, sent] = [[], []];
  connection =
    identity() &&
    new Connection("/ws", {
      enter: (wire) => greet(wire).then(() => wire.request({ t: "online" })),
      receive(message) {
        if (message.t === "invitations") take(message);
        if (message.t !== "notices") return;
        told = { token: identity()?.token, notices: message.notices };
        noticeEvents.dispatchEvent(new Event("told"));
      },
      changed() {},
    });
  announce();
}

/** @param {Invitations} news */
function take(news) {
  const isListed = (/** @type {RaceInvitation} */ old) =>
    news.sent.some(({ code, name }) => code === old.code && name === old.name);
  received = news.received;
  sent = [...sent.filter((old) => !isListed(old)), ...news.sent].slice(-MOST_SENT_KEPT);
  announce();
}

function announce() {
  clearTimeout(expiry);
  const ends = [...received, ...sent].filter(isOpen).map((each) => each.expires_at);
  if (ends.length) expiry = setTimeout(announce, Math.min(...ends) - serverClock.now());
  invitationEvents.dispatchEvent(new Event("change"));
}
