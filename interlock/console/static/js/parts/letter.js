// One dead letter: what went wrong, and what can be done.

import { get, may } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, words } from "../lib/format.js";
import { link } from "../lib/route.js";
import { ago, badge, button, facts, runLink, table } from "./basics.js";
import { confirm } from "./dialog.js";
import { actionButtons } from "./redrive.js";
import { asWritten, detailOf, gist } from "./story.js";
import { announce } from "./toast.js";
import { fields, inline, isCut } from "./value.js";

/** By reason. docs/operate/runbook.md says more. */
export const ADVICE = {
  outcome_unknown:
    "A write may or may not have been applied. Check the target, then say whether it was.",
  retries_exhausted: "The call has used all of its attempts. Retry when the cause is gone.",
  dependency_down:
    "A target or a model stayed down. When it is back, retry one run: the others follow.",
  blocked:
    "Another run has begun the same write, or this one queued for too long. Fix that, then retry.",
  fixation:
    "The model was rejected again and again. Fix the guard and retry, edit the call, or skip it.",
  no_progress:
    "The model repeats calls whose results do not change. Retry if something has changed since.",
  limit_reached: "The run used its steps or a budget. If it is making progress, retry with more.",
  verification_failed:
    "The tool ran, but its result did not pass verification. A write counts as applied.",
  tool_failed:
    "A read was refused or raised an error. Fix the credentials or the code, then retry.",
  model_failed:
    "The provider rejected the request. Fix the API key, the quota or the model, then retry.",
  model_refused: "The model refused. A retry asks again, with the current instructions.",
  hook_failed: "A guard or another hook failed, and nothing ran. Fix it, deploy, then retry.",
  definition_changed:
    "A deploy removed or changed the agent or its tool. Deploy it again, then retry.",
  duplicate_effect:
    "A write was applied after it was declared not applied. Reverse any extra one at the target.",
  conflicting_outcome:
    "A target has contradicted the recorded outcome of a call. Check there which is true.",
  repeated_refusal:
    "An agent that calls a gateway keeps being refused. Look at that agent, and at the rule.",
  journal_behind:
    "The journal was restored from a backup that lacks steps of this run. Check the targets.",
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
  const { call, error, phase } = letter.snapshot;
  const step = letter.step + (!call && phase === "reasoning"); // the one that was to begin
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
        h("small", h("a", { href: link("run", { id: letter.run_id, step }) }, `Step ${step}`)),
      ),
      call && h("p.called", h("code.tool", call.tool), " ", inline(asWritten(call.arguments))),
      h("p.detail", detailOf(letter.snapshot)),
      error && h("p.quiet.called", gist(error)),
      isCut([call, error]) && button("Read all", () => readAll(letter), { class: "plain" }),
    ),
    h(
      "div.tools",
      may("operate") ? actionButtons(letter) : h("small", "Acting needs the role operate."),
    ),
    h("details", h("summary", "Snapshot"), snapshot(letter)),
  );
}

async function readAll({ run_id: id }) {
  try {
    const { call, error } = (await get("/dead-letter", { run_id: id, full: true })).snapshot;
    confirm({
      title: `Dead letter of ${id}`,
      body: [
        call && [h("h3", "Arguments"), fields(asWritten(call.arguments))],
        error && [h("h3", "Error"), h("pre", gist(error))],
        call?.result && [h("h3", "Result"), h("pre", call.result)],
      ],
    });
  } catch (error) {
    announce({ said: error.message, tone: "stop" });
  }
}

function snapshot({ id, snapshot: kept }) {
  const { call, budget, attempts, error, principal } = kept;
  const code = (text) => text && h("code", text);
  return h(
    "div.stack",
    facts({
      "Dead letter": id,
      Stopped: `in step ${kept.step}, ${words(kept.phase)}`,
      Effect: call?.effect,
      "Idempotency key": code(call?.idempotency_key),
      Result: call?.result && h("p.called", code(call.result)),
      Budget:
        budget &&
        `${words(budget.budget)}: ${budget.spent} of ${budget.limit} ${budget.measure} spent`,
      Principal: principal.id,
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
