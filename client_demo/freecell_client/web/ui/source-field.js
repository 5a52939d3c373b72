/** The fields that choose the earlier event or season from which a new event takes its entrants. */

import { read } from "../net/api.js";
import { Refusal } from "../net/protocol.js";
import { attempt, field } from "./controls.js";
import { fill, h } from "./dom.js";

/** @typedef {{ kind: string, code: string }} Source */

/** By kind, the first word of its page's path. @type {Record<string, string>} */
const PATHS = { tournament: "t", trial: "trials", season: "seasons" };
const TYPING_MS = 300;

/** From a link, or a reference such as `trial:K7QX4M`. @param {string} text @returns {Source | null} */
function sourceIn(text) {
  const [, word, code] = /(?:^|\/)([a-z]+)[:/]([a-z0-9-]{4,})\/?(?:[?#].*)?$/i.exec(text.trim()) ?? [];
  const kind = Object.keys(PATHS).find((each) => [each, PATHS[each]].includes(word?.toLowerCase()));
  return kind ? { kind, code: code.toUpperCase() } : null;
}

/** How many it offers to take. */
export const QUALIFYING_COUNTS = [2, 3, 4, 6, 8, 10, 12, 16, 24, 32, 48, 64, 128];

/**
 * It begins with the source that the address names as `?from=`, if there is one.
 * @param {ReturnType<typeof import("./setting-fields.js").settingFields>} fields
 * @param {string} outcome A sentence on what becomes of those who qualify.
 * @param {() => void} chosen Called when there comes to be a source.
 */
export function sourceField({ setting, pick, showWhatApplies }, outcome, chosen) {
  const given = sourceIn(new URLSearchParams(location.search).get("from") ?? "");
  const link = h("input", { inputmode: "url", autocomplete: "off", spellcheck: "false", oninput: retype });
  const named = h("p", { class: "source", role: "status", hidden: true });
  let source = given;
  let [timer, hasGroups] = [0, false];

  /** @param {Event} event */
  function retype(event) {
    const hadOne = source !== null;
    [source, hasGroups, el.open] = [sourceIn(link.value), false, true];
    named.hidden = true;
    clearTimeout(timer);
    timer = setTimeout(lookUp, TYPING_MS);
    // A draft that is put back has its own answer to who may enter.
    if (source && !hadOne && event.isTrusted) chosen();
    showWhatApplies();
  }

  async function lookUp() {
    const wanted = source;
    if (!wanted) return;
    const { kind, code } = wanted;
    /** @param {import("./dom.js").Child[]} words */
    const say = (...words) => wanted === source && (fill(named, words).hidden = false);
    async function name() {
      const { settings } = await read(`/api/${kind}s/${code}`);
      if (wanted !== source) return;
      hasGroups = Boolean(settings.groups);
      const title = h("a", { href: `/${PATHS[kind]}/${code}` }, h("bdi", null, settings.name));
      const who = hasGroups ? `The best ${settings.advance} of each group in` : "The best of";
      say(`${who} the ${kind} `, title, ` ${outcome}`);
      showWhatApplies();
    }
    await attempt(name, (problem) => say(h("span", "problem", problem)));
  }

  function reference() {
    if (source) return `${source.kind}:${source.code}`;
    if (!link.value.trim()) return null;
    throw new Refusal("malformed", "paste the whole link of the earlier tournament, trial or season");
  }

  const el = h(
    "details",
    { open: given !== null },
    h("summary", null, "Take players from an earlier event or a season"),
    h(
      "div",
      "stack",
      setting("qualify_from", h("div", "stack", !given && field("Its link", link), named), reference),
      pick(
        "qualify_top",
        "How many qualify",
        QUALIFYING_COUNTS,
        8,
        String,
        () => source !== null && !hasGroups,
      ),
    ),
  );
  if (given) {
    chosen();
    lookUp();
  }
  return { el, kind: () => source?.kind ?? null, given: given?.code ?? "" };
}
