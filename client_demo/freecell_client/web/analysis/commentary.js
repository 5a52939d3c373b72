/** What a spectator has been told of a race, and how much of it still holds. It does no I/O. */

/**
 * @import { Analysis, LeadChange, Split, Verdict } from "../net/types.js"
 * @typedef {({ kind: "lead" } & LeadChange)
 *   | { kind: "dead_end", seat: number, n: number, words: string }
 *   | { kind: "way_out", seat: number, n: number }} Happening
 *   `n` is the action that led into the dead end.
 */

/** How long a verdict is shown after its board has moved on. The next one usually comes well within it. */
export const GRACE_MS = 2500;
const HAPPENINGS_KEPT = 60;

/** @param {Happening} each */
export const keyOf = (each) => `${each.kind} ${each.seat} ${each.kind === "lead" ? each.time_ms : each.n}`;

export class Commentary {
  /** By seat. @type {Map<number, Split[]>} */
  splits = new Map();
  /** Oldest first. @type {Happening[]} */
  happenings = [];
  /** Whether any verdict has said more than `unknown`. None does if the server's solver is off. */
  hasVerdicts = false;
  /** By seat, with when the board moved on from it. @type {Map<number, { verdict: Verdict, staleAt: number }>} */
  #verdicts = new Map();
  /** By seat, the action that led into the dead end that they were last known to be in. @type {Map<number, number>} */
  #lostAt = new Map();

  /**
   * @param {Analysis} message
   * @param {number} now
   * @param {(verdict: Verdict) => boolean} isBehind Whether its board is known to have moved on already.
   */
  receive({ verdicts, splits, lead_changes, whole }, now, isBehind) {
    const leads = lead_changes.map((change) => /** @type {Happening} */ ({ kind: "lead", ...change }));
    if (whole) {
      // The verdicts go out of date and are not dropped, so that a board does not blink while it is asked anew.
      for (const seat of this.#verdicts.keys()) this.boardMoved(seat, now);
      const told = new Set(leads.map(keyOf));
      this.happenings = this.happenings.filter((each) => each.kind !== "lead" || told.has(keyOf(each)));
      this.splits.clear();
    }
    for (const each of splits) this.splits.set(each.seat, each.splits);
    const known = this.happenings.findIndex((each) => each.kind === "lead");
    const first = leads.findIndex((lead) => known >= 0 && keyOf(lead) === keyOf(this.happenings[known]));
    for (const lead of leads.slice(Math.max(0, first))) this.#note(lead);
    for (const verdict of verdicts) {
      this.hasVerdicts ||= verdict.outlook !== "unknown";
      this.#verdicts.set(verdict.seat, { verdict, staleAt: isBehind(verdict) ? now : Infinity });
      this.#noteTurn(verdict);
    }
  }

  /** @param {number} seat @param {number} now */
  boardMoved(seat, now, restarted = false) {
    const held = this.#verdicts.get(seat);
    if (held) held.staleAt = restarted ? -Infinity : Math.min(held.staleAt, now);
  }

  /** Null while there is none for the board as it is, or was a moment ago. @param {number} seat @param {number} now */
  verdictOf(seat, now) {
    const held = this.#verdicts.get(seat);
    return held && now - held.staleAt < GRACE_MS ? held.verdict : null;
  }

  /** @param {Verdict} verdict */
  #noteTurn({ seat, outlook, lost_n, lost_by }) {
    const n = this.#lostAt.get(seat);
    if (outlook === "dead_end" && lost_n) {
      this.#lostAt.set(seat, lost_n);
      this.#note({ kind: "dead_end", seat, n: lost_n, words: lost_by ?? "" });
    } else if (outlook === "winnable" && n) {
      this.#lostAt.delete(seat);
      this.#note({ kind: "way_out", seat, n });
    }
  }

  /** @param {Happening} happening */
  #note(happening) {
    const key = keyOf(happening);
    if (this.happenings.some((each) => keyOf(each) === key)) return;
    this.happenings = [...this.happenings, happening].slice(-HAPPENINGS_KEPT);
  }
}
