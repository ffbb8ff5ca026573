// Starting a run, with a form for the chosen agent's input.

import { me, newKey, post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { link } from "../lib/route.js";
import { confirm, field } from "./dialog.js";
import { agentSchemas, schemaForm } from "./form.js";

export async function start(agents) {
  let key = newKey();
  const scopes = me.scopes.length ? `the scopes ${me.scopes.join(", ")}` : "no scopes";
  const names = agents.map(({ name }) => h("option", { value: name }, name));
  const chosen = h("select", { name: "agent", onchange: choose }, names);
  const [place, forms] = [h("div"), new Map()];

  async function choose() {
    const agent = chosen.value;
    place.replaceChildren();
    const { input } = await agentSchemas(agent);
    if (!forms.has(agent)) forms.set(agent, schemaForm("Input", input));
    if (chosen.value === agent) place.replaceChildren(forms.get(agent).node);
  }

  await choose();
  confirm({
    title: "Start a run",
    body: [
      h("p", `It runs as ${me.name}, with ${scopes}.`),
      field("Agent", chosen),
      place,
      h("label.check", h("input", { type: "checkbox", name: "dry" }), "Dry run: send no write"),
    ],
    verb: "Start",
    async act({ agent, dry }) {
      if (!place.firstChild) throw new Error("The form is still loading, so nothing was sent.");
      const body = { agent, input: forms.get(agent).read(), dry_run: Boolean(dry) };
      const { run_id: id, admitted } = await post("/runs", {}, body, key).catch((error) => {
        if (error.status === 422) key = newKey(); // nothing started, and the old one is spent
        throw error;
      });
      const queued = `Run ${id} waits for a worker, and is listed once one takes it.`;
      if (!admitted) return { said: queued, tone: "wait" };
      location.hash = link("run", { id });
      return "The run has started.";
    },
  });
}
