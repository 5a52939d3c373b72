/** Correcting a result, having a match replayed or reinstating a player, after a preview of what that changes. */

import { Refusal, refusedAs } from "../net/protocol.js";
import { attempt, button, form, newId } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { fill, h } from "../ui/dom.js";
import { tag } from "../ui/people.js";
import { toast } from "../ui/toast.js";
import { ordering } from "./ordering.js";
import { pairing, verdict } from "./wording.js";

/**
 * @import { Amend, Dropped, Match, Reinstate, Voids } from "../net/types.js"
 * @import { Tournament } from "../state/tournament.js"
 * @typedef {{ order?: number[], draw?: boolean }} Change With neither, the match is replayed.
 */

/** @param {Tournament} t @param {Match} match */
export function openReplayOrder(t, match) {
  const detail = h(
    "p",
    "muted",
    pairing(t, match),
    " starts again, on new deals. Its games so far are struck out.",
  );
  /** @type {Amend} */
  const request = { t: "amend", match: match.id };
  amendment(t, request, `Replay ${match.id}?`, detail, "Replay the match", `${match.id} starts again.`)({});
}

const WHY = {
  removed: "Left the list",
  absent: "Absent",
  withdrawn: "Withdrew",
  disqualified: "Disqualified",
};

/** @param {Tournament} t */
export async function openDropped(t) {
  const { entrants } = /** @type {Dropped} */ (await t.ask({ t: "dropped" }));
  const rows = entrants.map(({ entrant, name, why }) => {
    const choose = () => {
      dialog.close();
      openReinstating(t, entrant, name);
    };
    const act = button("Reinstate", choose, { kind: "small" });
    act.setAttribute("aria-label", `Reinstate ${name}`);
    return h("li", null, h("span", "who", h("bdi", "name", name), tag(WHY[why])), act);
  });
  const dialog = openDialog(
    "Reinstate a player",
    rows.length ? h("ul", "rows", rows) : h("p", "muted", "Nobody has been removed or has withdrawn."),
  );
}

/** @param {Tournament} t @param {number} entrant @param {string} name */
export function openReinstating(t, entrant, name) {
  const words = t.isSigningUp
    ? "They get their place on the list back."
    : "What they lost by being out is played after all, unless it is listed below as standing. Games that had ended before then stand.";
  /** @type {Reinstate} */
  const request = { t: "reinstate", entrant };
  amendment(t, request, `Reinstate ${name}?`, h("p", "muted", words), "Reinstate", `${name} is back in.`)({});
}

/** @param {Tournament} t @param {Match} match */
export function openCorrection(t, match) {
  const players = [...match.slots]
    .sort((a, b) => (a.place ?? 1e6) - (b.place ?? 1e6))
    .flatMap((slot) => t.entrant(slot.entrant) ?? []);
  const choice = h("div", "stack");
  const propose = amendment(
    t,
    { t: "amend", match: match.id },
    `Result of ${match.id}`,
    choice,
    "Save the result",
    `The result of ${match.id} is saved.`,
  );
  if (match.stage === "heat") {
    const rule = match.advance === 1 ? "The first wins." : `The first ${match.advance} go on.`;
    const list = ordering(players, "Place", (order) => propose({ order }));
    fill(choice, h("p", "muted", `Put the racers in their finishing order. ${rule}`), list.el);
    propose({ order: list.order() });
    return;
  }
  const name = newId();
  /** @param {Node | string} label @param {Change} change */
  const option = (label, change) =>
    h("label", "option", h("input", { type: "radio", name, onchange: () => propose(change) }), label);
  fill(
    choice,
    h(
      "fieldset",
      "choice choices",
      h("legend", null, "Who won?"),
      players.map((player) => option(h("bdi", "name", player.name), { order: [player.entrant] })),
      t.isLeague && option("A draw", { draw: true }),
    ),
  );
}

/**
 * Opens the dialog, and gives the function that previews a change in it.
 * @param {Tournament} t
 * @param {Amend | Reinstate} request
 * @param {string} title
 * @param {HTMLElement} content
 * @param {string} verb
 * @param {string} outcome What is said once it is done.
 */
function amendment(t, request, title, content, verb, outcome) {
  const preview = h("div", { class: "preview", role: "status" });
  const save = Object.assign(button(verb, null, { kind: "danger" }), { disabled: true });
  /** @type {{ change: Change, voids: Voids | null }} */
  let proposal = { change: {}, voids: null };
  /** @param {Change} change @param {string[] | null} confirm */
  const ask = async (change, confirm) =>
    /** @type {Voids} */ (await t.ask({ ...request, ...change, confirm }));

  /** @param {Change} change */
  function propose(change) {
    const own = (proposal = { change, voids: /** @type {Voids | null} */ (null) });
    save.disabled = true;
    const look = async () => {
      own.voids = await ask(change, null);
      if (own !== proposal) return;
      fill(preview, consequences(t, own.voids));
      save.disabled = false;
    };
    return attempt(look, (problem) => own === proposal && fill(preview, h("p", "problem", problem)));
  }

  async function submit() {
    const { change, voids } = proposal;
    if (!voids) return;
    const done = await ask(change, voids.matches).catch(async (error) => {
      if (!refusedAs(error, "stale")) throw error;
      await propose(change);
      throw new Refusal("stale", "play has moved on, so look again at what this voids");
    });
    dialog.close();
    const said = [
      outcome,
      done.matches.length > 0 && `It voided ${howMany(done.matches)}.`,
      done.reopens && "The tournament is open again.",
    ];
    toast(said.filter(Boolean).join(" "));
  }

  const actions = h(
    "div",
    "row end",
    button("Go back", () => dialog.close()),
    save,
  );
  const dialog = openDialog(title, form("stack", submit, content, preview, actions));
  return propose;
}

/** @param {string[]} ids */
const howMany = (ids) => (ids.length === 1 ? "1 match" : `${ids.length} matches`);

/** @param {Match} match */
function stateOf(match) {
  if (match.status === "done") return verdict(match).toLowerCase() || "finished";
  return match.begun ? "under way" : match.race ? "room open" : "between games";
}

/** @param {Tournament} t @param {Voids} voids */
function consequences(t, { matches, reopens, effects }) {
  const seen =
    effects.length > 0 &&
    h(
      "ul",
      "effects",
      effects.map((effect) => h("li", null, effect)),
    );
  if (!matches.length && !reopens) {
    const words = "No other match is voided. A season or a later stage that counts this one follows.";
    return [seen, !t.isSigningUp && h("p", "callout", words)];
  }
  const rows = matches
    .flatMap((id) => t.match(id) ?? [])
    .map((match) =>
      h(
        "li",
        null,
        h("b", null, `${match.title} · ${match.id}`),
        h("span", null, pairing(t, match), `, ${stateOf(match)}`),
      ),
    );
  const voids = h(
    "div",
    "voids",
    reopens && h("p", null, "This reopens the tournament."),
    rows.length > 0 && [h("p", null, `This voids ${howMany(matches)}:`), h("ul", null, rows)],
  );
  return [seen, voids];
}
