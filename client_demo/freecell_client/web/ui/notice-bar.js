/** Notices that stay above every page until they are taken down. The page makes room for them. */

import { h } from "./dom.js";

export const noticeBar = h("section", { class: "notice-bar", "aria-label": "Notices" });

// Pages that fill the window are shortened by this, so that no card is covered or pushed out of sight.
new ResizeObserver(() => {
  const height = `${noticeBar.offsetHeight}px`;
  // Resizing the page from within an observer would leave the page's own observers a frame behind.
  requestAnimationFrame(() => document.documentElement.style.setProperty("--notice-bar", height));
}).observe(noticeBar);
