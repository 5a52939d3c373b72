/** Paths and pages. Links within the site change the page without a reload. */

import { communityEvents, communityName } from "../state/community.js";
import { h } from "./dom.js";

/**
 * @import { Arrival } from "../state/hosting.js"
 * @typedef {object} Visit What a page is given.
 * @property {HTMLElement} el An empty element to draw in.
 * @property {Record<string, string>} params The parts of the path that the route names with `:`.
 * @property {AbortSignal} signal Aborts when the page is left.
 * @property {Arrival} arrival From `navigate`. It does not survive a reload.
 * @typedef {(visit: Visit) => void | Promise<void>} Page
 * @typedef {object} Site
 * @property {HTMLElement} outlet
 * @property {Record<string, () => Promise<Page>>} routes Each loads its page.
 * @property {Page} missing
 * @property {(el: HTMLElement) => void} waiting Draws what is shown while a page is slow to load.
 * @property {(el: HTMLElement, error: unknown) => void} failed
 */

/** A page that loads sooner than this is not preceded by a flash of something else. */
const SLOW_MS = 250;

/** Fires `change` after each change of page. */
export const routerEvents = new EventTarget();
/** @type {Site} */
let site;
let pageTitle = "";
let life = new AbortController();

/** Resolves once the first page is drawn. @param {Site} described */
export function startRouter(described) {
  site = described;
  addEventListener("popstate", () => reopen());
  addEventListener("click", followLink);
  communityEvents.addEventListener("change", () => setTitle(pageTitle));
  return reopen();
}

/** @param {string} url @param {{ replace?: boolean, arrival?: Arrival }} options */
export function navigate(url, { replace = false, arrival = {} } = {}) {
  if (replace || url === location.pathname + location.search) history.replaceState(null, "", url);
  else history.pushState(null, "", url);
  reopen(arrival);
  scrollTo(0, 0);
  site.outlet.focus({ preventScroll: true });
}

/** Draw the page of the present address afresh. @param {Arrival} arrival */
export async function reopen(arrival = {}) {
  life.abort();
  const { signal } = (life = new AbortController());
  const [load, params] = find(location.pathname);
  const el = h("div", "view");
  site.outlet.replaceChildren(el);
  routerEvents.dispatchEvent(new Event("change"));
  const slow = setTimeout(() => site.waiting(el), SLOW_MS);
  try {
    const page = await load().finally(() => clearTimeout(slow));
    if (signal.aborted) return;
    el.replaceChildren();
    await page({ el, params, signal, arrival });
  } catch (error) {
    if (!signal.aborted) site.failed(el, error);
  }
}

/** @param {string} title */
export function setTitle(title) {
  pageTitle = title;
  const whole = title ? `${title} · ${communityName()}` : communityName();
  if (document.title !== whole) document.title = whole;
}

/**
 * Read a secret from the fragment, and take it out of the address bar and the history.
 * @param {string} name
 */
export function takeSecret(name) {
  const secret = new URLSearchParams(location.hash.slice(1)).get(name);
  if (location.hash) history.replaceState(null, "", location.pathname + location.search);
  return secret;
}

/** @param {string} path @returns {[() => Promise<Page>, Record<string, string>]} */
function find(path) {
  for (const [route, load] of Object.entries(site.routes)) {
    const match = new RegExp(`^${route.replace(/:(\w+)/g, "(?<$1>[^/]+)")}/?$`).exec(path);
    if (!match) continue;
    try {
      const parts = Object.entries(match.groups ?? {});
      return [load, Object.fromEntries(parts.map(([name, part]) => [name, decodeURIComponent(part)]))];
    } catch {
      break;
    }
  }
  return [async () => site.missing, {}];
}

/** @param {MouseEvent} event */
function followLink(event) {
  const link = event.target instanceof Element ? event.target.closest("a") : null;
  if (!link || link.origin !== location.origin || link.target || link.hasAttribute("download")) return;
  if (event.defaultPrevented || event.metaKey || event.ctrlKey || event.shiftKey || event.altKey) return;
  event.preventDefault();
  navigate(link.pathname + link.search + link.hash);
}
