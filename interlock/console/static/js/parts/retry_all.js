// Retrying all the dead letters of one cause.

import { get, post } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { count, plural } from "../lib/format.js";
import { sleep } from "../lib/pace.js";
import { notice, table } from "./basics.js";
import { confirm, why } from "./dialog.js";
import { limitField, readLimits } from "./redrive.js";
import { announce } from "./toast.js";

const BULK = 500;
const PAUSE_MS = 100; // a target that has just come back must not get them all at once
const RETRIED = "Retried";

/** Exactly the letters that the dialog lists, and none that arrive while it is open. */
export async function retryAll(cause, agent) {
  let page;
  try {
    page = await get("/dead-letters", { cause, agent, limit: BULK });
  } catch (error) {
    return announce({ said: error.message, tone: "stop" });
  }
  const letters = page.items.filter((letter) => letter.cause === cause);
  const safe = letters.filter((letter) => letter.actions.includes("retry"));
  const outcomes = new Map();
  const outcome = (letter) =>
    outcomes.get(letter) ??
    (safe.includes(letter) ? "Will be retried" : "Left: it needs a decision");
  const columns = [
    { name: "Run", cell: (letter) => h("span.id", letter.run_id) },
    { name: "Outcome", cell: outcome },
  ];
  const listed = () => table("Runs to retry", columns, letters, (letter) => letter.id);
  const list = h("div", listed());
  const lacks = ({ reason, snapshot }) => `${reason} ${snapshot.budget?.measure}`;
  const ids = safe.map((letter) => letter.id);

  // Each request names them all, so that the server adds a top-up once to a budget that they share.
  async function retry(letter, why, limits) {
    const alike = lacks(letter) === lacks(safe[0]); // the field is for what the first one lacks
    const body = { letters: ids, after: String(letter.id - 1), limit: 1, why, ...(alike && limits) };
    return (await post("/dead-letters/retry", {}, body)).items[0].refused ?? RETRIED;
  }

  confirm({
    title: `Retry ${plural(safe.length, "run")}?`,
    body: [
      h("p", "Each resumes at its failed step, at most ten a second. No write is made twice."),
      page.next && notice("wait", `These are the oldest ${BULK}. Retry again for the rest.`),
      safe.length > 0 && limitField(safe[0]),
      list,
      why(undefined, false),
    ],
    verb: `Retry ${plural(safe.length, "run")}`,
    async act({ why, ...given }) {
      const left = () => safe.filter((letter) => outcomes.get(letter) !== RETRIED);
      for (const letter of left()) {
        if (!list.isConnected) throw new Error(`Stopped, with ${count(left().length)} not retried.`);
        outcomes.set(letter, await retry(letter, why, readLimits(given)));
        patch(list, listed());
        await sleep(PAUSE_MS);
      }
      if (left().length) {
        const retried = `Retried ${count(safe.length - left().length)}.`;
        throw new Error(`${retried} ${count(left().length)} could not be. The list says why.`);
      }
      const follow = safe.length ? together(ids) : null;
      return { said: `Retried ${plural(safe.length, "run")}.`, follow };
    },
  });
}

function standing({ reason, phase, moving }) {
  if (reason) return "parked again";
  if (moving) return "at work";
  return ["completed", "failed", "cancelled"].includes(phase) ? phase : "waiting";
}

const together = (letter) => async (wait) => {
  const groups = Map.groupBy(await get("/dead-letters/outcomes", { letter, wait }), standing);
  const [moving, done] = [groups.has("at work"), groups.size === 1 && groups.has("completed")];
  return {
    tone: groups.has("parked again") ? "stop" : moving ? "work" : done ? "good" : "wait",
    said: `${[...groups].map(([name, each]) => `${count(each.length)} ${name}`).join(", ")}.`,
    moving,
  };
};
