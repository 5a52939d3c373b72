/** Where an invitation's link lands. The invitation is kept for the next new name, wherever that is typed. */

import { readCommunity } from "../state/community.js";
import { identity, keepInvitation, keptInvitation } from "../state/identity.js";
import { fill, h } from "../ui/dom.js";
import { notice, panel } from "../ui/layout.js";
import { namedForm } from "../ui/naming.js";
import { navigate, setTitle, takeSecret } from "../ui/router.js";

/** @param {import("../ui/router.js").Visit} visit */
export async function joinPage({ el, signal }) {
  const [given, current] = [takeSecret("invitation"), identity()];
  if (given) keepInvitation(given);
  if (current) {
    return void fill(
      el,
      notice("You are in already", `This browser is ${current.name}, who needs no invitation.`),
    );
  }
  const { name, rules } = await readCommunity();
  if (signal.aborted) return;
  setTitle("Join");
  const card = h(
    "section",
    "felt showcase",
    h(
      "div",
      "title",
      keptInvitation() && h("p", "eyebrow", "You are invited"),
      h("h1", null, "Join ", h("bdi", null, name)),
    ),
    h("p", "lead", "Choose the name that your rivals will see."),
    namedForm("Join", () => navigate("/", { replace: true })),
  );
  fill(el, h("div", "page narrow", card, rules && panel("Community rules", h("p", "plain-text", rules))));
}
