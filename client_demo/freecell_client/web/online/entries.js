/** Following the tournaments that a player is in without having entered on this browser, as a qualifier is. */

import { loadInBackground } from "../net/modules.js";
import { followMe, knownMe } from "../state/me.js";

export function followEntries() {
  /** One that they only organise is looked at once, and again if its words change. @type {Set<string>} */
  const seen = new Set();
  followMe(() => {
    for (const { kind, code, text } of knownMe()?.activities ?? []) {
      if (kind !== "tournament" || seen.has(`${code} ${text}`)) continue;
      seen.add(`${code} ${text}`);
      loadInBackground("tournament/auto_join.js").then(
        ({ callWithoutGoing }) => callWithoutGoing(code),
        () => {},
      );
    }
  });
}
