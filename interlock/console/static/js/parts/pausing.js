// Pausing tool calls, and resuming them.

import { get, me, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { plural, words } from "../lib/format.js";
import { runLink } from "./basics.js";
import { confirm, field, input, why } from "./dialog.js";

export const covered = ({ writes, tool, agent, tenant }) =>
  [
    writes ? "all writes" : "all tool calls",
    tool != null && `of ${tool}`,
    agent != null && `by ${agent}`,
    tenant != null && `for tenant ${tenant || "(none)"}`,
  ]
    .filter(Boolean)
    .join(" ");

function choice(name, all, names) {
  const options = [...new Set(names)].map((each) => h("option", { value: each }, each));
  return h("select", { name }, h("option", { value: "" }, all), options);
}

export async function pause() {
  const agents = await get("/agents").catch(() => []);
  confirm({
    title: "Pause tool calls",
    body: [
      h("p", "Once this is confirmed, no call that matches begins, on any worker. Runs wait."),
      why("This is shown on every run that the pause stops."),
      field("Agent", choice("agent", "All agents", agents.map(({ name }) => name))),
      field("Tool", choice("tool", "All tools", agents.flatMap(({ tools }) => tools).sort())),
      me.tenant == null && field("Tenant (optional)", input("tenant"), "If empty: all tenants."),
      h("label.check", h("input", { type: "checkbox", name: "writes" }), "Let reads go on"),
    ],
    verb: "Pause",
    danger: true,
    async act({ agent, tool, tenant, writes, why }) {
      const scope = { agent: agent || null, tool: tool || null, tenant: tenant?.trim() || null };
      const done = await post("/pause", {}, { ...scope, writes: Boolean(writes), why });
      const begun = done.in_flight.map((write) =>
        h("li", h("code.tool", write.tool), " in ", runLink(write.run_id), `: ${words(write.status)}`),
      );
      return {
        tone: begun.length || done.warnings.length ? "wait" : "good",
        said: [
          `Paused ${covered(done.pause)}. `,
          begun.length ? ["These writes had begun:", h("ul", begun)] : "No write was in flight.",
          done.warnings.map((warning) => h("p", warning)),
        ],
      };
    },
  });
}

export function resume(pause) {
  const { agent, tool, tenant, writes } = pause;
  confirm({
    title: `Resume ${covered(pause)}?`,
    body: [
      h("p", "The runs that wait go on, the longest waiting first. Each call is checked again."),
      field("Runs a second", input("pace", { type: "number", min: 0.001, step: "any", value: 10 })),
      why(undefined, false),
    ],
    verb: "Resume",
    async act({ pace, why }) {
      const body = { agent, tool, tenant, writes, why, per_second: Number(pace || 10) };
      const { pause: lifted, still_in_force: others } = await post("/resume", {}, body);
      const rest = others.length ? ` Still in force: ${plural(others.length, "other pause")}.` : "";
      return `Resumed ${covered(lifted)}. ${plural(lifted.waiting, "run")} had waited.${rest}`;
    },
  });
}
