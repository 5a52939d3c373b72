/** A line under a board that says whether it can still be won. */

import { h, setText } from "../ui/dom.js";

/** @import { Verdict } from "../net/types.js" */

/** A heading, a word that a small board can do without, and the rest. @param {Verdict | null} verdict */
function wordsFor(verdict) {
  if (!verdict) return [];
  const { outlook, to_go, lost_n, lost_by } = verdict;
  if (outlook === "unknown") return ["Unknown"];
  if (outlook === "dead_end") {
    return lost_n ? ["Dead end", "since ", `move ${lost_n}, ${lost_by}`] : ["Dead end"];
  }
  return to_go ? ["Winnable", "about ", `${to_go} to go`] : ["Won"];
}

export function verdictLine() {
  const parts = [h("b"), h("span", "lead-in"), h("span")];
  const el = h("p", { class: "verdict-line", hidden: true }, parts[0], " ", parts.slice(1));
  /** @type {Verdict | null | undefined} */
  let drawn;
  return {
    el,
    /** @param {Verdict | null | undefined} verdict Null keeps its space, and undefined takes none. */
    update(verdict) {
      if (verdict === drawn) return;
      drawn = verdict;
      el.hidden = verdict === undefined;
      el.dataset.outlook = verdict?.outlook ?? "";
      const words = wordsFor(verdict ?? null);
      parts.forEach((part, i) => setText(part, words[i] ?? ""));
    },
  };
}
