// A call that waits for a person, its votes, and the three answers.

import { may, me, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capital } from "../lib/format.js";
import { isObject, same } from "../lib/json.js";
import { ago, badge, button, facts, runLink } from "./basics.js";
import { confirm, why } from "./dialog.js";
import { earlier } from "./earlier.js";
import { schemaForm, toolSchemas } from "./form.js";
import { ofApproval, outcomeInWords, toneOfOutcome } from "./toast.js";
import { fields } from "./value.js";

const fold = (name) => name.replace(/\s/g, "").toLowerCase();

const USER = "(user)";

const people = (count, role) =>
  role === USER
    ? "the user's confirmation"
    : `${count} approver${count === 1 ? "" : "s"}${role ? ` with the role ${role}` : ""}`;

const needed = (needs) => [...new Set(needs.map((x) => people(x.missing, x.role)))].join(" and ");

const terms = ({ rule, approvers = 1, role }) =>
  approvers > 1 || role ? `${rule} · takes ${people(approvers, role)}` : rule;

const hasRole = (role) =>
  !role || (role !== USER && (!me.authenticated || me.scopes.includes(`approve:${role}`)));

const vote = ({ by, edited, why }) =>
  h("div", `${by}${edited ? ", who edited it" : ""}${why ? `: ${why}` : ""}`);

/** What this person can do. The server decides; this only spares them a refusal. */
function answers(approval, requester) {
  const { reasons, needs, votes, editable } = approval;
  if (!may("approve")) return h("small", "Deciding needs the role approve.");
  const isMe = (name) => fold(name) === fold(me.name);
  const no = button("Deny", () => deny(approval), { "data-kind": "danger" });
  if (reasons.some((x) => x.not_by_requester) && isMe(requester)) {
    return [h("small", "You requested this call, so someone else must approve it."), no];
  }
  if (!reasons.some((x) => x.rule !== "(requester)" && hasRole(x.role))) {
    return [h("small", `It needs ${needed(needs)}, which your token does not give.`), no];
  }
  return [
    votes.some((x) => isMe(x.by))
      ? h("small", "You have voted for this call.")
      : button("Approve", () => approve(approval), { "data-kind": "primary" }),
    editable?.length !== 0 && button("Approve with edits", () => edit(approval)),
    no,
  ];
}

function decision({ status, edited, decided_by: by, why, outcome }) {
  const what = status === "superseded" ? "Edited" : capital(status) + (edited ? " with edits" : "");
  return h(
    "div.decision",
    h("p", badge(what, "plain"), " by ", h("bdi.person", by), why && [": ", h("bdi", why)]),
    h("p", outcomeInWords(outcome)),
  );
}

const requesterOf = ({ principal, started_by: starter }) => principal.id || starter || "";

export function approvalCard(approval) {
  const { id, tool, principal, reasons, votes, needs, outcome } = approval;
  const requester = requesterOf(approval);
  return h(
    "article.approval.card",
    {
      "data-key": id,
      "data-tone": outcome ? toneOfOutcome(outcome) : "wait",
      "aria-label": `Approval of ${tool} in ${approval.run_id}`,
    },
    h(
      "div.call",
      h("h2", h("code.tool", tool)),
      h(
        "ul.reasons",
        reasons.map((x) => h("li", x.message, h("small", terms(x)))),
      ),
      fields(approval.arguments),
      earlier(approval.earlier),
    ),
    facts({
      Run: runLink(approval.run_id, approval.step),
      Agent: approval.agent,
      Requester: requester,
      Tenant: principal.tenant,
      Votes: votes.length ? h("div", votes.map(vote)) : null,
      Needs: needed(needs),
      Asked: ago(approval.created_at),
      Expires: outcome ? null : ago(approval.expires_at),
      Decided: approval.decided_at && ago(approval.decided_at),
    }),
    outcome ? decision(approval) : h("div.tools", answers(approval, requester)),
  );
}

const about = (approval) => [
  h("p", approval.reasons.map((each) => each.message).join(" ")),
  facts({
    Run: h("span.id", approval.run_id),
    Requester: requesterOf(approval) || "not known",
    Tenant: approval.principal.tenant || "none",
  }),
];

const call = (approval) => [about(approval), fields(approval.arguments), earlier(approval.earlier)];

const decide = async ({ id, tool }, verb, body, done) => {
  const { needs } = await post(`/approvals/${encodeURIComponent(id)}/${verb}`, {}, body);
  if (!needs) return { said: `${done} ${tool}.`, follow: ofApproval(id) };
  const open = needs.map((each) => each.message).join(" ");
  const said = `Voted for ${tool}. It still needs ${needed(needs)}: ${open}`;
  return { said, follow: ofApproval(id) };
};

const aboutEdits = ({ editable, votes }) =>
  [
    editable && `You may change ${editable.join(", ")}.`,
    votes.length && "An edit voids the votes so far.",
    "The edited call passes the guardrail again.",
  ]
    .filter(Boolean)
    .join(" ");

const approve = (approval) =>
  confirm({
    title: `Approve ${approval.tool}?`,
    body: [call(approval), why(undefined, false)],
    verb: "Approve",
    act: (given) => decide(approval, "approve", given, "Approved"),
  });

async function edit(approval) {
  const { agent, tool, editable } = approval;
  const { arguments: schema } = await toolSchemas(agent, tool);
  const part = (all, wanted) =>
    Object.fromEntries(
      Object.entries(all).filter(([name]) => (editable?.includes(name) ?? true) === wanted),
    );
  const [open, fixed] = [part(approval.arguments, true), part(approval.arguments, false)];
  const properties = schema.properties && part(schema.properties, true);
  const form = schemaForm("Arguments", { ...schema, properties }, open);
  confirm({
    title: `Approve ${tool} with edits`,
    body: [
      about(approval),
      Object.keys(fixed).length > 0 && fields(fixed),
      form.node,
      h("small", aboutEdits(approval)),
      earlier(approval.earlier),
      why(undefined, false),
    ],
    verb: "Approve with edits",
    act: ({ why }) =>
      decide(approval, "approve", { arguments: changes(open, form.read()), why }, "Approved an edited"),
  });
}

/** Only these are sent, so a hidden value that was left alone keeps its real one. */
function changes(before, after) {
  if (!isObject(after)) throw new Error("Nothing was sent: arguments are a JSON object, in { }.");
  const removed = Object.keys(before).filter((name) => !Object.hasOwn(after, name));
  if (removed.length) {
    throw new Error(
      `Nothing was sent: an edit cannot remove ${removed.join(", ")}. Give it a value.`,
    );
  }
  const changed = Object.entries(after).filter(([name, value]) => !same(before[name], value));
  if (!changed.length) throw new Error("Nothing was changed. Change a value, or use Approve.");
  return Object.fromEntries(changed);
}

const deny = (approval) =>
  confirm({
    title: `Deny ${approval.tool}?`,
    body: [
      call(approval),
      why("The model is told this. The call stays denied for the rest of the run."),
    ],
    verb: "Deny",
    danger: true,
    act: (given) => decide(approval, "deny", given, "Denied"),
  });
