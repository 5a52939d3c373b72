/**
 * Loading a screen's code when it is needed.
 *
 * A browser remembers a failed `import()` until the page is reloaded, and finds a module's imports one round
 * trip at a time. So the files are first fetched into its cache, all at once, which can be tried again.
 */

import { Refusal } from "./protocol.js";

const ROOT = new URL("..", import.meta.url);
const RETRY_MS = 2000;

/** The files that have arrived or are on their way, beginning with those that came with the page. */
const fetched = new Map(
  [...document.querySelectorAll("link")]
    .filter((link) => link.rel === "modulepreload")
    .map((link) => [link.href.slice(ROOT.href.length), Promise.resolve("")]),
);
/** @type {Map<string, unknown>} */
const loaded = new Map();

export class LoadFailure extends Error {
  /** @param {"network" | "upgrade" | "import"} reason Only the first can pass without a reload. */
  constructor(reason) {
    super(`a module could not be loaded: ${reason}`);
    this.reason = reason;
  }
}

/**
 * Rejects with a LoadFailure.
 * @param {string} name Its path in the client, such as `pages/home.js`.
 * @param {RequestPriority} priority
 * @returns {Promise<any>}
 */
export async function loadModule(name, priority = "high") {
  if (loaded.has(name)) return loaded.get(name);
  if (!isPreloaded(name)) {
    /** @type {Record<string, string[]>} */
    const imports = JSON.parse(await fetchOnce("imports.json", priority));
    const needed = new Set([name]);
    for (const file of needed) for (const other of imports[file] ?? []) needed.add(other);
    await Promise.all([...needed].map((file) => fetchOnce(file, priority)));
  }
  const module = await import(new URL(name, ROOT).href).catch((error) => {
    reportError(error);
    throw new LoadFailure("import");
  });
  loaded.set(name, module);
  return module;
}

/**
 * As `loadModule`, but it gives way to other requests, and waits out a bad network.
 * @param {string} name
 * @returns {Promise<any>}
 */
export async function loadInBackground(name) {
  for (;;) {
    try {
      return await loadModule(name, "low");
    } catch (error) {
      if (!(error instanceof LoadFailure) || error.reason !== "network") throw error;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }
}

/** As `loadModule`, for a button, which can show a Refusal. @param {string} name */
export function needModule(name) {
  return loadModule(name).catch(() => {
    throw new Refusal("unreachable", "that did not load; check your connection, or reload the page");
  });
}

/** If so, all that it imports is too. @param {string} name */
function isPreloaded(name) {
  return document.querySelector(`link[rel="modulepreload"][href$="/${name}"]`) !== null;
}

/** @param {string} file @param {RequestPriority} priority */
function fetchOnce(file, priority) {
  const text = fetched.get(file) ?? fetchText(file, priority);
  fetched.set(file, text);
  return text.catch((error) => {
    fetched.delete(file);
    throw error instanceof LoadFailure ? error : new LoadFailure("network");
  });
}

/** @param {string} file @param {RequestPriority} priority */
async function fetchText(file, priority) {
  const response = await fetch(new URL(file, ROOT), { priority });
  // New modules must not be mixed with the old ones that are running.
  if (response.status === 404 || response.headers.has("Freecell-Other-Edition")) {
    throw new LoadFailure("upgrade");
  }
  if (!response.ok) throw new LoadFailure("network");
  return response.text();
}
