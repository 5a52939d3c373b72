/** The community that this server is: its rules, and who runs it. */

import { readCommunity } from "../state/community.js";
import { fill, h } from "../ui/dom.js";
import { loading, pageHead, panel } from "../ui/layout.js";
import { avatar, playerLink, tag } from "../ui/people.js";
import { setTitle } from "../ui/router.js";

/** @type {Record<string, string>} */
const ROLES = { owner: "Owner", moderator: "Moderator", trusted: "Trusted player" };

/** @param {import("../ui/router.js").Visit} visit */
export async function communityPage({ el, signal }) {
  fill(el, loading("Loading…"));
  const { name, rules, roles, sign_up, listed_by } = await readCommunity();
  if (signal.aborted) return;
  setTitle("Community");
  const facts = [
    h("span", null, sign_up === "open" ? "Anyone can join" : "New names need an invitation"),
    listed_by !== "anyone" && h("span", null, "Only those with a role can list events"),
  ];
  const holders = roles.map(({ player, role }) =>
    h(
      "li",
      null,
      avatar(player.name, player.bot),
      h("span", "who", playerLink(player.name)),
      tag(ROLES[role] ?? role, role === "owner" ? "gold" : ""),
    ),
  );
  fill(
    el,
    h(
      "div",
      "page narrow",
      pageHead(h("bdi", null, name), facts),
      panel(
        "Community rules",
        rules ? h("p", "plain-text", rules) : h("p", "muted", "None have been written."),
      ),
      panel(
        "Who runs it",
        holders.length ? h("ul", "rows", holders) : h("p", "muted", "Nobody has been appointed yet."),
        h("p", "muted fine", "To report or block someone, press their name in a chat, or open their page."),
      ),
    ),
  );
}
