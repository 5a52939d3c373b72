/** One player's results in a trial, deal by deal. */

import { button, linkButton } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { dataTable } from "../ui/layout.js";
import { playerPath, tag } from "../ui/people.js";
import { openDisqualifying, openGranting } from "./organiser-dialogs.js";
import { resultWords } from "./wording.js";

/** @param {import("../state/trial.js").Trial} t @param {import("../net/types.js").TrialStanding} standing */
export function openPlayer(t, { name, results }) {
  const { phase, own } = t.info;
  const rows = results.map((result) => [
    h(
      "span",
      "who",
      `Deal ${result.index}`,
      result.granted > 0 && tag("Granted try", "warn"),
      result.struck > 0 && tag(`${result.struck} struck`, "warn"),
      result.interrupted && tag("Interrupted", "warn"),
    ),
    result.tries,
    phase === "closed" ? h("a", { href: `/r/${result.race}` }, resultWords(result)) : resultWords(result),
  ]);
  const { el } = dataTable(
    [
      ["Deal", "grow"],
      ["Tries", "number muted"],
      ["Result", "number"],
    ],
    rows,
  );
  /** @param {string} label @param {typeof openGranting} open */
  const act = (label, open) =>
    button(
      label,
      () => {
        dialog.close();
        open(t, name);
      },
      { kind: "small" },
    );
  const actions = h(
    "div",
    "row",
    linkButton("Their page", playerPath(name), { kind: "small", icon: "user" }),
    own?.organiser && phase === "open" && act("Grant a try…", openGranting),
    own?.organiser && phase !== "cancelled" && act("Disqualify…", openDisqualifying),
  );
  const note =
    results.some(({ interrupted }) => interrupted) &&
    h("p", "muted fine", "Interrupted: the server was out during their latest try.");
  const struck =
    results.some((result) => result.struck) &&
    h("p", "muted fine", "A struck try counts as failed: it was won too fast, or a moderator voided it.");
  const dialog = openDialog(name, el, note, struck, actions);
}
