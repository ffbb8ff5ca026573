// Open dead letters, grouped by cause.

import { get, getPage, may } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capital, count } from "../lib/format.js";
import { varied } from "../lib/route.js";
import { agentFilter, ago, button, empty, heading, pager } from "../parts/basics.js";
import { ADVICE, letterRow } from "../parts/letter.js";
import { retryAll } from "../parts/retry_all.js";

const OF_EACH_CAUSE = 3;

export { changesQueues as hears } from "../parts/story.js";
export const REST_MS = 300;
export const title = () => "Dead letters";

export async function load({ agent, cause, after }) {
  const [causes, letters, agents] = await Promise.all([
    get("/dead-letters/causes", { agent, cause, limit: 500, examples: OF_EACH_CAUSE }),
    cause && getPage("/dead-letters", { agent, cause, after, limit: 25 }),
    get("/agents"),
  ]);
  return { causes, letters, agents };
}

export const head = (query, data) =>
  heading(
    "Dead letters",
    "Runs that cannot go on without an operator, by cause.",
    query.cause && h("a.button", { href: varied({ cause: null, after: null }) }, "All causes"),
    agentFilter(query, data?.agents),
  );

export function body(query, { causes, letters }) {
  if (!causes.length) {
    const title = query.cause ? "No dead letter has this cause now" : "No dead letters";
    return h(
      "div.card",
      empty(title, "A run that cannot go on is parked here, and loses nothing."),
    );
  }
  if (!letters) return causes.map((each) => group(query, each, each.examples));
  // The filter may be a reason, which several causes share.
  const of = Map.groupBy(letters.items, (letter) => letter.cause);
  return [
    causes.map((each) => of.has(each.cause) && group(query, each, of.get(each.cause))),
    pager(query, letters.next),
  ];
}

function group(query, { cause, count: size, reasons, oldest_at: oldest }, shown) {
  const bulk = may("operate") && size > 1 && shown.some((x) => x.actions.includes("retry"));
  return h(
    "section.cause.card",
    { "data-key": cause, "aria-label": cause },
    h(
      "header",
      h(
        "div",
        h(
          "h2.title",
          h("span.tally", { "data-tone": "stop" }, count(size)),
          reasons.map(capital).join(", "),
          h("code.quiet", cause),
        ),
        h("p.detail", ADVICE[reasons[0]]),
      ),
      h(
        "div.tools",
        h("small", "Oldest ", ago(oldest)),
        bulk && button("Retry all", () => retryAll(cause, query.agent)),
      ),
    ),
    shown.map(letterRow),
    !query.cause &&
      shown.length < size &&
      h("footer", h("a", { href: varied({ cause }) }, `Show all ${count(size)}`)),
  );
}
