// The approval inbox, those that were decided, or with `id` the one that a link names.

import { get, getPage } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { link } from "../lib/route.js";
import { approvalCard } from "../parts/approval.js";
import { agentFilter, empty, filter, heading, pager } from "../parts/basics.js";
import { changesQueues } from "../parts/story.js";

const KINDS = [
  ["", "Waiting"],
  ["1", "Decided"],
];

export const REST_MS = 200;
export const title = () => "Approvals";
export const hears = (update, _, data) =>
  changesQueues(update) ||
  Boolean(data?.approvals.items.some((each) => each.run_id === update.run_id));

const only = async (id) => ({ items: [await get(`/approvals/${encodeURIComponent(id.trim())}`)] });

export async function load({ id, agent, decided, after }) {
  const [approvals, agents] = await Promise.all([
    id ? only(id) : getPage("/approvals", { agent, decided, after, limit: 25 }),
    get("/agents"),
  ]);
  return { approvals, agents };
}

export const head = (query, data) =>
  query.id
    ? heading("Approval", query.id, h("a", { href: link("approvals") }, "All that wait"))
    : heading(
        "Approvals",
        query.decided
          ? "What was decided and what became of it, latest first."
          : "Calls that wait for a person, oldest first.",
        filter("Status", "decided", query, KINDS),
        agentFilter(query, data?.agents),
      );

function none({ decided, agent }) {
  if (decided) return empty("No approval has been decided", agent && `That is, of ${agent}.`);
  const title = agent ? `Nothing of ${agent} waits for approval` : "Nothing waits for approval";
  return empty(title, "A call appears here as soon as it needs approval.");
}

export const body = (query, { approvals }) => [
  approvals.items.length ? approvals.items.map(approvalCard) : h("div.card", none(query)),
  pager(query, approvals.next),
];
