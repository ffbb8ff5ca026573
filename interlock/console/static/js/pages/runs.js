// The list of runs.

import { get, getPage, may, me } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capital, cost, count, duration } from "../lib/format.js";
import { link, refine } from "../lib/route.js";
import { agentFilter, ago, button, empty, filter, heading, pager } from "../parts/basics.js";
import { runLink, searchBox, table } from "../parts/basics.js";
import { machineTable } from "../parts/machine.js";
import { standing } from "../parts/standing.js";
import { start } from "../parts/start.js";

const STARTED = [
  ["", "Any time"],
  ["1", "Last hour"],
  ["24", "Last 24 hours"],
  ["168", "Last 7 days"],
  ["range", "Between…"],
];

const KINDS = [
  ["", "Real and dry runs"],
  ["false", "Real runs"],
  ["true", "Dry runs"],
];

export const REST_MS = 200;
export const title = () => "Runs";
export const hears = (update) => ["transition", "operator"].includes(update.event_type);

// The address holds a time in UTC, so that a link means the same to everyone.
const inUtc = (local) => new Date(local).toJSON();
const asLocal = (utc) =>
  utc && new Date(Date.parse(utc) - new Date(utc).getTimezoneOffset() * 60_000).toJSON()?.slice(0, 16);

function range({ hours, since, until }) {
  if (hours > 0) return { since: new Date(Date.now() - hours * 3600_000).toJSON() };
  return hours === "range" ? { since, until } : {};
}

export async function load(query, before) {
  const { agent, phase, tenant, requester, prefix, dry_run, after } = query;
  const [runs, agents, machine] = await Promise.all([
    getPage("/runs", { agent, phase, tenant, requester, prefix, dry_run, after, ...range(query) }),
    before?.agents.length ? before.agents : get("/agents"),
    machineTable(),
  ]);
  return { runs, agents, machine };
}

export function head(query, data) {
  const phases = (data?.machine.phases ?? []).map((phase) => [phase, capital(phase)]);
  const time = (label, name) =>
    h(
      "label.check",
      { "data-key": name },
      label,
      h("input", {
        type: "datetime-local",
        value: asLocal(query[name]) ?? "",
        onchange: (event) => refine({ [name]: inUtc(event.target.value), after: null }),
      }),
    );
  const startable = may("start") && data?.agents.length > 0;
  return [
    heading(
      "Runs",
      null,
      startable && button("Start a run", () => start(data.agents), { "data-kind": "primary" }),
    ),
    h(
      "search.tools",
      searchBox("Id begins with", "prefix", query),
      searchBox("Principal", "requester", query),
      agentFilter(query, data?.agents),
      filter("Phase", "phase", query, [["", "All phases"], ...phases]),
      filter("Kind", "dry_run", query, KINDS),
      filter("Started", "hours", query, STARTED),
      query.hours === "range" && [time("From", "since"), time("To", "until")],
      me.tenant == null && searchBox("Tenant", "tenant", query),
      isFiltered(query) && h("a", { href: link("runs") }, "Clear filters"),
    ),
  ];
}

const isFiltered = (query) => Object.values(query).some(Boolean);

const COLUMNS = [
  { name: "Run", cell: (run) => runLink(run.id) },
  { name: "Phase", cell: standing },
  { name: "Agent", wide: true, cell: (run) => run.agent },
  { name: "Principal", wide: true, cell: (run) => run.principal.id || "–" },
  { name: "Tenant", wide: true, cell: (run) => run.principal.tenant || "–" },
  { name: "Steps", numeric: true, wide: true, cell: (run) => count(run.steps) },
  {
    name: "Tokens",
    numeric: true,
    wide: true,
    cell: (x) => count(x.input_tokens + x.output_tokens),
  },
  { name: "Cost", numeric: true, wide: true, cell: (run) => cost(run.cost) },
  {
    name: "Took",
    hint: "From its start to its latest change",
    numeric: true,
    wide: true,
    cell: (run) => duration(Date.parse(run.updated_at) - Date.parse(run.created_at)),
  },
  { name: "Started", numeric: true, wide: true, cell: (run) => ago(run.created_at) },
];

export function body(query, { runs }) {
  const none = isFiltered(query)
    ? empty("No run matches", "Change or clear the filters.")
    : empty("No runs yet", "Start one with ", h("code", "interlock run AGENT INPUT"), ".");
  return [
    h(
      "div.list.card",
      runs.items.length ? table("Runs", COLUMNS, runs.items, (run) => run.id) : none,
    ),
    pager(query, runs.next),
  ];
}
