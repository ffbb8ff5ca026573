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
  notice,
  phaseBadge,
} from "../parts/basics.js";
import { legend, split } from "../parts/chart.js";
import { ADVICE, letterRow } from "../parts/letter.js";
import { machine, machineTable } from "../parts/machine.js";
import { WORKING } from "../parts/phases.js";
import { steering } from "../parts/steering.js";
import { timeline } from "../parts/timeline.js";
import { prose } from "../parts/value.js";

const SHOWN = 500;

export const REST_MS = 100;
export const title = ({ id }) => `Run ${id}`;

/** The next event is drawn at once. The load that follows fills any gap. */
export function hears(update, { id }, data) {
  if (update.run_id !== id) return false;
  if (data && append(data.events, [update])) redraw();
  return true;
}

function append(events, more) {
  const before = events.length;
  for (const event of more) if (event.seq === events.length + 1) events.push(event);
  return events.length > before;
}

export async function load({ id }, before) {
  const query = { run_id: id };
  const [run, table] = await Promise.all([get("/run", query), machineTable()]);
  const events = before?.events ?? [];
  for (let more = !run.pruned_at; more;) {
    const page = await get("/run/events", { ...query, after: events.length, limit: 500 });
    append(events, page.items);
    more = page.next != null && Number(page.next) <= events.length;
  }
  const [approvals, letter] = await Promise.all([
    run.phase === "awaiting_approval" && get("/approvals", query),
    events.some((event) => event.event_type === "dead_letter") && get("/dead-letter", query),
  ]);
  const open = letter && !letter.resolved_at && letter;
  return { run, table, events, approvals: approvals.items ?? [], letter: open };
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
    h("span.title", name, phaseBadge(phase)),
    [
      h("a", { href: link("runs", { agent: run.agent }) }, run.agent),
      " · started ",
      ago(run.created_at),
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
    !table.ended.includes(phase) && steering(run, terms?.conversational),
  );
}

export function body(query, data) {
  const { run, table, events, approvals, letter } = data;
  const moves = movesOf(events);
  const edges = table.transitions.flatMap(({ source, targets }) =>
    targets.map((to) => [source, to]),
  );
  const taken = moves.map((move) => [move.input_payload.from, move.output_payload.to]);
  return [
    run.failure && notice("stop", h("strong", `${run.failure.type}. `), run.failure.message),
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

function story({ deltas, all }, { run, events }) {
  const shown = all ? events.length : SHOWN;
  const onchange = (event) => refine({ deltas: event.target.checked ? 1 : null });
  return card(
    "Timeline",
    h(
      "label.check",
      h("input", { type: "checkbox", checked: Boolean(deltas), onchange }),
      "State deltas",
    ),
    events.length > shown &&
      h(
        "p.inset",
        button(`Show ${count(events.length - shown)} earlier events`, () => refine({ all: 1 })),
      ),
    events.length
      ? timeline(events, shown, Boolean(deltas))
      : empty("No events", run.pruned_at && `They were pruned on ${moment(run.pruned_at)}.`),
  );
}

function summary(run, moves) {
  const spent = (...phases) =>
    moves
      .filter((move) => phases.includes(move.input_payload.from))
      .reduce((sum, move) => sum + move.execution_duration_ms, 0);
  const parts = WORKING.map((each) => ({ ...each, value: spent(each.phase) }));
  const waited = spent("awaiting_approval", "awaiting_input", "dead_lettered");
  return card(
    "Summary",
    null,
    h(
      "div.inset.stack",
      facts({
        Requester: run.principal.id,
        Tenant: run.principal.tenant,
        Scopes: run.principal.scopes.join(", "),
        Steps: count(run.steps),
        Tokens: `${count(run.input_tokens)} in, ${count(run.output_tokens)} out`,
        Cost: run.cost == null ? "not known" : cost(run.cost),
        "Waited for people": waited ? duration(waited) : null,
      }),
      split(parts, duration),
      legend(parts.map((each) => ({ ...each, value: duration(each.value) }))),
    ),
  );
}
