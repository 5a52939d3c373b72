/** One deal of a closed trial, watched as a race between the players whom the viewer picks. */

import { followAnalysis } from "../analysis/recorded.js";
import { reviewPanel } from "../analysis/review.js";
import { readReplay } from "../net/api.js";
import { Refusal } from "../net/protocol.js";
import { readTrial } from "../net/trials.js";
import { replayView } from "../room/replay-view.js";
import { combinedAnalysis, combinedReplay } from "../state/combined-race.js";
import { identity } from "../state/identity.js";
import { Playback } from "../state/playback.js";
import { ownRow, STANDINGS_PAGE } from "../state/trial.js";
import { openPicker, pickedRows, pickQuery, resultOn } from "../trial/picking.js";
import { attempt, button, linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { loading, notice } from "../ui/layout.js";
import { setTitle } from "../ui/router.js";

/** @param {import("../ui/router.js").Visit} visit */
export async function trialRacePage({ el, params, signal }) {
  if (!/^[1-9]\d?$/.test(params.index)) throw new Refusal("not_found", "this trial has no such deal");
  const index = Number(params.index);
  fill(el, loading("Loading the runs…"));
  const info = await readTrial(params.code, { index, limit: STANDINGS_PAGE }, identity()?.token);
  const back = (/** @type {string} */ label, /** @type {string} */ kind) =>
    linkButton(label, `/trials/${info.trial}`, { kind, icon: "timer" });
  if (signal.aborted) return;
  if (!info.deals || !info.total) {
    const [title, detail] = info.deals
      ? ["Nobody played this deal", "So there is no race to watch."]
      : ["Sealed until the trial closes", "Its deals can be watched once nobody can play them any more."];
    return void fill(el, notice(title, detail, back("Go to the trial", "primary")));
  }

  const own = await ownRow(info, index);
  const picked = await pickedRows(info, index, own);
  const races = picked.map((row) => resultOn(row, index).race);
  const replays = await Promise.all(races.map((race) => readReplay(race)));
  if (signal.aborted) return;
  // Whoever is sent the address must see these players, and not their own usual pick.
  if (!new URLSearchParams(location.search).has("player")) history.replaceState(null, "", pickQuery(picked));

  const title = `Deal #${info.deals[index - 1]}`;
  setTitle(`${title} · ${info.settings.name}`);
  const review =
    own && reviewPanel({ code: resultOn(own, index).race, seat: 0 }, signal, "Review of your run");
  const view = replayView(new Playback(combinedReplay(replays)), [...races.keys()], signal, {
    title,
    links: [
      button("Players", () => openPicker(info, index, picked, own), { kind: "small", icon: "user" }),
      back("Trial", "small"),
    ],
    extras: [
      h(
        "p",
        "fine",
        h("bdi", "name", info.settings.name),
        info.settings.deals > 1 && `Deal ${index} of ${info.settings.deals}`,
      ),
      h("p", "muted fine", "Each run is the player's win, or else their best try, from its own start."),
      review && button("Your review", () => review.scrollIntoView(), { kind: "small", icon: "down" }),
    ],
  });
  fill(el, view.el, review && h("div", "page", review));
  view.begin();

  /** @type {Parameters<typeof combinedAnalysis>[0]} */
  const analyses = new Map();
  // One run after another, so that a viewer takes no more of the solver than with any other replay.
  for (const [seat, race] of races.entries()) {
    const analyse = () =>
      followAnalysis(race, signal, (each) => view.analysed(combinedAnalysis(analyses.set(seat, each))));
    await attempt(analyse, () => {});
  }
}
