// What holds runs up. It stands above every page.

import { may, me } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dependency, plural } from "../lib/format.js";
import { link } from "../lib/route.js";
import { ago, button, notice } from "./basics.js";
import { covered, resume } from "./pausing.js";

export const canMove = (fleet) => fleet.temporal_up && fleet.worker_up;

const wait = (n) => `${n ? plural(n, "run") : "no run"} ${n > 1 ? "wait" : "waits"}`;

function banner(key, tone, title, text, action) {
  const node = notice(tone, h("p", h("strong", title), " ", text), action);
  node.dataset.key = key;
  return node;
}

const stuck = ({ temporal_up: up }) =>
  banner("stuck", "stop", "Runs cannot move.", [
    up ? "No worker is running." : "Temporal does not answer.",
    " Nothing is lost: they go on when it is back.",
  ]);

const unserved = ({ agent, task_queue: queue, waiting }) =>
  banner(
    `${queue} ${agent}`,
    "stop",
    `Runs of ${agent} cannot move.`,
    `No worker of the task queue ${queue} serves it, and ${wait(waiting)}.`,
  );

const outage = ({ dependency: name, tenant, since, waiting, parked }) =>
  banner(name, "stop", `${dependency(name)} is down${tenant ? ` for ${tenant}` : ""}.`, [
    ["It began to fail ", ago(since), `, and ${wait(waiting)} for it. `],
    parked > 0 &&
      h("a", { href: link("dead-letters", { cause: name }) }, `${plural(parked, "run")} parked`),
  ]);

const paused = (pause) =>
  banner(
    `pause ${pause.id}`,
    "wait",
    `Paused: ${covered(pause)}.`,
    [
      [h("bdi.person", pause.by), " paused this ", ago(pause.paused_at)],
      [`, and ${wait(pause.waiting)}. Why: `, h("bdi", pause.why)],
    ],
    may("operate") &&
      [null, pause.tenant].includes(me.tenant) &&
      button("Resume", () => resume(pause)),
  );

export const obstacles = (fleet) =>
  fleet && [
    canMove(fleet) ? fleet.unserved.map(unserved) : stuck(fleet),
    fleet.outages.map(outage),
    fleet.pauses.map(paused),
  ];
