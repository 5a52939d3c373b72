/** Lists of trials: the public ones, and those that this browser plays in or organises. */

import { readTrials } from "../net/trials.js";
import { ownTrials } from "../state/trial.js";
import { h } from "../ui/dom.js";
import { byLine, eventList, eventRow } from "../ui/event-list.js";
import { icon } from "../ui/icons.js";
import { panel } from "../ui/layout.js";
import { counted, day, moment } from "../ui/wording.js";
import { phaseTag } from "./wording.js";

/** @param {import("../net/types.js").TrialListing} listing */
function listingRow({ trial, phase, settings, players, opens_at, closes_at, date, creator }) {
  const facts = [
    counted(settings.deals, "deal"),
    phase !== "upcoming" && counted(players, "player"),
    settings.blind && "blind",
    !settings.open && "by invitation",
    phase === "upcoming" && `opens ${moment(opens_at)}`,
    phase === "open" && `closes ${moment(closes_at)}`,
    phase === "closed" && !date && day(closes_at),
    byLine(creator),
  ];
  return eventRow(
    `/trials/${trial}`,
    "timer",
    settings.name,
    facts.filter(Boolean).join(" · "),
    phaseTag(phase),
  );
}

/**
 * @param {string} title
 * @param {boolean} past
 * @param {string} none What to say if there are none.
 * @param {AbortSignal} signal
 */
export const publicTrials = (title, past, none, signal) =>
  eventList(title, none, (offset) => readTrials(past, offset), listingRow, signal);

/** The way back to one that is not listed. Null if there are none. */
export function yourTrials() {
  const rows = ownTrials
    .entries()
    .map(([code, name]) => eventRow(`/trials/${code}`, "timer", name, code, icon("arrow")));
  return rows.length ? panel("Yours, unlisted", h("ul", "rows event-list", rows)) : null;
}
