// The statistics of agents and their tools.

import { h } from "../lib/dom.js";
import { capital, compact, cost, count, duration, percent, plural } from "../lib/format.js";
import { varied } from "../lib/route.js";
import { badge, card, empty, table } from "./basics.js";
import { legend, split } from "./chart.js";
import { seconds, WORKING } from "./phases.js";

const number = (name, hint, cell, wide) => ({ name, hint, cell, wide, numeric: true });

function bottleneck({ totals, bottleneck: phase }) {
  const slowest = WORKING.find((each) => each.phase === phase);
  if (!slowest) return "–";
  const all = WORKING.reduce((sum, each) => sum + each.of(totals), 0);
  return badge(`${slowest.name} ${Math.round((100 * slowest.of(totals)) / all)}%`, slowest.tone);
}

const AGENTS = [
  { name: "Agent", cell: ({ agent }) => h("a.id", { href: varied({ agent }) }, agent) },
  {
    name: "Time by phase",
    wide: true,
    cell: ({ totals }) =>
      split(
        WORKING.map((each) => ({ ...each, value: each.of(totals) })),
        seconds,
      ),
  },
  { name: "Bottleneck", hint: "The working phase that took the most time", cell: bottleneck },
  number("Completed", null, (x) => count(x.totals.completed)),
  number("Run p50", "Of completed runs, waits included", (x) => duration(x.run_ms?.p50), true),
  number("Run p95", "Of completed runs, waits included", (x) => duration(x.run_ms?.p95), true),
  number("Denied", "Of tool calls", (x) => percent(x.denial_rate), true),
  number("Verified", "Of results and outputs", (x) => percent(x.verification_rate), true),
  number(
    "Tokens/run",
    "The mean of completed runs",
    (x) => compact(x.run_tokens && Math.round(x.run_tokens.mean)),
    true,
  ),
  number("Cost/run", "The mean of completed runs", (x) => cost(x.run_cost), true),
  number(
    "Idle",
    "Tokens spent on steps that changed nothing",
    (x) => percent(x.idle_token_share),
    true,
  ),
];

const TOOLS = [
  { name: "Tool", cell: ({ tool }) => h("span.id", { title: tool }, tool) },
  number("Calls", null, (x) => count(x.tool_calls)),
  number("Denied", "Of calls", (x) => percent(x.denial_rate)),
  number("Errors", "Of attempts", (x) => percent(x.error_rate)),
  number("Verified", "Of results", (x) => percent(x.verification_rate), true),
  ...["p50", "p95", "p99"].map((p) =>
    number(p, "Of attempts", (x) => duration(x.latency_ms?.[p]), p !== "p95"),
  ),
];

export const agentTable = (agents) =>
  card(
    "Agents",
    agents.length > 0 && legend(WORKING),
    agents.length
      ? table("Agents", AGENTS, agents, (each) => each.agent)
      : empty("No agent worked in this period", "Choose a longer one, or start a run."),
  );

export const toolTable = ({ tools }) =>
  card(
    "Tools",
    null,
    tools.length
      ? table("Tools", TOOLS, tools, (each) => each.tool)
      : empty("No tool was called in this period"),
  );

const amount = (side) => (measure) =>
  (["steps", "tokens"].includes(measure.name) ? count : percent)(measure[side]);

const MEASURES = [
  { name: "Measure", cell: ({ name }) => capital(name) },
  number("Before", null, amount("before")),
  number("Now", null, amount("after")),
  number(
    "Change",
    "For the tool mix, the share of calls that moved",
    (x) => percent(x.change),
    true,
  ),
  {
    name: "Verdict",
    cell: (x) => (x.drifted ? badge("Drift", "stop") : h("span.quiet", "Steady")),
  },
];

export function driftTable({ before, after, measures }) {
  const sides = `${plural(after.runs, "run")} of this period against ${count(before.runs)} of the week before`;
  return card(
    "Drift",
    measures.length > 0 && sides,
    measures.length
      ? table("Drift", MEASURES, measures, (each) => each.name)
      : empty("Too few runs to compare", `${sides}.`),
  );
}
