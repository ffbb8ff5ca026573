// One dead letter: what went wrong, and what can be done.

import { may } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, words } from "../lib/format.js";
import { ago, badge, facts, runLink, table } from "./basics.js";
import { actionButtons } from "./redrive.js";
import { asWritten, gist } from "./story.js";
import { inline } from "./value.js";

/** By reason. docs/runbook.md says more. */
export const ADVICE = {
  outcome_unknown:
    "A write may or may not have been applied. Look for it at the target, then say which.",
  retries_exhausted: "Every attempt failed for a passing cause. Retry when the target is back.",
  dependency_down:
    "A breaker stayed open. When the dependency is back, retry one run: the others follow.",
  blocked:
    "Another run holds the same write, or this one queued for too long. Clear that, then retry.",
  fixation:
    "The model was rejected again and again. Mend the rule and retry, edit the call, or skip it.",
  no_progress:
    "The model repeats calls whose results do not change. Retry if something has changed since.",
  limit_reached: "The run used its steps or a budget. If it is making progress, retry with more.",
  verification_failed:
    "The tool ran, but its result did not pass verification. A write counts as applied.",
  tool_failed:
    "A read was refused or raised an error. Mend the credentials or the code, then retry.",
  model_failed:
    "The provider rejected the request for good. Mend the key, quota or model, then retry.",
  model_refused: "The model refused. A retry asks again, with today's instructions.",
  hook_failed: "A rule or another hook failed, and nothing ran. Mend it, deploy, then retry.",
  definition_changed:
    "A deploy removed or changed the agent or its tool. Deploy it again, then retry.",
  duplicate_effect:
    "A write landed after it was declared not applied. Reverse the extra one at the target.",
  internal_error: "This is a bug in Interlock: please report the traceback. A retry is safe.",
};

const ATTEMPTS = [
  { name: "Attempt", cell: (x) => count(x.number) },
  { name: "Started", wide: true, cell: (x) => ago(x.started_at) },
  {
    name: "Took",
    wide: true,
    cell: (x) => duration(x.ended_at && Date.parse(x.ended_at) - Date.parse(x.started_at)),
  },
  { name: "Outcome", cell: (x) => words(x.ending ?? "in flight") },
  { name: "Error", cell: (x) => gist(x.error ?? {}) },
];

export function letterRow(letter) {
  const { detail, call, error } = letter.snapshot;
  return h(
    "article.letter",
    { "data-key": letter.id, "aria-label": `Dead letter of ${letter.run_id}` },
    h(
      "div.gist",
      h(
        "p.title",
        runLink(letter.run_id),
        call?.may_have_landed && badge("May have been applied", "wait"),
        h("small", letter.agent, " · ", ago(letter.created_at)),
      ),
      call && h("p.called", h("code.tool", call.tool), " ", inline(asWritten(call.arguments))),
      h("p.detail", detail),
      error && h("p.quiet", gist(error)),
    ),
    h(
      "div.tools",
      may("operate") ? actionButtons(letter) : h("small", "Acting needs the role operate."),
    ),
    h("details", h("summary", "Snapshot"), snapshot(letter)),
  );
}

function snapshot({ id, snapshot: kept }) {
  const { call, budget, attempts, error, principal } = kept;
  const code = (text) => text && h("code", text);
  return h(
    "div.stack",
    facts({
      Letter: id,
      Stopped: `in step ${kept.step}, ${words(kept.phase)}`,
      Effect: call?.effect,
      "Idempotency key": code(call?.idempotency_key),
      Result: code(call?.result),
      Budget:
        budget &&
        `${words(budget.budget)}: ${budget.spent} of ${budget.limit} ${budget.measure} spent`,
      Requester: principal.id,
      Tenant: principal.tenant,
      Model: kept.model,
      "Agent version": code(kept.agent_version),
      Worker: code(kept.worker),
      Trace: code(kept.trace_id),
    }),
    attempts.length > 0 && table("Attempts", ATTEMPTS, attempts, (each) => each.number),
    error?.traceback && h("pre", error.traceback.trimEnd()),
  );
}
