// The list of runs.

import { get, may, me } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capital, cost, count, duration, words } from "../lib/format.js";
import { link, refine } from "../lib/route.js";
import { agentFilter, ago, button, empty, filter, heading, pager } from "../parts/basics.js";
import { phaseBadge, runLink, table } from "../parts/basics.js";
import { machineTable } from "../parts/machine.js";
import { start } from "../parts/steering.js";

const STARTED = [
  ["", "Any time"],
  ["1", "Last hour"],
  ["24", "Last 24 hours"],
  ["168", "Last 7 days"],
];

export const REST_MS = 200;
export const title = () => "Runs";
export const hears = (update, { agent }) =>
  update.event_type === "transition" && (!agent || update.agent === agent);

export async function load({ agent, phase, tenant, prefix, hours, after }, before) {
  const since = hours > 0 ? new Date(Date.now() - hours * 3600_000).toJSON() : null;
  const [runs, agents, machine] = await Promise.all([
    get("/runs", { agent, phase, tenant, prefix, since, after }),
    before?.agents.length ? before.agents : get("/agents"),
    machineTable(),
  ]);
  return { runs, agents, machine };
}

export function head(query, data) {
  const phases = (data?.machine.phases ?? []).map((phase) => [phase, capital(phase)]);
  const box = (label, name) =>
    h("input", {
      type: "search",
      placeholder: label,
      "aria-label": label,
      "data-key": name,
      spellcheck: "false",
      value: query[name] ?? "",
      oninput: (event) => refine({ [name]: event.target.value, after: null }),
    });
  const startable = may("start") && data?.agents.length > 0;
  return [
    heading(
      "Runs",
      null,
      startable && button("Start a run", () => start(data.agents), { "data-kind": "primary" }),
    ),
    h(
      "search.tools",
      box("Id begins with", "prefix"),
      agentFilter(query, data?.agents),
      filter("Phase", "phase", query, [["", "All phases"], ...phases]),
      filter("Started", "hours", query, STARTED),
      me.tenant == null && box("Tenant", "tenant"),
      isFiltered(query) && h("a", { href: link("runs") }, "Clear filters"),
    ),
  ];
}

const isFiltered = (query) => Object.values(query).some(Boolean);

function standing({ phase, reason, failure }) {
  const why = reason ? words(reason) : phase === "failed" && failure?.type;
  return [phaseBadge(phase), why && h("small.why", { "data-wide": true }, why)];
}

const COLUMNS = [
  { name: "Run", cell: (run) => runLink(run.id) },
  { name: "Phase", cell: standing },
  { name: "Agent", wide: true, cell: (run) => run.agent },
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
  { name: "Started", numeric: true, cell: (run) => ago(run.created_at) },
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
