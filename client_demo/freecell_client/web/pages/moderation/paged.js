/** A list that is read a page at a time, and read again by itself. */

import { PAGE_SIZE } from "../../net/moderation.js";
import { Polled } from "../../state/polled.js";
import { button } from "../../ui/controls.js";
import { h, redrawing, setText } from "../../ui/dom.js";
import { sentence } from "../../ui/wording.js";
import { token } from "./parts.js";

/** @import { Child } from "../../ui/dom.js" */

const REFRESH_MS = 10_000;

/**
 * @template {{ total: number }} Page
 * @param {(offset: number, token?: string) => Promise<Page>} read
 * @param {(page: Page, refresh: () => unknown) => Child | Child[]} draw
 * @param {AbortSignal} signal
 */
export function pagedList(read, draw, signal) {
  let wanted = 0;
  const polled = new Polled(
    async () => {
      const offset = wanted;
      return { offset, page: await read(offset, token()) };
    },
    () => REFRESH_MS,
    signal,
  );
  const refresh = () => polled.refresh();
  const list = h("div", "stack", h("p", "empty", "Loading…"));
  const redraw = redrawing(list, (/** @type {Page} */ page) => draw(page, refresh));
  const [problem, range] = [h("p", { class: "problem", role: "alert" }), h("span", "muted fine")];

  /** @param {number} pages */
  async function turn(pages) {
    wanted = Math.max(0, (polled.latest?.offset ?? 0) + pages * PAGE_SIZE);
    await refresh();
    scrollTo(0, 0);
  }
  const [previous, next] = [button("Previous", () => turn(-1)), button("Next", () => turn(1))];
  const pager = h(
    "nav",
    { class: "row between", "aria-label": "Pages", hidden: true },
    previous,
    range,
    next,
  );

  polled.listen(() => {
    setText(problem, polled.failure ? sentence(polled.failure.message) : "");
    if (!polled.latest) return void list.replaceChildren();
    const { offset, page } = polled.latest;
    // The last page can empty while it is shown.
    if (offset && offset >= page.total && !polled.failure) return void turn(-1);
    redraw(page);
    pager.hidden = page.total <= PAGE_SIZE;
    previous.disabled = !offset;
    next.disabled = offset + PAGE_SIZE >= page.total;
    setText(range, `${offset + 1}–${Math.min(offset + PAGE_SIZE, page.total)} of ${page.total}`);
  });
  refresh();
  return h("div", "stack", problem, list, pager);
}
