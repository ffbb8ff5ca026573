// One event, told as a sentence.

import { h } from "../lib/dom.js";
import { count, words } from "../lib/format.js";
import { parse } from "../lib/json.js";
import { runLink } from "./basics.js";
import { HIDDEN, inline, prose } from "./value.js";
import { waitEnd, waitTitle } from "./waiting.js";

const OUTPUT_TOOL = "final_result";

/** The type of a failure that came with a write in doubt, which may have been settled since. */
export const IN_DOUBT = "OutcomeUnknown";

/** The reasons of letters whose runs go on. */
export const ALARMS = ["duplicate_effect", "conflicting_outcome", "repeated_refusal"];

const ENDINGS = {
  ok: "succeeded",
  pending: "was accepted, and its result comes later",
  rejected: "was rejected, and changed nothing",
  unavailable: "found its target unavailable",
  unsent: "was never sent",
  transient: "met a transient error",
  timeout: "timed out",
  lost: "was cut off when its worker stopped or stalled",
  too_long: "was too long for the model",
  client_error: "got a client error",
  broken: "raised an error",
};
const FINDINGS = {
  found: "was found at its target",
  not_found: "was not found at its target",
  not_applied: "was not applied, and no longer can be",
  pending: "is still pending at its target",
  rejected: "was rejected by its target",
  error: "could not be looked up",
};
const DECISIONS = {
  retry: "retried the run",
  edit: "edited the call",
  resolve: "stated that the call was applied",
  not_applied: "stated that the write was not applied",
  skip: "skipped the call",
  abort: "aborted the run",
  cancel: "asked the run to stop",
  interrupt: "interrupted the turn",
  erase: "erased the run",
  undo: "asked for the run's writes to be undone",
  reverse: "recorded that a write was reversed elsewhere",
};
const VOTES = {
  approved: ["good", "approved"],
  denied: ["stop", "denied"],
  voted: ["wait", "voted for"],
  superseded: ["wait", "voted for"], // with an edit, so that the call is asked about again
};
const DELIVERIES = {
  settled: ["user", null],
  repeated: ["plain", "That was known already."],
  conflict: ["stop", "That contradicts the recorded outcome."],
};
const ENDS = { completed: "good", failed: "stop", cancelled: "plain" };

const told = (who, tone, what, ...details) => ({ who, tone, what, details });
const name = (text) => h("code.tool", text);
const person = (text) => h("bdi.person", text);
const quote = (text) => text && h("q", prose(text));
const listed = (what, names = []) =>
  names.length > 0 && [`${what}: `, names.map((each, place) => [place ? ", " : "", person(each)])];
export const gist = (got) => [got.type, got.message].filter(Boolean).join(": ");

/** Release 0.1.0 stored a command in it, which a page has buttons for. */
export const detailOf = ({ detail }) => detail.replace(/, then use `interlock dlq resolve`\.$/, ".");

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

// What became of that write is told by the events that follow.
const ending = (failure) =>
  failure?.type === IN_DOUBT
    ? failure.message.replace(/(.*) A call of (\S+) .*/s, "$1 A call of $2 was in doubt.")
    : failure?.message;

