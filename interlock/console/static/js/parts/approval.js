// A call that waits for a person, and the three answers.

import { may, me, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { pretty, same } from "../lib/json.js";
import { ago, button, facts, runLink } from "./basics.js";
import { confirm, editor, field, readObject, refuseMasks, why } from "./dialog.js";
import { fields } from "./value.js";

const fold = (name) => name.trim().toLowerCase();

export function approvalCard(approval) {
  const { id, tool, principal, reasons } = approval;
  const barred = reasons.some((x) => x.not_by_requester) && fold(principal.id) === fold(me.name);
  const answers = [
    barred
      ? h("small", "You requested this call, so someone else must approve it.")
      : [
          button("Approve", () => approve(approval), { "data-kind": "primary" }),
          button("Approve with edits", () => edit(approval)),
        ],
    button("Deny", () => deny(approval), { "data-kind": "danger" }),
  ];
  return h(
    "article.approval.card",
    {
      "data-key": id,
      "data-tone": "wait",
      "aria-label": `Approval of ${tool} in ${approval.run_id}`,
    },
    h(
      "div.call",
      h("h2", h("code.tool", tool)),
      h(
        "ul.reasons",
        reasons.map((x) => h("li", x.message, h("small", x.rule))),
      ),
      fields(approval.arguments),
    ),
    facts({
      Run: runLink(approval.run_id),
      Agent: approval.agent,
      Requester: principal.id,
      Tenant: principal.tenant,
      Asked: ago(approval.created_at),
      Expires: ago(approval.expires_at),
    }),
    h("div.tools", may("approve") ? answers : h("small", "Deciding needs the role approve.")),
  );
}

const about = ({ run_id: id, reasons }) =>
  h("p", "In run ", h("span.id", id), ": ", reasons.map((each) => each.message).join(" "));

const decide = async ({ id, tool }, verb, body, done) => {
  await post(`/approvals/${encodeURIComponent(id)}/${verb}`, {}, body);
  return `${done} ${tool}.`;
};

const approve = (approval) =>
  confirm({
    title: `Approve ${approval.tool}?`,
    body: [about(approval), fields(approval.arguments), why(undefined, false)],
    verb: "Approve",
    act: (given) => decide(approval, "approve", given, "Approved"),
  });

const edit = (approval) =>
  confirm({
    title: `Approve ${approval.tool} with edits`,
    body: [
      about(approval),
      field(
        "Arguments",
        editor("text", pretty(approval.arguments)),
        "The edited call passes the guardrails again.",
      ),
      why(undefined, false),
    ],
    verb: "Approve with edits",
    act({ text, why }) {
      const changed = changes(approval.arguments, readObject(text));
      return decide(approval, "approve", { arguments: changed, why }, "Approved an edited");
    },
  });

/** Only these are sent, so a hidden value that was left alone keeps its real one. */
function changes(before, after) {
  const removed = Object.keys(before).filter((name) => !Object.hasOwn(after, name));
  if (removed.length) {
    throw new Error(
      `Nothing was sent: an edit cannot remove ${removed.join(", ")}. Give it a value.`,
    );
  }
  const changed = Object.entries(after).filter(([name, value]) => !same(before[name], value));
  if (!changed.length) throw new Error("Nothing was changed. Change a value, or use Approve.");
  return refuseMasks(Object.fromEntries(changed));
}

const deny = (approval) =>
  confirm({
    title: `Deny ${approval.tool}?`,
    body: [
      about(approval),
      fields(approval.arguments),
      why("The model is told this. The call stays denied for the rest of the run."),
    ],
    verb: "Deny",
    danger: true,
    act: (given) => decide(approval, "deny", given, "Denied"),
  });
