// The frame round every page.

import { may, me, signOut } from "./lib/api.js";
import { h } from "./lib/dom.js";
import { compact } from "./lib/format.js";
import { link } from "./lib/route.js";
import { brand, button, icon, select } from "./parts/basics.js";
import { canMove, obstacles } from "./parts/obstacles.js";
import { pause } from "./parts/pausing.js";

const THEME = "interlock.theme";
const THEMES = Object.entries({ auto: "Auto", light: "Light", dark: "Dark" });

const theme = () => localStorage.getItem(THEME) ?? "auto";

export function applyTheme() {
  document.documentElement.dataset.theme = theme();
}

function chooseTheme(name) {
  localStorage.setItem(THEME, name);
  applyTheme();
}

function signal(live, fleet) {
  if (live === false) return ["Reconnecting", "wait"];
  if (!live || !fleet) return ["Connecting", "plain"];
  if (!canMove(fleet)) return ["Runs cannot move", "stop"];
  return fleet.pauses.length ? ["Paused", "wait"] : ["Live", "good"];
}

export function shell(current, { live, counts, fleet }, trouble, content) {
  const entry = (page, text, symbol, waiting, tone) =>
    h(
      "a",
      { href: link(page), "aria-current": [current, `${current}s`].includes(page) && "page" },
      icon(symbol),
      text,
      waiting > 0 && h("span.tally", { "data-tone": tone }, compact(waiting)),
    );
  const [state, tone] = signal(live, fleet);
  const reach = me.tenant == null ? "all tenants" : `tenant ${me.tenant || "(none)"}`;
  return h(
    "div.shell",
    button("Skip to the content", () => document.querySelector("main").focus(), { class: "skip" }),
    h(
      "header.side",
      brand(),
      h(
        "nav.pages",
        { "aria-label": "Pages" },
        entry("overview", "Overview", "overview"),
        entry("runs", "Runs", "runs"),
        entry("writes", "Writes", "writes"),
        entry("approvals", "Approvals", "approvals", counts.approvals_waiting, "wait"),
        entry("dead-letters", "Dead letters", "letters", counts.open_dead_letters, "stop"),
      ),
      h(
        "div.session",
        h("p.live", { role: "status", "data-tone": tone }, state),
        may("operate") && button("Pause", pause, { "data-kind": "danger", class: "pause" }),
        h("p.identity", h("strong", me.name), h("small", me.roles.join(", ")), h("small", reach)),
        h(
          "div.tools",
          select("Theme", THEMES, theme(), chooseTheme),
          me.authenticated && button("Sign out", signOut),
        ),
      ),
    ),
    h(
      "div.column",
      h("div.trouble", { role: "alert" }, trouble),
      h("div.obstacles", { role: "status", "aria-label": "What holds runs up" }, obstacles(fleet)),
      h("main", { tabindex: -1, "data-key": current }, content),
    ),
  );
}
