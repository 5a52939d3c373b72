/** The top of a tournament's page: what it is, what you can do, and its invitation, progress or podium. */

import { tournamentUrl } from "../net/tournaments.js";
import { overlayButton } from "../room/overlay-link.js";
import { tournamentCasterKeys } from "../state/organising.js";
import { button, copyField, linkButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h, redrawing } from "../ui/dom.js";
import { icon } from "../ui/icons.js";
import { invitationPanel } from "../ui/invitation.js";
import { avatar, tag } from "../ui/people.js";
import { counted, day, moment, ordinal } from "../ui/wording.js";
import { deadline } from "../ui/deadline.js";
import { entering, giveNameBack, withdraw } from "./entering.js";
import { outlook } from "./outlook.js";
import { formatName, phaseTag, pointsWords, upNextTag } from "./wording.js";

/**
 * @import { Standing } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 * @import { Context, Pane } from "./rounds.js"
 */

/** A start that is further off than this is given as a time alone. */
const COUNTED_DOWN_MS = 12 * 3600 * 1000;

/** @param {Context} context @returns {Pane} */
export function head(context) {
  const { t } = context;
  const [eyebrow, facts, actions] = [h("p", "eyebrow"), h("p", "facts muted"), h("div", "row")];
  const [entry, own, side] = [entering(context), outlook(t, context.signal), h("div", "head-side")];
  const { name, settings } = t.info;

  const drawEyebrow = redrawing(eyebrow, () => [
    t.info.group_stage && t.info.phase === "registration"
      ? upNextTag()
      : phaseTag(t.info.phase, t.info.paused),
    t.info.next_stage ? "Group stage" : formatName(settings.format),
    t.connection.state === "reconnecting" && tag("Reconnecting…", "warn"),
  ]);
  const drawFacts = redrawing(facts, (/** @type {[string[], number | null]} */ [texts, startsAt]) => [
    ...texts.map((text) => h("span", null, text)),
    startsAt && h("span", null, "Starts in ", deadline(t.connection, startsAt)),
  ]);
  const drawActions = redrawing(
    actions,
    (/** @type {boolean[]} */ [canFollow, canShare, canStream, canWithdraw, canGiveBack, hasQualified]) => [
      canFollow &&
        linkButton("Follow the closest match", `/t/${t.code}/live`, {
          kind: "small",
          icon: "eye",
          key: "follow",
        }),
      canShare &&
        button("Share", () => openDialog("Share", invitation(t)), {
          kind: "small",
          icon: "link",
          key: "share",
        }),
      canStream && overlayButton(t.code, "small"),
      canWithdraw &&
        button(hasQualified ? "Decline your place" : "Withdraw", () => withdraw(t), {
          kind: "small",
          icon: "flag",
          key: "withdraw",
        }),
      canGiveBack && button("Not my name", () => giveNameBack(t), { kind: "small", key: "give-back" }),
    ],
  );
  const drawSide = redrawing(side, (/** @type {ReturnType<typeof sideOf>} */ view) => {
    if (view === "invitation") return invitation(t);
    return view && (Array.isArray(view) ? podium(view) : progress(view));
  });
  const crown = h("p", "champion");
  const drawCrown = redrawing(
    crown,
    (/** @type {string[] | null} */ winners) => winners && crowning(t, winners),
  );

  const notices = h("div", { class: "stack", role: "status" });
  const drawNotices = redrawing(notices, (/** @type {string[]} */ texts) =>
    texts.map((text) => h("p", "callout", text)),
  );

  const main = h(
    "div",
    "stack",
    h("div", "title", eyebrow, h("h1", null, name), facts),
    stageLinks(t),
    crown,
    notices,
    entry.el,
    actions,
  );
  const el = h("section", "felt tournament-head", main, h("div", "head-aside", own.el, side));

  function update() {
    const { phase, paused, starts_at, standings } = t.info;
    el.dataset.phase = t.isSigningUp ? "signing-up" : phase;
    drawEyebrow([phase, paused, t.connection.state]);
    const isSoon = t.isSigningUp && starts_at !== null && starts_at - t.connection.now() < COUNTED_DOWN_MS;
    drawFacts([factsOf(t), isSoon ? starts_at : null]);
    drawActions([
      !t.isOver,
      !t.isSigningUp,
      phase === "running" || (t.isSigningUp && t.isOrganiser),
      !t.isOver && t.me?.status === "in",
      !t.isOver && t.me?.status === "in" && t.me.roster && !(t.me.wins + t.me.draws + t.me.losses),
      t.isSigningUp && Boolean(t.me?.qualified),
    ]);
    notices.hidden = !t.info.notices.length;
    drawNotices(t.info.notices);
    drawCrown(
      phase === "finished" ? standings.filter(({ place }) => place === 1).map((each) => each.name) : null,
    );
    entry.update();
    own.update();
    if (phase === "finished" && own.el.parentNode !== main) actions.before(own.el);
    drawSide(sideOf(t));
  }
  return { el, update };
}

