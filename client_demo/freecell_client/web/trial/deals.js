/** A trial's deals: how you stand on each and, after the close, its number and its race. */

import { button, linkButton } from "../ui/controls.js";
import { h, redrawing } from "../ui/dom.js";
import { panel } from "../ui/layout.js";
import { tag } from "../ui/people.js";
import { startTry } from "./starting.js";
import { resultWords, tries } from "./wording.js";

/**
 * @import { DealResult, OwnDeal, TrialInfo } from "../net/types.js"
 * @import { Trial } from "../state/trial.js"
 * @typedef {object} Tile
 * @property {number} index
 * @property {number} [number] After the close.
 * @property {OwnDeal} [own] While you may play.
 * @property {DealResult} [result]
 */

/** @type {import("./head.js").Pane} */
export function dealsPanel(t) {
  const list = h("ul", "trial-deals");
  const el = panel(t.info.settings.deals > 1 ? "Deals" : "The deal", list);
  const draw = redrawing(list, (/** @type {Tile[]} */ tiles) => tiles.map((each) => tile(t, each)));
  function update() {
    const { deals, own, settings } = t.info;
    // While a lone deal is secret, the top of the page says all there is to say of it.
    el.hidden = !deals && (settings.deals === 1 || !own || (own.barred !== null && !own.standing));
    draw(tilesOf(t.info));
  }
  return { el, update };
}

/** @param {TrialInfo} info @returns {Tile[]} */
function tilesOf({ settings, deals, own }) {
  return Array.from({ length: settings.deals }, (_, i) => ({
    index: i + 1,
    number: deals?.[i],
    own: own?.barred ? undefined : own?.deals[i],
    result: own?.standing?.results.find(({ index }) => index === i + 1),
  }));
}

/** @param {Trial} t @param {Tile} tile */
function tile(t, { index, number, own, result }) {
  const isSolved = Boolean(result?.time_ms);
  const state = [
    result &&
      (isSolved
        ? `Solved in ${resultWords(result)}`
        : result.struck === result.tries
          ? "Did not count"
          : `${resultWords(result)} home`),
    own?.running ? "Under way" : own && (own.tries_left || !isSolved) && `${tries(own.tries_left)} left`,
  ];
  const look = { kind: "small", key: `deal-${index}` };
  const verb = number ? "Watch" : own?.running ? "Resume" : result ? "Try again" : "Play";
  const control = number
    ? linkButton(verb, `/trials/${t.code}/deals/${index}`, { ...look, icon: "play" })
    : own && (own.running || own.tries_left > 0) && button(verb, () => startTry(t.info, index), look);
  if (control) control.setAttribute("aria-label", `${verb}: deal ${index}`);
  const name = h(
    "span",
    "who",
    h("b", null, `Deal ${index}`),
    number && h("a", { href: `/d/${number}`, "data-key": `number-${index}` }, `#${number}`),
    own?.granted && tag("New try", "you"),
    Boolean(result?.granted) && tag("Granted try", "warn"),
    result?.interrupted && tag("Interrupted", "warn"),
  );
  const about = h("div", null, name, h("span", "muted fine", state.filter(Boolean).join(" · ")));
  return h("li", isSolved ? "is-solved" : null, about, control);
}
