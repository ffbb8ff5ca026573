// Operators' actions on dead letters. Each names its letter, so it cannot hit a later one.

import { get, post } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { count, plural, words } from "../lib/format.js";
import { isObject, pretty } from "../lib/json.js";
import { sleep } from "../lib/pace.js";
import { button, notice, table } from "./basics.js";
import { announce, confirm, editor, field, input, why } from "./dialog.js";
import { readJson, readObject, refuseMasks } from "./dialog.js";
import { asWritten } from "./story.js";
import { fields } from "./value.js";

const BULK = 500;
const BULK_PAUSE_MS = 100; // a target that has just come back must not get them all at once

// Arguments too long for a snapshot are there only as the beginning of their text.
const editable = (value) => pretty(isObject(value) ? value : {});

const ACTIONS = {
  retry: ({ reason, snapshot: { budget, call } }) => ({
    verb: "Retry",
    says: "The run resumes at the failed step, with the same idempotency key and fresh attempts.",
    asks: budget
      ? field(
          `Add ${budget.measure} to the ${words(budget.budget)}`,
          input("top_up", { type: "number", min: 0, step: "any" }),
          `Left empty, it adds ${budget.budget === "run_budget" ? "as much again" : "nothing"}.`,
        )
      : reason === "limit_reached" &&
        !call &&
        field(
          "New step limit",
          input("max_steps", { type: "number", min: 1 }),
          "Left empty, it doubles.",
        ),
    read: (given) =>
      Object.fromEntries(
        Object.entries(given)
          .filter(([, x]) => x)
          .map(([name, x]) => [name, Number(x)]),
      ),
    done: "Retried",
  }),
  edit: ({ snapshot: { call } }) => ({
    verb: "Edit call",
    says: "These arguments replace the call's. It is a new call, and passes the guardrails.",
    asks: field("Arguments", editor("text", editable(asWritten(call.arguments)))),
    read: ({ text }) => ({ arguments: refuseMasks(readObject(text)) }),
    done: "Edited the call of",
  }),
  resolve: () => ({
    verb: "It was applied",
    title: "State that the call was applied",
    says: "The call is not sent again. The model is given this result.",
    asks: field("Result", editor("text", ""), "What the tool would have returned, as JSON."),
    read: ({ text }) => ({ result: readJson(text) }),
    done: "Resolved",
    grave: true,
  }),
  not_applied: () => ({
    verb: "It was not applied",
    title: "State that the write was not applied",
    says: "A parked run sends the write again. If the first can still land, it happens twice.",
    done: "Resolved",
    grave: true,
    danger: true,
  }),
  skip: ({ reason }) =>
    reason === "duplicate_effect"
      ? {
          verb: "Close alarm",
          says: "Put the target right first.",
          done: "Closed the alarm of",
          grave: true,
        }
      : {
          verb: "Skip call",
          says: "The run goes on without this call, and the model is told so.",
          done: "Skipped the call of",
        },
  abort: () => ({
    verb: "Abort run",
    says: "The run ends as failed. What it has done stays, and a write in doubt keeps its letter.",
    done: "Aborted",
    grave: true,
    danger: true,
  }),
};

const send = (letter, action, body) =>
  post(
    `/dead-letter/${action.replace("_", "-")}`,
    { run_id: letter.run_id },
    { ...body, letter: letter.id },
  );

export const actionButtons = (letter) =>
  letter.actions.map((action) =>
    button(ACTIONS[action](letter).verb, () => ask(letter, action), {
      "data-kind": { retry: "primary", abort: "danger" }[action],
    }),
  );

function ask(letter, action) {
  const { verb, title, says, asks, read, done, grave = false, danger } = ACTIONS[action](letter);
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
      why(undefined, grave),
    ],
    verb,
    danger,
    async act({ why, ...given }) {
      await send(letter, action, { why, ...read?.(given) });
      return `${done} ${letter.run_id}.`;
    },
  });
}

/** Exactly the letters that the dialog lists, and none that arrive while it is open. */
export async function retryAll(cause, agent) {
  let page;
  try {
    page = await get("/dead-letters", { cause, agent, limit: BULK });
  } catch (error) {
    return announce(error.message, "stop");
  }
  const letters = page.items.filter((letter) => letter.cause === cause);
  const safe = letters.filter((letter) => letter.actions.includes("retry"));
  const outcomes = new Map();
  const outcome = (letter) =>
    outcomes.get(letter) ??
    (safe.includes(letter) ? "Will be retried" : "Left: it needs a decision");
  const columns = [
    { name: "Run", cell: (letter) => h("span.id", letter.run_id) },
    { name: "Outcome", cell: outcome },
  ];
  const listed = () => table("Runs to retry", columns, letters, (letter) => letter.id);
  const list = h("div", listed());
  confirm({
    title: `Retry ${plural(safe.length, "run")}?`,
    body: [
      h(
        "p",
        "Each resumes at its failed step with the same idempotency key, at most ten a second.",
      ),
      page.next && notice("wait", `These are the oldest ${BULK}. Retry again for the rest.`),
      list,
      why(undefined, false),
    ],
    verb: `Retry ${plural(safe.length, "run")}`,
    async act({ why }) {
      const left = () => safe.filter((letter) => outcomes.get(letter) !== "Retried");
      for (const letter of left()) {
        if (!list.isConnected)
          throw new Error(`Stopped, with ${count(left().length)} not retried.`);
        const said = await send(letter, "retry", { why }).then(
          () => "Retried",
          (error) => error.message,
        );
        outcomes.set(letter, said);
        patch(list, listed());
        await sleep(BULK_PAUSE_MS);
      }
      if (left().length)
        throw new Error(`${count(left().length)} could not be retried. The list says why.`);
      return `Retried ${plural(safe.length, "run")}.`;
    },
  });
}
