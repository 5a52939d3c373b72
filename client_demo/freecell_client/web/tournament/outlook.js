/** Where a player stands once a tournament has begun, and whom they are waiting for. */

import { knockoutOf } from "../state/groups.js";
import { holdingUp } from "../state/waiting.js";
import { button, linkButton } from "../ui/controls.js";
import { h, redrawing } from "../ui/dom.js";
import { counted, ordinal } from "../ui/wording.js";
import { gameLink } from "./match-card.js";
import { pairing } from "./wording.js";

/**
 * @import { Match, Standing } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 */

const AWAITED_SHOWN = 4;
const OUT = {
  eliminated: "You are out. Stay and watch the rest.",
  absent: "You did not check in, so it started without you.",
  withdrawn: "You withdrew.",
  disqualified: "An organiser disqualified you.",
};

/** @param {Tournament} t @param {Standing} me @param {Match | null} next */
function headline(t, me, next) {
  const { phase, paused, standings } = t.info;
  if (phase === "cancelled") return "The tournament was cancelled.";
  if (me.group && me.place && me.status !== "disqualified" && !t.info.champion) {
    const isShared =
      standings.filter(({ group, place }) => group === me.group && place === me.place).length > 1;
    return `You finished ${isShared ? "joint " : ""}${ordinal(me.place)} in group ${me.group}.`;
  }
  if (me.place === 1) return t.info.champion ? "You are the champion!" : "You share first place!";
  if (me.place && me.status !== "disqualified") {
    const isShared = standings.filter(({ place }) => place === me.place).length > 1;
    return `You finished ${isShared ? "joint " : ""}${ordinal(me.place)} of ${standings.filter(({ place }) => place).length}.`;
  }
  if (me.status !== "in") return OUT[me.status];
  if (me.race) return `Your room is open: ${next?.title}`;
  if (next) return `Next for you: ${next.title}`;
  return me.awaits_round || paused ? "Waiting for the next round" : "You have played all your matches.";
}

/** What has become of a player of the groups. @param {Tournament | null} knockout */
function fateIn(knockout) {
  if (!knockout) return null;
  if (knockout.info.phase === "cancelled") return "The knockout was cancelled.";
  if (knockout.me) {
    return knockout.isSigningUp ? "You go on to the knockout." : "You went on to the knockout.";
  }
  return knockout.isOver
    ? "You did not go on to the knockout."
    : "You are not in the knockout. Stay and watch it.";
}

/**
 * It stays hidden for someone who has no part in the play.
 * @param {Tournament} t
 * @param {AbortSignal} signal
 * @param {string | null} here The room that is on the page, if one is.
 */
export function outlook(t, signal, here = null) {
  const knockout = knockoutOf(t, signal, update);
  const el = h("div", { class: "outlook", role: "status", hidden: true });
  let shown = AWAITED_SHOWN;
  function showAll() {
    shown = Infinity;
    update();
  }

  /** @param {Match} match */
  function awaitedRow(match) {
    const link = match.race && gameLink(t, match, match.race);
    return h(
      "li",
      null,
      pairing(t, match),
      link
        ? linkButton("Watch", link.href, { kind: "small", icon: "eye", key: `awaited-${match.id}` })
        : h("span", "muted", "Between games"),
    );
  }

  const draw = redrawing(
    el,
    (
      /** @type {[Standing, Match | null, Match[], string | null, ...unknown[]]} */ [me, next, awaited, fate],
    ) => {
      const isDue = me.status === "in" && !t.isOver && (next !== null || awaited.length > 0);
      const more = awaited.length - shown;
      const promise = t.info.paused
        ? "Play is paused. No game begins until an organiser resumes it."
        : "You will be taken to your room when it opens.";
      return [
        h("h2", null, headline(t, me, next)),
        fate && h("p", null, fate),
        t.info.next_stage &&
          !t.isOver &&
          me.status === "in" &&
          !isDue &&
          h("p", null, "If you qualify, you will be taken to the knockout when the groups end."),
        me.notice && h("p", null, me.notice),
        me.reason && h("p", null, me.reason),
        me.annulled && h("p", null, "You played under half of your matches, so none of them counts."),
        next && next.stage !== "heat" && !awaited.length && h("p", null, pairing(t, next)),
        awaited.length > 0 && h("p", "muted", "Waiting for"),
        awaited.length > 0 && h("ul", null, awaited.slice(0, shown).map(awaitedRow)),
        more > 0 && button(`Show ${counted(more, "other")}`, showAll, { kind: "small", key: "all-awaited" }),
        me.race
          ? linkButton("Go to your match", `/r/${me.race}`, { kind: "primary", icon: "arrow", key: "go" })
          : isDue && h("p", "muted fine", promise),
        fate &&
          linkButton("Go to the knockout", `/t/${t.info.next_stage}`, { icon: "arrow", key: "knockout" }),
      ];
    },
  );

  function update() {
    const me = t.isKnown && t.info.matches.length ? t.me : null;
    // The tournament hears of a game's end a moment after its room does.
    el.hidden = !me || (here !== null && me.race === here);
    if (!me || el.hidden) return;
    draw([
      me,
      t.match(me.match),
      holdingUp(t.info, me),
      fateIn(knockout()),
      t.info.phase,
      t.info.paused,
      shown,
    ]);
  }
  return { el, update };
}
