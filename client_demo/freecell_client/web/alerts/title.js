/** Flashing the tab's title. The page may set its own title meanwhile, and that is the one left at the end. */

const FLASH_MS = 1000;

/** The newest is the one shown. @type {Set<{ text: string }>} */
const waiting = new Set();
/** What is flashed now, and the page's title that it covers. @type {{ shown: string, own: string } | null} */
let covered = null;
let timer = 0;

/** Take turns between `text` and the page's title. @param {string} text @param {AbortSignal} signal */
export function flashTitle(text, signal) {
  const entry = { text };
  waiting.add(entry);
  signal.addEventListener("abort", () => {
    waiting.delete(entry);
    restart();
  });
  restart();
}

function restart() {
  clearInterval(timer);
  uncover();
  const newest = [...waiting].at(-1);
  if (!newest) return;
  cover(newest.text);
  timer = setInterval(() => (covered ? uncover() : cover(newest.text)), FLASH_MS);
}

/** @param {string} text */
function cover(text) {
  const own = document.title;
  document.title = `● ${text}`;
  // Read back, because the browser tidies its spaces.
  covered = { shown: document.title, own };
}

function uncover() {
  if (covered?.shown === document.title) document.title = covered.own;
  covered = null;
}