/** @param {Tournament} t */
function factsOf(t) {
  const { standings, settings, starts_at, ended_at, rounds, matches, phase } = t.info;
  const { field } = t;
  const groups = t.isSigningUp
    ? (settings.groups ?? 0)
    : new Set(standings.flatMap(({ group }) => group ?? [])).size;
  const opensAt =
    phase === "registration" && starts_at && settings.check_in && starts_at - settings.check_in * 1000;
  return [
    counted(field.length, "player"),
    groups > 0 && counted(groups, "group"),
    settings.best_of > 1 && settings.format !== "heats" && `Best of ${settings.best_of}`,
    rounds && phase === "running" && `Round ${matches.at(-1)?.round ?? 1} of ${rounds}`,
    opensAt && `Check-in ${moment(opensAt)}`,
    t.isSigningUp && starts_at && `Start ${moment(starts_at)}`,
    ended_at && day(ended_at),
  ].flatMap((fact) => fact || []);
}

/** @param {Tournament} t */
function sideOf(t) {
  const { phase, standings, matches, paused, rounds } = t.info;
  if (t.isSigningUp) return "invitation";
  if (phase === "finished") {
    if (t.info.settings.groups && !t.info.champion) return null;
    const placed = standings.filter(({ place, status }) => place && place <= 3 && status !== "disqualified");
    // Those who share a place stand on the podium together or not at all.
    const top = placed.length > 4 ? placed.filter(({ place }) => place !== placed[4].place) : placed;
    return top.length ? top : null;
  }
  if (phase === "cancelled" || t.me?.status === "in") return null;
  const real = matches.filter(
    ({ how, stage, status }) => how !== "bye" && !(stage === "reset" && status === "waiting"),
  );
  const done = real.filter(({ status }) => status === "done").length;
  const live = real.filter(({ race }) => race).length;
  // A Swiss has no matches for the rounds that are still to be drawn.
  const left = rounds ? rounds - (matches.at(-1)?.round ?? 0) : real.length - done - live;
  const unit = !rounds ? "" : left === 1 ? "round " : "rounds ";
  return { live, done, left, unit, paused };
}

/** @param {{ live: number, done: number, left: number, unit: string, paused: boolean }} counts */
function progress({ live, done, left, unit, paused }) {
  /** @param {number} count @param {string} label */
  const gauge = (count, label) => h("div", "gauge", h("b", null, count), h("span", null, label));
  return h(
    "div",
    "tally",
    gauge(live, "under way"),
    gauge(done, "decided"),
    gauge(left, `${unit}to come`),
    paused && h("p", "muted fine", "Paused: games that have begun go on, and no other begins."),
  );
}

/** The way between a group stage and its knockout. @param {Tournament} t */
function stageLinks({ code, info: { next_stage, group_stage } }) {
  if (!next_stage && !group_stage) return null;
  /** @param {string} label @param {string | null} other */
  const stage = (label, other) =>
    h("a", { href: `/t/${other ?? code}`, "aria-current": !other && "page" }, label);
  return h(
    "nav",
    { class: "stage-links", "aria-label": "Stages" },
    stage("Groups", group_stage),
    icon("arrow"),
    stage("Knockout", next_stage),
  );
}

/** @param {Tournament} t @param {string[]} winners */
function crowning({ info }, winners) {
  if (info.next_stage) return "The groups are over, and their best go on to the knockout.";
  if (info.settings.groups && winners.length > 1) {
    return [
      h("small", null, "Group winners "),
      ...winners.flatMap((name, i) => [i > 0 && ", ", h("bdi", "several", name)]),
    ];
  }
  if (!winners.length) return "It ended with no champion.";
  if (winners.length > 1) return `${winners.length} players share first place.`;
  return [h("small", null, "Champion "), h("bdi", null, winners[0])];
}

/** @param {Standing[]} top */
function podium(top) {
  const step = (/** @type {Standing} */ each) =>
    h(
      "li",
      `place-${each.place}`,
      avatar(each.name, each.bot),
      h("span", "who", h("bdi", { class: "name", title: each.name }, each.name)),
      h(
        "div",
        "step",
        h("b", null, ordinal(each.place ?? 0)),
        each.points === null ? `${each.wins}–${each.losses}` : pointsWords(each.points),
      ),
    );
  return h("ol", { class: "podium", "aria-label": "Podium" }, top.map(step));
}

/** @param {Tournament} t */
function invitation(t) {
  const invites = t.isSigningUp && t.info.settings.open;
  const title = invites ? "Invite players" : "Invite spectators";
  return invitationPanel(title, "tournament", `/t/${t.code}`, `${tournamentUrl(t.code)}/qr.svg`, (link) => {
    const key = tournamentCasterKeys.get(t.code);
    if (!key) return null;
    // This panel is often on a screen that the players can see.
    const secret = copyField("Caster link", `${link}#caster=${key}`);
    return h("details", null, h("summary", null, "Caster link: every board, live"), secret);
  });
}
