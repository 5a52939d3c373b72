/** The page for a try that may not be shown yet. */

import { refusedAs } from "../net/protocol.js";
import { linkButton } from "../ui/controls.js";
import { notice } from "../ui/layout.js";

/** A try's code is its trial's and twelve hexadecimal digits. @param {string} code */
const trialIn = (code) => /^([A-Z0-9-]+)-[0-9A-F]{12}$/.exec(code.toUpperCase())?.[1];

/** Whether a race was refused because it is a sealed try. @param {unknown} error @param {string} code */
export const isSealed = (error, code) => refusedAs(error, "not_allowed") && trialIn(code) !== undefined;

/** @param {string} code The try's. */
export function sealedNotice(code) {
  return notice(
    "Sealed until the trial closes",
    "This is a try in a time trial, and others may still play its deal. Only its player can enter its room. Its replay and its ghost open at the close.",
    linkButton("Go to the trial", `/trials/${trialIn(code) ?? ""}`, { kind: "primary", icon: "timer" }),
  );
}
