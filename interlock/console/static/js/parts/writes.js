// A run's writes, what became of each, and taking them back.

import { may, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capital } from "../lib/format.js";
import { badge, button, card, notice, phaseBadge, runLink, table } from "./basics.js";
import { confirm, why } from "./dialog.js";
import { ofRun } from "./toast.js";
import { fields, inline } from "./value.js";
import { waitBadge } from "./waiting.js";

const TONES = {
  in_flight: "work",
  pending: "wait",
  unknown: "stop",
  applied: "good",
  standing: "wait",
  undoing: "stop",
  undone: "user",
  reversed: "user",
};
const UNSETTLED = ["in_flight", "pending", "unknown"];

export const writeBadge = ({ status }) => badge(capital(status), TONES[status] ?? "plain");

const stands = ({ status }) => status === "applied" || status === "standing";

/** Whether an undo could have anything to do. A sub-agent's writes are undone with its parent's. */
export const undoable = (run) =>
  may("operate") &&
  !(run.parent || run.undo_of || run.undoing || run.pruned_at) &&
  run.writes.some((write) => stands(write) || UNSETTLED.includes(write.status));

export const UNDO_MEANS =
  "Its writes are undone, newest first, with no model call. Those with no undo hook stay.";

export function writesCard(run) {
  const columns = [
    { name: "Tool", cell: (write) => h("code.tool", write.tool) },
    { name: "Status", cell: writeBadge },
    { name: "Arguments", wide: true, cell: (write) => inline(write.arguments) },
    {
      name: "Idempotency key",
      wide: true,
      cell: ({ key }) => h("code", { title: key }, key.slice(0, 8)),
    },
    run.writes.some((write) => write.run_id !== run.id) && {
      name: "Sub-agent",
      wide: true,
      cell: (write) => write.run_id !== run.id && runLink(write.run_id),
    },
    may("operate") &&
      !run.undo_of &&
      run.writes.some(stands) && {
        name: "Reversed elsewhere?",
        cell: (write) => stands(write) && button("Record a reversal", () => reverse(run, write)),
      },
  ];
  const keyOf = (write) => `${write.run_id} ${write.step} ${write.key}`;
  return card("Writes", null, table("Writes", columns.filter(Boolean), run.writes, keyOf));
}

/** The link between a run and its undo. `undo` is that run, once it has begun. */
export function undoNotice(run, undo) {
  if (run.undo_of) return notice("user", "This run undoes the writes of ", runLink(run.undo_of), ".");
  if (!run.undo) return null;
  if (!undo) return notice("user", "An undo was asked for. It begins once this run has ended.");
  const state = undo.waiting ? waitBadge(undo.waiting) : phaseBadge(undo.phase);
  return notice("user", h("strong", "Undo: "), runLink(undo.id), " ", state);
}

export const undo = (run) => askToUndo(run, "/run/undo", "Undo writes", "The run has ended.");

export const cancelAndUndo = (run) =>
  askToUndo(run, "/run/cancel-and-undo", "Cancel and undo", "The run starts nothing new.");

const askToUndo = (run, path, verb, first) =>
  confirm({
    title: `${verb}?`,
    body: [h("p", `${first} ${UNDO_MEANS} One that is pending or unknown is settled first.`), why()],
    verb,
    danger: true,
    async act({ why }) {
      await post(path, { run_id: run.id }, { why });
      return { said: "The undo was asked for.", follow: ofRun(run.id) };
    },
  });

const reverse = (run, { tool, key, arguments: given }) =>
  confirm({
    title: "Record that the write was reversed elsewhere",
    body: [
      h(
        "p",
        "No tool runs. This write of ",
        h("code.tool", tool),
        " can then be made again, so if it still stands at its target, it happens twice.",
      ),
      fields(given),
      why(),
    ],
    verb: "Record a reversal",
    danger: true,
    act: ({ why }) => post("/run/reverse", { run_id: run.id }, { key, why }).then(() => "Recorded."),
  });
