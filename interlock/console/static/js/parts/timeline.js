// A run's events, step by step.

import { h } from "../lib/dom.js";
import { duration, moment, words } from "../lib/format.js";
import { same } from "../lib/json.js";
import { asWritten, tell } from "./story.js";
import { inline } from "./value.js";

/** Only the last `shown` events are drawn, but deltas need all of them. */
export function timeline(events, shown, withDeltas) {
  const began = Date.parse(events[0].created_at);
  const snapshot = {};
  const steps = new Map();
  let step = 1;
  let seen = []; // the arguments that this step has shown
  for (const [place, event] of events.entries()) {
    const moved = event.event_type === "transition";
    const judged = event.event_type === "verdict" && asWritten(event.input_payload);
    if (place >= events.length - shown) {
      const told = [tell(event), moved && withDeltas && move(event, snapshot)].filter(Boolean);
      // The model's own words may have been hidden, normalised or edited since.
      if (judged && !seen.some((each) => same(each, judged)))
        told[0].details.unshift(inline(judged));
      if (!steps.has(step)) steps.set(step, []);
      steps.get(step).push(...told.map((each) => entry(event, began, each)));
    }
    if (judged) seen.push(judged);
    if (event.event_type === "model_reply") {
      seen = (event.output_payload.calls ?? []).map((call) => asWritten(call.arguments));
    }
    if (moved) Object.assign(snapshot, event.output_payload.delta);
    // A step is counted when the model has replied, but its story starts when the model is asked.
    if (moved && event.output_payload.to === "reasoning") step = (snapshot.step ?? 0) + 1;
  }
  const section = ([number, entries]) =>
    entries.length > 0 &&
    h("section.step", { "data-key": number }, h("h3", `Step ${number}`), h("ol", entries));
  return h("div.timeline", [...steps].map(section));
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
