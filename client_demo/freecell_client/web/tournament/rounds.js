/** Matches by round: a knockout's tree, the rounds of heats, and one round of a league at a time. */

import { currentRound, involves, isOpeningBye, layOut, roundsOf } from "../state/bracket.js";
import { h, keyedList, redrawing, setText } from "../ui/dom.js";
import { matchCard } from "./match-card.js";
import { openMatch } from "./match-dialog.js";

/**
 * @import { Match } from "../net/types.js"
 * @import { Round, Spot } from "../state/bracket.js"
 * @import { Tournament } from "../state/tournament.js"
 * @typedef {object} Context What the parts of a tournament's page share.
 * @property {Tournament} t
 * @property {AbortSignal} signal
 * @property {Record<string, number>} chosen By panel, the index of the round that it begins with.
 * @property {string | null} tab The tab that was chosen, in lower case.
 * @property {ReturnType<typeof import("../room/chat.js").chatPanel>} chat
 * @property {() => Tournament | null} knockout Of a group stage, once that has taken its qualifiers.
 * @typedef {{ el: HTMLElement, update(): void }} Pane
 * @typedef {Pane & { reveal(match: Match): void }} RoundsPane
 */

/** The narrowest column of a tree with its gap, as `bracket.css` has it. */
const COLUMN_PX = 216;
/** An earlier round of more matches than this would spread the later ones over several screens. */
const SHORT_ROUND = 8;

/**
 * A panel with a button for each round.
 * @param {Context} context
 * @param {string} title
 * @param {(match: Match) => boolean} holds
 * @param {{ el: HTMLElement, first(rounds: Round[]): number, draw(rounds: Round[]): void }} body `first` is
 *   the round to begin with until one is chosen, and `draw` is given the rounds from there on.
 * @returns {RoundsPane}
 */
function roundsPanel({ t, chosen }, title, holds, body) {
  const picker = h("div", { class: "round-picker", role: "group", "aria-label": `${title}: round` });
  const el = h("section", "panel rounds", h("div", "rounds-head", h("h2", null, title), picker), body.el);
  const rounds = () => roundsOf(t.info.matches.filter((match) => holds(match) && !isOpeningBye(match)));
  const drawPicker = redrawing(picker, (/** @type {[string, boolean, boolean][]} */ chips) =>
    chips.map(([label, pressed, isLive], i) =>
      h(
        "button",
        {
          type: "button",
          class: isLive ? "has-live" : "",
          "aria-pressed": String(pressed),
          "data-key": `round-${title}-${i}`,
          onclick: () => choose(i),
        },
        label,
      ),
    ),
  );
  let centred = -1;

  /** @param {number} index */
  function choose(index) {
    chosen[title] = index;
    update();
    body.el.scrollLeft = 0;
    if (el.getBoundingClientRect().top < 0) el.scrollIntoView();
  }

  function update() {
    const all = rounds();
    el.hidden = !all.length;
    if (!all.length) return;
    const first = Math.min(chosen[title] ?? body.first(all), all.length - 1);
    drawPicker(
      all.map((round, i) => [shortTitle(round), i === first, round.matches.some(({ begun }) => begun)]),
    );
    picker.hidden = all.length < 2;
    body.draw(all.slice(first));
    if (centred === first) return;
    centred = first;
    const chip = /** @type {HTMLElement} */ (picker.children[first]);
    picker.scrollLeft = chip.offsetLeft - (picker.clientWidth - chip.offsetWidth) / 2;
  }

  /** @param {Match} match */
  function reveal(match) {
    const card = () => el.querySelector(`[data-match="${match.id}"]`);
    if (!holds(match) || isOpeningBye(match)) return;
    if (!card()) choose(rounds().findIndex((round) => round.matches.includes(match)));
    card()?.scrollIntoView({ block: "center", inline: "center" });
    const face = card()?.firstElementChild;
    if (face instanceof HTMLElement) face.focus({ preventScroll: true });
  }
  return { el, update, reveal };
}

