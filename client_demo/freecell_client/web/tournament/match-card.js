/** A match in a bracket or a round. The whole card leads to its boards or its replay. */

import { involves } from "../state/bracket.js";
import { tournamentCasterKeys } from "../state/organising.js";
import { button } from "../ui/controls.js";
import { h, redrawing } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { tag } from "../ui/people.js";
import { ordinal } from "../ui/wording.js";
import { awaited, verdict } from "./wording.js";

/**
 * @import { Match, Slot } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 * @typedef {{ name: string, seed: number | null, mark: string, kind: string, label: string }} Line
 */

/** A longer name is set smaller, on two lines, where a card is narrow. */
const LONG_NAME = 19;

/**
 * Where one of a match's games can be played, watched or seen again.
 * @param {Tournament} t
 * @param {Match} match
 * @param {string} race
 */
export function gameLink(t, match, race) {
  if (race !== match.race) return { verb: "Replay", href: `/r/${race}/replay` };
  if (t.me?.race === race) return { verb: "Play", href: `/r/${race}` };
  const key = tournamentCasterKeys.get(t.code);
  return { verb: "Watch", href: `/r/${race}?watch${key ? `#caster=${key}` : ""}` };
}

/** A line for each of a match's places, a finished heat's in order. @param {Tournament} t @param {Match} match */
export function linesOf(t, match) {
  const isHeat = match.stage === "heat";
  const slots = isHeat ? [...match.slots].sort((a, b) => (a.place ?? 1e6) - (b.place ?? 1e6)) : match.slots;
  const own = t.me?.entrant;
  return slots.map((slot) => {
    const entrant = t.entrant(slot.entrant);
    if (!entrant) return { name: awaited(t, slot), seed: null, mark: "", kind: "awaited", label: "" };
    const isDecided = match.status === "done" && !match.draw;
    const fate = !isDecided ? "" : slot.place !== null && slot.place <= match.advance ? "through" : "beaten";
    const kind = `${fate}${entrant.entrant === own ? " is-you" : ""}`;
    // A win can stand in the bracket though its winner has lost their place, as after a moderator's void.
    const isStripped = fate === "through" && entrant.status === "disqualified";
    const label = isStripped ? "Disqualified" : entrant.bot ? "Bot" : "";
    return { name: entrant.name, seed: entrant.seed, mark: markOf(match, slot), kind, label };
  });
}

/** @param {Match} match @param {Slot} slot */
function markOf({ stage, status, how, draw, slots }, { place, score }) {
  if (stage === "heat") return status !== "done" ? "" : place ? ordinal(place) : "–";
  if (status !== "done") return slots.some((each) => each.score) ? String(score) : "";
  if (draw) return "½";
  return how === "played" || how === "seed" ? String(score) : place === 1 ? "W" : "–";
}

/** @param {Line[]} lines */
export const drawLines = (lines) =>
  lines.map(({ name, seed, mark, kind, label }) =>
    h(
      "span",
      `berth ${kind}`,
      h("span", { class: "seed", "aria-hidden": "true" }, seed),
      h("bdi", { class: name.length > LONG_NAME ? "name long" : "name", title: name }, name),
      kind.includes("is-you") && h("span", "unseen", "(you)"),
      label && tag(label),
      h("span", "mark", mark),
    ),
  );

/** @param {Tournament} t @param {Match} match */
function viewOf(t, match) {
  const race = match.race ?? match.races.at(-1);
  const note = { third: "Third place", reset: match.status === "waiting" ? "If needed" : "" }[
    String(match.stage)
  ];
  const warning = match.interrupted && !match.race && "Interrupted";
  const canBeAmended = t.isOrganiser && match.status !== "waiting" && match.how !== "bye";
  return {
    label: [match.id, note].filter(Boolean).join(" · "),
    link: race ? gameLink(t, match, race) : null,
    isOpen: match.race !== null,
    isLive: match.begun,
    verdict: verdict(match) || warning,
    lines: linesOf(t, match),
    hasMore: canBeAmended || match.races.length > 1 || match.interrupted,
  };
}

/**
 * A row for `keyedList`.
 * @param {Tournament} t
 * @param {string} id
 * @param {(id: string) => void} openDetails
 */
export function matchCard(t, id, openDetails) {
  const el = h("li", { class: "match", "data-match": id });
  const draw = redrawing(el, (/** @type {ReturnType<typeof viewOf>} */ view) => {
    const { link } = view;
    const activity = view.isLive ? "Live" : "Room open";
    const state = view.isOpen
      ? h("span", view.isLive ? "is-live" : "is-open", link?.verb === "Play" ? "Your match" : activity)
      : h("span", "with-icon", view.verdict || link?.verb, link && icon("play"));
    const more = () =>
      button(`More about ${id}`, () => openDetails(id), {
        icon: "more",
        bare: true,
        kind: "quiet",
        key: `more-${id}`,
      });
    // A card has no link for a moment between two games, and keeps the focus all the same.
    const props = link ? { href: link.href } : { tabindex: -1 };
    return [
      h(
        link ? "a" : "div",
        { class: "match-body", "data-key": `match-${id}`, ...props },
        link && h("span", "unseen", `${link.verb} `),
        h("span", "match-head", h("span", null, view.label), state),
        h("span", "slots", drawLines(view.lines)),
      ),
      view.hasMore && more(),
    ];
  });
  /** @param {Match} match */
  function update(match) {
    el.dataset.status = match.race ? "live" : match.status;
    el.classList.toggle("is-yours", involves(match, t.me?.entrant));
    draw(viewOf(t, match));
  }
  return { el, update };
}
