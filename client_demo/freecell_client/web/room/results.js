/** After the race: the podium, the chart, everyone's result and what to do next. */

import { raceUrl, readReplay } from "../net/api.js";
import { Playback } from "../state/playback.js";
import { suitMark } from "../table/face.js";
import { attempt, button, linkButton } from "../ui/controls.js";
import { fill, h, redrawing } from "../ui/dom.js";
import { dataTable, notice, panel } from "../ui/layout.js";
import { avatar, racerName, tag } from "../ui/people.js";
import { counted, day, ordinal, outcome, raceTime } from "../ui/wording.js";
import { progressChart } from "./chart.js";
import { goToRoom, practise } from "./opening.js";
import { tournamentLink } from "./way-back.js";

/**
 * @import { Created, Racer } from "../net/protocol.js"
 * @import { Stage } from "../pages/room.js"
 * @import { Room } from "../state/room.js"
 */

/** @type {Stage} */
export function resultsStage(room, chat, signal) {
  const { info, standings } = room;
  const alone = info.settings.size === 1;
  const [actions, chart] = [h("div", "row"), h("div", "chart-space")];
  const drawActions = redrawing(actions, () => nextSteps(room));
  const drawChart = async () =>
    fill(chart, progressChart(new Playback(await readReplay(room.code)), room.seat, signal));
  attempt(drawChart, (problem) => fill(chart, h("p", "muted", problem)));

  const ending = { time_limit: "Time ran out", grace: "Time ran out after the first finish" }[
    String(info.end_reason)
  ];
  const facts = [
    h("a", { href: `/d/${info.deal}` }, `Deal #${info.deal}`),
    h("span", null, day(info.ends_at ?? 0)),
    ending && h("span", null, ending),
    info.interrupted && h("strong", null, "Interrupted: the server was out for part of this race"),
  ];
  const rows = standings.map((racer) => {
    const who = racerName(racer, { you: racer.seat === room.seat, linked: !info.fixture });
    if (racer.hints) who.append(tag(counted(racer.hints, "hint")));
    return [racer.place, who, outcome(racer), racer.moves];
  });
  const table = dataTable(
    [
      ["Place", "place-column"],
      ["Racer", "grow"],
      ["Result", "number"],
      ["Moves", "number"],
    ],
    rows,
  );
  const again = button("Practise this deal", () => practise(info.deal), { icon: "cards", kind: "small" });
  const hasWinner = standings[0]?.status === "finished" || (!alone && standings[0]?.status === "unfinished");
  const won = room.me?.status === "finished" && room.me.place === 1;
  const el = h(
    "div",
    "page results",
    h(
      "section",
      "felt results-head",
      won && confetti(),
      h("div", "stack", h("h1", null, headline(room)), h("p", "facts muted", facts), actions),
      hasWinner && podium(standings.filter((racer) => racer.status !== "disqualified").slice(0, 3)),
    ),
    h("div", "stack", panel("Cards home over time", chart), !alone && chat),
    panel("Results", table.el, h("div", "row", movesLink(room.code), again)),
  );
  return { el, update: () => drawActions(room.info.has_rematch) };
}

/** @param {string} code */
export function movesLink(code) {
  const link = linkButton("Download the moves", `${raceUrl(code)}/moves.txt`, {
    icon: "download",
    kind: "small",
  });
  link.download = `freecell-${code}.txt`;
  return link;
}

/** @param {Room} room */
function headline({ me, standings, info }) {
  const winners = standings.filter(
    (racer) => racer.place === 1 && (racer.status === "finished" || racer.status === "unfinished"),
  );
  if (info.settings.size === 1) {
    return standings[0]?.time_ms ? `Solved in ${raceTime(standings[0].time_ms)}` : "Not this time";
  }
  if (!winners.length) return "Nobody finished";
  if (winners.length > 1) return "A dead heat";
  const how =
    winners[0].status === "unfinished" && standings[1]?.status === "unfinished" ? " on cards home" : "";
  if (winners[0].seat === me?.seat) return `You win${how}!`;
  if (me?.status === "finished" && me.place) return `You finished ${ordinal(me.place)}`;
  return h("span", null, h("bdi", null, winners[0].name), ` wins${how}`);
}

/** @param {Room} room */
function nextSteps(room) {
  const { me, info, code } = room;
  const again = async () =>
    goToRoom(/** @type {Created} */ (await room.ask({ t: "rematch" })), { ready: true }, me !== null);
  const replay = linkButton("Replay", `/r/${code}/replay`, { icon: "play", kind: "large", key: "replay" });
  if (info.fixture) return [tournamentLink(info, "primary large", "Back to the tournament"), replay];
  if (info.settings.size === 1) {
    return [button("New deal", () => practise(null), { kind: "primary large", icon: "cards" }), replay];
  }
  const look = { kind: "primary large", key: "rematch", icon: /** @type {const} */ ("restart") };
  return [
    me || room.isHost
      ? button(info.has_rematch ? "Join the rematch" : "Rematch", again, look)
      : info.rematch && linkButton("Watch the rematch", `/r/${info.rematch}?watch`, look),
    replay,
  ];
}

/** @param {Racer[]} top */
function podium(top) {
  const step = (/** @type {Racer} */ racer) =>
    h(
      "li",
      `place-${racer.place}`,
      avatar(racer.name, racer.bot),
      racerName(racer),
      h("div", "step", h("b", null, ordinal(racer.place ?? 0)), outcome(racer)),
    );
  return h("ol", { class: "podium", "aria-label": "Podium" }, top.map(step));
}

function confetti() {
  const pieces = Array.from({ length: 28 }, (_, i) => {
    const piece = suitMark(i % 4);
    Object.assign(piece.style, {
      left: `${Math.random() * 100}%`,
      animationDelay: `${Math.random() * 1.2}s`,
    });
    return piece;
  });
  return h("div", "confetti", pieces);
}

/** @type {Stage} */
export function cancelledStage({ info, code }) {
  const why = { empty: "Everyone left it.", abandoned: "Nothing happened in it for a long time." }[
    String(info.end_reason)
  ];
  return {
    el: notice(`Room ${code} is closed`, `${why ?? "The host closed it."} There is no result.`),
    update() {},
  };
}
