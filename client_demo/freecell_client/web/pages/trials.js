/** The list of time trials. */

import { publicTrials, yourTrials } from "../trial/listing.js";
import { linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { loading, pageHead } from "../ui/layout.js";
import { setTitle } from "../ui/router.js";

/** @param {import("../ui/router.js").Visit} visit */
export async function trialsPage({ el, signal }) {
  setTitle("Time trials");
  fill(el, loading("Loading the trials…"));
  const [current, past] = await Promise.all([
    publicTrials("Now and next", false, "None is open. Create one and it appears here.", signal),
    publicTrials("Closed", true, "None has closed yet.", signal),
  ]);
  const create = linkButton("Create a trial", "/trials/new", { kind: "primary", icon: "plus" });
  const heading = pageHead("Time trials", "The same deals for everyone. Play when it suits you.", create);
  fill(el, h("div", "page narrow", heading, current, yourTrials(), past));
}
