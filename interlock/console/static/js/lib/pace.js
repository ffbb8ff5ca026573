// Doing things often enough, and no more.

export const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));

/**
 * A function that starts `work` at once, or if it ran lately, once more after a rest. The rest
 * grows with the time that the work took, so open consoles do not add to a slow server's load.
 */
export function paced(work, restMs) {
  let [busy, wanted] = [false, false];
  return async () => {
    wanted = true;
    if (busy) return;
    busy = true;
    try {
      while (wanted) {
        wanted = false;
        const began = performance.now();
        await work();
        await sleep(Math.min(10_000, Math.max(restMs, 2 * (performance.now() - began))));
      }
    } finally {
      busy = false;
    }
  };
}
