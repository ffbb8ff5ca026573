// Fields from a JSON schema, in their declared order. What no field can hold is written as JSON.

import { get } from "../lib/api.js";
import { h, patch } from "../lib/dom.js";
import { capital } from "../lib/format.js";
import { isObject, parse, pretty, same } from "../lib/json.js";
import { pieces } from "../lib/text.js";
import { button, notice } from "./basics.js";
import { editor, field, input } from "./dialog.js";

const MAX_DEPTH = 3; // a type may hold itself
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?([eE][+-]?\d+)?$/;
const EXAMPLES = { date: "2030-01-31", "date-time": "2030-01-31T09:00:00Z", time: "09:00:00" };
const BOUNDS = {
  minimum: "At least",
  exclusiveMinimum: "More than",
  maximum: "At most",
  exclusiveMaximum: "Less than",
};

/** `{ input, tools }`. It never fails, because a form without a schema still takes JSON. */
export const agentSchemas = (agent) =>
  get("/agent/schemas", { agent }).catch(() => ({ input: {}, tools: {} }));

/** `{ arguments, result }` */
export const toolSchemas = async (agent, tool) =>
  (await agentSchemas(agent)).tools[tool] ?? { arguments: {}, result: {} };

/**
 * `node` goes into a dialog. `read()` gives the value, or throws an error for the reader. A field
 * that was not touched gives back exactly what `value` had there.
 */
export function schemaForm(label, schema, value) {
  const node = h("div.form");
  let shown;

  function show(given, asJson) {
    const fields = control({ label, name: "value", schema, root: schema, depth: 0 }, given, true);
    shown = asJson ? json({ label, name: "value" }, given, true) : fields;
    const swap = () => {
      try {
        show(shown.read(true), !asJson);
        node.querySelector("input, textarea, select")?.focus();
      } catch (error) {
        patch(refusal, notice("stop", error.message));
      }
    };
    const refusal = h("div.refusal", { role: "alert" });
    const other = button(asJson ? "Use the fields" : "Edit as JSON", swap, { class: "swap" });
    node.replaceChildren(shown.node, ...(asJson || fields.isGroup ? [other, refusal] : []));
  }

  show(value, false);
  return { node, read: () => shown.read(false) };
}

/** A schema without references, and whether it also takes null. */
function resolve(schema, root) {
  const { $ref, anyOf, ...own } = isObject(schema) ? schema : {};
  if ($ref) return { ...root.$defs?.[$ref.split("/").pop()], description: null, ...own };
  if (!anyOf) return own;
  const others = anyOf.filter((each) => each.type !== "null");
  const nullable = others.length < anyOf.length;
  if (others.length === 1) return { ...resolve(others[0], root), ...own, nullable };
  const isDecimal = others.map((each) => each.type).join() === "number,string";
  return isDecimal ? { ...others[0], ...own, type: "decimal", nullable } : own;
}

const isNumber = (value) => typeof value?.valueOf() === "number";

function control(place, value, required) {
  const schema = resolve(place.schema, place.root);
  const at = { ...place, schema };
  const blank = value === undefined || (value === null && schema.nullable);
  const options = schema.enum ?? (schema.type === "boolean" ? [true, false] : null);
  if (options && (blank || options.some((each) => same(each, value)))) {
    return choice(at, value, required, options);
  }
  // A control would drop or hide characters that cannot be seen. JSON spells them out.
  const isText = typeof value === "string" && pieces(value).length === 1;
  if (schema.type === "string" && (blank || isText)) return text(at, value, required);
  const numeric = ["integer", "number", "decimal"].includes(schema.type);
  if (numeric && (blank || isNumber(value) || isText)) return number(at, value, required);
  const { properties, additionalProperties: open } = schema;
  const declared = (name) => Object.hasOwn(properties, name);
  if (properties && Object.keys(properties).length && !open && place.depth < MAX_DEPTH) {
    const fits = isObject(value) && Object.keys(value).every(declared);
    if (fits || (value === undefined && required && !schema.nullable)) return group(at, value);
  }
  return json(at, value, required);
}

function group({ label, name, schema, root, depth }, value = {}) {
  const parts = Object.entries(schema.properties).map(([key, each]) => {
    const at = { label: capital(key), name: `${name}.${key}`, schema: each, root };
    const given = Object.hasOwn(value, key) ? value[key] : undefined;
    return [key, control({ ...at, depth: depth + 1 }, given, !!schema.required?.includes(key))];
  });
  const read = (draft) =>
    Object.fromEntries(
      parts.map(([key, part]) => [key, part.read(draft)]).filter(([, got]) => got !== undefined),
    );
  const nodes = parts.map(([, part]) => part.node);
  return { node: h("fieldset", h("legend", label), nodes), read, isGroup: true };
}

/** `convert` reads what was typed. A draft may still lack what is required. */
function single({ label, schema = {} }, value, required, element, convert, ...advice) {
  const [before, needed] = [element.value, required && !schema.nullable];
  const fallback = schema.default != null && `If empty: ${pretty(schema.default)}.`;
  const hint = [schema.description, ...advice, fallback].filter(Boolean).join(" ");
  element.required = needed && value !== "";
  function read(draft) {
    if (element.value === before && value !== undefined) return value;
    if (element.value !== "") return convert(element.value);
    if (schema.nullable && (required || value !== undefined)) return null;
    if (needed && !draft) throw new Error(`${label} is empty, so nothing was sent.`);
  }
  return { node: field(needed ? label : `${label} (optional)`, element, hint), read };
}

function choice(at, value, required, options) {
  const named = (each) => (typeof each === "boolean" ? (each ? "Yes" : "No") : String(each));
  const option = (each, place) =>
    h("option", { value: place, selected: same(each, value) }, named(each));
  const element = h("select", { name: at.name }, h("option", { value: "" }), options.map(option));
  return single(at, value, required, element, (place) => options[place]);
}

function text(at, value, required) {
  // Never an input, which would drop the line breaks of what is pasted.
  const element = h("textarea", { name: at.name, placeholder: EXAMPLES[at.schema.format] });
  element.value = value ?? "";
  element.rows = Math.min(8, Math.max(at.depth ? 1 : 4, element.value.split("\n").length));
  return single(at, value, required, element, (typed) => typed);
}

function number(at, value, required) {
  const { label, schema } = at;
  // Not type="number", which rounds long numbers and changes under a mouse wheel.
  const element = input(at.name, { value: value == null ? "" : String(value) });
  function convert(typed) {
    const digits = typed.trim();
    if (!NUMBER.test(digits) || (schema.type === "integer" && !/^-?\d+$/.test(digits))) {
      const kind = schema.type === "integer" ? "whole number, such as 1200" : "number, such as 12.5";
      throw new Error(`${label} must be a ${kind}. Nothing was sent.`);
    }
    return schema.type === "decimal" && !isNumber(value) ? digits : parse(digits);
  }
  const bounds = Object.entries(BOUNDS).filter(([key]) => key in schema);
  const advice = bounds.map(([key, words]) => `${words} ${schema[key]}.`);
  return single(at, value, required, element, convert, ...advice);
}

function json(at, value, required) {
  function convert(typed) {
    try {
      return parse(typed);
    } catch (error) {
      throw new Error(`${at.label} is not JSON, so nothing was sent. ${error.message}`);
    }
  }
  const element = editor(at.name, value === undefined ? "" : pretty(value));
  const advice = at.schema?.type === "array" ? "A JSON list, in [ ]." : "As JSON.";
  return single(at, value, required, element, convert, advice);
}
