/** What goes on across pages: being online, invitations and their answers, notices, and the wait for a quick race. */

import { followAccount, showNotices } from "./account.js";
import { showAnswers } from "./answers.js";
import { followEntries } from "./entries.js";
import { showIncoming } from "./incoming.js";
import { stayOnline } from "./presence.js";
import { resumeWaiting } from "./waiting.js";

/** Call it once, after the shell is drawn. */
export function startOnline() {
  showIncoming();
  showAnswers();
  showNotices();
  followAccount();
  followEntries();
  stayOnline();
  resumeWaiting();
}
