// A run's long wait, and the calls whose results come later.

import { may, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { moment } from "../lib/format.js";
import { ago, badge, button, card, notice, table } from "./basics.js";
import { confirm, why } from "./dialog.js";
import { schemaForm, toolSchemas } from "./form.js";
import { ofRun } from "./toast.js";

const WAITS = {
  hold: "On hold",
  pause: "Paused",
  result: "Waiting for a result",
  write: "Waiting for a write",
  authorization: "Waiting for a sign-in",
};

export const waitBadge = ({ kind }) => badge(WAITS[kind], "wait");

export const waitTitle = ({ kind, why }) =>
  kind === "result" ? ["Waiting for ", h("bdi", why)] : [`${WAITS[kind]}: `, h("bdi", why)];

export const waitEnd = ({ kind, until }) =>
  until && `${kind === "result" ? "At most until" : "Until"} ${moment(until)}`;

export const waitNotice = (waiting) =>
  notice(
    "wait",
    h("strong", waitTitle(waiting)),
    waiting.until && h("p", waitEnd(waiting), " (", ago(waiting.until), ")."),
  );

const answers = (call, agent) =>
  h(
    "div.tools",
    button("Complete", () => complete(call, agent)),
    button("Reject", () => reject(call), { "data-kind": "danger" }),
  );

const COLUMNS = [
  { name: "Tool", cell: (call) => h("code.tool", call.tool) },
  { name: "Reference", cell: (call) => h("span.id", { title: call.reference }, call.reference) },
  { name: "Sent", wide: true, cell: (call) => ago(call.created_at) },
  {
    name: "Due",
    wide: true,
    cell: (call) => (call.status === "overdue" ? badge("Overdue", "stop") : ago(call.expires_at)),
  },
];

export const pendingCard = (calls, agent) =>
  card(
    "Pending calls",
    !may("deliver") && "Giving a result needs the role deliver.",
    table(
      "Pending calls",
      may("deliver") ? [...COLUMNS, { name: "Outcome", cell: (x) => answers(x, agent) }] : COLUMNS,
      calls,
      (call) => call.id,
    ),
  );

const about = ({ tool, reference }, says) =>
  h("p", "The call to ", h("code.tool", tool), " known as ", h("span.id", reference), ". ", says);

async function deliver({ tool, reference, tenant, run_id: id }, verb, outcome) {
  const { status } = await post(`/calls/${verb}`, {}, { tool, reference, tenant, ...outcome });
  const said =
    status === "repeated" ? "That was known already." : `The outcome of ${tool} is recorded.`;
  return { said, follow: ofRun(id) };
}

async function complete(call, agent) {
  const form = schemaForm("Result", (await toolSchemas(agent, call.tool)).result);
  confirm({
    title: "Give the call its result",
    body: [about(call, "Do this only if its target has confirmed it."), form.node],
    verb: "Complete",
    act: () => deliver(call, "complete", { result: form.read() }),
  });
}

const reject = (call) =>
  confirm({
    title: "State that the call failed",
    body: [
      about(call, "It can then be made again. If the first is applied late, it happens twice."),
      why("The model is shown this."),
    ],
    verb: "Reject",
    danger: true,
    act: ({ why }) => deliver(call, "reject", { message: why }),
  });
