/** The front page's other ways into a race: a bot, a friend's code, and practice. */

import { Refusal, roomCode } from "../../net/protocol.js";
import { practise, raceBot, STRENGTHS } from "../../room/opening.js";
import { chosenDeal } from "../../room/settings.js";
import { load, save } from "../../state/storage.js";
import { button, form, segmented } from "../../ui/controls.js";
import { h } from "../../ui/dom.js";
import { way } from "../../ui/layout.js";
import { navigate } from "../../ui/router.js";

/**
 * @import { Strength } from "../../net/types.js"
 * @import { Named } from "../home.js"
 */

/** @param {Named} named @param {HTMLInputElement} name */
export const otherWays = (named, name) =>
  h("div", "ways", botWay(named), joinWay(named, name), practiceWay(named));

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
    h("div", "joined strengths", choice, button("Race", null)),
  );
  return way("bot", "Race a bot", "It plays at a human pace.", race);
}

/** The path that a code or a link leads to. Throws a Refusal. @param {string} text */
function pathOf(text) {
  const event = /\/(t|trials|seasons|schedules)\/[\w-]+(#\S*)?|\/daily\b/.exec(text);
  if (event) return event[0];
  const code = roomCode(text);
  if (!code) throw new Refusal("not_found", "a room code is like K7QX4M");
  return `/r/${code}`;
}

/** @param {Named} named @param {HTMLInputElement} name */
function joinWay(named, name) {
  const input = h("input", {
    class: "code",
    "aria-label": "Room code",
    placeholder: "Room code",
    autocomplete: "off",
    autocapitalize: "characters",
    spellcheck: "false",
  });
  function join() {
    const path = pathOf(input.value);
    const go = () => navigate(path);
    // It takes no name to look, and a roster's claim link brings its own.
    return name.value.trim() && !path.includes("#claim=") ? named(go)() : go();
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
