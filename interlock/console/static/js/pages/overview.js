// The fleet at a glance, or one agent.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { compact, cost, count, plural } from "../lib/format.js";
import { link } from "../lib/route.js";
import { agentTable, driftTable, toolTable } from "../parts/agents.js";
import { agentFilter, filter, heading } from "../parts/basics.js";
import { bars } from "../parts/chart.js";
import { seconds, UNITS, WORKING } from "../parts/phases.js";
import { variantTable } from "../parts/rollouts.js";

const HOUR = 3600;
const PERIODS = [
  ["300", "Last 5 minutes"],
  ["900", "Last 15 minutes"],
  ["", "Last hour"],
  [`${24 * HOUR}`, "Last 24 hours"],
  [`${7 * 24 * HOUR}`, "Last 7 days"],
];

export const REST_MS = 1000;
export const title = () => "Overview";
export const hears = (update, { agent }) => !agent || update.agent === agent;

export async function load({ agent, period }, before) {
  const wanted = { agent, period: period || HOUR };
  const [overview, report, agents, rollouts, drift] = await Promise.all([
    get("/stats/overview", wanted),
    get("/stats", wanted),
    get("/agents"),
    get("/rollouts", { agent }),
    // Once for each visit: it is a permutation test.
    agent && (before?.drift ?? get("/stats/compare", wanted)),
  ]);
  return { overview, report, agents, rollouts, drift };
}

export const head = (query, data) =>
  heading(
    "Overview",
    null,
    agentFilter(query, data?.agents),
    filter("Period", "period", query, PERIODS),
  );

const layer = (name, tone, of) => ({ name, tone, of });
const RUNS = [
  layer("Completed", "good", (x) => x.completed),
  layer("Parked", "stop", (x) => x.parked),
  layer("Failed or cancelled", "plain", (x) => x.failed),
];
const CALLS = [
  layer("Passed", "work", (x) => x.tool_calls - x.denials),
  layer("Denied", "stop", (x) => x.denials),
];
const TOKENS = [layer("In and out", "model", (x) => x.tokens)];

export function body({ agent }, { overview, report, agents, rollouts, drift }) {
  const { totals, open_runs: open, approvals_waiting: asked, open_dead_letters: parked } = overview;
  const held = overview.runs_waiting + overview.runs_in_outages;
  const working = WORKING.reduce((sum, { phase }) => sum + open[phase], open.pending) - held;
  const resting = [
    `${count(open.awaiting_input)} waiting for a user`,
    overview.runs_waiting > 0 && `${count(overview.runs_waiting)} on hold, paused or pending`,
    overview.runs_in_outages > 0 && `${count(overview.runs_in_outages)} waiting out an outage`,
  ].filter(Boolean);
  const unpriced = totals.unpriced > 0 && `${plural(totals.unpriced, "call")} with no price`;
  const price = [Number(totals.cost) > 0 && `cost ${cost(totals.cost)}`, unpriced].filter(Boolean);
  const to = (page, more) => link(page, { agent, ...more });
  return [
    h(
      "div.tiles",
      tile("Working now", working, resting.join(", "), to("runs")),
      tile("Approvals", asked, "waiting for a decision", to("approvals"), asked && "wait"),
      tile("Dead letters", parked, "waiting for an operator", to("dead-letters"), parked && "stop"),
      tile(
        "Completed",
        totals.completed,
        `${count(totals.started)} started`,
        to("runs", { phase: "completed" }),
      ),
      tile("Tokens", totals.tokens, price.join(", ") || "in this period"),
    ),
    h(
      "div.pair",
      { "data-key": "charts" },
      bars("Runs", overview, RUNS, compact),
      bars("Time by phase", overview, WORKING, seconds, Object.values(UNITS)),
      bars("Tool calls at the guardrail", overview, CALLS, compact),
      bars("Tokens", overview, TOKENS, compact),
    ),
    agentTable(report.agents),
    variantTable(
      agents.filter(({ name }) => !agent || name === agent),
      rollouts,
      report,
    ),
    drift &&
      report.agents.length === 1 &&
      h("div.pair", toolTable(report.agents[0]), driftTable(drift)),
  ];
}

const tile = (name, value, note, href, tone) =>
  h(
    href ? "a.tile.card" : "div.tile.card",
    { href, "data-key": name, "data-tone": tone || null },
    h("span", name),
    h("strong", value < 10_000 ? count(value) : compact(value)),
    h("small", note),
  );
