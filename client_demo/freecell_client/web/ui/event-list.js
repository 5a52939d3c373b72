/** A list of tournaments or of trials. */

import { LISTINGS_PAGE } from "../net/api.js";
import { attempt, button } from "./controls.js";
import { every, h, redrawing } from "./dom.js";
import { icon } from "./icons.js";
import { panel } from "./layout.js";

const REFRESH_MS = 15_000;

/** Whose event it is. It goes last in a row's facts. @param {{ name: string } | null} organiser */
export const byLine = (organiser) => organiser?.name && `by ${organiser.name}`;

/**
 * @param {string} href
 * @param {import("./icons.js").IconName} picture
 * @param {string} name
 * @param {string} facts
 * @param {Element} mark
 */
export function eventRow(href, picture, name, facts, mark) {
  const about = h("span", "about", h("bdi", "name", name), h("span", "muted fine", facts));
  return h("li", null, h("a", { href, "data-key": href }, h("span", "emblem", icon(picture)), about, mark));
}

/**
 * Its first page is read again now and then, until more is asked for.
 * @template T
 * @param {string} title
 * @param {string} none What to say if there are none.
 * @param {(offset: number) => Promise<T[]>} readPage
 * @param {(listing: T, all: T[]) => HTMLElement} row
 * @param {AbortSignal} signal
 */
export async function eventList(title, none, readPage, row, signal) {
  const list = h("ul", "rows event-list");
  const draw = redrawing(list, (/** @type {T[]} */ all) =>
    all.length ? all.map((listing) => row(listing, all)) : h("li", "empty", none),
  );
  /** @type {T[]} */
  let shown = [];
  /** @param {number} offset */
  async function readFrom(offset) {
    const page = await readPage(offset);
    shown = [...shown.slice(0, offset), ...page];
    draw(shown);
    more.hidden = page.length < LISTINGS_PAGE;
  }
  const more = button("Show more", () => readFrom(shown.length));
  const refresh = () => !document.hidden && shown.length <= LISTINGS_PAGE && readFrom(0);
  every(REFRESH_MS, signal, () => attempt(refresh, () => {}));
  await readFrom(0);
  return panel(title, list, more);
}
