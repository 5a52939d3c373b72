/** Pace bars: how many cards others had home at this second of their own runs. */

import { cardsHome } from "../engine/board.js";
import { paceAt } from "../state/pace.js";
import { attempt } from "../ui/controls.js";
import { every, h, keyedList, setText } from "../ui/dom.js";
import { progressBar, tag } from "../ui/people.js";
import { clock } from "../ui/wording.js";

/**
 * @import { Pace, PaceRun } from "../net/types.js"
 * @import { Room } from "../state/room.js"
 * @typedef {object} Bar
 * @property {number} key
 * @property {string} name
 * @property {string} role
 * @property {boolean} isProgram
 * @property {number} home
 * @property {string} ending How the run ended, once it has.
 */

const IN_STRIP = 3;
const YOU = -1;
/** @type {Record<string, string>} */
const ROLES = { leader: "Leader", median: "Median", rival: "Rival", bot: "Bot" };

/** @param {Room} room @param {AbortSignal} signal */
export function paceBars(room, signal) {
  const [strip, list] = [barList("Pace"), barList("Everyone's pace")];
  const note = h("p", "muted fine");
  /** @type {PaceRun[] | null} */
  let runs = null;

  async function ask() {
    runs = /** @type {Pace} */ (await room.ask({ t: "pace" })).runs;
    const about = "Cards home at this second of their own runs.";
    setText(note, runs.length ? about : "There is no pace to chase in this try.");
    draw();
  }

  function draw() {
    const { starts_at, settings } = room.info;
    const elapsed = room.me?.time_ms ?? room.connection.now() - (starts_at ?? Infinity);
    const bars = (runs ?? []).map((run, key) => barAt(run, key, elapsed, settings.time_limit * 1000));
    const home = room.game ? cardsHome(room.game.board) : 0;
    const own = { key: YOU, name: room.me?.name ?? "", role: "You", isProgram: false, home, ending: "" };
    // The server's bot comes last, and is the one to chase when it is there at all.
    const isBot = (/** @type {Bar} */ bar) => Number(bar.role === ROLES.bot);
    strip.update([...bars].sort((a, b) => isBot(b) - isBot(a)).slice(0, IN_STRIP));
    list.update([...bars, own].sort((a, b) => b.home - a.home));
  }

  // A try is whole without its bars, so a refusal goes unsaid, and each new connection asks again.
  const askQuietly = () => attempt(ask, () => {});
  room.listen((message) => message?.t === "seat" && !runs && askQuietly(), signal);
  askQuietly();
  every(250, signal, draw);
  draw();
  return { strip: strip.el, list: h("div", "stack", list.el, note) };
}

/**
 * @param {PaceRun} run
 * @param {number} key
 * @param {number} elapsed
 * @param {number} limit
 * @returns {Bar}
 */
function barAt(run, key, elapsed, limit) {
  const { role, name, bot, ended_ms } = run;
  const { home, state } = paceAt(run, elapsed, limit);
  const ending = { running: "", won: `Won ${clock(ended_ms)}`, gave_up: "Gave up", timed_out: "Timed out" }[
    state
  ];
  return { key, name, role: ROLES[role] ?? "", isProgram: bot && role !== "bot", home, ending };
}

/** @param {string} label */
function barList(label) {
  const el = h("ol", { class: "pace", "aria-label": label });
  const update = keyedList(
    el,
    (/** @type {Bar} */ bar) => bar.key,
    ({ key, name, role, isProgram }) => {
      const [score, state, progress] = [h("span", "score"), h("span", "ending"), progressBar(name)];
      const who = h("span", "who", h("bdi", { class: "name", title: name }, name), isProgram && tag("Bot"));
      const under = h("span", "under", h("span", "role", role), state);
      return {
        el: h("li", key === YOU ? "is-you" : null, who, score, under, progress.el),
        update({ home, ending }) {
          setText(score, home);
          setText(state, ending);
          score.classList.toggle("won", home === 52);
          progress.update(home);
        },
      };
    },
  );
  return { el, update };
}
