/**
 * Loading a screen's code when it is needed.
 *
 * A browser remembers a failed `import()` until the page is reloaded. So a bundle is first fetched into its
 * cache, which can be tried again.
 */

import { bundlesOf, ROOT, run } from "../registry.js";
import { Refusal } from "./protocol.js";

const RETRY_MS = 2000;
/** While nodes of two editions serve, a reload may not help. So the next is not made sooner than this. */
const RELOAD_REST_MS = 10_000;

/** The bundles that have arrived or are on their way, beginning with those that came with the page. */
const fetched = new Map(
  [...document.querySelectorAll("link")]
    .filter((link) => link.rel === "modulepreload")
    .map((link) => [link.href, Promise.resolve()]),
);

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
  const urls = bundlesOf(name).map((bundle) => new URL(bundle, ROOT).href);
  await Promise.all(urls.map((url) => fetchOnce(url, priority)));
  try {
    // eslint-disable-next-line no-restricted-syntax -- These are whole bundles.
    await Promise.all(urls.map((url) => import(url)));
    return run(name);
  } catch (error) {
    reportError(error);
    throw new LoadFailure("import");
  }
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

/**
 * For a screen that is needed now, such as a match with a deadline, whose player may not be looking.
 * @param {unknown} error
 * @returns {boolean} Whether the page is being reloaded.
 */
export function reloadIfUpgraded(error) {
  if (!(error instanceof LoadFailure) || error.reason !== "upgrade") return false;
  const [arrival] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  if (arrival?.type === "reload" && performance.now() < RELOAD_REST_MS) return false;
  location.reload();
  return true;
}

/** @param {string} url @param {RequestPriority} priority */
function fetchOnce(url, priority) {
  const arrival = fetched.get(url) ?? fetchWhole(url, priority);
  fetched.set(url, arrival);
  return arrival.catch((error) => {
    fetched.delete(url);
    throw error instanceof LoadFailure ? error : new LoadFailure("network");
  });
}

/** @param {string} url @param {RequestPriority} priority */
async function fetchWhole(url, priority) {
  const response = await fetch(url, { priority });
  // New modules must not be mixed with the old ones that are running.
  if (response.status === 404 || response.headers.has("Freecell-Other-Edition")) {
    throw new LoadFailure("upgrade");
  }
  if (!response.ok) throw new LoadFailure("network");
  await response.arrayBuffer();
}
