/** The stages of a room that is a try in a trial. */

import { readTrial } from "../net/trials.js";
import { raceStage } from "../room/race.js";
import { readyOnArrival } from "../room/ready.js";
import { resultsStage } from "../room/results.js";
import { trialLink } from "../room/way-back.js";
import { identity } from "../state/identity.js";
import { attempt } from "../ui/controls.js";
import { loading, notice } from "../ui/layout.js";
import { span } from "../ui/wording.js";
import { paceBars } from "./pace.js";
import { tryHeading, tryResult } from "./try-result.js";
import { tries } from "./wording.js";

/**
 * @import { Parent, RoomInfo } from "../net/types.js"
 * @import { Stage } from "../pages/room.js"
 */

/** @param {RoomInfo} info @returns {Stage} */
export function tryStageOf({ phase, sealed }) {
  if (phase === "open") return tryOpening;
  if (phase === "cancelled") return tryCalledOff;
  if (phase === "finished") return sealed ? tryResult : unsealedResults;
  return tryStage;
}

/** @type {Stage} */
function tryOpening(room, _chat, signal) {
  readyOnArrival(room, signal);
  return { el: loading("Starting your try…"), update() {} };
}

/** @type {Stage} */
function tryStage(room, chat, signal) {
  const { code, title } = /** @type {Parent} */ (room.info.parent);
  /** After this one. @type {number | undefined} */
  let triesLeft;
  async function countTries() {
    const { own } = await readTrial(code, { limit: 1 }, identity()?.token);
    triesLeft = own?.deals.find(({ running }) => running === room.code)?.tries_left;
  }
  // Without the number, the question still says what giving up costs.
  attempt(countTries, () => {});
  return raceStage(room, chat, signal, {
    title,
    ...paceBars(room, signal),
    forfeitWords: () => [
      "Give up this try?",
      costOfGivingUp(triesLeft, room.info.settings.time_limit),
      "Give up",
    ],
  });
}

/** @param {number | undefined} triesLeft @param {number} limit */
function costOfGivingUp(triesLeft, limit) {
  if (triesLeft === 0) return "You have no other try at this deal, so giving up gains you nothing.";
  const left = triesLeft ? `, which leaves you ${tries(triesLeft)}` : "";
  return `It uses up this try${left}. If you solve the deal later, the whole ${span(limit)} is added to your time.`;
}

/** After the close, a try is a race like any other. @type {Stage} */
function unsealedResults(room, chat, signal) {
  const stage = resultsStage(room, chat, signal);
  stage.el.querySelector("h1")?.before(tryHeading(room));
  return stage;
}

/** @type {Stage} */
function tryCalledOff({ info }) {
  const why = {
    no_show: "Your device did not get here within a minute. You saw no cards, so no try is used.",
    closed: "The trial closed before the cards were shown.",
    host: "The trial was cancelled.",
    moderator: "A moderator cancelled it.",
  }[String(info.end_reason)];
  const back = trialLink(info, "primary", "Back to the trial");
  return { el: notice("This try is off", why ?? "It does not count.", back), update() {} };
}
