/** Keeping the screen from going to sleep. */

/** Until `signal` aborts, where the browser can. @param {AbortSignal} signal */
export function keepAwake(signal) {
  if (signal.aborted || !navigator.wakeLock) return;
  /** @type {WakeLockSentinel | null} */
  let lock = null;
  let isAsking = false;

  async function take() {
    if (document.hidden || isAsking || (lock && !lock.released)) return;
    isAsking = true;
    // A browser refuses when the battery is low, and Safari does until there is a tap.
    lock = await navigator.wakeLock.request("screen").catch(() => null);
    isAsking = false;
    if (signal.aborted) release();
  }
  const release = () => lock?.release().catch(() => {});

  // The browser takes the lock away whenever the tab is hidden.
  document.addEventListener("visibilitychange", take, { signal });
  addEventListener("click", take, { signal });
  signal.addEventListener("abort", release);
  take();
}

/**
 * A function that turns `keepAwake` on and off. It is off for good once `signal` aborts.
 * @param {AbortSignal} signal
 * @returns {(isOn: boolean) => void}
 */
export function awakeSwitch(signal) {
  /** @type {AbortController | null} */
  let awake = null;
  signal.addEventListener("abort", () => awake?.abort());
  return (isOn) => {
    if (isOn && !awake && !signal.aborted) {
      awake = new AbortController();
      keepAwake(awake.signal);
    } else if (!isOn) {
      awake?.abort();
      awake = null;
    }
  };
}
