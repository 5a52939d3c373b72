/** The top of a trial's page: what it is, how long is left, and the way in. */

import { trialUrl } from "../net/trials.js";
import { identity } from "../state/identity.js";
import { isOver, trialClock } from "../state/trial.js";
import { button, linkButton } from "../ui/controls.js";
import { deadline } from "../ui/deadline.js";
import { openDialog } from "../ui/dialog.js";
import { h, redrawing } from "../ui/dom.js";
import { invitationPanel } from "../ui/invitation.js";
import { namedForm } from "../ui/naming.js";
import { tag } from "../ui/people.js";
import { counted, moment, sentence, span } from "../ui/wording.js";
import { shareLine } from "./share-line.js";
import { nextDeal, startTry } from "./starting.js";
import { ownResult, phaseTag, streakWords, tries } from "./wording.js";

/**
 * @import { TrialInfo } from "../net/types.js"
 * @import { Trial } from "../state/trial.js"
 * @typedef {(t: Trial) => { el: HTMLElement, update(): void }} Pane
 * @typedef {object} Entry What the viewer is offered.
 * @property {string} [start] The label of the button that starts a try.
 * @property {string} [note]
 * @property {boolean} [watch]
 * @property {boolean} [chooseName]
 * @property {string} [nameToGive] To the organiser, for an invitation.
 */

/** @type {Pane} */
export function head(t) {
  const { settings, date, previous } = t.info;
  const [eyebrow, result, entry] = [h("p", "eyebrow"), h("p", "own-result"), h("div", "stack entry")];
  const [time, share] = [h("div", "roll-call"), h("div", "share")];
  const facts = [
    counted(settings.deals, "deal"),
    tries(settings.tries) + (settings.deals > 1 ? " each" : ""),
    `${span(settings.time_limit)} a try`,
    settings.blind && "Blind",
    !settings.open && "By invitation",
  ];
  const qr = `${trialUrl(t.code)}/qr.svg`;
  const invite = () => openDialog("Share", invitationPanel("Pass it on", "trial", `/trials/${t.code}`, qr));

  const drawEyebrow = redrawing(eyebrow, () => [
    phaseTag(t.info.phase),
    date ? "Daily deal" : "Time trial",
    t.polled.failure && tag("Reconnecting…", "warn"),
  ]);
  const drawResult = redrawing(result, (/** @type {(string | null)[]} */ [words, streak]) => [
    words && h("b", null, words),
    streak && tag(streak, "gold"),
  ]);
  const drawEntry = redrawing(entry, (/** @type {Entry} */ offer) => entryOf(t, offer));
  const drawTime = redrawing(time, () => timeOf(t.info));
  const drawShare = redrawing(share, (/** @type {string | null} */ line) => line && shareLine(line));

  const links = h(
    "div",
    "row",
    button("Share", invite, { kind: "small", icon: "link" }),
    previous && linkButton("The day before", `/trials/${previous}`, { kind: "small", icon: "back" }),
  );
  const today = linkButton("Today's deal", "/daily", { kind: "small", icon: "timer" });
  links.append(today);
  const title = h(
    "div",
    "title",
    eyebrow,
    h("h1", null, h("bdi", null, settings.name)),
    h(
      "p",
      "facts muted",
      facts.map((fact) => fact && h("span", null, fact)),
    ),
  );
  const el = h(
    "section",
    "felt trial-head",
    h("div", "stack", title, result, entry, links),
    h("div", "stack", time, share),
  );

  function update() {
    const { phase, opens_at, closes_at, own } = t.info;
    today.hidden = !date || !isOver(t.info);
    drawEyebrow([phase, !t.polled.failure]);
    drawResult([ownResult(t.info), phase === "open" ? streakWords(own?.streak) : null]);
    drawEntry(offerOf(t.info));
    drawTime([phase, opens_at, closes_at]);
    drawShare((own?.next === null && own.share) || null);
  }
  return { el, update };
}

/** @param {TrialInfo} info @returns {Entry} */
function offerOf(info) {
  const { phase, own, settings, players, disqualified } = info;
  const name = identity()?.name;
  const isOut = name !== undefined && disqualified.includes(name);
  if (phase === "cancelled") return { note: "This trial was cancelled, so its deals stay sealed." };
  if (phase === "closed") {
    return { watch: players > 0, note: isOut ? sentence(own?.barred ?? "") : undefined };
  }
  if (!name && !settings.open) return { chooseName: true };
  if (own?.barred) {
    return {
      note: sentence(own.barred),
      nameToGive: own.needs_invitation && !isOut ? name : undefined,
    };
  }
  if (!own) return phase === "open" ? { start: "Start", note: "The clock starts when you do." } : {};
  const deal = nextDeal(info);
  if (!deal) return { note: "You are done. The replays open at the close." };
  const which = settings.deals > 1 ? ` deal ${deal.index}` : "";
  if (deal.running) return { start: `Resume${which}`, note: "Your try is under way." };
  if (!own.standing?.results.some(({ index }) => index === deal.index)) {
    return { start: `Start${which}`, note: "The clock starts when you do." };
  }
  const note = deal.granted
    ? "An organiser has granted you a new try."
    : `You have ${tries(deal.tries_left)} left.`;
  return { start: `Try${which} again`, note };
}

/** @param {Trial} t @param {Entry} offer */
function entryOf(t, { start, note, watch, chooseName, nameToGive }) {
  const look = { kind: "primary large call", icon: /** @type {const} */ ("play"), key: "start" };
  const organiser = h("bdi", null, t.info.creator?.name);
  if (chooseName) {
    const advice = h(
      "p",
      "muted",
      "This trial is by invitation. Choose a name, and give it to ",
      organiser,
      ", its organiser.",
    );
    return [advice, namedForm("Choose it", () => t.polled.refresh())];
  }
  return [
    start && button(start, () => startTry(t.info, t.info.own?.next), look),
    watch && linkButton("Watch the race", `/trials/${t.code}/deals/1`, look),
    note && h("p", "muted", note),
    nameToGive &&
      h(
        "p",
        "callout",
        h(
          "span",
          null,
          "Your name here is ",
          h("b", null, h("bdi", null, nameToGive)),
          ". ",
          organiser,
          " needs it to invite you.",
        ),
      ),
  ];
}

/** @param {TrialInfo} info */
function timeOf({ phase, opens_at, closes_at }) {
  const when = (/** @type {string} */ verb, /** @type {number} */ at) =>
    h("span", "muted fine", `${verb} ${moment(at)}`);
  if (phase === "cancelled") return null;
  if (phase === "closed") return [h("b", null, "Final"), when("Closed", closes_at)];
  if (phase === "open") {
    return [h("span", "muted", "Closes in"), deadline(trialClock, closes_at), when("", closes_at)];
  }
  return [
    h("span", "muted", "Opens in"),
    deadline(trialClock, opens_at),
    when("Opens", opens_at),
    when("Closes", closes_at),
  ];
}
