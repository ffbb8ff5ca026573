// What a run has had decided and written already, for the approver of its next call.

import { h } from "../lib/dom.js";
import { capital, count } from "../lib/format.js";
import { ago, badge } from "./basics.js";
import { inline } from "./value.js";
import { writeBadge } from "./writes.js";

function decision({ tool, status, arguments: given, proposed, by, why, at }) {
  const [text, tone] = status === "denied" ? ["denied", "stop"] : proposed ? ["edited", "wait"] : ["approved", "plain"];
  const details = [
    proposed && [" from ", inline(proposed)],
    [" by ", h("bdi.person", by)],
    why && [": ", h("bdi", why)],
  ];
  return { at, mark: badge(capital(text), tone), tool, given, details };
}

const write = (made) => ({
  at: made.created_at,
  mark: writeBadge(made),
  tool: made.tool,
  given: made.arguments,
});

export function earlier({ decisions, writes, left_out: older }) {
  const all = [...decisions.map(decision), ...writes.map(write)];
  all.sort((one, other) => Date.parse(one.at) - Date.parse(other.at));
  const item = ({ at, mark, tool, given, details }) =>
    h("li", mark, h("p", h("code.tool", tool), " ", inline(given), details, " ", h("small", ago(at))));
  return (
    all.length > 0 &&
    h(
      "section.earlier",
      { "aria-label": "Earlier in this run" },
      h("h3", "Earlier in this run", older > 0 && h("small", ` ${count(older)} older not shown`)),
      h("ul", all.map(item)),
    )
  );
}
