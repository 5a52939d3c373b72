/** A race's replay. */

import { followAnalysis } from "../analysis/recorded.js";
import { readReplay } from "../net/api.js";
import { refusedAs } from "../net/protocol.js";
import { replayView } from "../room/replay-view.js";
import { movesLink } from "../room/results.js";
import { tournamentLink, trialLink } from "../room/way-back.js";
import { identity } from "../state/identity.js";
import { Playback } from "../state/playback.js";
import { heldSeats } from "../state/room.js";
import { isSealed, sealedNotice } from "../trial/sealed.js";
import { attempt, button, linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { loading, notice } from "../ui/layout.js";
import { reopen, setTitle } from "../ui/router.js";
import { span } from "../ui/wording.js";

/** @import { Visit } from "../ui/router.js" */

/** @param {Visit} visit */
export async function replayPage({ el, params, signal }) {
  fill(el, loading("Loading the replay…"));
  let replay;
  try {
    replay = await readReplay(params.code, identity()?.token);
  } catch (error) {
    if (signal.aborted) return;
    if (isSealed(error, params.code)) return void fill(el, sealedNotice(params.code));
    if (!refusedAs(error, "still_racing")) throw error;
    const back = linkButton("Back to your race", `/r/${params.code}`, { kind: "primary" });
    return void fill(el, notice("You are still racing", "The replay opens once you are done.", back));
  }
  if (signal.aborted) return;
  const playback = new Playback(replay);
  const { race } = playback;
  setTitle(`Replay ${race.race}`);
  const delay = replay.boards === "delayed" && span(race.settings.spectator_delay ?? 0);
  const why = `The race is still on, and its moves are shown ${delay} late.`;
  if (delay && !replay.runs.some(({ actions }) => actions.length)) {
    const again = button("Look again", () => reopen(), { kind: "primary" });
    return void fill(
      el,
      notice("No moves to show yet", why, again, linkButton("Watch live", `/r/${race.race}`)),
    );
  }
  const newer = button("Load newer moves", () => reopen(), { kind: "small" });
  const back = linkButton(race.phase === "running" ? "Watch live" : "Results", `/r/${race.race}`, {
    kind: "small",
  });
  const view = replayView(playback, usualSeats(playback), signal, {
    title: `Replay of deal #${race.deal}`,
    links: [tournamentLink(race), trialLink(race), back],
    extras: [movesLink(race.race)],
    note: delay && h("div", "callout", h("p", null, why), newer),
  });
  fill(el, view.el);
  view.begin();
  if (isStillRacing(playback)) return;
  // A replay is whole without its analysis, so a refusal goes unsaid.
  attempt(
    () => followAnalysis(race.race, signal, view.analysed),
    () => {},
  );
}

/** Analysis is not for someone who is still in the race. @param {Playback} playback */
function isStillRacing({ race }) {
  const player = heldSeats.get(race.race)?.player;
  return race.standings.some(
    (racer) => racer.status === "racing" && (racer.player === player || racer.name === identity()?.name),
  );
}

/** The first two and your own, or all of a few. @param {Playback} playback */
function usualSeats({ race: { standings } }) {
  return standings
    .filter((racer, i) => standings.length <= 4 || i < 2 || (racer.name === identity()?.name && !racer.ghost))
    .map((racer) => racer.seat);
}
