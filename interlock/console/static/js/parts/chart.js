// Charts. Lengths are percentages, so they fit any width without being measured.

import { h, svg } from "../lib/dom.js";
import { redraw } from "../lib/route.js";
import { card } from "./basics.js";

const KEYS = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity };
const sum = (values) => values.reduce((total, value) => total + value, 0);
const share = (part, whole) => `${((100 * part) / whole).toFixed(3)}%`;

let pointed = null; // the start of the bucket that all charts read out

function point(bucket) {
  pointed = bucket?.start ?? null;
  redraw();
}

/** Stacked bars over time. Each layer is `{ name, tone, of(bucket) }`. Counts have no `units`. */
export function bars(title, { series, since, until }, layers, format, units = []) {
  const values = series.map((bucket) => layers.map((layer) => Number(layer.of(bucket))));
  const most = Math.max(...values.map(sum));
  const top = ceiling(most, units);
  const place = series.findIndex((bucket) => bucket.start === pointed);
  const days = Date.parse(until) - Date.parse(since) > 36 * 3600_000;
  const time = (bucket, more) =>
    new Date(bucket.start).toLocaleString(undefined, {
      ...(days && { month: "short", day: "numeric" }),
      hour: "2-digit",
      minute: "2-digit",
      hourCycle: "h23",
      ...more,
    });

  function column(bucket, n) {
    const across = (inset) => ({
      x: share(n + inset, series.length),
      width: share(1 - 2 * inset, series.length),
    });
    const block = ({ name, tone }, layer) =>
      values[n][layer] > 0 &&
      svg("rect.block", {
        ...across(0.14),
        y: share(top - sum(values[n].slice(0, layer + 1)), top),
        height: share(values[n][layer], top),
        "data-tone": tone,
        "data-key": name,
      });
    return svg(
      "g",
      { onpointerover: () => point(bucket), "data-pointed": n === place },
      svg("rect.lane", { ...across(0), height: "100%" }),
      layers.map(block),
    );
  }

  function onkeydown(event) {
    if (!Object.hasOwn(KEYS, event.key)) return;
    event.preventDefault();
    const now = series.findIndex((bucket) => bucket.start === pointed);
    const next = (now < 0 ? series.length : now) + KEYS[event.key];
    point(series[Math.max(0, Math.min(series.length - 1, next))]);
  }

  const read = (layer) =>
    place < 0 ? sum(values.map((each) => each[layer])) : values[place][layer];
  const readings = layers.map(({ name }, layer) => `${name} ${format(read(layer))}`).join(", ");
  const when = place < 0 ? "In all" : `From ${time(series[place], { second: "2-digit" })}`;
  const leave = () => point(null);
  return card(
    title,
    place >= 0 && when,
    h(
      "div.chart",
      legend(layers.map((layer, n) => ({ ...layer, value: format(read(n)) }))),
      h(
        "div.scale",
        [top, top / 2, 0].map((value) => h("span", value ? most > 0 && format(value) : "0")),
      ),
      svg(
        "svg.plot",
        {
          role: "slider",
          tabindex: 0,
          "aria-label": `${title} over time`,
          "aria-valuemax": series.length - 1,
          "aria-valuenow": place < 0 ? series.length - 1 : place,
          "aria-valuetext": `${when}: ${readings}`,
          onkeydown,
          onblur: leave,
          onpointerleave: leave,
        },
        ["0", "50%", "100%"].map((y) => svg("line", { x2: "100%", y1: y, y2: y })),
        series.map(column),
        !most && svg("text", { x: "50%", y: "32%" }, "Nothing in this period"),
      ),
      h(
        "div.times",
        [series[0], series[series.length >> 1]].map((each) => h("span", time(each))),
        h("span", "now"),
      ),
    ),
  );
}

/** A round number, at least `most`, whose half is round too. */
function ceiling(most, units) {
  if (!most || (!units.length && most <= 10)) return Math.max(2, 2 * Math.ceil(most / 2));
  const base = units.find((size) => most >= size) ?? 1;
  const unit = base * 10 ** Math.floor(Math.log10(most / base));
  return unit * [1, 1.2, 1.6, 2, 3, 4, 6, 8, 10].find((step) => step * unit >= most);
}

export const legend = (layers) =>
  h(
    "ul.legend",
    layers.map(({ name, tone, value }) => h("li", { "data-tone": tone }, name, h("b", value))),
  );

/** One bar, divided into `{ name, tone, value }`. */
export function split(parts, format) {
  const total = sum(parts.map(({ value }) => Number(value)));
  const label = parts.map(({ name, value }) => `${name} ${format(value)}`).join(", ");
  const piece = ({ tone, value }, n) =>
    svg("rect.block", {
      x: share(sum(parts.slice(0, n).map((part) => Number(part.value))), total),
      width: share(value, total),
      height: "100%",
      "data-tone": tone,
    });
  return svg("svg.split", { role: "img" }, svg("title", label), total > 0 && parts.map(piece));
}
