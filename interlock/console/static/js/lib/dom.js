// The only module that makes nodes. A string becomes text, and never markup.

import { nameOf, pieces, spelled } from "./text.js";

const SPOKEN = new Set(["title", "aria-label"]);
const HANDLERS = "click change input submit keydown pointerover pointerleave blur"
  .split(" ")
  .map((type) => `on${type}`);

const present = (children) =>
  children.flat(Infinity).filter((child) => child != null && child !== false && child !== "");

const marked = (text) =>
  pieces(text).map((piece, place) =>
    place % 2 ? h("span.unseen", { title: "An invisible character" }, nameOf(piece)) : piece,
  );

function fill(element, classes, given, asNodes) {
  const attributes = given[0]?.constructor === Object ? given.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (value == null || value === false) continue;
    if (HANDLERS.includes(name)) element[name] = value;
    else if (value === true) element.setAttribute(name, "");
    else element.setAttribute(name, SPOKEN.has(name) ? spelled(value) : value);
  }
  if (classes.length) element.classList.add(...classes);
  for (const child of present(given)) {
    for (const node of child instanceof Node ? [child] : present(asNodes(String(child)))) {
      element.append(node);
    }
  }
  return element;
}

/**
 * `h("a.quiet", { href }, "text", node, [more])`. A leading object is attributes, so a value from
 * the server that may be an object goes through `parts/value.js`.
 */
export function h(selector, ...given) {
  const [tag, ...classes] = selector.split(".");
  const asNodes = tag === "option" ? (text) => [spelled(text)] : marked;
  return fill(document.createElement(tag), classes, given, asNodes);
}

export function svg(selector, ...given) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(element, classes, given, (text) => [spelled(text)]);
}

/**
 * Make `parent` show `children`, by changing the nodes that it has. So focus, selection, open
 * disclosures and what was typed outlive an update. `data-key` ties a node to its subject.
 */
export function patch(parent, ...children) {
  const wanted = present(children).map((each) => (each instanceof Node ? each : h("span", each)));
  const spare = Map.groupBy(parent.childNodes, identity);
  const kept = wanted.map((node) => {
    const old = spare.get(identity(node))?.shift();
    return old ? update(old, node) : node;
  });
  // Removals first: a node that has to be moved loses the focus.
  for (const nodes of spare.values()) for (const node of nodes) node.remove();
  let next = parent.firstChild;
  for (const node of kept) {
    if (node === next) next = next.nextSibling;
    else parent.insertBefore(node, next);
  }
}

const identity = (node) => `${node.nodeName} ${node.dataset?.key ?? node.classList?.[0] ?? ""}`;

function update(old, fresh) {
  if (old === fresh) return old;
  if (old instanceof Text) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return old;
  }
  // Once a user has touched a control, its attributes no longer say what it shows.
  for (const name of ["value", "selected", "checked"]) {
    const changed = old.getAttribute(name) !== fresh.getAttribute(name);
    if (changed && old[name] !== fresh[name]) old[name] = fresh[name];
  }
  for (const name of old.getAttributeNames()) {
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (name !== "open" && old.getAttribute(name) !== value) old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = fresh[name];
  patch(old, [...fresh.childNodes]);
  return old;
}
