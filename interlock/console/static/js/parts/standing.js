// Where a run stands, beyond its phase.

import { h } from "../lib/dom.js";
import { count, words } from "../lib/format.js";
import { ago, badge, notice, phaseBadge, runLink } from "./basics.js";
import { IN_DOUBT } from "./story.js";
import { waitBadge } from "./waiting.js";

const SUB_AGENTS_SHOWN = 5;

/** What the phase alone would hide. */
export function marks({ cancelling, in_doubt: doubt, sub_agents: below, dry_run: dry, variant }) {
  const asks = below.some((each) => each.phase === "awaiting_approval");
  return [
    dry && badge("Dry run", "user"),
    variant && badge(`Variant ${variant}`, "plain"),
    cancelling && badge("Stopping", "wait"),
    doubt && badge("Write in doubt", "stop"),
    below.some((each) => each.reason)
      ? badge("Sub-agent parked", "stop")
      : asks && badge("Sub-agent needs approval", "wait"),
  ];
}

/** For a list. */
export function standing(run) {
  const { phase, failure, waiting, undoing } = run;
  const reason = run.reason ?? run.sub_agents[0]?.reason;
  const why = reason ? words(reason) : phase === "failed" && failure?.type !== IN_DOUBT && failure?.type;
  const notes = [why, undoing && "undo under way"].filter(Boolean).join(", ");
  return h(
    "span.title.standing",
    waiting ? waitBadge(waiting) : phaseBadge(phase),
    marks(run),
    notes && h("small", { "data-wide": true }, notes),
  );
}

function failed({ failure: { type, message }, in_doubt: doubt }) {
  if (type === "Cancelled") return notice("plain", message);
  if (type !== IN_DOUBT) return notice("stop", h("strong", `${type}. `), message);
  const title = doubt ? "A write is in doubt. " : "Settled. ";
  return notice(doubt ? "stop" : "user", h("strong", title), message);
}

const stopping = ({ by, why, asked_at: at }) =>
  notice(
    "wait",
    h("strong", "Stopping. "),
    [h("bdi.person", by), " cancelled this run ", ago(at)],
    ". It starts nothing new, and waits for any write in flight.",
    why && [" Why: ", h("bdi", why)],
  );

function subAgents(below) {
  const item = ({ id, agent, phase, reason, waiting }) =>
    h(
      "li",
      { "data-key": id },
      [h("bdi.person", agent), " ", runLink(id), " "],
      reason ? `is parked: ${words(reason)}.` : waiting ? waitBadge(waiting) : phaseBadge(phase),
    );
  const more = below.length - SUB_AGENTS_SHOWN;
  return notice(
    below[0].reason ? "stop" : "work",
    h("strong", below.length > 1 ? "It waits for its sub-agents." : "It waits for a sub-agent."),
    h("ul", below.slice(0, SUB_AGENTS_SHOWN).map(item), more > 0 && h("li", `And ${count(more)} more.`)),
  );
}

const dryRun = ({ recorded_run: recorded }) =>
  notice(
    "user",
    h("strong", "This is a dry run. "),
    "None of its writes is sent, whatever its model says.",
    recorded && [" Its reads are answered from the record of ", runLink(recorded), "."],
  );

/** For the top of its page. */
export const notices = (run) => [
  run.dry_run && dryRun(run),
  run.failure && failed(run),
  run.cancelling && stopping(run.cancelling),
  run.sub_agents.length > 0 && subAgents(run.sub_agents),
];
