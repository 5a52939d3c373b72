/** A race again, side by side, with a scrubber and speeds. The address keeps the moment and the racers. */

import { timeline } from "../analysis/timeline.js";
import { button, segmented } from "../ui/controls.js";
import { h, redrawing, setText } from "../ui/dom.js";
import { racerName } from "../ui/people.js";
import { clock, outcome } from "../ui/wording.js";
import { boardGrid } from "./board-grid.js";

/**
 * @import { RaceAnalysis, Racer, Verdict } from "../net/types.js"
 * @import { Playback } from "../state/playback.js"
 * @import { Child } from "../ui/dom.js"
 */

const SPEEDS = ["1", "2", "4", "8", "16"];
const ADDRESS_DELAY_MS = 400;

/**
 * Put `el` on the page, and then `begin`. Give `analysed` each answer of the race's analysis.
 * @param {Playback} playback
 * @param {number[]} usual The seats to show if the address names none.
 * @param {AbortSignal} signal
 * @param {{ title: string, links: Child[], extras: Child[], note?: Child }} frame
 *   The extras go under the list of racers, and the note above the boards.
 */
export function replayView(playback, usual, signal, { title, links, extras, note }) {
  const { race, duration, runs } = playback;
  const query = new URLSearchParams(location.search);
  const asked = (query.get("seats") || undefined)
    ?.split("-")
    .map(Number)
    .filter((seat) => runs.has(seat));
  const seats = new Set(asked?.length ? asked : usual);
  let time = Math.min(duration, Math.max(0, Number(query.get("t")) || 0));
  let [speed, playing, lastFrame, frame, addressTimer] = [4, false, 0, 0, 0];
  /** Set by a jump to one action, since several can share a time. @type {{ seat: number, moves: number } | null} */
  let exactly = null;
  /** @type {RaceAnalysis | null} */
  let analysis = null;
  /** By seat, and then by the number of actions made. @type {Map<number, Map<number, Verdict>> | null} */
  let verdicts = null;

  const grid = boardGrid(signal, draw);
  const moments = timeline(playback, ({ happening, from }) => {
    if (happening.kind === "lead") seek(from);
    else jump(happening.seat, happening.n);
    grid.el.scrollIntoView({ block: "nearest" });
  });
  const scrubber = h("input", { type: "range", min: 0, max: duration, step: "any", "aria-label": "Time" });
  scrubber.addEventListener("input", () => seek(scrubber.valueAsNumber));
  const [readout, toggle] = [h("span", "readout"), h("span", "toggle")];
  const drawToggle = redrawing(toggle, (/** @type {boolean} */ on) =>
    button(on ? "Pause" : "Play", () => run(!on), {
      icon: on ? "pause" : "play",
      bare: true,
      kind: "primary",
      key: "play",
    }),
  );
  const step = (/** @type {1 | -1} */ way) => seek(playback.neighbour([...seats], time, way));

  function draw() {
    const shown = playback.standingsAt(time, exactly).filter((racer) => seats.has(racer.seat));
    grid.update(shown.map(entryOf));
    scrubber.valueAsNumber = time;
    scrubber.setAttribute("aria-valuetext", clock(time));
    setText(readout, `${clock(time)} / ${clock(duration)}`);
    drawToggle(playing);
  }

  /** @param {Racer} racer */
  function entryOf(racer) {
    const { seat } = racer;
    const actions = playback.runs.get(seat) ?? [];
    const moves = Math.min(racer.moves, actions.length);
    const verdict = verdicts ? (verdicts.get(seat)?.get(moves) ?? null) : undefined;
    const action = verdict?.lost_n === moves && actions[moves - 1].action;
    const blamed = Array.isArray(action)
      ? playback.boardAfter(seat, moves - 1)[action[0]].slice(-action[2])
      : [];
    return { racer, board: playback.boardAfter(seat, moves), verdict, blamed };
  }

  /** @param {RaceAnalysis} latest */
  function analysed(latest) {
    analysis = latest;
    const { players } = latest;
    const isJudged = players.some((each) => each.verdicts.some(({ outlook }) => outlook !== "unknown"));
    const byMoves = (/** @type {Verdict[]} */ all) => new Map(all.map((each) => [each.after, each]));
    verdicts = isJudged ? new Map(players.map((each) => [each.seat, byMoves(each.verdicts)])) : null;
    markMoments();
    draw();
  }

  function markMoments() {
    if (analysis) moments.update(analysis, seats);
    side.classList.toggle("analysed", !moments.panel.hidden);
  }

  /** @param {number} to */
  function seek(to) {
    [time, exactly] = [to, null];
    run(false);
  }

  /** To just after one of a racer's actions. @param {number} seat @param {number} moves */
  function jump(seat, moves) {
    const action = playback.runs.get(seat)?.[moves - 1];
    if (action) [time, exactly] = [action.time_ms, { seat, moves }];
    run(false);
  }

  /** @param {boolean} on */
  function run(on) {
    if (on && time >= duration) time = 0;
    if (on) exactly = null;
    [playing, lastFrame] = [on, performance.now()];
    cancelAnimationFrame(frame);
    if (on) frame = requestAnimationFrame(advance);
    else keepAddress();
    draw();
  }

  function advance() {
    const now = performance.now();
    // A tab that was hidden goes on from where it was.
    time = Math.min(duration, time + Math.min(250, now - lastFrame) * speed);
    lastFrame = now;
    if (time >= duration) return run(false);
    frame = requestAnimationFrame(advance);
    draw();
  }

  function keepAddress() {
    // Browsers limit how often the address may change, and a scrubber changes it very often.
    clearTimeout(addressTimer);
    // A move's number is that of the first seat.
    const order = new Set(exactly ? [exactly.seat, ...seats] : seats);
    query.set("t", String(Math.ceil(time)));
    query.set("seats", [...order].join("-"));
    if (exactly) query.set("move", String(exactly.moves));
    else query.delete("move");
    addressTimer = setTimeout(() => history.replaceState(null, "", `?${query}`), ADDRESS_DELAY_MS);
  }

  /** @param {number} seat */
  function choose(seat) {
    if (!seats.delete(seat)) seats.add(seat);
    if (exactly && !seats.has(exactly.seat)) exactly = null;
    markMoments();
    keepAddress();
    draw();
  }

  /** A control keeps Space and the arrows only for someone who came to it by the keyboard. */
  let wasClicked = false;
  /** @param {KeyboardEvent} event */
  function takeKey(event) {
    if (event.key === "Tab") wasClicked = false;
    const on = event.target instanceof Element ? event.target : document.body;
    const isArrow = event.key === "ArrowLeft" || event.key === "ArrowRight";
    if (!(isArrow || event.key === " ") || event.altKey || on.closest("dialog, select, .review")) return;
    if (wasClicked && el.contains(on)) scrubber.focus({ preventScroll: true });
    else if (on !== scrubber && on.closest(isArrow ? "fieldset" : "button, [type=checkbox]")) return;
    if (isArrow) step(event.key === "ArrowLeft" ? -1 : 1);
    else run(!playing);
    event.preventDefault();
  }
  addEventListener("pointerdown", () => (wasClicked = true), { signal });
  addEventListener("keydown", takeKey, { signal });
  signal.addEventListener("abort", () => {
    cancelAnimationFrame(frame);
    clearTimeout(addressTimer);
  });

  const choices = race.standings.map((racer) => {
    const box = h("input", {
      type: "checkbox",
      checked: seats.has(racer.seat),
      onchange: () => choose(racer.seat),
    });
    return h("label", "check", box, racerName(racer), h("span", "score", outcome(racer)));
  });
  const transport = h(
    "div",
    "panel transport",
    button("Previous move", () => step(-1), { icon: "back", bare: true, kind: "quiet" }),
    toggle,
    button("Next move", () => step(1), { icon: "forward", bare: true, kind: "quiet" }),
    h("div", "scrubber", moments.marks, scrubber),
    readout,
    segmented(
      "Speed",
      SPEEDS.map((each) => [each, `${each}×`]),
      String(speed),
      (value) => (speed = Number(value)),
    ),
  );
  const head = h("div", "arena-head", h("h1", null, title), h("div", "row", links), note);
  const side = h(
    "div",
    "side",
    h("section", "panel", h("h2", null, "Compare"), h("div", "compare", choices), extras),
    moments.panel,
  );

  function begin() {
    if (query.has("move")) jump([...seats][0], Number(query.get("move")));
    else if (query.has("t")) draw();
    else run(true);
  }
  const el = h("div", "arena replay", head, h("div", "arena-boards", grid.el), transport, side);
  return { el, begin, analysed };
}
