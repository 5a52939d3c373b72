/** What one tab remembers through a reload. Where storage is blocked, it lasts until the reload. */

const PREFIX = "freecell.";
/** @type {Map<string, unknown>} */
const saved = new Map();

/** @template T @param {string} key @param {T} fallback @returns {T} */
export function loadForTab(key, fallback) {
  if (saved.has(key)) return /** @type {T} */ (saved.get(key) ?? fallback);
  try {
    return JSON.parse(sessionStorage.getItem(PREFIX + key) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** Null forgets it. @param {string} key @param {unknown} value */
export function saveForTab(key, value) {
  saved.set(key, value);
  try {
    sessionStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    // `saved` has it.
  }
}
