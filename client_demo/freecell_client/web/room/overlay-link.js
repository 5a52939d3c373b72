/** Handing a streamer the overlay of a room or a tournament. */

import { about } from "../net/api.js";
import { button, copyField } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";

/** @param {string} code @param {string} kind */
export function overlayButton(code, kind) {
  const path = `/overlay/${code}`;
  const open = async () =>
    openDialog(
      "Stream overlay",
      h("p", "muted", "Live standings on a transparent page. Add this link to OBS as a browser source."),
      copyField("Link to the overlay", (await about()).url + path),
      h("a", { href: path, target: "_blank" }, "Look at it in a new tab"),
    );
  return button("Stream overlay", open, { kind, icon: "screen", key: "overlay" });
}
