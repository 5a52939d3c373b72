/** What goes on across pages: being online, invitations and their answers, and the wait for a quick race. */

import { showAnswers } from "./answers.js";
import { showIncoming } from "./incoming.js";
import { stayOnline } from "./presence.js";
import { resumeWaiting } from "./waiting.js";

/** Call it once, after the shell is drawn. */
export function startOnline() {
  showIncoming();
  showAnswers();
  stayOnline();
  resumeWaiting();
}
