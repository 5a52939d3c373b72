/** What the pages of a season and of a schedule share. */

import { Refusal, roomCode } from "../net/protocol.js";
import { identity } from "../state/identity.js";
import { Polled } from "../state/polled.js";
import { fill, h, redrawing } from "../ui/dom.js";
import { loading, pageHead, showFailure } from "../ui/layout.js";
import { playerPath, tag } from "../ui/people.js";
import { placeLinks } from "../ui/reporting.js";
import { setTitle } from "../ui/router.js";
import { kindName, phaseTag } from "./listing.js";

/**
 * @import { ScheduleInfo, SeasonInfo } from "../net/types.js"
 * @import { Child } from "../ui/dom.js"
 * @import { Visit } from "../ui/router.js"
 */
/**
 * @template T
 * @typedef {{ el: HTMLElement, update(info: T): void }} Pane
 */

const REFRESH_MS = 10_000;

/** A moderator's cancelling leaves its organisers nothing to do. @param {SeasonInfo | ScheduleInfo} info */
export const mayOrganise = ({ organisers, phase }) =>
  phase !== "cancelled" && organisers.some(({ name }) => name === identity()?.name);

/**
 * A part of the page that is drawn again when what it shows has changed, and is hidden while it is empty.
 * @template T
 * @param {HTMLElement} el
 * @param {(info: T) => Child | Child[]} draw
 * @returns {Pane<T>}
 */
export function pane(el, draw) {
  const redraw = redrawing(el, (/** @type {{ info: T, viewer?: string }} */ { info }) => draw(info));
  function update(/** @type {T} */ info) {
    redraw({ info, viewer: identity()?.name });
    el.hidden = !el.hasChildNodes();
  }
  return { el, update };
}

/** @param {SeasonInfo | ScheduleInfo} info */
function heading(info) {
  const names = info.organisers.flatMap(({ name }, i) => [
    i > 0 && ", ",
    h("a", { href: playerPath(name) }, h("bdi", null, name)),
  ]);
  const facts = [
    h("span", null, kindName(info.kind), " ", phaseTag(info), " ", !info.public && tag("Unlisted")),
    names.length > 0 && h("span", null, "Organised by ", names),
  ];
  return [
    pageHead(h("bdi", null, info.name), facts),
    info.description && h("p", "plain-text", info.description),
  ];
}

/**
 * Fill a page with a heading and some panes, and keep them up to date.
 * @template {SeasonInfo | ScheduleInfo} T
 * @param {Visit} visit
 * @param {"season" | "schedule"} kind
 * @param {(code: string, token?: string) => Promise<T>} read
 * @param {(refresh: () => Promise<void>) => Pane<T>[]} makePanes
 */
export function recordPage({ el, params, signal }, kind, read, makePanes) {
  const code = roomCode(params.code);
  if (!code) throw new Refusal("not_found", `that is not a ${kind}'s code: a code is like K7QX4M`);
  fill(el, loading(`Opening the ${kind}…`));
  const polled = new Polled(
    () => read(code, identity()?.token),
    () => REFRESH_MS,
    signal,
  );
  const panes = [pane(h("div", "stack"), heading), ...makePanes(() => polled.refresh())];
  const stale = h(
    "p",
    { class: "callout warning", hidden: true },
    "This page may be out of date. It will try again.",
  );
  const page = h(
    "div",
    `page ${kind === "schedule" ? "narrow " : ""}${kind}-page`,
    stale,
    panes.map((each) => each.el),
    placeLinks(kind, code, signal),
  );
  polled.listen(() => {
    if (!polled.latest) return showFailure(el, polled.failure);
    for (const each of panes) each.update(polled.latest);
    stale.hidden = !polled.failure;
    setTitle(polled.latest.name);
    if (!el.contains(page)) fill(el, page);
  });
  return polled.refresh();
}
