// The HTTP API. Its address is relative, so a proxy may serve the console under any path.

import { capital } from "./format.js";
import { parse } from "./json.js";
import { here, refine, search } from "./route.js";

const TOKEN = "interlock.token";
const REFUSAL = "interlock.refusal";
const PATIENCE_MS = 30_000;
const DOUBT = " It may or may not have acted: look before you try again.";

/** The answer of `/me`, once it is known. */
export const me = {};
export const may = (role) => me.roles.includes(role);

export const hasToken = () => TOKEN in sessionStorage;
export const keepToken = (token) => sessionStorage.setItem(TOKEN, token);
export const dropToken = () => sessionStorage.removeItem(TOKEN);

/** Why the server last signed this tab out. It is told once. */
export function takeRefusal() {
  const why = sessionStorage.getItem(REFUSAL);
  sessionStorage.removeItem(REFUSAL);
  return why;
}

/** Also wipes from memory all that the token has read. */
export function signOut() {
  dropToken();
  location.reload();
}

export class Problem extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export async function request(path, query, { headers, ...options }) {
  const token = hasToken() && { Authorization: `Bearer ${sessionStorage.getItem(TOKEN)}` };
  const response = await fetch(`api${path}${search(query)}`, {
    headers: { ...headers, ...token },
    ...options,
  }).catch(() => {
    throw new Problem(0, `The server does not answer.${options.method ? DOUBT : ""}`);
  });
  if (response.ok) return response;
  // A proxy's error page is not JSON.
  const said = await response.json().catch(() => ({}));
  const problem = new Problem(response.status, inWords(response.status, said, options.method));
  if (response.status === 401 && me.name) {
    sessionStorage.setItem(REFUSAL, problem.message);
    signOut();
  }
  throw problem;
}

/** The API speaks to programs, of headers and of fields by their paths. */
function inWords(status, { error, message, fields = [] }, acted) {
  if (!message) return `The server answered HTTP ${status}.`;
  if (status === 401 && error !== "revoked") return "That token is not known.";
  if (message.includes("Idempotency-Key")) {
    return status === 409
      ? "Your first request was carried out, with its own values. Close this and check the result."
      : `Postgres or Temporal is not available.${acted ? DOUBT : ""}`;
  }
  const named = ({ field, problem }) => `${capital(field.replace(/^\w+\./, ""))}: ${problem}.`;
  return (fields.length ? fields.map(named).join(" ") : message).replaceAll("`", "");
}

async function json(path, query, options) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return parse(await (await request(path, query, { signal, ...options })).text());
}

export const get = (path, query = {}) => json(path, query);

/** A page of a list. If it has emptied since it was opened, the reader is taken to the first. */
export async function getPage(path, query) {
  const page = await get(path, query);
  if (page.items.length || !query.after) return page;
  if (here().query.after === query.after) refine({ after: null });
  return get(path, { ...query, after: null });
}

export const post = (path, query, body = {}, key) =>
  json(path, query, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(key && { "Idempotency-Key": key }) },
    body: JSON.stringify(body),
  });

// Not randomUUID, which a page served over plain HTTP lacks.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