/** The panel's own title says which bracket it is. @param {Round} round */
function shortTitle({ title }) {
  const short = title.replace(/^(Winners|Losers)' /, "").replace("Grand final reset", "Reset");
  return short[0].toUpperCase() + short.slice(1);
}

/**
 * @param {Context} context
 * @param {string} title
 * @param {(match: Match) => boolean} holds
 */
export function tree(context, title, holds) {
  const { t, signal, chosen } = context;
  const el = h("div", { class: "tree", tabindex: 0, role: "group", "aria-label": `${title}: matches` });

  /** @param {Spot} spot */
  function spotRow({ match: { id } }) {
    const card = matchCard(t, id, () => openMatch(t, id, signal));
    /** @param {Spot} spot */
    function update({ match, row, next }) {
      card.update(match);
      const rise = (next?.row ?? row) - row;
      const own = t.me?.entrant;
      card.el.style.setProperty("--row", String(row));
      card.el.style.setProperty("--rise", String(Math.abs(rise)));
      card.el.dataset.leads = !next ? "" : rise > 0 ? "down" : rise < 0 ? "up" : "across";
      card.el.classList.toggle("is-path", next !== null && involves(match, own) && involves(next.match, own));
    }
    return { el: card.el, update };
  }

  const drawColumns = keyedList(
    el,
    (/** @type {[Round, Spot[]]} */ [round]) => round.key,
    ([round]) => {
      const list = h("ol");
      const draw = keyedList(list, (/** @type {Spot} */ spot) => spot.match.id, spotRow);
      return { el: h("div", "column", h("h3", null, round.title), list), update: ([, spots]) => draw(spots) };
    },
  );
  return roundsPanel(context, title, holds, {
    el,
    // Chosen once, so that the tree does not shift under whoever is reading it.
    first(rounds) {
      const fitting = Math.floor(el.clientWidth / COLUMN_PX);
      const isWorthShowing = (/** @type {number} */ i) =>
        i >= 0 && rounds.length - i <= fitting && rounds[i].matches.length <= SHORT_ROUND;
      let index = currentRound(rounds, t.me?.match);
      while (isWorthShowing(index - 1)) index--;
      return (chosen[title] = index);
    },
    draw(rounds) {
      const { columns, rows } = layOut(rounds);
      el.style.setProperty("--rows", String(rows));
      drawColumns(rounds.map((round, i) => [round, columns[i]]));
    },
  });
}

/** @param {Context} context @param {(round: Round) => string} caption */
function roundGrids({ t, signal }, caption) {
  const el = h("div", "round-grids");
  const draw = keyedList(
    el,
    (/** @type {Round} */ round) => round.key,
    ({ title }) => {
      const [list, note] = [h("ol", "match-grid"), h("span", "muted")];
      const drawMatches = keyedList(
        list,
        (/** @type {Match} */ match) => match.id,
        ({ id }) => matchCard(t, id, () => openMatch(t, id, signal)),
      );
      /** @param {Round} round */
      function update(round) {
        setText(note, caption(round));
        drawMatches(round.matches);
      }
      return { el: h("div", null, h("h3", null, title, " ", note), list), update };
    },
  );
  return { el, draw };
}

/** @param {Context} context */
export function heats(context) {
  const { t, chosen } = context;
  const grids = roundGrids(context, ({ matches: [{ advance }, second] }) =>
    !second
      ? ""
      : advance === 1
        ? "The winner of each heat goes on"
        : `The first ${advance} of each heat go on`,
  );
  const first = (/** @type {Round[]} */ rounds) =>
    (chosen.Heats = t.isOver ? 0 : currentRound(rounds, t.me?.match));
  return roundsPanel(context, "Heats", () => true, { ...grids, first });
}

/** It moves on with the play until a round is chosen. @param {Context} context */
export function leagueRounds(context) {
  const { t } = context;
  const grids = roundGrids(context, ({ matches }) => {
    const done = matches.filter(({ status }) => status === "done").length;
    return `${done} of ${matches.length} decided`;
  });
  return roundsPanel(context, "Rounds", () => true, {
    el: grids.el,
    first: (rounds) => currentRound(rounds, t.me?.match),
    draw: (rounds) => grids.draw(inGroups(rounds[0])),
  });
}

/** The matches of one group share a title, which names it. @param {Round} round @returns {Round[]} */
function inGroups({ matches }) {
  const titles = [...new Set(matches.map(({ title }) => title))];
  return titles.map((title) => ({
    key: title,
    title,
    matches: matches.filter((each) => each.title === title),
  }));
}
