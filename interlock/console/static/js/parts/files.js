// The files that a run holds.

import { may, request } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { plural } from "../lib/format.js";
import { button, card, table } from "./basics.js";
import { announce } from "./toast.js";

export function filesCard(run, files) {
  const columns = [
    { name: "Name", cell: (file) => h("bdi", file.name || "–") },
    { name: "Type", wide: true, cell: (file) => file.media_type },
    { name: "Size", numeric: true, wide: true, cell: (file) => plural(file.size, "byte") },
    (may("approve") || may("operate")) && {
      name: "File",
      cell: (file) => button("Download", () => download(run, file)),
    },
  ];
  const keyOf = (file) => `${file.interlock_attachment} ${file.name}`;
  return card("Files", null, table("Files", columns.filter(Boolean), files, keyOf));
}

/** Not a link, which could not send the token. */
async function download(run, { interlock_attachment: digest }) {
  try {
    const response = await request("/run/attachment", { run_id: run.id, digest }, {});
    const name = decodeURIComponent(response.headers.get("content-disposition").split("''")[1]);
    const href = URL.createObjectURL(await response.blob());
    h("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    announce({ said: error.message, tone: "stop" });
  }
}
