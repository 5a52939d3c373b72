/** Watching a race: every board, the standings, the analysis and the chat. */

import { livePanel } from "../analysis/live-panel.js";
import { liveAnalysis } from "../analysis/live.js";
import { h, setText } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { racerWords, tag } from "../ui/people.js";
import { ordinal, raceTime, span } from "../ui/wording.js";
import { boardGrid } from "./board-grid.js";
import { connectionBadge, countdown, raceClock } from "./indicators.js";
import { hostButton } from "./hosting.js";
import { quickLink } from "./quick.js";
import { standingsList, steadyStandings } from "./standings.js";
import { tournamentLink } from "./way-back.js";

/**
 * @import { Racer } from "../net/types.js"
 * @import { Stage } from "../pages/room.js"
 * @import { Room } from "../state/room.js"
 */

/** @type {Stage} */
export function watchStage(room, chat, signal) {
  const [grid, standings, host] = [boardGrid(signal, update), standingsList(room), hostButton(room, signal)];
  const commentary = liveAnalysis(room, signal, grid.seatsInView, update);
  const analysis = livePanel(room, commentary);
  const [title, sight, watching, own] = [h("h1"), tag(""), h("span"), h("p", { role: "status" })];
  const next = room.info.quick && room.me && quickLink("Another quick race", "small");
  const callout = h("div", "callout", own, next);
  const audience = h("span", "with-icon muted", icon("eye"), watching);
  const facts = h(
    "div",
    "row",
    sight,
    audience,
    connectionBadge(room, signal),
    host.el,
    tournamentLink(room.info),
  );
  const side = h(
    "div",
    "side",
    h("section", "panel", h("h2", null, "Standings"), standings.el),
    analysis.el,
    chat,
  );
  const el = h(
    "div",
    "arena",
    h("div", "arena-head", h("div", null, title, facts), raceClock(room, signal), callout),
    h("div", "arena-boards", grid.el, countdown(room, signal)),
    side,
  );

  const currentOrder = steadyStandings(room, signal, update);

  function update() {
    const { info, mirror } = room;
    const order = currentOrder();
    setText(title, info.fixture?.title ?? (info.deal ? `Deal #${info.deal}` : `Room ${room.code}`));
    const delay = span(info.settings.spectator_delay ?? 0);
    const words = { live: "Live", delayed: `Boards ${delay} behind`, none: "Boards hidden until the end" };
    const stage = { countdown: "Starting", finished: "Finished", cancelled: "Called off" }[
      String(info.phase)
    ];
    setText(sight, stage ?? words[mirror.sight]);
    sight.className = `tag ${room.isOver ? "" : mirror.sight === "live" ? "live" : "warn"}`;
    setText(watching, `${room.spectators} watching`);
    audience.hidden = !room.spectators;
    const news = [ownResult(room, order), lastLeft(room)].filter(Boolean);
    callout.hidden = !news.length;
    setText(own, news.join(" "));
    const now = performance.now();
    grid.update(
      order.map((racer) => ({
        racer,
        board: mirror.boards.get(racer.seat) ?? null,
        isDelayed: mirror.sight === "delayed" && racer.seat !== room.seat,
        verdict: commentary.hasVerdicts ? commentary.verdictOf(racer.seat, now) : undefined,
      })),
    );
    analysis.update(order);
    side.classList.toggle("analysed", !analysis.el.hidden);
    standings.update(order);
    host.update();
  }
  return { el, update };
}

/** @param {Room} room @param {Racer[]} order */
function ownResult({ seat, info }, order) {
  const me = order.find((racer) => racer.seat === seat);
  if (me?.status === "forfeited") return "You forfeited this race.";
  if (me?.status === "disqualified") return `${info.fixture ? "An organiser" : "The host"} disqualified you.`;
  if (!me?.time_ms) return "";
  return `You finished ${ordinal(me.place ?? 0)} in ${raceTime(me.time_ms)}. The results follow when the race ends.`;
}

/** @param {Room} room */
function lastLeft({ info, racers, isOver }) {
  const winner = racers.find((racer) => racer.seat === info.last_left);
  if (!winner) return "";
  return `${racerWords(winner)} has won as the last racer left${isOver ? "" : ", and can still finish the deal"}.`;
}
