/** Whose runs of a deal are watched as one race. The address keeps them, by name. */

import { Refusal, refusedAs } from "../net/protocol.js";
import { readTrial } from "../net/trials.js";
import { button, field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { tag } from "../ui/people.js";
import { navigate } from "../ui/router.js";
import { resultWords } from "./wording.js";

/** @import { DealResult, TrialInfo, TrialStanding } from "../net/types.js" */

const MOST_PICKED = 8;
const USUALLY_PICKED = 4;

/** @param {TrialStanding} row Of someone who played this deal. @param {number} index */
export const resultOn = (row, index) =>
  /** @type {DealResult} */ (row.results.find((each) => each.index === index));

/** @param {TrialStanding[]} rows */
const distinct = (rows) => [...new Map(rows.map((row) => [row.player, row])).values()];

/** Null if nobody of that name has a place on the deal. @param {TrialInfo} info @param {number} index @param {string} name */
async function rowOf({ trial, standings }, index, name) {
  const listed = standings.find((row) => row.name === name);
  if (listed) return listed;
  try {
    return (await readTrial(trial, { index, player: name })).standings[0] ?? null;
  } catch (error) {
    if (!refusedAs(error, "not_found", "bad_name")) throw error;
    return null;
  }
}

/**
 * Those in the address, or else the leaders and you.
 * @param {TrialInfo} info As it was read for this deal.
 * @param {number} index
 * @param {TrialStanding | null} own
 */
export async function pickedRows(info, index, own) {
  const names = new URLSearchParams(location.search).getAll("player").slice(0, MOST_PICKED);
  const named = (await Promise.all(names.map((name) => rowOf(info, index, name)))).flatMap(
    (row) => row ?? [],
  );
  if (named.length) return distinct(named);
  const others = info.standings.filter(({ player }) => player !== own?.player);
  return own ? [own, ...others.slice(0, USUALLY_PICKED - 1)] : others.slice(0, USUALLY_PICKED);
}

/** @param {TrialStanding[]} rows */
export const pickQuery = (rows) => `?${new URLSearchParams(rows.map(({ name }) => ["player", name]))}`;

/**
 * @param {TrialInfo} info As it was read for this deal.
 * @param {number} index
 * @param {TrialStanding[]} picked
 * @param {TrialStanding | null} own
 */
export function openPicker(info, index, picked, own) {
  const list = h("div", "compare picker");
  const input = h("input", { autocomplete: "off", spellcheck: "false", maxlength: 200 });
  /** By player. @type {Map<string, { row: TrialStanding, box: HTMLInputElement }>} */
  const offered = new Map();

  /** @param {TrialStanding} row @param {boolean} checked */
  function offer(row, checked) {
    const box = offered.get(row.player)?.box ?? h("input", { type: "checkbox" });
    box.checked = checked;
    if (offered.has(row.player)) return box;
    offered.set(row.player, { row, box });
    const who = h(
      "span",
      "who",
      h("bdi", "name", row.name),
      row.player === own?.player && tag("You", "you"),
      row.bot && tag("Program"),
    );
    list.append(
      h(
        "label",
        "check",
        box,
        h("span", "place", row.place),
        who,
        h("span", "score", resultWords(resultOn(row, index))),
      ),
    );
    return box;
  }

  async function add() {
    const row = input.value.trim() && (await rowOf(info, index, input.value.trim()));
    if (!row) throw new Refusal("not_found", "nobody of that name has played this deal");
    offer(row, true).scrollIntoView({ block: "nearest" });
    input.value = "";
  }

  function watch() {
    const rows = [...offered.values()].filter(({ box }) => box.checked).map(({ row }) => row);
    if (!rows.length || rows.length > MOST_PICKED) {
      throw new Refusal("malformed", `pick 1 to ${MOST_PICKED} players`);
    }
    navigate(location.pathname + pickQuery(rows), { replace: true });
  }

  const known = distinct([...info.standings, ...picked, ...(own ? [own] : [])]);
  for (const row of known.sort((a, b) => (a.place ?? 0) - (b.place ?? 0))) {
    offer(
      row,
      picked.some(({ player }) => player === row.player),
    );
  }
  openDialog(
    `Pick up to ${MOST_PICKED} players`,
    list,
    info.total > known.length &&
      form("", add, h("div", "joined at-end", field("Someone else, by name", input), button("Add", null))),
    form("stack", watch, button("Watch them race", null, { kind: "primary large", icon: "play" })),
  );
}
