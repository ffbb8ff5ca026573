// Signs in, and then keeps the page that the address names up to date.

import { dropToken, get, hasToken, may, me, takeRefusal } from "./lib/api.js";
import { h, patch } from "./lib/dom.js";
import { follow } from "./lib/feed.js";
import { paced } from "./lib/pace.js";
import { turn } from "./lib/place.js";
import { here } from "./lib/route.js";
import { spelled } from "./lib/text.js";
import * as approvals from "./pages/approvals.js";
import * as letters from "./pages/letters.js";
import * as overview from "./pages/overview.js";
import * as run from "./pages/run.js";
import * as runs from "./pages/runs.js";
import * as writes from "./pages/writes.js";
import { button, empty, notice } from "./parts/basics.js";
import { changesQueues } from "./parts/story.js";
import { applyTheme, shell } from "./shell.js";
import { noView, signIn, unreachable } from "./signin.js";

/**
 * A page has `title(query)`, `load(query, before)`, `head(query, data)`, which must do without
 * data, and `body(query, data)`. It is loaded again, `REST_MS` apart at least, when
 * `hears(update, query, data)` is true. `arrive(query)` may scroll to what the address names.
 */
const PAGES = { overview, runs, run, writes, approvals, "dead-letters": letters };
const TICK_MS = 15_000; // ages and charts move on without events
const STATUS_MS = 5000; // a server that stops sends no event

const app = document.querySelector("#app");
const status = { live: null, counts: {}, fleet: null };
let visit;

function navigate() {
  const { page: name, query } = here();
  if (!Object.hasOwn(PAGES, name)) return location.replace("#/overview");
  const [page, before] = [PAGES[name], visit];
  const place = turn();
  const stayed = before?.page === page && before.query.id === query.id;
  // While a filter's answer is on its way, the last one stays on show.
  const mine = (visit = { name, page, query, data: null, stale: stayed ? shown(before) : null });
  mine.load = async () => {
    if (visit !== mine) return;
    try {
      Object.assign(mine, { data: await page.load(query, mine.data), error: null });
    } catch (error) {
      if (!("status" in error)) reportError(error);
      mine.error = error;
    }
    mine.stale = null;
    draw();
    if (visit !== mine || mine.arrived) return;
    mine.arrived = true;
    if (place != null) scrollTo(0, place);
    else if (!stayed || before.query.step !== query.step) page.arrive?.(query);
  };
  mine.refresh = paced(mine.load, page.REST_MS);
  document.title = spelled(`${page.title(query)} · Interlock`);
  draw();
  mine.refresh();
  if (before && !stayed) app.querySelector("main").focus({ preventScroll: true });
  if (!stayed || before.query.after !== query.after) scrollTo(0, 0);
}

const shown = ({ data, stale }) => data ?? stale;

function draw() {
  const { name, page, query, error } = visit;
  const data = shown(visit);
  const content = [page.head(query, data), data ? page.body(query, data) : standIn(error)];
  const trouble =
    data && error && notice("stop", h("strong", "This page is out of date. "), error.message);
  const focused = document.activeElement;
  patch(app, shell(name, status, trouble, content));
  if (!focused.isConnected) app.querySelector("main").focus({ preventScroll: true });
}

function standIn(error) {
  if (!error) return h("div.loading.card", { "aria-busy": "true" }, empty("Loading…"));
  const title = error.status === 404 ? "Not found" : "This page cannot be loaded";
  const again = button("Try again", visit.load);
  return h("div.failure.card", { role: "alert" }, empty(title, error.message, again));
}

const recount = paced(async () => {
  // The page says it if the server is in trouble.
  status.counts = await get("/stats/overview", { period: 60 }).catch(() => ({}));
  draw();
}, 1000);

const check = paced(async () => {
  if (document.hidden) return;
  status.fleet = await get("/status").catch(() => null);
  draw();
}, 500);

function refresh() {
  if (document.hidden) return;
  check();
  visit.refresh();
  recount();
}

function hear(update) {
  if (visit.page.hears(update, visit.query, visit.data)) visit.refresh();
  if (changesQueues(update)) recount();
}

function connected(live) {
  status.live = live;
  draw();
  refresh();
}

async function start() {
  try {
    Object.assign(me, await get("/me"));
  } catch (error) {
    if (error.status !== 401) return patch(app, unreachable(error, start));
    const refusal = hasToken() ? error.message : takeRefusal();
    dropToken();
    patch(app, signIn(refusal, start));
    return app.querySelector("input").select();
  }
  if (!may("view")) return patch(app, noView());

  let frame;
  addEventListener("hashchange", navigate);
  addEventListener("reread", refresh);
  addEventListener("redraw", () => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(draw);
  });
  setInterval(refresh, TICK_MS);
  setInterval(check, STATUS_MS);
  if (!Object.hasOwn(PAGES, here().page)) history.replaceState(null, "", "#/overview");
  navigate();
  follow(hear, connected);
}

applyTheme();
start();
