// A run's events, step by step.

import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { count, duration, moment, words } from "../lib/format.js";
import { same } from "../lib/json.js";
import { redraw, refine, varied } from "../lib/route.js";
import { button, empty } from "./basics.js";
import { asWritten, isProblem, tell } from "./story.js";
import { announce } from "./toast.js";
import { inline, isCut } from "./value.js";

const SHOWN = 500;

/** The step of each event. It is counted when the model has replied, but starts when it is asked. */
function stepsOf(events) {
  let [step, replies] = [1, 0];
  return events.map(({ event_type: type, output_payload: got }) => {
    const own = step;
    if (type === "transition") replies = got.delta.step ?? replies;
    if (type === "transition" && got.to === "reasoning") step = replies + 1;
    return own;
  });
}

/** The places of the events to draw: the last ones, or those from the step that was asked for. */
function chosen(events, steps, { all, problems, step }) {
  const wanted = [...events.keys()].filter((place) => !problems || isProblem(events[place]));
  const asked = step ? wanted.findIndex((place) => steps[place] >= step) : -1;
  const latest = Math.max(0, wanted.length - SHOWN);
  const from = all ? 0 : asked < 0 ? latest : Math.min(asked, latest);
  const shown = wanted.slice(from, all ? undefined : from + SHOWN);
  return { shown: new Set(shown), earlier: from, later: wanted.length - from - shown.length };
}

export function timeline(id, events, query) {
  const began = Date.parse(events[0].created_at);
  const stepOf = stepsOf(events);
  const { shown, earlier, later } = chosen(events, stepOf, query);
  const [snapshot, steps] = [{}, new Map()];
  let seen = []; // the arguments that this step has shown
  for (const [place, event] of events.entries()) {
    const moved = event.event_type === "transition";
    const judged = event.event_type === "verdict" && asWritten(event.input_payload);
    if (shown.has(place)) {
      const told = [tell(event), moved && query.deltas && move(event, snapshot)].filter(Boolean);
      // The model's own words may have been hidden, normalised or edited since.
      if (judged && (query.problems || !seen.some((each) => same(each, judged))))
        told[0].details.unshift(inline(judged));
      if (told[0]?.details.some(Boolean)) told[0].details.push(theRest(id, events, place));
      if (!steps.has(stepOf[place])) steps.set(stepOf[place], []);
      steps.get(stepOf[place]).push(...told.map((each) => entry(event, began, each)));
    }
    if (judged) seen.push(judged);
    if (event.event_type === "model_reply") {
      seen = (event.output_payload.calls ?? []).map((call) => asWritten(call.arguments));
    }
    if (moved) Object.assign(snapshot, event.output_payload.delta);
  }
  const section = ([number, entries]) =>
    entries.length > 0 &&
    h(
      "section.step",
      { "data-key": number, "aria-current": number === Number(query.step) && "step" },
      h("h3", h("a", { href: varied({ step: number, problems: null }) }, `Step ${number}`)),
      h("ol", entries),
    );
  const more = (n, which) =>
    n > 0 && h("p.more", button(`Show ${count(n)} ${which} events`, () => refine({ all: 1 })));
  return h(
    "div.timeline",
    more(earlier, "earlier"),
    shown.size ? [...steps].map(section) : empty("Nothing has gone wrong in this run"),
    more(later, "later"),
  );
}

/** Bring a step into view, or else the last one before it. */
export function scrollToStep(step) {
  const sections = [...document.querySelectorAll("section.step")];
  const found = sections.findLast((each) => Number(each.dataset.key) <= step) ?? sections[0];
  found?.scrollIntoView({ block: "start" });
}

function theRest(id, events, place) {
  const event = events[place];
  if (!isCut([event.input_payload, event.output_payload])) return null;
  if (event.full) return h("small", "The journal no longer has the rest.");
  async function read() {
    try {
      const query = { run_id: id, after: event.seq - 1, limit: 1, full: true };
      events[place] = { ...event, ...(await get("/run/events", query)).items[0], full: true };
      redraw();
    } catch (error) {
      announce({ said: error.message, tone: "stop" });
    }
  }
  return button("Read all", read, { class: "plain" });
}

function move({ input_payload: given, output_payload: got }, before) {
  const changes = Object.entries(got.delta)
    .filter(([name, value]) => !["phase", "position"].includes(name) && !same(before[name], value))
    .map(([name, value]) => [
      h("span.name", `${name} `),
      before[name] != null && [h("del", inline(before[name])), value != null && " → "],
      value != null && h("ins", inline(value)),
    ]);
  const what = [`${words(given.from)} → ${words(got.to)}`, h("small", given.trigger)];
  return { who: "State", tone: "delta", what, details: changes };
}

function entry(event, began, { who, tone, what, details }) {
  const { seq, created_at: at, execution_duration_ms: took } = event;
  const timed = took != null && (event.event_type !== "transition" || tone === "delta");
  return h(
    "li.entry",
    { "data-key": `${seq} ${who}`, "data-tone": tone },
    h("time", { datetime: at, title: moment(at) }, offset(Date.parse(at) - began)),
    h("span.who", who),
    h(
      "div.what",
      h("p", what),
      details.filter(Boolean).map((each) => h("p.detail", each)),
    ),
    h("span.took", timed && duration(took)),
  );
}

function offset(ms) {
  if (ms < 60_000) return `${(ms / 1000).toFixed(2)} s`;
  return ms < 86_400_000 ? new Date(ms).toJSON().slice(11, 19).replace(/^00:/, "") : duration(ms);
}
