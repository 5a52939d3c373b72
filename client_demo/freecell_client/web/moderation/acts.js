/**
 * The acts on chat lines, rooms, events, races and reports. Each opens a dialog, and resolves as `actDialog`
 * does. `report` is the id of a report that the act closes.
 */

import { segmented } from "../ui/controls.js";
import { h, setText } from "../ui/dom.js";
import { actDialog, explanation, ONLY_LOGGED, submitButton } from "./act-dialog.js";

/** @import { LineRef, LoggedAct, PlaceKind } from "../net/types.js" */

/** @type {Partial<Record<PlaceKind, string>>} What cancelling does to those that nobody plays in. */
const CANCELLING = {
  schedule: "It opens no more events, and cannot be started again. Those that are open already go on.",
  season: "It ends at once, and nobody gets its title. Its events stay as they are.",
};

/** @param {LineRef} line @param {string} text @param {string | null} [report] */
export function hideLineDialog(line, text, report) {
  return actDialog({
    key: `hide.${line.code}.${line.n}`,
    title: "Hide this line?",
    content: [
      h("blockquote", { class: "quoted", dir: "auto" }, text),
      explanation("It leaves every screen. You can undo this in the log."),
    ],
    readers: "Its author will be shown this reason, but not your name.",
    submit: submitButton("Hide the line"),
    request: (reason) => ({ t: "hide_line", line, reason, report }),
    done: () => "The line is hidden.",
  });
}

/**
 * Unlist or cancel.
 * @param {PlaceKind} kind
 * @param {string} code
 * @param {string | null} [report]
 */
export function placeDialog(kind, code, report) {
  const ways = {
    unlist: {
      verb: `Unlist the ${kind}`,
      look: "primary",
      effect: "It leaves the public lists, and its link still works. You can undo this in the log.",
      done: `The ${kind} is unlisted.`,
    },
    call_off: {
      verb: `Cancel the ${kind}`,
      look: "danger",
      effect: `${CANCELLING[kind] ?? "It ends at once for everyone in it, with no result."} This cannot be undone.`,
      done: `The ${kind} is cancelled.`,
    },
  };
  /** @type {keyof ways} */
  let chosen = "unlist";
  const [effect, submit] = [h("p", { class: "muted", role: "status" }), submitButton("")];

  /** @param {keyof ways} way */
  function choose(way) {
    chosen = way;
    setText(effect, ways[way].effect);
    setText(submit, ways[way].verb);
    submit.className = `button ${ways[way].look}`;
  }
  choose(chosen);
  /** @type {[keyof ways, string][]} */
  const options = [
    ["unlist", "Unlist"],
    ["call_off", "Cancel"],
  ];
  return actDialog({
    key: `place.${kind}.${code}`,
    title: `Unlist or cancel ${kind} ${code}?`,
    content: [segmented("What to do", options, chosen, choose), effect],
    readers: `${kind === "room" ? "Its host" : "Its organisers"} will be shown this reason, but not your name.`,
    submit,
    request: (reason) => ({ t: chosen, kind, code, reason, report }),
    done: () => ways[chosen].done,
  });
}

/** @param {string} code @param {string | null} [report] */
export function voidRaceDialog(code, report) {
  return actDialog({
    key: `void.${code}`,
    title: `Void race ${code}?`,
    content: [
      explanation(
        "It then counts for nobody: ratings and records become what they would have been without it. You can undo this.",
      ),
    ],
    readers: "Everyone who raced in it will be shown this reason, but not your name.",
    submit: submitButton("Void the race"),
    request: (reason) => ({ t: "void_race", code, reason, report }),
    done: () => "The race is void.",
  });
}

/** @param {string} report */
export function closeReportDialog(report) {
  return actDialog({
    key: `close.${report}`,
    title: "Close this report?",
    content: [explanation("It leaves the queue, and nothing else happens. You can undo this in the log.")],
    readers: "Those who complained will be shown this reason, but not your name.",
    submit: submitButton("Close the report", "primary"),
    request: (reason) => ({ t: "close_report", reason, report }),
    done: () => "The report is closed.",
  });
}

/** @param {Pick<LoggedAct, "id" | "by" | "text" | "player" | "path">} act */
export function undoDialog({ id, by, text, player, path }) {
  return actDialog({
    key: `undo.${id}`,
    title: "Undo this?",
    content: [h("blockquote", "quoted", h("bdi", null, by), " ", h("bdi", null, text))],
    readers:
      player || path ? "Those whom it concerns will be shown this reason, but not your name." : ONLY_LOGGED,
    submit: submitButton("Undo it", "primary"),
    request: (reason) => ({ t: "undo", act: id, reason }),
    done: () => "Undone.",
  });
}
