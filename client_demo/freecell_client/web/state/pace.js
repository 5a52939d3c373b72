/** Where someone else's run stood at a moment of your own. */

/**
 * @param {import("../net/types.js").PaceRun} run
 * @param {number} elapsed
 * @param {number} limit The time limit, in milliseconds like the rest.
 * @returns {{ home: number, state: "running" | "won" | "gave_up" | "timed_out" }}
 */
export function paceAt({ home_ms, ended_ms }, elapsed, limit) {
  const home = home_ms.filter((at) => at <= elapsed).length;
  if (home === 52) return { home, state: "won" };
  if (elapsed < ended_ms) return { home, state: "running" };
  return { home, state: ended_ms < limit ? "gave_up" : "timed_out" };
}
