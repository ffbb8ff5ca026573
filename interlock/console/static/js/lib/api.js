// The HTTP API. Its address is relative, so a proxy may serve the console under any path.

import { parse } from "./json.js";
import { search } from "./route.js";

const TOKEN = "interlock.token";
const PATIENCE_MS = 30_000;

/** The answer of `/me`, once it is known. */
export const me = {};
export const may = (role) => me.roles.includes(role);

export const hasToken = () => TOKEN in sessionStorage;
export const keepToken = (token) => sessionStorage.setItem(TOKEN, token);
export const dropToken = () => sessionStorage.removeItem(TOKEN);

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
    const doubt = options.method ? " It may or may not have acted: look before you try again." : "";
    throw new Problem(0, `The server does not answer.${doubt}`);
  });
  if (response.ok) return response;
  if (response.status === 401 && me.name) signOut();
  // A proxy's error page is not JSON.
  const { message } = await response.json().catch(() => ({}));
  throw new Problem(response.status, message ?? `The server answered HTTP ${response.status}.`);
}

async function json(path, query, options) {
  const signal = AbortSignal.timeout(PATIENCE_MS);
  return parse(await (await request(path, query, { signal, ...options })).text());
}

export const get = (path, query = {}) => json(path, query);

export const post = (path, query, body = {}, key) =>
  json(path, query, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(key && { "Idempotency-Key": key }) },
    body: JSON.stringify(body),
  });

// Not randomUUID, which a page served over plain HTTP lacks.
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");
