// Polls the hub, but never while the tab is hidden, and never twice at once.

const PERIOD_MS = 2000;

let hurried = false;
let wake = () => {};

/** Brings the next round forward, as after a change. */
export function pollNow() {
  hurried = true;
  wake();
}

/** @param {() => Promise<void>} round */
export async function keepPolling(round) {
  document.addEventListener("visibilitychange", pollNow);
  for (;;) {
    hurried = false;
    if (!document.hidden) await round().catch(reportError);
    if (hurried) continue;
    await new Promise((resolve) => {
      wake = () => resolve(null);
      setTimeout(wake, PERIOD_MS);
    });
  }
}
