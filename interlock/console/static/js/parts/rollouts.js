// The variants of agents: their shares of new runs, and how they do.

import { may, me, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, percent } from "../lib/format.js";
import { ago, button, card, table } from "./basics.js";
import { confirm, field, input, why } from "./dialog.js";

const number = (name, cell, wide) => ({ name, cell, wide, numeric: true });

/** A row for each variant that is served or has a share, and one for its default. */
function rows(agents, rollouts, report) {
  return agents.flatMap(({ name: agent, variants }) => {
    const rollout = rollouts.find((each) => each.agent === agent);
    const shares = new Map(Object.entries(rollout?.shares ?? {}).map(([name, x]) => [name, Number(x)]));
    const names = [...new Set([...variants, ...shares.keys()])];
    if (!names.length) return [];
    shares.set("default", 100 - [...shares.values()].reduce((sum, each) => sum + each, 0));
    const measured = report.agents.find((each) => each.agent === agent)?.variants ?? [];
    return ["default", ...names].map((variant) => ({
      agent,
      variant,
      share: Number((shares.get(variant) ?? 0).toFixed(2)),
      rollout: variant !== "default" && shares.has(variant) && rollout,
      stats: measured.find((each) => each.variant === variant),
    }));
  });
}

const lastChange = ({ rollout }) =>
  rollout && [h("bdi.person", rollout.by), " ", ago(rollout.set_at), rollout.why && [": ", h("bdi", rollout.why)]];

const actions = (row) =>
  row.variant !== "default" &&
  h(
    "div.tools",
    button("Set share", () => setShare(row)),
    row.share > 0 && button("Roll back", () => rollBack(row), { "data-kind": "danger" }),
  );

export function variantTable(agents, rollouts, report) {
  const columns = [
    { name: "Agent", cell: ({ agent }) => h("span.id", agent) },
    { name: "Variant", cell: ({ variant }) => h("span.id", variant) },
    number("New runs", ({ share }) => `${share}%`),
    number("Completed", ({ stats }) => count(stats?.totals.completed ?? 0), true),
    number("Parked", ({ stats }) => count(stats?.totals.parked ?? 0), true),
    number("Denied", ({ stats }) => percent(stats?.denial_rate), true),
    { name: "Last change", wide: true, cell: lastChange },
    may("operate") && me.tenant == null && { name: "Change", cell: actions },
  ];
  const found = rows(agents, rollouts, report);
  const keyOf = ({ agent, variant }) => `${agent} ${variant}`;
  return found.length > 0 && card("Variants", null, table("Variants", columns.filter(Boolean), found, keyOf));
}

async function give({ agent, variant }, share, why) {
  await post("/rollout", {}, { agent, shares: { [variant]: share }, why });
  return `Variant ${variant} now gets ${share}% of the new runs of ${agent}.`;
}

const KEEP = "Runs that have started keep their variant.";

const setShare = (row) =>
  confirm({
    title: `Set the share of ${row.variant}`,
    body: [
      h("p", KEEP),
      field(
        "Percent of new runs",
        input("share", { type: "number", min: 0, max: 100, step: 0.01, value: row.share, required: true }),
      ),
      why(undefined, false),
    ],
    verb: "Set share",
    act: ({ share, why }) => give(row, Number(share), why),
  });

const rollBack = (row) =>
  confirm({
    title: `Roll back ${row.variant}?`,
    body: [h("p", `It gets no new run. ${KEEP}`), why(undefined, false)],
    verb: "Roll back",
    danger: true,
    act: ({ why }) => give(row, 0, why),
  });
