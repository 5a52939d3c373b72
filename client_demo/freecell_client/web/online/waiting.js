/** The wait for a quick race. It belongs to the tab, not to a page, so a player can practise meanwhile. */

import { keepAwake } from "../alerts/awake.js";
import { identity, identityEvents } from "../state/identity.js";
import { QuickQueue } from "../state/queue.js";
import { loadForTab, saveForTab } from "../state/storage.js";
import { button, linkButton } from "../ui/controls.js";
import { every, fill, h, setText, within } from "../ui/dom.js";
import { noticeBar } from "../ui/notice-bar.js";
import { navigate, routerEvents } from "../ui/router.js";
import { toast } from "../ui/toast.js";
import { clock, sentence } from "../ui/wording.js";
import { callToMatch, isOnQueuePage } from "./match-call.js";
import { noticeRow } from "./notice-row.js";
import { watchPractice } from "./practice.js";

/** The server keeps a place for this long, which is enough for a reload. */
const PLACE_KEPT_MS = 20_000;

/** Fires `change` when there is news of the queue. */
export const waitEvents = new EventTarget();

const bar = h("div");
/** @type {QuickQueue | null} */
let queue = null;
let life = new AbortController();

/** Whether the server counts this tab among those who wait. */
export const isWaiting = () => Boolean(queue?.wait);

/** Join the queue, unless this tab is in it. */
export function startWaiting() {
  if (queue) return queue;
  stopWaiting();
  const { signal } = (life = new AbortController());
  const search = within(signal);
  const own = (queue = new QuickQueue(search.signal, changed));
  function changed() {
    const { matched, connection } = own;
    waitEvents.dispatchEvent(new Event("change"));
    if (!matched && !connection.failure) return;
    search.abort();
    queue = null;
    if (matched) {
      callToMatch(matched, bar, signal, (isMissed) => {
        stopWaiting();
        if (isOnQueuePage()) navigate("/", { replace: true });
        if (isMissed) showEnd("You missed a race", "No rating has changed.");
      });
    } else if (connection.failure && !signal.aborted) {
      stopWaiting();
      if (!isOnQueuePage()) showEnd("You are out of the queue", sentence(connection.failure.message));
    }
  }
  noticeBar.append(bar);
  showWait(own, search.signal);
  watchPractice(search.signal, () => {
    stopWaiting();
    toast("You are racing, so you have left the queue.");
  });
  keepAwake(signal);
  identityEvents.addEventListener("change", stopWaiting, { signal });
  addEventListener("pagehide", () => saveForTab("waited-until", Date.now()), { signal: search.signal });
  return own;
}

export function stopWaiting() {
  queue = null;
  life.abort();
  fill(bar);
}

/** Carry on after a reload. */
export function resumeWaiting() {
  const until = loadForTab("waited-until", 0);
  saveForTab("waited-until", null);
  if (identity() && Date.now() - until < PLACE_KEPT_MS) startWaiting();
}

/** The queue's own page shows the wait itself. @param {QuickQueue} own @param {AbortSignal} signal */
function showWait(own, signal) {
  const [words, waited] = [h("a", { href: "/quick" }), h("b", { role: "timer" })];
  const leave = button("Leave the queue", stopWaiting, { kind: "quiet small" });
  const row = h("div", "notice-row online calm waiting", h("p", null, words, " ", waited), leave);
  function tick() {
    setText(words, own.connection.state === "reconnecting" ? "Reconnecting…" : "Finding a rival");
    setText(waited, clock(own.waitedMs));
  }
  const place = () => fill(bar, !isOnQueuePage() && row);
  every(250, signal, tick);
  routerEvents.addEventListener("change", place, { signal });
  tick();
  place();
}

/** @param {string} headline @param {string} detail */
function showEnd(headline, detail) {
  const again = linkButton("Wait again", "/quick", { kind: "small" });
  const dismiss = button("Dismiss", stopWaiting, { icon: "close", bare: true, kind: "quiet small" });
  fill(bar, noticeRow("calm", headline, detail, again, dismiss));
}
