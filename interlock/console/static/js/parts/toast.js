// What became of an action. The message follows it until the run rests.

import { get } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { link } from "../lib/route.js";
import { button } from "./basics.js";

const FOLLOW_MS = 120_000;
const LINGER_MS = 10_000;
const AT_ONCE = 4;
const AS_ASKED = ["applied", "returned", "denied"];
const AMISS = ["stopped", "unknown", "expired"];

/**
 * `said` is what was done. `follow(wait)` gives `{ tone, said, moving }` for what has come of it.
 * Only good news goes by itself.
 */
export async function announce({ said, tone = "good", follow }) {
  const [toasts, toast] = [document.querySelector("#toasts"), h("div.notice")];
  const close = button("×", () => toast.remove(), { "aria-label": "Dismiss" });
  function show(now) {
    toast.dataset.tone = tone = now.tone;
    patch(toast, h("div", said, now.said && [" ", now.said]), close);
  }
  show({ tone: follow ? "work" : tone });
  toasts.append(toast);
  if (toasts.childElementCount > AT_ONCE) toasts.firstChild.remove();
  // A browser has few connections to a host, so each request is short.
  for (const end = Date.now() + FOLLOW_MS; follow && toast.isConnected; ) {
    const now = await follow(1).catch((error) => ({
      tone: "wait",
      said: `What became of it is not known. ${error.message}`,
    }));
    show(now);
    if (!now.moving || Date.now() > end) break;
  }
  if (tone === "good") setTimeout(() => toast.remove(), LINGER_MS);
}

export function toneOfOutcome({ call, phase, reason, moving }) {
  if (reason || AMISS.includes(call)) return "stop";
  if (moving) return "work";
  if (call) return AS_ASKED.includes(call) ? "good" : "wait";
  return ["completed", "awaiting_input"].includes(phase) ? "good" : "wait";
}

export function outcomeInWords({ message, run_id: id, step, approval, other_run: other }) {
  const to = (text, page, query) => [" ", h("a", { href: link(page, query) }, text)];
  return [
    message,
    approval && to("See the new approval", "approvals", { id: approval }),
    other && to("See the run that made it", "run", { id: other }),
    !approval && to("See the run", "run", { id, step }),
  ];
}

const following = (read) => async (wait) => {
  const outcome = await read(wait);
  return { tone: toneOfOutcome(outcome), said: outcomeInWords(outcome), moving: outcome.moving };
};

export const ofRun = (id) => following((wait) => get("/run/outcome", { run_id: id, wait }));

export const ofApproval = (id) =>
  following((wait) => get(`/approvals/${encodeURIComponent(id)}/outcome`, { wait }));

export const ofLetter = (letter) =>
  following(async (wait) => (await get("/dead-letters/outcomes", { letter, wait }))[0]);
