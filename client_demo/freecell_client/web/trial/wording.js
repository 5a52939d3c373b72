/** Trials, tries and their results as people read them. */

import { tag } from "../ui/people.js";
import { counted, ordinal, raceTime, span } from "../ui/wording.js";

/** @import { DealResult, Streak, TrialInfo, TrialPhase, TrialSettings } from "../net/types.js" */

/** @type {Record<TrialPhase, [words: string, kind: string]>} */
const PHASES = {
  upcoming: ["Upcoming", "warn"],
  open: ["Open", "live"],
  closed: ["Closed", ""],
  cancelled: ["Cancelled", ""],
};

/** @param {TrialPhase} phase */
export const phaseTag = (phase) => tag(...PHASES[phase]);

/** @param {number} count */
export const tries = (count) => `${count} ${count === 1 ? "try" : "tries"}`;

/** The time that counts, or else how far they got. @param {DealResult} result */
export const resultWords = ({ time_ms, cards_home }) =>
  time_ms === null ? `${cards_home}/52` : raceTime(time_ms);

/** Null if there is none to speak of. @param {Streak | null | undefined} streak */
export const streakWords = (streak) => (streak?.current ? `${streak.current}-day streak` : null);

/** `3rd of 12`, or null if you have no place. @param {TrialInfo} info */
export const placeWords = ({ own, players }) =>
  own?.standing?.place ? `${ordinal(own.standing.place)}\u00a0of\u00a0${players}` : null;

/** How you have done, or null before a try has ended. @param {TrialInfo} info */
export function ownResult(info) {
  const standing = info.own?.standing;
  if (!standing) return null;
  const { solved, time_ms, results } = standing;
  const time = solved ? ` in ${raceTime(time_ms)}` : "";
  const failed = results[0]?.struck
    ? "Your try did not count"
    : `You got ${counted(results[0]?.cards_home ?? 0, "card")} home`;
  const alone = solved ? `You solved it${time}` : failed;
  const how = info.settings.deals > 1 ? `You solved ${solved} of ${info.settings.deals}${time}` : alone;
  return [how, placeWords(info)].filter(Boolean).join(" · ");
}

/** @param {TrialSettings} settings */
export function scoring({ deals, tries: allowed, time_limit }) {
  return [
    deals > 1 ? "Most deals solved wins, then least time." : "The fastest win leads.",
    allowed > 1
      ? `Each try that ends unsolved adds the whole ${span(time_limit)} to a later win on that deal.`
      : "You have one try at a deal, and giving up uses it.",
    "A try that is running at the close ends unsolved.",
    "Programs are placed behind every person.",
  ].join(" ");
}
