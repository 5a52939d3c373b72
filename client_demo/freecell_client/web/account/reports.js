/** Reporting something to the moderators. */

import { askAsPlayer } from "../state/hosting.js";
import { button, field, form } from "../ui/controls.js";
import { openDialog } from "../ui/dialog.js";
import { h } from "../ui/dom.js";
import { requireName } from "../ui/naming.js";
import { toast } from "../ui/toast.js";

/**
 * @import { ChatLine, LineRef, PlaceKind, Racer, Report } from "../net/types.js"
 * @import { Child } from "../ui/dom.js"
 */

/**
 * @param {string} title
 * @param {() => Omit<Report, "t" | "reason">} subject
 * @param {Child} [context] What goes above the reason.
 */
async function openReport(title, subject, context) {
  if (!(await requireName())) return;
  const reason = h("textarea", { rows: 3, maxlength: 500, autofocus: true });
  async function send() {
    await askAsPlayer({ t: "report", ...subject(), reason: reason.value });
    dialog.close();
    toast("Reported. You will be told when a moderator has dealt with it.");
  }
  const dialog = openDialog(
    title,
    form(
      "stack",
      send,
      context,
      field("What is wrong?", reason),
      h("p", "muted fine", "Moderators see your name and this reason. Whoever it is about does not."),
      button("Send the report", null, { kind: "primary" }),
    ),
  );
}

/** @param {{ id: string, name: string }} player */
export const reportPlayer = ({ id, name }) =>
  openReport(`Report ${name}`, () => ({ about: "player", player: id }));

/** @param {ChatLine} said */
export const quotedLine = ({ text }) => h("blockquote", "said-line", h("bdi", null, text));

/** @param {LineRef} line @param {ChatLine} said */
export const reportLine = (line, said) =>
  openReport("Report this line", () => ({ about: "line", line }), quotedLine(said));

/** @param {PlaceKind} kind @param {string} code */
export const reportPlace = (kind, code) => openReport(`Report this ${kind}`, () => ({ about: kind, code }));

/** @param {string} code @param {Racer[]} racers */
export function reportRace(code, racers) {
  const options = racers.map(({ player, name }) => h("option", { value: player }, name));
  const who = h("select", null, h("option", { value: "" }, "The whole race"), options);
  return openReport(
    "Report this race",
    () => ({ about: "room", code, player: who.value || null }),
    racers.length > 0 && field("Who is it about?", who),
  );
}
