/** The lasting address of the daily deal, which leads to today's trial. */

import { readDaily } from "../net/trials.js";
import { fill } from "../ui/dom.js";
import { loading } from "../ui/layout.js";
import { navigate } from "../ui/router.js";

/** @param {import("../ui/router.js").Visit} visit */
export async function dailyPage({ el, signal }) {
  fill(el, loading("Finding today's deal…"));
  const { trial } = await readDaily();
  if (!signal.aborted) navigate(`/trials/${trial}`, { replace: true });
}
