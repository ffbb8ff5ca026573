// JSON values from users, models and tools. Strings keep their quotes: "100" is not 100.

import { h } from "../lib/dom.js";
import { isObject } from "../lib/json.js";

/** What the server shows in place of a sensitive value. */
export const HIDDEN = "[sensitive]";

/** Whether the server has kept only the beginning of some text in it. */
export const isCut = (value) => /… \[\d+ more characters\]"/.test(JSON.stringify(value));

/** A value on one line, which wraps. */
export const inline = (value) => h("code.value", tokens(value));

function tokens(value) {
  const listed = (items) => items.map((item, place) => [place ? ", " : "", item]);
  if (Array.isArray(value)) return ["[", listed(value.map(tokens)), "]"];
  if (isObject(value)) {
    const pair = ([name, item]) => [h("bdi.name", key(name), ": "), tokens(item)];
    return ["{", listed(Object.entries(value).map(pair)), "}"];
  }
  if (typeof value !== "string") return h("span.literal", String(value));
  return h("bdi.string", quoted(value));
}

// Unescaped, a quote within a string could pass for the end of it and the start of another field.
const quoted = (text) => `"${text.replace(/["\\]/g, "\\$&").replaceAll("\n", "\\n")}"`;
const key = (name) => (/^[\w.-]+$/.test(name) ? name : quoted(name));

/** A call's arguments, one to a row. Nothing is cut: an approver must see all that will run. */
export function fields(value) {
  if (!isObject(value) || !Object.keys(value).length) return h("p.fields", inline(value));
  const row = ([name, item]) => h("div", h("dt", key(name)), h("dd", inline(item)));
  return h("dl.fields", Object.entries(value).map(row));
}

/** Text as prose, and anything else as JSON. */
export const prose = (value) => (typeof value === "string" ? h("bdi.prose", value) : inline(value));
