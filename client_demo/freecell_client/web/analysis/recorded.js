/** Fetching a recorded race's analysis, which the server works out over a few answers. */

import { readAnalysis } from "../net/analysis.js";
import { refusedAs } from "../net/protocol.js";

/** @import { RaceAnalysis } from "../net/types.js" */

const FIRST_PAUSE_MS = 1000;
const LONGEST_PAUSE_MS = 10_000;

/**
 * Tell `received` each answer until one is complete. Rejects with a Refusal that waiting will not mend.
 * @param {string} code
 * @param {AbortSignal} signal
 * @param {(analysis: RaceAnalysis) => void} received
 */
export async function followAnalysis(code, signal, received) {
  for (let pause = FIRST_PAUSE_MS; !signal.aborted; pause = Math.min(LONGEST_PAUSE_MS, pause * 1.3)) {
    const analysis = document.hidden ? null : await readAnalysis(code).catch(passing);
    if (signal.aborted) return;
    if (analysis) received(analysis);
    if (analysis?.complete) return;
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/** Null if it is worth asking again. @param {unknown} error */
function passing(error) {
  if (!refusedAs(error, "unreachable", "unavailable", "limit")) throw error;
  return null;
}
