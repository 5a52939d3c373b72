/** Following a trial or the daily deal, and the requests of its players and organisers. */

import { Refusal } from "../net/protocol.js";
import { readDaily, readTrial } from "../net/trials.js";
import { askAsPlayer } from "./hosting.js";
import { identity } from "./identity.js";
import { Polled } from "./polled.js";
import { StoredMap } from "./storage.js";

/**
 * @import { Created, Request, TrialInfo, TrialSettings, TrialStanding } from "../net/types.js"
 * @typedef {{ offset: number, index: number }} View A page of the standings. Index 0 is all deals together.
 */

export const STANDINGS_PAGE = 20;
const OPEN_PAUSE_MS = 5000;
const SLOW_PAUSE_MS = 30_000;
const SHORTEST_PAUSE_MS = 500;

/** By code, the names of the unlisted ones that this browser plays in or organises. @type {StoredMap<string>} */
export const ownTrials = new StoredMap("trials", 10);

/** How far the server's clock was ahead of this device's at the last answer. */
let ahead = 0;
export const trialClock = { now: () => Date.now() + ahead };

/** @param {TrialInfo} info */
const setClock = (info) => (ahead = info.now - Date.now());

/** @param {TrialInfo} info */
export const isOver = ({ phase }) => phase === "closed" || phase === "cancelled";

/** The usual pause, or less if the trial opens or closes before then. @param {TrialInfo} info @param {number} usual */
function pauseFor(info, usual) {
  if (isOver(info)) return SLOW_PAUSE_MS;
  const due = (info.phase === "upcoming" ? info.opens_at : info.closes_at) - info.now;
  // A large trial takes a while to close, and must not be asked ever faster meanwhile.
  return Math.min(usual, Math.max(SHORTEST_PAUSE_MS, Math.abs(due)));
}

/** Rejects with a Refusal. @param {string} code @param {Request} request */
export const askTrial = (code, request) => askAsPlayer(request, `/ws/trials/${code}`);

/** @param {string} code */
export const isTrial = (code) =>
  readTrial(code, { limit: 1 }).then(
    () => true,
    (error) => (error instanceof Refusal ? false : Promise.reject(error)),
  );

/** Rejects with a Refusal. @param {Partial<TrialSettings>} settings @param {string[]} invited */
export async function createTrial(settings, invited) {
  return /** @type {Created} */ (await askAsPlayer({ t: "create_trial", settings, invited }));
}

/** @param {AbortSignal} signal */
export function followDaily(signal) {
  async function read() {
    const daily = await readDaily(identity()?.token);
    setClock(daily.today);
    return daily;
  }
  return new Polled(read, ({ today }) => pauseFor(today, SLOW_PAUSE_MS), signal);
}

/** A trial and one page of its standings, until `signal` aborts. Nothing is read until the first `refresh`. */
export class Trial {
  /** @type {View} */
  #wanted = { offset: 0, index: 0 };

  /** @param {string} code @param {AbortSignal} signal */
  constructor(code, signal) {
    this.code = code;
    this.polled = new Polled(
      () => this.#read(this.#wanted),
      ({ info }) => pauseFor(info, OPEN_PAUSE_MS),
      signal,
    );
  }

  /** The last answer, the view that it is of, and your row in that view, on whichever page it is. */
  get latest() {
    if (!this.polled.latest) throw new Error("the trial is not known yet");
    return this.polled.latest;
  }

  get info() {
    return this.latest.info;
  }

  /** Turn to other standings. @param {View} view */
  show(view) {
    this.#wanted = view;
    return this.polled.refresh();
  }

  /** What it did shows by the time that this returns. Rejects with a Refusal. @param {Request} request */
  async ask(request) {
    await askTrial(this.code, request);
    await this.polled.refresh();
  }

  /** @param {View} view */
  async #read(view) {
    const info = await readTrial(this.code, { ...view, limit: STANDINGS_PAGE }, identity()?.token);
    setClock(info);
    return { info, view, ownRow: await ownRow(info, view.index) };
  }
}

/**
 * @param {TrialInfo} info As it was read for this deal.
 * @param {number} index
 * @returns {Promise<TrialStanding | null>}
 */
export async function ownRow({ trial, own, standings }, index) {
  const overall = own?.standing;
  if (!overall?.place) return null;
  if (!index) return overall;
  if (!overall.results.some((result) => result.index === index)) return null;
  const listed = standings.find(({ player }) => player === overall.player);
  return listed ?? (await readTrial(trial, { index, player: overall.name })).standings[0] ?? null;
}
