// Talking to a run, and stopping it.

import { may, me, newKey, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { button } from "./basics.js";
import { confirm, editor, field, why } from "./dialog.js";
import { ofRun } from "./toast.js";
import { cancelAndUndo, undoable } from "./writes.js";

/** The buttons that the caller may use on a run that has not ended. */
export function steering(run, conversational) {
  const { id, tenant, scopes } = run.principal;
  const own =
    id === me.name &&
    tenant === (me.tenant ?? "") &&
    scopes.every((scope) => me.scopes.includes(scope));
  if (!may("operate") && !(own && may("start") && !run.undo_of)) return [];
  const query = { run_id: run.id };
  return [
    conversational && button("Send a message", () => send(query)),
    conversational && button("End conversation", () => end(query)),
    !run.cancelling && button("Cancel run", () => cancel(query), { "data-kind": "danger" }),
    undoable(run) && button("Cancel and undo", () => cancelAndUndo(run), { "data-kind": "danger" }),
  ];
}

const done = (said, query) => () => ({ said, follow: ofRun(query.run_id) });

function send(query) {
  const key = newKey();
  confirm({
    title: "Send a message",
    body: field("Message", editor("text", ""), "The model reads it as its user's."),
    verb: "Send",
    act: ({ text }) => post("/run/messages", query, { text }, key).then(done("Sent.", query)),
  });
}

const end = (query) =>
  confirm({
    title: "End this conversation?",
    body: h("p", "The run answers the messages that wait, and then completes."),
    verb: "End conversation",
    act: () => post("/run/close", query).then(done("The conversation is closed.", query)),
  });

const cancel = (query) =>
  confirm({
    title: "Cancel this run?",
    body: [
      h("p", "It starts nothing new, and waits for a write in flight. What it has done stays."),
      why(undefined, false),
    ],
    verb: "Cancel run",
    danger: true,
    act: (given) => post("/run/cancel", query, given).then(done("It was asked to stop.", query)),
  });
