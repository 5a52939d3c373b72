/** Roles and lengths of time, as moderators read them. */

/** @type {Record<string, string>} */
export const ROLE_NAMES = {
  player: "Player",
  trusted: "Trusted player",
  moderator: "Moderator",
  owner: "Owner",
};

/** @param {string} role */
export const roleName = (role) => ROLE_NAMES[role] ?? role;

/** @type {[seconds: number, words: string][]} */
export const DURATIONS = [
  [600, "10 minutes"],
  [3600, "1 hour"],
  [86_400, "1 day"],
  [7 * 86_400, "7 days"],
  [30 * 86_400, "30 days"],
];
