// How far down each entry of the tab's history was scrolled, so that Back returns there.
// The browser's own way fails, because a page is empty until its data has come.

const places = new Map();
let entry;

history.scrollRestoration = "manual";

/** Call it when the address has changed. For an entry that was left before, it gives the place. */
export function turn() {
  const left = entry;
  if (left) places.set(left, scrollY);
  entry = history.state?.entry ?? Math.random();
  history.replaceState({ entry }, "");
  return entry === left ? undefined : places.get(entry);
}
