/** What anyone can check of a tournament or a trial: its organisers' acts, its rules and its seed. */

import { h, keyedList, redrawing } from "./dom.js";
import { panel } from "./layout.js";
import { moment } from "./wording.js";

/** @import { AuditEntry } from "../net/types.js" */

export function auditPanel() {
  const [list, empty] = [
    h("ol", "audit"),
    h("p", "muted", "Everything that an organiser does is listed here."),
  ];
  const draw = keyedList(
    list,
    (/** @type {[number, AuditEntry]} */ [number]) => number,
    ([, { at, by, text }]) => ({
      el: h(
        "li",
        null,
        h("time", { class: "muted", datetime: new Date(at).toISOString() }, moment(at)),
        h("span", null, h("b", null, h("bdi", null, by)), ` ${text}`),
      ),
    }),
  );
  /** @param {AuditEntry[]} audit Oldest first. */
  function update(audit) {
    empty.hidden = audit.length > 0;
    draw([...audit.entries()].reverse());
  }
  return { el: panel("Audit list", empty, list), update };
}

export function rulesPanel() {
  const list = h("dl", "pairs");
  const update = redrawing(list, (/** @type {string[][]} */ rows) =>
    rows.map(([name, value]) => h("div", null, h("dt", null, name), h("dd", null, h("bdi", null, value)))),
  );
  return { el: panel("Rules in force", list), update };
}

export function drawPanel() {
  const body = h("div", "stack");
  /** @param {string} label @param {string} value */
  const digest = (label, value) =>
    h("div", null, h("dt", null, label), h("dd", null, h("code", null, value)));
  const draw = redrawing(body, (/** @type {[string, string | null, string[]]} */ [hash, seed, earlier]) => [
    h(
      "p",
      "muted fine",
      seed
        ? "Every deal came from this seed. Its hash was public from the start, so the deals were fixed beforehand."
        : "Every deal comes from a secret seed, which is shown here at the end. Its hash fixes it now.",
    ),
    h(
      "dl",
      "digests",
      digest("SHA-256 of the seed", hash),
      seed && digest("Seed", seed),
      earlier.map((each) => digest("Seed before it was reopened", each)),
    ),
  ]);
  /** @param {{ seed_hash: string, seed: string | null, earlier_seeds?: string[] }} info */
  const update = ({ seed_hash, seed, earlier_seeds = [] }) => draw([seed_hash, seed, earlier_seeds]);
  return { el: panel("A fair draw", body), update };
}
