/** The line about your result that spoils nothing. */

import { button, copyFrom } from "../ui/controls.js";
import { h } from "../ui/dom.js";

/** @param {string} line */
export function shareLine(line) {
  const text = h("textarea", { readonly: true, rows: 3, "aria-label": "Your result, to share" }, line);
  const copy = () => copyFrom(text, "result");
  // Closing the device's sheet is an AbortError, and no failure.
  const share = () =>
    navigator.share({ text: line }).catch((error) => (error.name === "AbortError" ? undefined : copy()));
  return h(
    "div",
    "share-line",
    text,
    "share" in navigator && button("Share result", share, { icon: "send", key: "share-result" }),
    button("Copy result", copy, { icon: "link", key: "copy-result" }),
  );
}