const TELLERS = {
  transition(given, { to, delta }) {
    if (given.trigger === "started") {
      return told("Run", "plain", "Started", given.input && inline(given.input));
    }
    if (delta.waiting) return told("Run", "wait", waitTitle(delta.waiting), waitEnd(delta.waiting));
    if (given.trigger === "released") return told("Run", "plain", "The wait is over");
    if (given.trigger === "interrupted") return told("Run", "user", "Stopped for its user");
    if (to === "awaiting_input") return told("Run", "user", "Waits for a message");
    if (to in ENDS) return told("Run", ENDS[to], `Ended as ${to}`, ending(delta.failure));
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
  compaction: (_, got) => told("Model", "plain", `No longer sees steps up to ${got.through_step}`),
  fork: (_, got) => told("Run", "plain", ["Forked ", runLink(got.of_run), ` at step ${got.at_step}`]),
  verdict(_, got, tool) {
    const shadows = (got.shadow ?? []).map((each) => `In shadow, ${each.rule}: ${each.verdict}`);
    const release = got.release ? `, release ${got.release}` : "";
    const authority = got.version && `Version ${got.version}${release}. Rules: ${got.rules.join(", ") || "none"}`;
    const ruled = (tone, what, ...why) => told("Guardrail", tone, what, ...why, ...shadows, authority);
    if (got.verdict === "allow") return ruled("good", ["Allowed ", tool], ...would(got));
    if (got.verdict === "ask") {
      const reasons = got.reasons.map((each) => each.message);
      return ruled("wait", ["Asked for approval of ", tool], ...reasons);
    }
    if (got.verdict === "hold") {
      return ruled("wait", ["Held ", tool, h("small", got.rule)], got.message);
    }
    if (got.verdict === "repeat") {
      const first = [`It was done in step ${got.of_step} of `, runLink(got.of_run)];
      return ruled("wait", ["Did not run ", tool, " again"], first);
    }
    const problems = got.fields.map((each) => `${each.field}: ${each.problem}`);
    const rule = h("small", got.rule ?? got.error);
    const first = got.of_run && [`It was done in step ${got.of_step} of `, runLink(got.of_run)];
    return ruled("stop", ["Denied ", tool, rule], got.message, first, ...problems);
  },
  approval(given, got, tool) {
    const [tone, verb] = VOTES[got.status] ?? [];
    if (!tone) return told("Approval", "plain", ["The request for ", tool, ` is ${got.status}`]);
    const what = [person(got.by), ` ${verb} `, tool, got.edited && " with edits"];
    const notes = [
      listed("Roles", got.roles),
      listed("Votes so far", got.votes),
      listed("It voids the votes of", got.voided),
    ];
    return told("Approval", tone, what, got.edited && inline(given), quote(got.why), ...notes);
  },
  tool_attempt(_, got, tool) {
    if (got.child) return told("Tool", "plain", ["Started ", tool, " as ", runLink(got.child)]);
    if (got.simulated) {
      const how = got.effect === "read" ? " from the record" : ", and did not send it";
      return told("Tool", "plain", [got.effect === "read" ? "Answered " : "Simulated ", tool, how]);
    }
    const key = got.effect !== "read" && `key ${got.idempotency_key.slice(0, 8)}`;
    const again = got.attempt > 1 && `, attempt ${got.attempt}`;
    return told("Tool", "plain", ["Called ", tool, again, key && h("small", key)]);
  },
  tool_result(_, got, tool) {
    if (got.outcome !== "pending") {
      return told("Tool", "work", [tool, " returned"], inline(got.result));
    }
    return told("Tool", "wait", [tool, " is pending as ", h("bdi.id", got.reference)]);
  },
  delivery(_, got, tool) {
    const [tone, note] = DELIVERIES[got.status];
    const [verb, said] =
      "rejected" in got ? ["rejected", quote(got.rejected)] : ["completed", inline(got.result)];
    const what = [person(got.by), ` ${verb} `, tool, h("small", got.reference)];
    return told("Delivery", tone, what, said, note);
  },
  tool_error: failure("Tool"),
  late_outcome: failure("Late outcome"),
  reconciliation: (_, got, tool) =>
    told(
      "Reconcile",
      got.outcome === "found" ? "work" : "wait",
      ["The call to ", tool, ` ${FINDINGS[got.outcome]}`],
      "result" in got ? inline(got.result) : gist(got),
    ),
  verification(_, got, tool, { verified }) {
    const subject = tool ? ["the result of ", tool] : "the output";
    if (verified) return told("Validation", "good", ["Verified ", subject]);
    return told("Validation", "stop", ["Could not verify ", subject], gist(got));
  },
  dead_letter(_, got) {
    const what = ALARMS.includes(got.reason) ? "Raised an alarm" : "Parked";
    return told("Dead letter", "stop", `${what}: ${words(got.reason)}`, detailOf(got));
  },
  operator: (given, got) =>
    told(
      "Operator",
      "user",
      [person(got.by), ` ${DECISIONS[got.action] ?? words(got.action)}`],
      got.action === "undo" ? runLink(given.undo) : given && inline(given),
      quote(got.why),
    ),
};

const TROUBLE = ["model_error", "tool_error", "late_outcome"];

/** Whether something went wrong in it. */
export const isProblem = (event) =>
  TROUBLE.includes(event.event_type) ||
  Boolean(event.event_type === "model_reply" && event.output_payload.flaw) ||
  tell(event)?.tone === "stop";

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
  ["approval", "dead_letter", "operator", "late_outcome", "delivery"].includes(type) ||
  (type === "transition" && (given.from === "dead_lettered" || got.to === "awaiting_approval"));

/** What a real run would have waited for, where a dry run went on. */
function would({ would: waits = [], reasons = [], message, of_run: other }) {
  const told = {
    wait: () => ["A real run would wait for ", runLink(other)],
    ask: () => `A real run would ask: ${reasons.map((each) => each.message).join(" ")}`,
    hold: () => `A real run would hold it: ${message}`,
  };
  return waits.map((each) => told[each]());
}
