// The small pieces that every page is made of.

import { h, svg } from "../lib/dom.js";
import { capital, moment, relative } from "../lib/format.js";
import { link, refine, varied } from "../lib/route.js";

const TONES = {
  pending: "plain",
  awaiting_approval: "wait",
  awaiting_input: "user",
  dead_lettered: "stop",
  completed: "good",
  failed: "stop",
  cancelled: "plain",
};

export const toneOf = (phase) => TONES[phase] ?? "work";

export const badge = (text, tone) => h("span.badge", { "data-tone": tone }, text);

export const phaseBadge = (phase) => badge(capital(phase), toneOf(phase));

export const runLink = (id, step) => h("a.id", { href: link("run", { id, step }), title: id }, id);

export const ago = (when) => h("time", { datetime: when, title: moment(when) }, relative(when));

export const button = (label, onclick, attributes) =>
  h("button", { type: "button", onclick, "data-key": label, ...attributes }, label);

export const heading = (title, note, ...tools) =>
  h("header.heading", h("div", h("h1", title), note && h("p", note)), h("div.tools", tools));

export const card = (title, aside, ...body) =>
  h(
    "section.card",
    { "data-key": title },
    h("header", h("h2", title), aside && h("div.aside", aside)),
    body,
  );

/** Names and values. Those without a value are left out. */
export function facts(pairs) {
  const known = Object.entries(pairs).filter(([, value]) => value != null && value !== "");
  const row = ([name, value]) => h("div", { "data-key": name }, h("dt", name), h("dd", [value]));
  return h("dl.facts", known.map(row));
}

/** Each column is `{ name, cell }`, and may be `numeric`, or `wide`: left out of a narrow window. */
export function table(label, columns, rows, keyOf) {
  const kind = ({ numeric, wide }) => ({ "data-numeric": numeric, "data-wide": wide });
  const title = (column) =>
    h("th", { scope: "col", title: column.hint, ...kind(column) }, column.name);
  const cells = (row) => columns.map((column) => h("td", kind(column), [column.cell(row)]));
  return h(
    "div.scroll",
    h(
      "table",
      { "aria-label": label },
      h("thead", h("tr", columns.map(title))),
      h(
        "tbody",
        rows.map((row) => h("tr", { "data-key": keyOf(row) }, cells(row))),
      ),
    ),
  );
}

export const empty = (title, ...advice) => h("div.empty", h("strong", title), h("p", advice));

export const notice = (tone, ...body) => h("div.notice", { "data-tone": tone }, body);

export function select(label, options, chosen, choose) {
  const option = ([value, text]) =>
    h("option", { value, selected: value === chosen, "data-key": value }, text);
  const onchange = (event) => choose(event.target.value);
  return h("select", { "aria-label": label, "data-key": label, onchange }, options.map(option));
}

/** A select that sets `name` in the address, and so changes the page of a list back to its first. */
export function filter(label, name, query, options) {
  const chosen = query[name] ?? "";
  const known = options.some(([value]) => value === chosen);
  const choose = (value) => refine({ [name]: value, after: null });
  return select(label, known ? options : [...options, [chosen, chosen]], chosen, choose);
}

/** A field that sets `name` in the address as it is typed. */
export const searchBox = (label, name, query) =>
  h("input", {
    type: "search",
    placeholder: label,
    "aria-label": label,
    "data-key": name,
    spellcheck: "false",
    value: query[name] ?? "",
    oninput: (event) => refine({ [name]: event.target.value, after: null }),
  });

/** A checkbox that sets `name` in the address. */
export function toggle(label, name, query) {
  const onchange = (event) => refine({ [name]: event.target.checked ? 1 : null });
  const box = h("input", { type: "checkbox", checked: Boolean(query[name]), onchange });
  return h("label.check", { "data-key": name }, box, label);
}

export const agentFilter = (query, agents = []) =>
  filter("Agent", "agent", query, [["", "All agents"], ...agents.map(({ name }) => [name, name])]);

export function pager(query, next) {
  const to = (text, after) => h("a.button", { href: varied({ after }), "data-key": text }, text);
  const links = [query.after && to("First page", null), next && to("Next page", next)];
  return links.some(Boolean) && h("nav.pager", { "aria-label": "Pages of the list" }, links);
}

const ICONS = {
  overview: "M2.5 13.5v-5M6.2 13.5v-11M9.8 13.5v-7M13.5 13.5v-9",
  runs: "M2.5 4h.5M6 4h7.5M2.5 8h.5M6 8h7.5M2.5 12h.5M6 12h7.5",
  approvals:
    "M8 1.8l5.2 2v4.1c0 3-2.1 5.2-5.2 6.3-3.1-1.1-5.2-3.3-5.2-6.3v-4.1zM5.8 8l1.6 1.6 2.9-3.2",
  writes: "M3 13l.6-2.8 7.3-7.3 2.2 2.2-7.3 7.3zM9.4 4.4l2.2 2.2",
  letters: "M2 9l1.8-6h8.4l1.8 6v4h-12zM2 9h3.5l.8 1.6h3.4l.8-1.6h3.5",
  outside: "M6.5 3.5h-3.5v9.5h9.5v-3.5M9.5 2.5h4v4M13.5 2.5l-6 6",
};

export const icon = (name) =>
  svg("svg.icon", { viewBox: "0 0 16 16", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export const brand = () =>
  h("p.brand", h("img", { src: "favicon.svg", alt: "", width: 24, height: 24 }), "Interlock");
