// The ledger: which run made which write.

import { get, getPage, me } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { link } from "../lib/route.js";
import { agentFilter, ago, empty, filter, heading, pager } from "../parts/basics.js";
import { runLink, searchBox, table } from "../parts/basics.js";
import { inline } from "../parts/value.js";
import { writeBadge } from "../parts/writes.js";

export const REST_MS = 1000;
export const title = () => "Writes";
export const hears = (update) => update.tool_name != null;

export async function load({ tool, key, agent, tenant, after }, before) {
  const [writes, agents] = await Promise.all([
    getPage("/effects", { tool, key: key?.trim(), agent, tenant, after }),
    before?.agents.length ? before.agents : get("/agents"),
  ]);
  return { writes, agents };
}

const isFiltered = (query) => Object.values(query).some(Boolean);

export function head(query, data) {
  const tools = new Set(data?.agents.flatMap((agent) => agent.tools).sort());
  return [
    heading("Writes", "Those that were applied or may have been, newest first."),
    h(
      "search.tools",
      searchBox("Order id or other key", "key", query),
      filter("Tool", "tool", query, [["", "All tools"], ...[...tools].map((x) => [x, x])]),
      agentFilter(query, data?.agents),
      me.tenant == null && searchBox("Tenant", "tenant", query),
      isFiltered(query) && h("a", { href: link("writes") }, "Clear filters"),
    ),
  ];
}

const COLUMNS = [
  {
    name: "Write",
    cell: ({ tool, arguments: given }) =>
      h("p.call", h("code.tool", tool), " ", given ? inline(given) : h("small", "pruned")),
  },
  { name: "Status", cell: writeBadge },
  { name: "Run", cell: (write) => runLink(write.run_id, write.step) },
  { name: "Tenant", wide: true, cell: (write) => write.tenant || "–" },
  { name: "Sent", numeric: true, wide: true, cell: (write) => ago(write.created_at) },
];

export function body(query, { writes }) {
  const none = isFiltered(query)
    ? empty("No write matches", "A key must be a whole value, such as A17 and not A1.")
    : empty("No writes yet", "A call appears here as soon as it is sent to its target.");
  return [
    h(
      "div.list.writes.card",
      writes.items.length ? table("Writes", COLUMNS, writes.items, (write) => write.key) : none,
    ),
    pager(query, writes.next),
  ];
}
