/** The list of tournaments. */

import { publicTournaments, yourTournaments } from "../tournament/listing.js";
import { linkButton } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { loading, pageHead } from "../ui/layout.js";
import { setTitle } from "../ui/router.js";

/** @param {import("../ui/router.js").Visit} visit */
export async function tournamentsPage({ el, signal }) {
  setTitle("Tournaments");
  fill(el, loading("Loading the tournaments…"));
  const [current, past] = await Promise.all([
    publicTournaments("Now and next", false, "None is planned. Create one and it appears here.", signal),
    publicTournaments("Finished", true, "None has finished yet.", signal),
  ]);
  const create = linkButton("Create a tournament", "/t/new", { kind: "primary", icon: "plus" });
  const heading = pageHead(
    "Tournaments",
    "Rooms open, results count and brackets fill by themselves.",
    create,
  );
  fill(el, h("div", "page narrow", heading, current, yourTournaments(), past));
}
