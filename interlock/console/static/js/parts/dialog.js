// Every action is confirmed in a dialog. It is outside the page, so no update touches it.

import { h, patch } from "../lib/dom.js";
import { reread } from "../lib/route.js";
import { button, notice } from "./basics.js";
import { announce } from "./toast.js";

/**
 * `act` gets the fields by name and returns what to announce. If it throws, the dialog stays open
 * with the reason, and with all that was typed. With no `act`, the dialog is only to be read.
 */
export function confirm({ title, body, verb, danger, act }) {
  // A second click, made while the first one's form was loading.
  if (document.querySelector("dialog[open]")?.ariaLabel === title) return;
  const refusal = h("div.refusal", { role: "alert" });
  let busy = false;

  async function onsubmit(event) {
    event.preventDefault();
    if (busy) return;
    busy = true;
    form.ariaBusy = "true";
    patch(refusal);
    try {
      const done = await act(Object.fromEntries(new FormData(form)));
      dialog.close();
      announce(typeof done === "string" ? { said: done } : done);
    } catch (error) {
      if (dialog.open) patch(refusal, notice("stop", error.message));
      else announce({ said: error.message, tone: "stop" });
      refusal.scrollIntoView({ block: "nearest" });
    }
    busy = false;
    form.ariaBusy = null;
    reread();
  }

  // The Enter that opened the dialog, if it is held down, must not also confirm it.
  function onkeydown(event) {
    if (event.repeat && event.key === "Enter") event.preventDefault();
  }

  const form = h(
    "form",
    { onsubmit, onkeydown },
    h("h2", title),
    h("div.body", body, refusal),
    h(
      "footer",
      button("Close", () => dialog.close()),
      act && h("button", { "data-kind": danger ? "danger" : "primary" }, verb),
    ),
  );
  const dialog = h("dialog", { "aria-label": title }, form);
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  // Not the first field if that scrolls away what is being agreed to.
  form.querySelector("input, textarea")?.focus({ preventScroll: true });
  form.querySelector(".body").scrollTop = 0;
}

export const field = (label, control, hint) =>
  h("label.field", h("span", label), control, hint && h("small", hint));

export const input = (name, attributes) => h("input", { name, autocomplete: "off", ...attributes });

export const why = (hint = "Recorded with your name in the run's journal.", required = true) =>
  field(required ? "Why" : "Why (optional)", input("why", { required, pattern: ".*\\S.*" }), hint);

export function editor(name, text) {
  const area = h("textarea.code", { name, required: true, spellcheck: "false" });
  area.value = text;
  area.rows = Math.min(14, Math.max(4, text.split("\n").length));
  return area;
}
