// Every action is confirmed in a dialog. It is outside the page, so no update touches it.

import { h, patch } from "../lib/dom.js";
import { isObject, parse } from "../lib/json.js";
import { reread } from "../lib/route.js";
import { button, notice } from "./basics.js";
import { HIDDEN } from "./value.js";

/**
 * `act` gets the fields by name and returns what to announce. If it throws, the dialog stays open
 * with the reason, and with all that was typed.
 */
export function confirm({ title, body, verb, danger, act }) {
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
      announce(done, "good");
    } catch (error) {
      if (dialog.open) patch(refusal, notice("stop", error.message));
      else announce(error.message, "stop");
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
      h("button", { "data-kind": danger ? "danger" : "primary" }, verb),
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

export function announce(text, tone) {
  const toast = notice(tone, text);
  document.querySelector("#toasts").append(toast);
  setTimeout(() => toast.remove(), tone === "good" ? 6000 : 20_000);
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

/** What is shown in place of a secret must not be sent in its place. */
export function refuseMasks(value) {
  if (JSON.stringify(value).includes(HIDDEN)) {
    throw new Error(`Nothing was sent: ${HIDDEN} stands for a hidden value. Type the real one.`);
  }
  return value;
}

export function readObject(text) {
  const value = readJson(text);
  if (!isObject(value)) throw new Error("Nothing was sent: arguments are a JSON object, in { }.");
  return value;
}

export function readJson(text) {
  try {
    return parse(text);
  } catch (error) {
    throw new Error(`That is not JSON, so nothing was sent. ${error.message}`);
  }
}
