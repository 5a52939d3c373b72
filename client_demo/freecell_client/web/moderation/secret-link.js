/** A link with a code that the server gives only once. */

import { about } from "../net/api.js";
import { button, copyField, isLoopback, sharingAdvice } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

/** @param {string} title @param {string} path @param {string} advice */
export async function showLinkOnce(title, path, advice) {
  const { url } = await about();
  const done = button("Done", () => dialog.close(), { kind: "primary" });
  const dialog = openDialog(
    title,
    h("p", "callout warning", advice),
    copyField(title, url + path),
    h("p", "muted fine", "Copy it now: it is not shown again. You can withdraw it with Undo in the log."),
    isLoopback(url) && h("p", "muted fine", sharingAdvice(url)),
    h("div", "row end", done),
  );
}
