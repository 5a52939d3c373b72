/** After a race: where each racer went wrong and what would have won, the splits and the lead changes. */

import { readReplay } from "../net/api.js";
import { Playback } from "../state/playback.js";
import { attempt, field, linkButton } from "../ui/controls.js";
import { fill, h, redrawing, within } from "../ui/dom.js";
import { racerWords } from "../ui/people.js";
import { clock, counted } from "../ui/wording.js";
import { feedLine, nameInText } from "./feed.js";
import { findingOf } from "./findings.js";
import { lineBoard } from "./line-board.js";
import { followAnalysis } from "./recorded.js";
import { splitRows, splitsTable } from "./splits.js";

/**
 * @import { LosingMove, RaceAnalysis, Racer } from "../net/types.js"
 * @typedef {{ code: string, seat: number | null }} Viewer A race, and the viewer's seat in it.
 * @typedef {object} Story What is told of one racer.
 * @property {number} seat
 * @property {ReturnType<typeof findingOf> | { kind: "pending" }} finding
 * @property {LosingMove | null} losing
 * @property {number[]} others The actions that led into their other dead ends.
 */

const MOST_SPLITS = 8;

/** @param {Viewer} viewer @param {AbortSignal} signal */
export function reviewPanel(viewer, signal, title = "Review") {
  const head = h("div", "panel-head", h("h2", null, title));
  const body = h("div", null, working("Analysing the race…"));

  async function load() {
    const playback = new Playback(await readReplay(viewer.code));
    const review = reviewOf(viewer, playback, signal);
    await followAnalysis(viewer.code, signal, (analysis) => {
      if (!review.el.parentNode) {
        fill(body, review.el);
        if (playback.race.standings.length > 1) head.append(review.chooser);
      }
      review.update(analysis);
    });
  }
  attempt(load, (problem) => fill(body, h("p", "muted", problem)));
  return h("section", "panel review", head, body);
}

/** @param {string} text */
const working = (text) => h("p", "working muted", h("span", "spinner"), text);

/** @param {Viewer} viewer @param {Playback} playback @param {AbortSignal} signal */
function reviewOf(viewer, playback, signal) {
  const racers = playback.race.standings;
  const racerIn = (/** @type {number} */ seat) =>
    /** @type {Racer} */ (racers.find((each) => each.seat === seat));
  const [words, board, figures] = [h("div", "stack story"), h("div", "exhibit"), h("div", "stack figures")];
  /** @type {RaceAnalysis | null} */
  let latest = null;
  let chosen = viewer.seat;
  let exhibited = "";
  let life = within(signal);

  const select = h(
    "select",
    null,
    racers.map((racer) =>
      h("option", { value: racer.seat }, racerWords(racer), racer.seat === viewer.seat && " (you)"),
    ),
  );
  select.addEventListener("change", () => {
    chosen = Number(select.value);
    if (latest) update(latest);
  });
  const drawWords = redrawing(words, (/** @type {Story} */ story) =>
    storyOf(story, racerIn(story.seat), story.seat === viewer.seat, viewer.code),
  );

  /**
   * A later answer may have another winning line, which must not replace one that is being read.
   * @param {number} seat
   * @param {LosingMove | null} losing
   */
  function drawBoard(seat, losing) {
    const wanted = `${seat} ${losing?.n}`;
    if (wanted === exhibited) return;
    exhibited = wanted;
    life.abort();
    life = within(signal);
    const { settings } = playback.race;
    fill(board, losing && lineBoard(playback.boardAfter(seat, losing.n - 1), losing, settings, life.signal));
  }

  /** @param {RaceAnalysis} analysis */
  function update(analysis) {
    if (!latest) fill(figures, figuresOf(analysis, racers, viewer.seat));
    latest = analysis;
    const { players, complete } = analysis;
    // Someone who only watched begins with a race that has something to show.
    const shown = chosen ?? players.find((each) => each.losing_move)?.seat;
    const player = players.find((each) => each.seat === shown) ?? players[0];
    const { seat, losing_move: losing, dead_ends } = player;
    if (losing) chosen = seat;
    const found = findingOf(player, racerIn(seat).moves);
    const isOpen = !complete && ["unproved", "no_verdicts", "lost_somewhere"].includes(found.kind);
    const others = dead_ends.map(({ n }) => n).filter((n) => n !== losing?.n);
    select.value = String(seat);
    drawWords({ seat, finding: isOpen ? { kind: "pending" } : found, losing, others });
    drawBoard(seat, losing);
  }
  return { el: h("div", "review-body", words, board, figures), chooser: field("Racer", select), update };
}

