/** All of the front page but its hero. */

import { keepPrompt } from "../../account/keep-prompt.js";
import { readOnline } from "../../net/api.js";
import { readUpcoming } from "../../net/events.js";
import { ownActivities } from "../../online/activities.js";
import { crowdLine, peoplePanel } from "../../online/people.js";
import { roomList } from "../../room/listing.js";
import { refreshMe } from "../../state/me.js";
import { Polled } from "../../state/polled.js";
import { tournamentsTeaser } from "../../tournament/listing.js";
import { dailyPanel } from "../../trial/daily.js";
import { linkButton } from "../../ui/controls.js";
import { fill, h } from "../../ui/dom.js";
import { leadersTeaser } from "../../ui/leaders.js";
import { ownRating } from "../../ui/ratings.js";
import { nextPanel } from "./next.js";
import { otherWays } from "./ways.js";

/**
 * @typedef {object} Hero
 * @property {HTMLElement} facts The hero's last line, which has its height already.
 * @property {HTMLElement} below
 * @property {HTMLInputElement} name
 * @property {import("../home.js").Named} named
 */

const ONLINE_MS = 5000;
const ME_MS = 10_000;
const UPCOMING_MS = 60_000;
const PATIENCE_MS = 1500;

/** @param {Hero} hero @param {AbortSignal} signal */
export async function drawSections({ facts, below, name, named }, signal) {
  const online = new Polled(readOnline, () => ONLINE_MS, signal);
  const me = new Polled(refreshMe, () => ME_MS, signal);
  const upcoming = new Polled(readUpcoming, () => UPCOMING_MS, signal);
  const tournaments = tournamentsTeaser();
  const sections = [
    ownActivities(me),
    keepPrompt(signal),
    dailyPanel(named, signal),
    nextPanel(upcoming, me, tournaments.leaveOut),
    peoplePanel(online, me, named),
    otherWays(named, name),
    roomList(signal),
    h("div", "halves", leadersTeaser(), tournaments.el),
    h("div", "row quiet-links", linkButton("About this community", "/community", { kind: "quiet small" })),
  ];
  fill(facts, crowdLine(online), ownRating());
  // These answers decide what is at the top, so to draw before them would make the page jump.
  const answers = Promise.all([online.refresh(), me.refresh(), upcoming.refresh()]);
  await Promise.race([answers, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))]);
  fill(below, sections);
}
