/** What this browser remembers. Where storage is blocked or full, it lasts until the page is closed. */

const PREFIX = "freecell.";

/** @param {() => Storage} storage Even to name one can throw. */
function kept(storage) {
  /** @type {Map<string, unknown>} */
  const unsaved = new Map();

  /** @template T @param {string} key @param {T} fallback @returns {T} */
  function load(key, fallback) {
    if (unsaved.has(key)) return /** @type {T} */ (unsaved.get(key) ?? fallback);
    try {
      return JSON.parse(storage().getItem(PREFIX + key) ?? "null") ?? fallback;
    } catch {
      return fallback;
    }
  }

  /** Null forgets it. @param {string} key @param {unknown} value */
  function save(key, value) {
    try {
      storage().setItem(PREFIX + key, JSON.stringify(value));
      unsaved.delete(key);
    } catch {
      unsaved.set(key, value);
    }
  }
  return { load, save };
}

const local = kept(() => localStorage);
export const load = local.load;
export const save = local.save;
/** For one tab, through a reload. */
const session = kept(() => sessionStorage);
export const loadForTab = session.load;
export const saveForTab = session.save;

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