/** @param {Story} story @param {Racer} racer @param {boolean} isOwn @param {string} code */
function storyOf({ seat, finding, losing, others }, racer, isOwn, code) {
  const who = isOwn ? "You" : nameInText(racer);
  /** @param {string} outlook @param {import("../ui/dom.js").Child[]} title @param {string} detail */
  const told = (outlook, title, detail) => [
    h("h3", { "data-outlook": outlook }, title),
    h("p", "muted", detail),
  ];
  const replay = (/** @type {number} */ n) => `/r/${code}/replay?seats=${seat}&move=${n}`;
  if (losing) {
    const links = others.flatMap((n, i) => [i > 0 && ", ", h("a", { href: replay(n) }, `move ${n}`)]);
    return [
      ...told(
        "dead_end",
        [who, ` went into a dead end with move ${losing.n}, ${losing.words}`],
        stayOf(losing),
      ),
      others.length > 0 && h("p", "muted", "Other dead ends: ", links, "."),
      h("div", "row", linkButton("See it in the replay", replay(losing.n), { icon: "play", kind: "small" })),
    ];
  }
  switch (finding.kind) {
    case "clean":
      return told(
        "winnable",
        [who, " kept the game winnable throughout"],
        "The solver proved it for every move.",
      );
    case "lost_deal":
      return told("dead_end", ["This deal cannot be won"], "No move was to blame.");
    case "lost_somewhere":
      return told(
        "dead_end",
        [who, ` had met a dead end by move ${finding.by}`],
        "The solver could not prove which move led into it.",
      );
    case "unproved":
      return told(
        "unknown",
        ["No losing move was found"],
        `The solver could not settle ${counted(finding.open, "position")}.`,
      );
    case "no_moves":
      return told("unknown", [who, " made no moves"], "There is nothing to review.");
    case "no_verdicts":
      return h("p", "muted", "The server's solver has not judged these moves.");
    default:
      return working("The solver is going through the moves…");
  }
}

/** @param {LosingMove} losing */
function stayOf({ time_ms, stayed_ms, left_n }) {
  const stay =
    stayed_ms < 1000
      ? "under a second"
      : stayed_ms < 60_000
        ? `${Math.floor(stayed_ms / 1000)} s`
        : clock(stayed_ms);
  const end = left_n === null ? "until the race ended" : `until move ${left_n} got out of it`;
  return `Until that move, at ${clock(time_ms)}, the game could be won. The dead end lasted ${stay}, ${end}.`;
}

/** The splits and the lead changes. @param {RaceAnalysis} analysis @param {Racer[]} racers @param {number | null} ownSeat */
function figuresOf({ players, lead_changes }, racers, ownSeat) {
  const rows = splitRows(
    racers,
    new Map(players.map(({ seat, splits }) => [seat, splits])),
    MOST_SPLITS,
    ownSeat,
  );
  const leads = lead_changes.flatMap((change) =>
    racers
      .filter(({ seat }) => seat === change.seat)
      .map((racer) => feedLine({ kind: "lead", ...change }, racer)),
  );
  return [
    rows.some(({ times }) => times[0] !== null) && h("div", null, h("h3", null, "Splits"), splitsTable(rows)),
    racers.length > 1 &&
      leads.length > 0 &&
      h(
        "div",
        null,
        h("h3", null, "Lead changes"),
        h("ol", { class: "feed scroller", "aria-label": "Lead changes", tabindex: 0 }, leads),
      ),
  ];
}
