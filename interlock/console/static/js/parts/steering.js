// Starting a run, talking to it and stopping it.

import { may, me, newKey, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { link } from "../lib/route.js";
import { button } from "./basics.js";
import { confirm, editor, field, readJson } from "./dialog.js";

export function start(agents) {
  const key = newKey();
  const scopes = me.scopes.length ? `the scopes ${me.scopes.join(", ")}` : "no scopes";
  confirm({
    title: "Start a run",
    body: [
      h("p", `It runs as ${me.name}, with ${scopes}.`),
      field(
        "Agent",
        h(
          "select",
          { name: "agent" },
          agents.map(({ name }) => h("option", { value: name }, name)),
        ),
      ),
      field("Input", editor("input", ""), "Text, or JSON if it begins with { or [."),
    ],
    verb: "Start",
    async act({ agent, input }) {
      const body = { agent, input: /^\s*[[{]/.test(input) ? readJson(input) : input };
      const { run_id: id, admitted } = await post("/runs", {}, body, key);
      if (!admitted) return `Run ${id} waits for a worker, and is listed once one takes it.`;
      location.hash = link("run", { id });
      return "The run has started.";
    },
  });
}

/** The buttons that the caller may use on a run that has not ended. */
export function steering(run, conversational) {
  const { id, tenant, scopes } = run.principal;
  const own =
    id === me.name &&
    tenant === (me.tenant ?? "") &&
    scopes.every((scope) => me.scopes.includes(scope));
  if (!may("operate") && !(own && may("start"))) return [];
  const query = { run_id: run.id };
  return [
    conversational && button("Send a message", () => send(query)),
    conversational && button("End conversation", () => end(query)),
    button("Cancel run", () => cancel(query), { "data-kind": "danger" }),
  ];
}

function send(query) {
  const key = newKey();
  confirm({
    title: "Send a message",
    body: field("Message", editor("text", ""), "The model reads it as its user's."),
    verb: "Send",
    act: ({ text }) => post("/run/messages", query, { text }, key).then(() => "Sent."),
  });
}

const end = (query) =>
  confirm({
    title: "End this conversation?",
    body: h("p", "The run answers the messages that wait, and then completes."),
    verb: "End conversation",
    act: () => post("/run/close", query).then(() => "The conversation ends."),
  });

const cancel = (query) =>
  confirm({
    title: "Cancel this run?",
    body: h("p", "It starts nothing new, and waits for a write in flight. What it has done stays."),
    verb: "Cancel run",
    danger: true,
    act: () => post("/run/cancel", query).then(() => "The run was asked to stop."),
  });
