// One event, told as a sentence.

import { h } from "../lib/dom.js";
import { count, words } from "../lib/format.js";
import { parse } from "../lib/json.js";
import { runLink } from "./basics.js";
import { HIDDEN, inline, prose } from "./value.js";

const OUTPUT_TOOL = "final_result";

const ENDINGS = {
  ok: "succeeded",
  rejected: "was rejected, and changed nothing",
  unavailable: "found its target unavailable",
  unsent: "was never sent",
  transient: "met a transient error",
  timeout: "timed out",
  lost: "was lost with its worker",
  too_long: "was too long for the model",
  client_error: "got a client error",
  broken: "raised an error",
};
const FINDINGS = {
  found: "was found at its target",
  not_found: "was not found at its target",
  not_applied: "was not applied, and no longer can be",
  error: "could not be looked up",
};
const DECISIONS = {
  retry: "retried the run",
  edit: "edited the call",
  resolve: "stated that the call was applied",
  not_applied: "stated that the write was not applied",
  skip: "skipped the call",
  abort: "aborted the run",
};
const ENDS = { completed: "good", failed: "stop", cancelled: "plain" };

const told = (who, tone, what, ...details) => ({ who, tone, what, details });
const name = (text) => h("code.tool", text);
const person = (text) => h("bdi.person", text);
const quote = (text) => text && h("q", prose(text));
export const gist = (got) => [got.type, got.message].filter(Boolean).join(": ");

/** `{ who, tone, what, details }`, or nothing for an event that only clutters the story. */
export function tell(event) {
  const tool = event.tool_name && name(event.tool_name);
  return TELLERS[event.event_type]?.(event.input_payload, event.output_payload, tool, event);
}

const failure = (who) => (_, got, tool) =>
  told(
    who,
    got.outcome === "ok" ? "work" : "wait",
    [`Attempt ${got.attempt} `, tool && ["of ", tool, " "], ENDINGS[got.outcome]],
    gist(got),
    "result" in got && inline(got.result),
  );

const TELLERS = {
  transition(given, { to, delta }) {
    if (given.trigger === "started") {
      return told("Run", "plain", "Started", given.input && inline(given.input));
    }
    if (to === "awaiting_input") return told("Run", "user", "Waits for a message");
    if (to in ENDS) return told("Run", ENDS[to], `Ended as ${to}`, delta.failure?.message);
  },
  message(given, got) {
    if (got.status === "refused") return told("User", "stop", "A message was refused", got.why);
    if (given.close) return told("User", "user", "Closed the conversation");
    return told("User", "user", "Wrote", quote(given.text));
  },
  model_attempt: (_, got) => got.attempt > 1 && told("Model", "plain", `Attempt ${got.attempt}`),
  model_reply(_, { text, calls = [], flaw, input_tokens, output_tokens }) {
    const tools = calls.filter((call) => call.tool !== OUTPUT_TOOL);
    const names = tools.map((call, place) => [place ? ", " : "", name(call.tool)]);
    const what = tools.length ? ["Proposed ", names] : "Answered";
    const tokens = `${count(input_tokens + output_tokens)} tokens`;
    return told(
      "Model",
      flaw ? "wait" : "model",
      [flaw ? `Gave a reply that cannot be used (${words(flaw)})` : what, h("small", tokens)],
      quote(text),
      ...calls.map((call) => call.arguments !== HIDDEN && inline(asWritten(call.arguments))),
    );
  },
  model_error: failure("Model"),
  compaction: (_, got) => told("Model", "plain", `No longer sees steps to ${got.through_step}`),
  fork: (_, got) => told("Run", "plain", ["Forked ", runLink(got.of_run), ` at step ${got.at_step}`]),
  verdict(_, got, tool) {
    const shadows = (got.shadow ?? []).map((each) => `In shadow, ${each.rule}: ${each.verdict}`);
    const ruled = (tone, what, ...why) => told("Guardrail", tone, what, ...why, ...shadows);
    if (got.verdict === "allow") return ruled("good", ["Allowed ", tool]);
    if (got.verdict === "ask") {
      const reasons = got.reasons.map((each) => each.message);
      return ruled("wait", ["Asked for approval of ", tool], ...reasons);
    }
    if (got.verdict === "repeat") {
      const first = [`It was done in step ${got.of_step} of `, runLink(got.of_run)];
      return ruled("wait", ["Did not run ", tool, " again"], first);
    }
    const problems = got.fields.map((each) => `${each.field}: ${each.problem}`);
    const rule = h("small", got.rule ?? got.error);
    return ruled("stop", ["Denied ", tool, rule], got.message, ...problems);
  },
  approval(given, got, tool) {
    const tone = { approved: "good", denied: "stop" }[got.status];
    if (!tone) return told("Approval", "plain", ["The request for ", tool, ` is ${got.status}`]);
    const what = [person(got.by), ` ${got.status} `, tool, got.edited && " with changes"];
    return told("Approval", tone, what, got.edited && inline(given), quote(got.why));
  },
  tool_attempt(_, got, tool) {
    if (got.child) return told("Tool", "plain", ["Started ", tool, " as ", runLink(got.child)]);
    const key = got.effect !== "read" && `key ${got.idempotency_key.slice(0, 8)}`;
    const again = got.attempt > 1 && `, attempt ${got.attempt}`;
    return told("Tool", "plain", ["Called ", tool, again, key && h("small", key)]);
  },
  tool_result: (_, got, tool) => told("Tool", "work", [tool, " returned"], inline(got.result)),
  tool_error: failure("Tool"),
  late_outcome: failure("Late word"),
  reconciliation: (_, got, tool) =>
    told(
      "Reconcile",
      got.outcome === "found" ? "work" : "wait",
      ["The call of ", tool, ` ${FINDINGS[got.outcome]}`],
      "result" in got ? inline(got.result) : gist(got),
    ),
  verification(_, got, tool, { verified }) {
    const subject = tool ? ["the result of ", tool] : "the output";
    if (verified) return told("Validation", "good", ["Verified ", subject]);
    return told("Validation", "stop", ["Could not verify ", subject], gist(got));
  },
  dead_letter(_, got) {
    const what = got.reason === "duplicate_effect" ? "Raised an alarm" : "Parked";
    return told("Dead letter", "stop", `${what}: ${words(got.reason)}`, got.detail);
  },
  operator: (given, got) =>
    told(
      "Operator",
      "user",
      [person(got.by), ` ${DECISIONS[got.action] ?? words(got.action)}`],
      given && inline(given),
      quote(got.why),
    ),
};

/** A model's arguments are text, and not always JSON. */
export function asWritten(value) {
  try {
    return typeof value === "string" ? parse(value) : value;
  } catch {
    return value;
  }
}

/** Whether an approval or a dead letter may have come or gone. */
export const changesQueues = ({ event_type: type, input_payload: given, output_payload: got }) =>
  ["approval", "dead_letter", "operator", "late_outcome"].includes(type) ||
  (type === "transition" && (given.from === "dead_lettered" || got.to === "awaiting_approval"));
