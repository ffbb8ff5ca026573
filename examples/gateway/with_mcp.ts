// An MCP host on the official client. It reads a ticket from each line of its input.

import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, ProtocolError, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

const { DESK_URL, DESK_TOKEN, MODEL, OPENAI_API_KEY } = process.env;
const OPENAI_BASE_URL = process.env.OPENAI_BASE_URL ?? "https://api.openai.com/v1";
const UNKNOWN = JSON.stringify({
  status: "unknown",
  message: "The call may have been carried out. Make exactly the same call later.",
});

const bearer = (token?: string): Record<string, string> =>
  token ? { Authorization: `Bearer ${token}` } : {};

async function post(url: string, token: string | undefined, body: object, signal?: AbortSignal) {
  const headers = { "Content-Type": "application/json", ...bearer(token) };
  const response = await fetch(url, { method: "POST", headers, body: JSON.stringify(body), signal });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

const client = new Client({ name: "refunds", version: "1.0.0" });
const requestInit = { headers: bearer(DESK_TOKEN) };
await client.connect(
  new StreamableHTTPClientTransport(new URL(`${DESK_URL}/mcp/desk`), { requestInit }),
);
const tools = (await client.listTools()).tools.map(({ name, description, inputSchema }) => ({
  type: "function",
  function: { name, description, parameters: inputSchema },
}));

async function call(name: string, json: string, session: string, signal?: AbortSignal) {
  const _meta = { "interlock/session": session, "interlock/idempotency-key": randomUUID() };
  const request = { name, arguments: JSON.parse(json), _meta };
  // The gateway reports progress every second, so a longer silence means that it is gone.
  const options = { signal, timeout: 5000, resetTimeoutOnProgress: true, onprogress() {} };
  for (let attempt = 0; attempt < 30; attempt++) {
    try {
      const { content } = await client.callTool(request, options);
      return content.map((part) => (part.type === "text" ? part.text : "")).join("");
    } catch (error) {
      if (error instanceof ProtocolError) return error.message;
      await sleep(1000, undefined, { signal });
    }
  }
  return UNKNOWN; // a model that is told of a failure would look for another way to pay
}

async function work(session: string, text: string, signal?: AbortSignal) {
  // The user's words ground values, so they take a route that the model cannot call.
  const message = { session, text, id: "ticket" };
  await post(`${DESK_URL}/api/gateways/desk/messages`, DESK_TOKEN, message, signal);
  const messages: object[] = [
    { role: "system", content: "Refund the customer's order." },
    { role: "user", content: text },
  ];
  for (let turn = 0; turn < 10; turn++) {
    const chat = { model: MODEL, messages, tools };
    const reply = await post(`${OPENAI_BASE_URL}/chat/completions`, OPENAI_API_KEY, chat, signal);
    const said = reply.choices[0].message;
    if (!said.tool_calls?.length) return said.content;
    messages.push(said);
    for (const { id, function: asked } of said.tool_calls) {
      const content = await call(asked.name, asked.arguments, session, signal);
      messages.push({ role: "tool", tool_call_id: id, content });
    }
  }
  return null;
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, text, timeout } = JSON.parse(line);
  const signal = timeout ? AbortSignal.timeout(timeout * 1000) : undefined;
  const answer = await work(id, text, signal).catch((error) => {
    if (signal?.aborted) return null;
    throw error;
  });
  console.log(JSON.stringify({ answer }));
}
await client.close();
