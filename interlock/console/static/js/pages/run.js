// One run: what it waits for, what it has done, and where it is in the machine.

import { get, me } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { capital, cost, count, duration, moment } from "../lib/format.js";
import { link, redraw, refine } from "../lib/route.js";
import { approvalCard } from "../parts/approval.js";
import {
  ago,
  button,
  card,
  empty,
  facts,
  heading,
  icon,
  phaseBadge,
  runLink,
  toggle,
} from "../parts/basics.js";
import { legend, split } from "../parts/chart.js";
import { filesCard } from "../parts/files.js";
import { ADVICE, letterRow } from "../parts/letter.js";
import { machine, machineTable } from "../parts/machine.js";
import { WORKING } from "../parts/phases.js";
import { marks, notices } from "../parts/standing.js";
import { steering } from "../parts/steering.js";
import { scrollToStep, timeline } from "../parts/timeline.js";
import { prose } from "../parts/value.js";
import { pendingCard, waitBadge, waitNotice } from "../parts/waiting.js";
import { undo, undoable, undoNotice, writesCard } from "../parts/writes.js";

const FEW_STEPS = 3;

export const REST_MS = 100;
export const title = ({ id }) => `Run ${id}`;
export const arrive = ({ step }) => step && scrollToStep(step);

/** The next event is drawn at once. The load that follows fills any gap. */
export function hears(update, { id }, data) {
  // The ids of its sub-agents' runs and of its undos begin as its own does.
  if (update.run_id !== id) return update.run_id.startsWith(id.slice(0, 200));
  if (data && append(data.events, [update])) redraw();
  return true;
}

function append(events, more) {
  const before = events.length;
  for (const event of more) if (event.seq === events.length + 1) events.push(event);
  return events.length > before;
}

/** An id that was pasted may have spaces round it. */
const find = (id) =>
  get("/run", { run_id: id }).catch((error) => {
    if (error.status === 404 && id !== id.trim()) refine({ id: id.trim() });
    throw error;
  });

export async function load({ id }, before) {
  const query = { run_id: id };
  const [run, table] = await Promise.all([find(id), machineTable()]);
  const events = before?.events ?? [];
  for (let more = !run.pruned_at; more;) {
    const page = await get("/run/events", { ...query, after: events.length, limit: 500 });
    append(events, page.items);
    more = page.next != null && Number(page.next) <= events.length;
  }
  const undoer = run.undo && (await get("/runs", { prefix: run.undo, limit: 1 })).items[0];
  const troubled = undoer?.reason || events.some((event) => event.event_type === "dead_letter");
  const [approvals, letter, calls, files] = await Promise.all([
    run.phase === "awaiting_approval" && get("/approvals", query),
    troubled && get("/dead-letter", query),
    events.some((event) => event.output_payload?.outcome === "pending") && get("/calls", query),
    get("/run/attachments", query),
  ]);
  return {
    run,
    table,
    events,
    undoer,
    approvals: approvals.items ?? [],
    calls: calls.items ?? [],
    files: files.items,
    letter: letter && !letter.resolved_at && letter,
  };
}

const movesOf = (events) => events.filter((event) => event.event_type === "transition");
const phaseOf = ({ run, events }) => movesOf(events).at(-1)?.output_payload.to ?? run.phase;

export function head({ id }, data) {
  const name = h("span.id", id);
  if (!data) return heading(h("span.title", name));
  const { run, table, events } = data;
  const [phase, ui] = [phaseOf(data), me.temporal_ui];
  const terms = movesOf(events)[0]?.output_payload.delta.terms;
  const history = ui && [ui.namespace, id].map(encodeURIComponent);
  return heading(
    h("span.title", name, phaseBadge(phase), run.waiting && waitBadge(run.waiting), marks(run)),
    [
      h("a", { href: link("runs", { agent: run.agent }) }, run.agent),
      " · started ",
      ago(run.created_at),
      run.parent && [" · sub-agent of ", runLink(run.parent)],
    ],
    ui &&
      h(
        "a.button",
        {
          href: `${ui.url}/namespaces/${history[0]}/workflows/${history[1]}`,
          target: "_blank",
          rel: "noreferrer",
        },
        "Temporal UI",
        icon("outside"),
      ),
    table.ended.includes(phase)
      ? undoable(run) && button("Undo writes", () => undo(run), { "data-kind": "danger" })
      : steering(run, terms?.conversational),
  );
}

export function body(query, data) {
  const { run, table, events, undoer, approvals, calls, files, letter } = data;
  const moves = movesOf(events);
  const edges = table.transitions.flatMap(({ source, targets }) =>
    targets.map((to) => [source, to]),
  );
  const taken = moves.map((move) => [move.input_payload.from, move.output_payload.to]);
  return [
    notices(run),
    run.waiting && waitNotice(run.waiting),
    undoNotice(run, undoer),
    approvals.map(approvalCard),
    letter &&
      h(
        "section.cause.card",
        { "data-tone": "stop" },
        h(
          "header",
          h("div", h("h2", capital(letter.reason)), h("p.detail", ADVICE[letter.reason])),
        ),
        letterRow(letter),
      ),
    files.length > 0 && filesCard(run, files),
    calls.length > 0 && pendingCard(calls, run.agent),
    run.writes.length > 0 && writesCard(run),
    h(
      "div.run",
      story(query, data),
      h(
        "div.stack",
        card("State machine", null, h("div.inset", machine(edges, taken, phaseOf(data)))),
        run.output != null &&
          card(
            run.phase === "completed" ? "Output" : "Latest reply",
            null,
            h("p.inset", prose(run.output)),
          ),
        summary(run, moves),
      ),
    ),
  ];
}

function story(query, { run, events }) {
  const jump = h("input.jump", {
    type: "number",
    min: 1,
    placeholder: "Go to step",
    "aria-label": "Go to step",
    value: query.step ?? "",
    onchange: (event) => refine({ step: event.target.value }),
  });
  const how = run.erased_at ? "erased" : "pruned";
  return card(
    "Timeline",
    h(
      "div.tools",
      run.steps > FEW_STEPS && jump,
      toggle("Problems only", "problems", query),
      toggle("State deltas", "deltas", query),
    ),
    events.length
      ? timeline(run.id, events, query)
      : empty("No events", run.pruned_at && `They were ${how} on ${moment(run.pruned_at)}.`),
  );
}

function summary(run, moves) {
  const total = (counts) =>
    moves
      .filter((move) => counts(move.input_payload))
      .reduce((sum, move) => sum + move.execution_duration_ms, 0);
  const spent = (...phases) => total((given) => phases.includes(given.from) && !given.waited);
  const deferred = total((given) => given.waited);
  const parts = WORKING.map((each) => ({ ...each, value: spent(each.phase) }));
  const waited = spent("awaiting_approval", "awaiting_input", "dead_lettered");
  return card(
    "Summary",
    null,
    h(
      "div.inset.stack",
      facts({
        Principal: run.principal.id,
        Tenant: run.principal.tenant,
        Scopes: run.principal.scopes.join(", "),
        Steps: count(run.steps),
        Tokens: `${count(run.input_tokens)} in, ${count(run.output_tokens)} out`,
        Cost: run.cost == null ? "not known" : cost(run.cost),
        "Waited for people": waited ? duration(waited) : null,
        "On hold, paused or pending": deferred ? duration(deferred) : null,
      }),
      split(parts, duration),
      legend(parts.map((each) => ({ ...each, value: duration(each.value) }))),
    ),
  );
}
