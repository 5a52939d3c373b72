/** What this browser remembers. Where storage is blocked or full, it lasts until the page is closed. */

const PREFIX = "freecell.";
/** @type {Map<string, unknown>} */
const unsaved = new Map();

/** @template T @param {string} key @param {T} fallback @returns {T} */
export function load(key, fallback) {
  if (unsaved.has(key)) return /** @type {T} */ (unsaved.get(key) ?? fallback);
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key) ?? "null") ?? fallback;
  } catch {
    return fallback;
  }
}

/** @param {string} key @param {unknown} value */
export function save(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
    unsaved.delete(key);
  } catch {
    unsaved.set(key, value);
  }
}

/** Values by name, of which only the `most` newest are kept. @template T */
export class StoredMap {
  /** @param {string} key @param {number} most */
  constructor(key, most) {
    this.key = key;
    this.most = most;
  }

  /** Newest first. @returns {[string, T][]} */
  entries() {
    return load(this.key, []);
  }

  /** @param {string} name */
  get(name) {
    return this.entries().find(([other]) => other === name)?.[1] ?? null;
  }

  /**
   * Null removes it.
   * @param {string} name
   * @param {T | null} value
   */
  set(name, value) {
    const others = this.entries().filter(([other]) => other !== name);
    save(this.key, value === null ? others : [[name, value], ...others].slice(0, this.most));
  }
}
