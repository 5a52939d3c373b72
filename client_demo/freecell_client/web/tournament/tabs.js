/** The body of a tournament's page: which panels it has at each stage, and the tabs that switch them. */

import { involves, isOpeningBye } from "../state/bracket.js";
import { button, segmented } from "../ui/controls.js";
import { h, keyedList, redrawing } from "../ui/dom.js";
import { invitedList } from "./invitations.js";
import { auditList, particulars } from "./record.js";
import { heats, leagueRounds, tree } from "./rounds.js";
import { entrantList, standingsTable } from "./standings.js";

/**
 * @import { Context, Pane, RoundsPane } from "./rounds.js"
 * @typedef {{ name: string, layout: string, panes: Pane[] }} Tab
 */

/** Where a league's table and its rounds fit side by side. */
const WIDE = "(width >= 1000px)";

/** @param {Context} context @returns {RoundsPane[]} */
function roundsPanes(context) {
  const { format } = context.t.info.settings;
  if (format === "heats") return [heats(context)];
  if (format === "single") return [tree(context, "Bracket", () => true)];
  if (format !== "double") return [leagueRounds(context)];
  return [
    tree(context, "Winners", ({ stage }) => stage !== "losers"),
    tree(context, "Losers", ({ stage }) => stage === "losers"),
  ];
}

/** It takes its panes when it is shown, since another tab may have had them. @param {Pane[]} panes @returns {Pane} */
function stacked(...panes) {
  const el = h("div", "panes");
  function update() {
    if (panes.some((pane) => pane.el.parentNode !== el)) el.append(...panes.map((pane) => pane.el));
    for (const pane of panes) pane.update();
  }
  return { el, update };
}

/** @param {Context} context @returns {Pane} */
export function tabs(context) {
  const { t, signal, chat } = context;
  const wide = matchMedia(WIDE);
  const [rounds, table, facts] = [roundsPanes(context), standingsTable(context), particulars(context)];
  const [invited, audit] = [invitedList(context), auditList(context)];
  const [before, beside] = [stacked(entrantList(context), invited, audit), stacked(chat, facts)];
  const record = stacked(invited, audit);
  /** The last line of the chat when it was last in sight. */
  let lastRead = t.chat.at(-1);

  /** @returns {Tab[]} */
  function available() {
    const { matches, settings } = t.info;
    if (!matches.length) return [{ name: "Players", layout: "with-aside", panes: [before, beside] }];
    const details = { name: "Details", layout: "with-aside", panes: [record, facts] };
    const talk = { name: "Chat", layout: "narrow talk", panes: [chat] };
    const standings = { name: "Standings", layout: "narrow", panes: [table] };
    if (!t.isLeague) {
      return [
        { name: settings.format === "heats" ? "Heats" : "Bracket", layout: "", panes: rounds },
        standings,
        details,
        talk,
      ];
    }
    if (wide.matches) {
      return [{ name: "Standings", layout: "league", panes: [table, ...rounds] }, details, talk];
    }
    return [standings, { name: "Rounds", layout: "", panes: rounds }, details, talk];
  }
  const current = () => available().find(({ name }) => name.toLowerCase() === context.tab) ?? available()[0];

  /** The address keeps the tab, so that a reload or a link finds it again. @param {string} name */
  function choose(name) {
    context.tab = name.toLowerCase();
    history.replaceState(null, "", `${location.pathname}?tab=${context.tab}`);
    update();
    chat.follow();
  }

  /** Your next match, or else your last. */
  const ownMatch = () =>
    t.match(t.me?.match) ??
    t.info.matches.filter((each) => involves(each, t.me?.entrant) && !isOpeningBye(each)).at(-1);

  function findMe() {
    const match = ownMatch();
    if (current().panes.includes(table)) {
      table.el.querySelector(".is-you")?.scrollIntoView({ block: "center" });
    } else if (match) for (const pane of rounds) pane.reveal(match);
  }

  const [switcher, body] = [h("div", "switcher"), h("div")];
  const find = button("Find me", findMe, { kind: "small", icon: "user" });
  const toLosers = button("Losers' bracket", () => rounds[1].el.scrollIntoView(), {
    kind: "small",
    icon: "down",
  });
  const bar = h("div", "tab-bar", switcher, h("div", "row", find, toLosers));
  const drawSwitcher = redrawing(switcher, (/** @type {string[]} */ names) =>
    segmented(
      "View",
      names.map((name) => [name, name]),
      current().name,
      choose,
    ),
  );
  const drawBody = keyedList(
    body,
    (/** @type {Pane} */ pane) => pane,
    ({ el }) => ({ el }),
  );

  function update() {
    const [all, tab] = [available(), current()];
    bar.hidden = all.length < 2;
    drawSwitcher(all.map(({ name }) => name));
    body.className = `panes ${tab.layout}`;
    drawBody(tab.panes);
    // Only now that they are on the page can they measure it.
    for (const pane of tab.panes) pane.update();
    if (chat.el.isConnected) lastRead = t.chat.at(-1);
    switcher.classList.toggle("has-unread", t.chat.at(-1) !== lastRead);
    find.hidden = tab.name === "Details" || tab.name === "Chat" || !ownMatch();
    toLosers.hidden = !tab.panes.includes(rounds[1]) || rounds[1].el.hidden;
  }
  wide.addEventListener("change", update, { signal });
  return { el: h("div", "panes", bar, body), update };
}
