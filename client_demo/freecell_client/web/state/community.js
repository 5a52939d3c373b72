/** The community's name. It is remembered, so that a page is not first headed by another. */

import { read } from "../net/api.js";
import { load, save } from "./storage.js";

export const PRODUCT_NAME = "FreeCell Race";

/** Fires `change` when the name does. */
export const communityEvents = new EventTarget();

let name = load("community", PRODUCT_NAME);

export const communityName = () => name;

/** @param {string} latest */
export function noteCommunityName(latest) {
  if (latest === name) return;
  name = latest;
  save("community", name);
  communityEvents.dispatchEvent(new Event("change"));
}

/** Rejects with a Refusal. @returns {Promise<import("../net/types.js").Community>} */
export async function readCommunity() {
  const community = await read("/api/community");
  noteCommunityName(community.name);
  return community;
}
