/** A tournament's page, live from registration to the champion. */

import { Refusal, roomCode } from "../net/protocol.js";
import { chatPanel } from "../room/chat.js";
import { knockoutOf } from "../state/groups.js";
import { claimKeys, shareCasterKey, tournamentCasterKeys } from "../state/organising.js";
import { follow } from "../state/tournament.js";
import { tickDeadlines } from "../ui/deadline.js";
import { organiserControls } from "../tournament/organiser-controls.js";
import { autoJoin, ownTournaments } from "../tournament/auto_join.js";
import { head } from "../tournament/head.js";
import { tabs } from "../tournament/tabs.js";
import { descriptionPanel } from "../ui/description.js";
import { fill, h, redrawing } from "../ui/dom.js";
import { loading, showFailure } from "../ui/layout.js";
import { placeLinks } from "../ui/reporting.js";
import { setTitle, takeSecret } from "../ui/router.js";
import { extrasPane } from "./event-extras.js";

/**
 * @import { Tournament } from "../state/tournament.js"
 * @import { Visit } from "../ui/router.js"
 */

/** Up to this many players fit the width of the other pages. */
const SMALL_FIELD = 16;

/**
 * How the page was left for a look at a match, so that coming back finds the same spot.
 * @type {{ code: string, chosen: Record<string, number>, tab: string | null, top: number } | null}
 */
let bookmark = null;

/** @param {Visit} visit */
export async function tournamentPage({ el, params, signal }) {
  const code = roomCode(params.code);
  if (!code) throw new Refusal("not_found", "that is not a tournament's code: a code is like K7QX4M");
  const caster = new URLSearchParams(location.hash.slice(1)).get("caster");
  const claim = takeSecret("claim");
  if (caster) tournamentCasterKeys.set(code, caster);
  if (claim) claimKeys.set(code, claim);
  const t = follow(code, signal);
  fill(el, loading("Opening the tournament…"));
  setTitle(`Tournament ${code}`);

  await new Promise((resolve, reject) => {
    const look = () => {
      if (t.connection.state === "closed") reject(t.connection.failure);
      else if (t.isKnown) resolve(null);
      else if (t.connection.state === "reconnecting") {
        fill(el, loading("Cannot reach the server. Trying again…"));
      }
    };
    t.listen(look, signal);
    look();
  });
  if (!signal.aborted) show(el, t, signal);
}

/** @param {HTMLElement} el @param {Tournament} t @param {AbortSignal} signal */
function show(el, t, signal) {
  const { chosen, tab, top } = bookmark?.code === t.code ? bookmark : { chosen: {}, tab: null, top: 0 };
  const context = {
    t,
    signal,
    chosen,
    tab: new URLSearchParams(location.search).get("tab") ?? tab,
    chat: chatPanel(t, "tournament"),
    knockout: knockoutOf(t, signal, changed),
  };
  const description = descriptionPanel((text) => t.ask({ t: "describe", text }), signal);
  const extras = extrasPane("tournament", t.code, signal);
  const page = h("div", "page tournament");
  /** @type {import("../tournament/rounds.js").Pane[]} */
  let panes = [];
  const links = placeLinks("tournament", t.code, signal);
  const layOut = redrawing(page, () => {
    setTitle(t.info.name);
    panes = [head, organiserControls, tabs].map((pane) => pane(context));
    const [banner, controls, body] = panes.map((pane) => pane.el);
    return [banner, description.el, controls, extras.el, body, links];
  });
  let frame = 0;

  function draw() {
    frame = 0;
    if (signal.aborted) return;
    if (t.connection.failure) return showFailure(el, t.connection.failure);
    const key = page.querySelector(":focus")?.getAttribute("data-key");
    const isLarge = t.info.settings.format === "double" || t.info.standings.length > SMALL_FIELD;
    page.classList.toggle("wide", t.info.matches.length > 0 && isLarge);
    const { settings, standings } = t.info;
    layOut([
      settings.name,
      settings.format,
      settings.seeding,
      standings.some((each) => each.game_difference !== null),
    ]);
    for (const pane of panes) pane.update();
    description.update(settings.description, t.isOrganiser);
    // During play the matches come first.
    const next = t.info.phase === "running" ? links : panes[2].el;
    if (extras.el.nextSibling !== next) next.before(extras.el);
    extras.update(t.isOrganiser, t.isOver, t.isSigningUp && t.info.starts_at !== null);
    // A row that moves to another place in a table loses the focus on the way.
    const twin = key && document.activeElement === document.body && page.querySelector(`[data-key="${key}"]`);
    if (twin instanceof HTMLElement) twin.focus({ preventScroll: true });
  }

  function changed() {
    if (t.me) autoJoin(t.code);
    if ((t.me || t.isOrganiser) && !ownTournaments.get(t.code)) ownTournaments.set(t.code, t.info.name);
    frame ||= requestAnimationFrame(draw);
  }

  shareCasterKey(t.info);
  t.joinChat();
  fill(el, page);
  draw();
  changed();
  if (top) scrollTo(0, top);
  t.listen(changed, signal);
  tickDeadlines(t.connection, signal);
  signal.addEventListener("abort", () => {
    const isLooking = location.pathname.startsWith("/r/") && location.pathname !== `/r/${t.me?.race}`;
    bookmark = isLooking ? { code: t.code, chosen, tab: context.tab, top: scrollY } : null;
  });
}
