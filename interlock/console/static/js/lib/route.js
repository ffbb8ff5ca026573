// Addresses are `#/page?name=value`. Ids go in the query, where any text is safe.

export function search(values) {
  const given = Object.entries(values).filter(([, value]) => value != null && value !== "");
  const pairs = given.flatMap(([name, value]) => [value].flat().map((each) => [name, each]));
  return pairs.length ? `?${new URLSearchParams(pairs)}` : "";
}

export const link = (page, query = {}) => `#/${page}${search(query)}`;

export function here() {
  const [, page, query] = location.hash.match(/^#?\/?([^?]*)(.*)$/);
  return { page: page || "overview", query: Object.fromEntries(new URLSearchParams(query)) };
}

/** Stay on this page, with part of its query changed. */
export function refine(changes) {
  const { page, query } = here();
  history.replaceState(history.state, "", link(page, { ...query, ...changes }));
  dispatchEvent(new Event("hashchange"));
}

/** The address of this page, with part of its query changed. */
export const varied = (changes) => link(here().page, { ...here().query, ...changes });

/** After an action, whose effect may not be an event. */
export const reread = () => dispatchEvent(new Event("reread"));

/** After a change to state that the address does not hold. */
export const redraw = () => dispatchEvent(new Event("redraw"));
