/** The front page: every way into a race, and the rooms that are open now. */

import { about } from "../net/api.js";
import { Refusal, roomCode } from "../net/protocol.js";
import { roomList, unfinishedRace } from "../room/listing.js";
import { hostRoom, practise, raceBot, STRENGTHS } from "../room/opening.js";
import { chosenDeal, settingsFields } from "../room/settings.js";
import { identity, identityEvents } from "../state/identity.js";
import { load, save } from "../state/storage.js";
import { cardFace } from "../table/face.js";
import { tournamentsTeaser } from "../tournament/listing.js";
import { dailyPanel } from "../trial/daily.js";
import { button, field, form, segmented } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { way } from "../ui/layout.js";
import { leadersTeaser } from "../ui/leaders.js";
import { claimName, nameInput, requireName } from "../ui/naming.js";
import { ownRating } from "../ui/ratings.js";
import { navigate, setTitle } from "../ui/router.js";

/**
 * @import { Strength } from "../net/types.js"
 * @import { Visit } from "../ui/router.js"
 */

/** @param {Visit} visit */
export function homePage({ el, signal }) {
  setTitle("");
  const name = nameInput();
  /** Whatever is in the name field counts, without a click of its own. @param {() => unknown} work */
  const named = (work) => async () => (await requireName(name.value)) && work();
  const quick = button(
    "Quick race",
    named(() => navigate("/quick")),
    { kind: "primary large quick", icon: "bolt" },
  );
  const create = button(
    "Create a room",
    named(() => hostRoom({})),
    { kind: "large", icon: "plus" },
  );
  const naming = form("hero-name", () => claimName(name).then(() => quick.focus()), field("Your name", name));
  const hideNaming = () => (naming.hidden = identity() !== null);
  identityEvents.addEventListener("change", hideNaming, { signal });
  hideNaming();

  const hero = h(
    "section",
    "felt hero",
    h(
      "div",
      "stack",
      h("h1", null, "Same deal.", h("br"), h("em", null, "Who is fastest?")),
      h("p", "lead", "Race friends or strangers at FreeCell. The first to bring all 52 cards home wins."),
      naming,
      h(
        "div",
        "row",
        quick,
        create,
        button("Room settings", () => openSettings(named), { kind: "quiet large", icon: "sliders" }),
      ),
      ownRating(),
    ),
    h("div", "fan", [39, 42, 44, 49, 3].map(cardFace)),
  );
  const ways = h("div", "ways", botWay(named), joinWay(), practiceWay(named));
  fill(
    el,
    h(
      "div",
      "page home",
      unfinishedRace(),
      hero,
      dailyPanel(named, signal),
      ways,
      roomList(signal),
      h("div", "halves", leadersTeaser(), tournamentsTeaser()),
    ),
  );
}

/** @typedef {(work: () => unknown) => () => Promise<unknown>} Named */

/** @param {Named} named */
async function openSettings(named) {
  const fields = settingsFields((await about()).limits.max_racers);
  function submit() {
    const { settings, seated } = fields.read();
    return named(() => hostRoom(settings, {}, seated))();
  }
  openDialog(
    "Room settings",
    form("stack", submit, fields.el, button("Create this room", null, { kind: "primary large" })),
  );
}

/** @param {Named} named */
function botWay(named) {
  let strength = load("bot", /** @type {Strength} */ ("easy"));
  const choice = segmented("Strength", STRENGTHS, strength, (chosen) => {
    strength = chosen;
    save("bot", chosen);
  });
  const race = form(
    "",
    named(() => raceBot(strength)),
    h("div", "joined", choice, button("Race", null, { kind: "primary" })),
  );
  return way("bot", "Race a bot", "It plays at a human pace.", race);
}

function joinWay() {
  const input = h("input", {
    class: "code",
    "aria-label": "Room code",
    placeholder: "Room code",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  function join() {
    const path = /\/(t|trials)\/[\w-]+(#\S*)?|\/daily\b/.exec(input.value);
    if (path) return navigate(path[0]);
    const code = roomCode(input.value);
    if (!code) throw new Refusal("not_found", "a room code is like K7QX4M");
    navigate(`/r/${code}`);
  }
  return way(
    "arrow",
    "Join a friend",
    "By a code or a link.",
    form("", join, h("div", "joined", input, button("Join", null))),
  );
}

/** @param {Named} named */
function practiceWay(named) {
  const input = h("input", {
    "aria-label": "Deal to practise",
    placeholder: "Random deal",
    inputmode: "numeric",
    autocomplete: "off",
  });
  function play() {
    const deal = chosenDeal(input);
    return named(() => practise(deal))();
  }
  return way(
    "cards",
    "Practise",
    "Any numbered deal, with hints.",
    form("", play, h("div", "joined", input, button("Deal", null))),
  );
}
