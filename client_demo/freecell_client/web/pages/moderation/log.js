/** The moderators' log. */

import { readLog } from "../../net/moderation.js";
import { h } from "../../ui/dom.js";
import { panel } from "../../ui/layout.js";
import { pagedList } from "./paged.js";
import { actRow } from "./parts.js";

/** @param {AbortSignal} signal */
export function logTab(signal) {
  return pagedList(
    readLog,
    ({ acts }, refresh) =>
      panel(
        "Every act, newest first",
        h(
          "ul",
          "rows",
          acts.map((act) => actRow(act, refresh)),
        ),
      ),
    signal,
  );
}
