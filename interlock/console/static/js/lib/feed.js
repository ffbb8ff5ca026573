// The event stream. It is read with fetch, because EventSource cannot send a token.

import { request } from "./api.js";
import { parse } from "./json.js";
import { sleep } from "./pace.js";

const SILENCE_MS = 40_000; // the server speaks at least every 15 s
const RETRY_MS = 2000;

/**
 * Calls `hear(update)` for each event and `connected(yes)` for each change of the connection.
 * Nothing is replayed after a gap, so whoever is told yes reads afresh.
 */
export async function follow(hear, connected) {
  let stop;
  // A browser opens six connections to a host for all of its tabs, so hidden ones let go.
  document.addEventListener("visibilitychange", () => document.hidden && stop?.abort());
  for (;;) {
    while (document.hidden) {
      await new Promise((shown) => {
        document.addEventListener("visibilitychange", shown, { once: true });
      });
    }
    stop = new AbortController();
    try {
      for await (const update of updates(stop, () => connected(true))) hear(update);
    } catch (error) {
      if (!["AbortError", "TypeError"].includes(error.name) && !("status" in error)) throw error;
    }
    if (document.hidden) continue;
    connected(false);
    await sleep(RETRY_MS);
  }
}

async function* updates(stop, opened) {
  const response = await request("/feed", {}, { signal: stop.signal });
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  opened();
  let rest = "";
  for (;;) {
    const silence = setTimeout(() => stop.abort(), SILENCE_MS);
    const { value, done } = await reader.read().finally(() => clearTimeout(silence));
    if (done) return;
    const frames = (rest + value).split("\n\n");
    rest = frames.pop();
    for (const frame of frames) {
      const [first, data] = frame.split("\n");
      if (first.startsWith("id:") && data) yield parse(data.slice("data:".length));
    }
  }
}
