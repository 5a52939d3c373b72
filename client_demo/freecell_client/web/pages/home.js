/**
 * The front page. This is its hero alone, which is a visitor's first load and so imports little.
 * The rest is in `home/`, and is loaded after the first paint.
 */

import { loadInBackground, needModule } from "../net/modules.js";
import { identity, identityEvents } from "../state/identity.js";
import { cardFace } from "../table/face.js";
import { button } from "../ui/controls.js";
import { fill, h } from "../ui/dom.js";
import { nameForm, nameInput, requireName } from "../ui/naming.js";
import { navigate, setTitle } from "../ui/router.js";

/**
 * @import { Visit } from "../ui/router.js"
 * @typedef {(work: () => unknown) => () => Promise<unknown>} Named Gets the player a name first.
 */

/** @param {Visit} visit */
export function homePage({ el, signal }) {
  setTitle("");
  const name = nameInput();
  /** Whatever is in the name field counts, without a click of its own. @type {Named} */
  const named = (work) => async () => (await requireName(name.value)) && work();
  const quick = button(
    "Quick race",
    named(() => navigate("/quick")),
    { kind: "primary large quick", icon: "bolt" },
  );
  const create = button(
    "Create a room",
    named(async () => (await needModule("room/opening.js")).hostRoom({})),
    { kind: "large", icon: "plus" },
  );
  const settings = button(
    "Room settings",
    async () => (await needModule("pages/home/settings-dialog.js")).openSettings(named),
    { kind: "quiet large", icon: "sliders" },
  );
  const naming = nameForm("hero-name", name, () => quick.focus());
  const hideNaming = () => (naming.hidden = identity() !== null);
  identityEvents.addEventListener("change", hideNaming, { signal });
  hideNaming();

  const [facts, below] = [h("div", "hero-facts"), h("div", "below-hero")];
  const hero = h(
    "section",
    "felt hero",
    h(
      "div",
      "stack",
      h("h1", null, "Same deal.", h("br"), h("em", null, "Who is fastest?")),
      h("p", "lead", "Race friends or strangers at FreeCell. The first to bring all 52 cards home wins."),
      naming,
      h("div", "row", quick, create, settings),
      facts,
    ),
    h("div", "fan", [39, 42, 44, 49, 3].map(cardFace)),
  );
  fill(el, h("div", "page home", hero, below));

  async function drawRest() {
    /** @type {typeof import("./home/sections.js") | null} */
    const sections = await loadInBackground("pages/home/sections.js").catch(() => null);
    if (signal.aborted) return;
    if (sections) return sections.drawSections({ facts, below, name, named }, signal);
    const reload = button("Reload", () => location.reload(), { kind: "small" });
    fill(below, h("p", "callout", "The rest of this page needs a reload.", reload));
  }
  // A hidden tab is not painted.
  if (document.hidden) drawRest();
  else requestAnimationFrame(() => setTimeout(drawRest));
}
