// The state machine, with the edges that one run took. The server gives the edges.

import { get } from "../lib/api.js";
import { svg } from "../lib/dom.js";
import { capital, words } from "../lib/format.js";
import { toneOf } from "./basics.js";

const at = (x, y, width = 112, height = 30) => ({ x, y, width, height });
const PLACES = {
  pending: at(204, 18),
  awaiting_approval: at(372, 18, 130),
  reasoning: at(204, 96),
  guardrail: at(372, 96),
  awaiting_input: at(58, 142, 110),
  validating: at(204, 188),
  executing: at(372, 188),
  completed: at(58, 272, 110),
  dead_lettered: at(288, 272, 124),
  failed: at(204, 330),
  cancelled: at(372, 330),
};
// Any phase in the loop can park, so those edges are drawn once, at its frame.
const LOOP = at(288, 141, 308, 158);
const STOPS = ["failed", "cancelled"];

let known;

/** The phases and the transition table, which are asked for once. */
export const machineTable = async () => (known ??= await get("/machine"));

/** `edges` and `taken` are lists of [from, to], the second with one entry for each transition. */
export function machine(edges, taken, current) {
  const lines = new Map();
  const add = (times) => (edge) => {
    if (STOPS.includes(edge[1])) return;
    const ends = edge.includes("dead_lettered")
      ? edge.map((phase) => (phase === "dead_lettered" ? phase : "loop"))
      : edge;
    lines.set(ends.join(), times + (lines.get(ends.join()) ?? 0));
  };
  edges.forEach(add(0));
  taken.forEach(add(1));
  const visited = new Set(taken.flat());
  const stop = taken.find(([, to]) => STOPS.includes(to));
  const route = new Set(taken.map(([from, to]) => `${words(from)} to ${words(to)}`));
  const label = `State machine. Now ${words(current)}. Moves: ${[...route].join(", ") || "none"}.`;

  return svg(
    "svg.machine",
    { viewBox: "0 0 446 350", role: "img", "aria-label": label },
    svg("rect.loop", frame(LOOP, 14)),
    [...lines]
      .sort(([, one], [, other]) => Math.sign(one) - Math.sign(other))
      .map(([name, times]) => edge(name, times, lines)),
    svg("text.note", { x: 136, y: 330 }, `From ${stop ? words(stop[0]) : "any phase"} →`),
    Object.entries(PLACES).map(([phase, place]) =>
      svg(
        "g.phase",
        {
          "data-key": phase,
          "data-tone": toneOf(phase),
          "data-state": phase === current ? "current" : visited.has(phase) && "visited",
        },
        svg("rect", frame(place, 8)),
        svg("text", { x: place.x, y: place.y }, capital(phase)),
      ),
    ),
  );
}

function frame({ x, y, width, height }, rx) {
  return { x: x - width / 2, y: y - height / 2, width, height, rx };
}

function edge(name, times, lines) {
  const ends = name.split(",");
  const [from, to] = ends.map((phase) => PLACES[phase] ?? LOOP);
  const twoWay = lines.has(ends.toReversed().join());
  const { path, tip, angle, label } = from === to ? circle(from) : line(from, to, twoWay);
  const turned = `translate(${tip.join(" ")}) rotate(${(angle * 180) / Math.PI})`;
  return svg(
    "g.edge",
    { "data-key": name, "data-taken": times > 0 && times },
    svg("path.line", { d: path }),
    svg("path.head", { d: "M1 0 L-6 3.5 L-6 -3.5Z", transform: turned }),
    times > 1 && svg("text", { x: label[0], y: label[1] }, `×${times}`),
  );
}

/** From border to border. Edges that have an opposite keep to their left, like trains. */
function line(from, to, twoWay) {
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
  const left = ([x, y], by) => [x + dy * by, y - dx * by];
  const border = (box, sign) => {
    const [x, y] = left([0, 0], twoWay ? 5 : 0);
    const reach = (half, start, step) => (half + 3 - start * Math.sign(step)) / Math.abs(step);
    const far = Math.min(reach(box.width / 2, x, dx * sign), reach(box.height / 2, y, dy * sign));
    return [box.x + x + dx * sign * far, box.y + y + dy * sign * far];
  };
  const [start, tip] = [border(from, 1), border(to, -1)];
  const middle = start.map((value, axis) => value * 0.55 + tip[axis] * 0.45);
  return { path: `M${start} L${tip}`, tip, angle, label: left(middle, 9 + 5 * Math.abs(dy)) };
}

function circle({ x, y, height }) {
  const [near, top] = [x + 28, y - height / 2 - 2];
  const tip = [near + 16, top];
  const path = `M${near},${top} c0,-15 16,-15 16,0`;
  return { path, tip, angle: 1.3, label: [near + 32, top - 8] };
}
