/** The blocks that pages are made of. */

import { Refusal } from "../net/protocol.js";
import { cardFace } from "../table/face.js";
import { button, linkButton } from "./controls.js";
import { fill, h } from "./dom.js";
import { icon } from "./icons.js";
import { reopen, setTitle } from "./router.js";
import { sentence } from "./wording.js";

/**
 * @import { Child } from "./dom.js"
 * @import { IconName } from "./icons.js"
 */

/** @param {string} title @param {(Child | Child[])[]} content */
export const panel = (title, ...content) => h("section", "panel", h("h2", null, title), ...content);

/** @param {Child} title @param {Child | Child[]} detail @param {Child[]} actions */
export function pageHead(title, detail, ...actions) {
  return h(
    "div",
    "page-head",
    h("div", null, h("h1", null, title), h("p", "muted facts", detail)),
    h("div", "row", actions),
  );
}

/**
 * A card that offers one way into a race.
 * @param {IconName} picture
 * @param {Child} title
 * @param {string} detail
 * @param {HTMLElement} control
 */
export function way(picture, title, detail, control) {
  return h(
    "section",
    "panel way",
    h("span", "emblem", icon(picture)),
    h("h2", null, title),
    h("p", "muted", detail),
    control,
  );
}

/** @param {string} text */
export const loading = (text) => h("div", "notice loading", h("span", "spinner"), h("h1", null, text));

/**
 * A whole page that says one thing.
 * @param {string} title
 * @param {string} detail
 * @param {Child[]} actions
 */
export function notice(title, detail, ...actions) {
  setTitle(title);
  const cards = h("div", "fan", [15, 2, 12].map(cardFace));
  const home = linkButton("Back to the lobby", "/", { kind: actions.some(Boolean) ? "" : "primary" });
  return h(
    "div",
    "notice",
    cards,
    h("h1", null, title),
    h("p", "muted", detail),
    h("div", "row", actions, home),
  );
}

/**
 * Fill a page with why it cannot be shown.
 * @param {HTMLElement} el
 * @param {unknown} error
 */
export function showFailure(el, error) {
  const again = button("Try again", () => reopen(), { kind: "primary" });
  if (!(error instanceof Refusal)) {
    reportError(error);
    fill(el, notice("Something went wrong", "This page could not be drawn.", again));
  } else if (error.code === "not_found") fill(el, notice("Nothing here", sentence(error.message)));
  else if (error.code === "banned") fill(el, notice("You are banned", sentence(error.message)));
  else fill(el, notice("This cannot be shown now", sentence(error.message), again));
}

/**
 * A table. A column is its heading and its classes: `number`, `grow`, `acts` for icon buttons, and `extra`
 * to hide it on a phone.
 * @param {[heading: string, kind: string][]} columns
 * @param {Child[][]} rows
 */
export function dataTable(columns, rows) {
  const head = h(
    "tr",
    null,
    columns.map(([heading, kind]) => h("th", { scope: "col", class: kind }, heading)),
  );
  const body = h("tbody");
  const add = (/** @type {Child[][]} */ more) =>
    body.append(
      ...more.map((cells) =>
        h(
          "tr",
          null,
          cells.map((cell, i) => h("td", columns[i][1], cell)),
        ),
      ),
    );
  add(rows);
  return { el: h("table", "data", h("thead", null, head), body), add };
}

/**
 * A cell that, on a phone, has under it what an `extra` column holds elsewhere.
 * @param {Child} content
 * @param {Child} extra
 */
export const withExtra = (content, extra) => h("div", null, content, h("small", "folded", extra));

/**
 * A table of a long list, with a button that fetches its next page.
 * @param {[string, string][]} columns
 * @param {Child[][]} rows
 * @param {number} total
 * @param {(offset: number) => Promise<Child[][]>} fetchRows
 */
export function pagedTable(columns, rows, total, fetchRows) {
  const table = dataTable(columns, rows);
  let shown = rows.length;
  const more = button("Show more", async () => {
    const next = await fetchRows(shown);
    table.add(next);
    shown += next.length;
    more.hidden = !next.length || shown >= total;
  });
  more.hidden = shown >= total;
  return h("div", "stack", table.el, more);
}
