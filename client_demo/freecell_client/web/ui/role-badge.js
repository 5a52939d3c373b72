/** The mark of the owner and the moderators. It goes by a player's id, so no name can imitate it. */

import { readCommunity } from "../state/community.js";
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** @type {Record<string, string>} */
const BADGES = { owner: "Owner", moderator: "Moderator" };
const FRESH_MS = 30_000;

/** @type {Promise<import("../net/types.js").RoleHolder[]>} */
let holders = Promise.resolve([]);
let askedAt = -Infinity;

/** One request serves all the lines of a chat. */
function roleHolders() {
  if (performance.now() > askedAt + FRESH_MS) {
    const earlier = holders;
    askedAt = performance.now();
    holders = readCommunity().then(
      ({ roles }) => roles,
      () => earlier,
    );
  }
  return holders;
}

/** A place that their badge takes a moment later, if they have one. @param {string} id */
export function roleBadge(id) {
  const place = h("span", { hidden: true });
  roleHolders().then((all) => {
    const label = BADGES[all.find(({ player }) => player.id === id)?.role ?? ""];
    if (label) place.replaceWith(h("span", "tag role", icon("shield"), label));
  });
  return place;
}
