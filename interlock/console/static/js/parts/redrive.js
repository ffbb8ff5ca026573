// Operators' actions on dead letters. Each names its letter, so it cannot hit a later one.

import { get, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { words } from "../lib/format.js";
import { isObject } from "../lib/json.js";
import { button } from "./basics.js";
import { confirm, field, input, why } from "./dialog.js";
import { schemaForm, toolSchemas } from "./form.js";
import { ALARMS, asWritten } from "./story.js";
import { ofLetter, ofRun } from "./toast.js";
import { fields, isCut } from "./value.js";
import { UNDO_MEANS } from "./writes.js";

/** The field for the limit that parked a run, which says what a retry does to that limit. */
export function limitField({ reason, snapshot: { budget, call } }) {
  if (!budget) {
    const steps = input("max_steps", { type: "number", min: 1 });
    return reason === "limit_reached" && !call && field("New step limit", steps, "If empty, it doubles.");
  }
  return field(
    `Add ${budget.measure} to the ${words(budget.budget)}`,
    input("top_up", { type: "number", min: 0, step: "any" }),
    budget.budget.startsWith("run_budget")
      ? "It is added once to each run's budget. If empty, a retry adds as much again as the budget had."
      : "It is added once, for today. If empty, a retry adds nothing, and runs park again until the day is over (UTC).",
  );
}

export const readLimits = (given) =>
  Object.fromEntries(
    Object.entries(given)
      .filter(([, x]) => x)
      .map(([name, x]) => [name, Number(x)]),
  );

async function formOf({ agent, run_id: id, snapshot: { call } }, kind) {
  const schemas = await toolSchemas(agent, call.tool);
  if (kind === "result") return schemaForm("Result", schemas.result);
  const whole = isCut(call.arguments)
    ? await get("/dead-letter", { run_id: id, full: true }).then((x) => x.snapshot.call, () => call)
    : call;
  const given = asWritten(whole.arguments);
  return schemaForm("Arguments", schemas.arguments, isObject(given) ? given : undefined);
}

const ACTIONS = {
  retry: (letter) => ({
    verb: "Retry",
    says: "The run resumes at the failed step, with fresh attempts. A write is not made twice.",
    asks: limitField(letter),
    read: readLimits,
    done: "Retried.",
  }),
  edit: () => ({
    verb: "Edit call",
    says: "These arguments replace the call's. It is a new call, and passes the guardrail.",
    form: "arguments",
    done: "Edited.",
  }),
  resolve: () => ({
    verb: "It was applied",
    title: "State that the call was applied",
    says: "The call is not sent again. Give what the tool would have returned, for the model.",
    form: "result",
    done: "Recorded.",
    grave: true,
  }),
  not_applied: () => ({
    verb: "It was not applied",
    title: "State that the write was not applied",
    says: "A parked run sends the write again. If the first is applied late, it happens twice.",
    done: "Recorded.",
    grave: true,
    danger: true,
  }),
  skip: ({ reason }) =>
    ALARMS.includes(reason)
      ? {
          verb: "Close alarm",
          says: "Put right what it reports first.",
          done: "The alarm is closed.",
          grave: true,
        }
      : {
          verb: "Skip call",
          says: "The run goes on without this call, and the model is told so.",
          done: "Skipped.",
        },
  abort: ({ snapshot }) => ({
    verb: "Abort run",
    says:
      "The run ends as failed. Its writes stay unless undone. One in doubt keeps its dead letter.",
    asks:
      !snapshot.undo_of && [
        h("label.check", h("input", { type: "checkbox", name: "undo" }), "Then undo its writes"),
        h("small", UNDO_MEANS),
      ],
    route: ({ undo }) => (undo ? "abort_and_undo" : "abort"),
    done: "Aborted.",
    grave: true,
    danger: true,
  }),
};

const send = (letter, action, body) =>
  post(
    `/dead-letter/${action.replaceAll("_", "-")}`,
    { run_id: letter.run_id },
    { ...body, letter: letter.id },
  );

export const actionButtons = (letter) =>
  letter.actions.map((action) =>
    button(ACTIONS[action](letter).verb, () => ask(letter, action), {
      "data-kind": { retry: "primary", abort: "danger" }[action],
    }),
  );

async function ask(letter, action) {
  const { verb, title, says, asks, form, read, route, done, grave, danger } =
    ACTIONS[action](letter);
  const typed = form && (await formOf(letter, form));
  const { call } = letter.snapshot;
  confirm({
    title: title ?? verb,
    body: [
      h(
        "p",
        "Run ",
        h("span.id", letter.run_id),
        call && [", at ", h("code.tool", call.tool)],
        ". ",
        says,
      ),
      call && action !== "edit" && fields(asWritten(call.arguments)),
      asks,
      typed?.node,
      why(undefined, Boolean(grave)),
    ],
    verb,
    danger,
    async act({ why, ...given }) {
      const body = form ? { [form]: typed.read() } : read?.(given);
      await send(letter, route?.(given) ?? action, { why, ...body });
      return { said: done, follow: given.undo ? ofRun(letter.run_id) : ofLetter(letter.id) };
    },
  });
}
