/** The ways to name an event, a schedule or a season: its reference, its page, and what someone pastes. */

import { Refusal } from "../net/protocol.js";

/** @typedef {{ kind: string, code: string }} Named */

/** @type {Record<string, string>} */
const FOLDERS = { tournament: "t", trial: "trials", schedule: "schedules", season: "seasons" };

/** @param {Named} named */
export const referenceOf = ({ kind, code }) => `${kind}:${code}`;

/** @param {Named} named */
export const eventPath = ({ kind, code }) => `/${FOLDERS[kind] ?? "r"}/${code}`;

/**
 * The references that a link, a reference or a code may mean. A code alone does not say what kind of thing it
 * is. Throws a Refusal.
 * @param {string} text
 * @returns {string[]}
 */
export function possibleReferences(text) {
  const typed = text.trim();
  for (const [kind, folder] of Object.entries(FOLDERS)) {
    const code = new RegExp(`(?:/${folder}/|^${kind}:)([\\w-]+)`, "i").exec(typed)?.[1];
    if (code) return [referenceOf({ kind, code })];
  }
  if (!/^[\w-]+$/.test(typed)) {
    throw new Refusal("malformed", "paste the link of a tournament, a trial or a schedule, or type its code");
  }
  return ["tournament", "trial", "schedule"].map((kind) => referenceOf({ kind, code: typed }));
}
