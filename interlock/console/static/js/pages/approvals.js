// The approval inbox.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { approvalCard } from "../parts/approval.js";
import { agentFilter, empty, heading, pager } from "../parts/basics.js";

export { changesQueues as hears } from "../parts/story.js";
export const REST_MS = 200;
export const title = () => "Approvals";

export async function load({ agent, after }) {
  const [approvals, agents] = await Promise.all([
    get("/approvals", { agent, after, limit: 25 }),
    get("/agents"),
  ]);
  return { approvals, agents };
}

export const head = (query, data) =>
  heading(
    "Approvals",
    "Calls that wait for a person, oldest first.",
    agentFilter(query, data?.agents),
  );

export const body = (query, { approvals }) => [
  approvals.items.length
    ? approvals.items.map(approvalCard)
    : h(
        "div.card",
        empty("Nothing waits for approval", "A call appears here as soon as a rule asks about it."),
      ),
  pager(query, approvals.next),
];
