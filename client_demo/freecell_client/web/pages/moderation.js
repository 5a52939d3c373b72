/** The moderators' page: reports, the log, players, and what only the owner sets. */

import { Refusal } from "../net/protocol.js";
import { button, linkButton, segmented } from "../ui/controls.js";
import { fill, h, within } from "../ui/dom.js";
import { pageHead } from "../ui/layout.js";
import { setTitle } from "../ui/router.js";
import { sentence } from "../ui/wording.js";
import { communityTab } from "./moderation/community.js";
import { logTab } from "./moderation/log.js";
import { admitted } from "./moderation/parts.js";
import { playersTab } from "./moderation/players.js";
import { reportsTab } from "./moderation/reports.js";
import { webhooksTab } from "./moderation/webhooks.js";

/**
 * @import { Me } from "../net/types.js"
 * @import { Visit } from "../ui/router.js"
 * @typedef {object} Tab
 * @property {string} name
 * @property {(signal: AbortSignal, me: Me) => HTMLElement | Promise<HTMLElement>} draw `signal` aborts when
 *   the tab is left.
 * @property {boolean} [isTheOwners]
 */

/** @type {Tab[]} */
const TABS = [
  { name: "Reports", draw: reportsTab },
  { name: "Log", draw: logTab },
  { name: "Players", draw: playersTab },
  { name: "Community", draw: communityTab, isTheOwners: true },
  { name: "Webhooks", draw: webhooksTab, isTheOwners: true },
];

/** @param {Visit} visit */
export async function moderationPage(visit) {
  const me = await admitted(visit);
  if (!me) return;
  const tabs = TABS.filter(({ isTheOwners }) => !isTheOwners || me.role === "owner");
  /** @param {string | null} name */
  const tabNamed = (name) => tabs.find((tab) => tab.name.toLowerCase() === name?.toLowerCase()) ?? tabs[0];
  const body = h("div");
  let life = within(visit.signal);

  /** @param {Tab} tab */
  const show = async (tab) => {
    life.abort();
    const { signal } = (life = within(visit.signal));
    setTitle(`${tab.name} · Moderation`);
    fill(body, h("p", "empty", "Loading…"));
    try {
      const drawn = await tab.draw(signal, me);
      if (!signal.aborted) fill(body, drawn);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      const again = button("Try again", () => show(tab));
      if (!signal.aborted) fill(body, h("div", "panel empty", sentence(error.message), again));
    }
  };

  /** The address keeps the tab, so that a reload or a link finds it again. @param {string} name */
  function choose(name) {
    history.replaceState(null, "", `${location.pathname}?tab=${name.toLowerCase()}`);
    show(tabNamed(name));
  }

  const first = tabNamed(new URLSearchParams(location.search).get("tab"));
  const switcher = segmented(
    "View",
    tabs.map(({ name }) => [name, name]),
    first.name,
    choose,
  );
  const head = pageHead(
    "Moderation",
    me.role === "owner" ? "You are the owner." : "You are a moderator.",
    linkButton("Community rules", "/community", { kind: "small" }),
  );
  fill(visit.el, h("div", "page narrow moderation", head, h("div", "switcher", switcher), body));
  await show(first);
}
