// One chat on an official client. It reads commands as lines of JSON, and answers each with what
// the client then holds. A command does not wait for its stream, so `look` can follow at once.

import { createInterface } from "node:readline";

const [kind, url, id, cookie] = process.argv.slice(2);
const headers = { cookie };
let running = 0;
const errors = [];
console.warn = (...words) => errors.push(words.join(" "));

function follow(stream) {
  running += 1;
  stream.catch((error) => errors.push(error.message)).finally(() => (running -= 1));
}

async function vercel(name) {
  const ai = await import(name);
  const state = {
    status: "ready",
    messages: await (await fetch(`${url}/${id}/messages`, { headers })).json(),
    pushMessage: (message) => state.messages.push(structuredClone(message)),
    popMessage: () => state.messages.pop(),
    replaceMessage: (place, message) => (state.messages[place] = structuredClone(message)),
    snapshot: (thing) => structuredClone(thing),
  };
  const filled = state.messages.filter((message) => message.parts.length);
  if (filled.length) await ai.validateUIMessages({ messages: filled });
  const chat = new (class extends ai.AbstractChat {})({
    id,
    state,
    transport: new ai.DefaultChatTransport({ api: url, headers }),
    sendAutomaticallyWhen: ai.lastAssistantMessageIsCompleteWithApprovalResponses,
    onError: (error) => errors.push(error.message),
  });
  const asking = () => chat.messages.flatMap((x) => x.parts).filter((x) => x.state === "approval-requested");
  const STATES = { "approval-requested": "confirm", "output-denied": "declined" };
  const status = (part) =>
    STATES[part.state] ??
    part.errorText?.match(/refused|withdrawn/)[0] ??
    (part.preliminary ? part.output.status : part.state === "output-available" ? "done" : "running");
  const told = (part) =>
    ai.isToolUIPart(part)
      ? [`${ai.getToolName(part)}: ${status(part)}`]
      : part.type === "text" && !part.providerMetadata?.interlock.retracted
        ? [part.text]
        : [];
  follow(chat.resumeStream());
  return {
    say: (text) => follow(chat.sendMessage({ text })),
    async answer(approved) {
      for (const part of asking()) await chat.addToolApprovalResponse({ id: part.approval.id, approved });
    },
    look: () => ({
      busy: chat.status === "submitted" || chat.status === "streaming",
      lines: chat.messages.flatMap((message) => message.parts.flatMap(told)),
    }),
  };
}

async function agUi() {
  const { HttpAgent } = await import("@ag-ui/client");
  const agent = new HttpAgent({ url: `${url}/ag-ui`, threadId: id, headers });
  const waits = {};
  agent.subscribe({ onCustomEvent: ({ event: { value } }) => void (waits[value.toolCallId] = value.status) });
  const status = (call) => {
    const result = agent.messages.find((message) => message.toolCallId === call.id);
    return result ? (result.content.match(/^{"status":"(\w+)"/)?.[1] ?? "done") : waits[call.id];
  };
  const told = ({ role, content, toolCalls = [] }) => [
    ...(content && role !== "tool" ? [content] : []),
    ...toolCalls.map((call) => `${call.function.name}: ${status(call)}`),
  ];
  const resume = (entry) => agent.pendingInterrupts.map(({ id }) => ({ interruptId: id, ...entry }));
  follow(agent.runAgent());
  return {
    say(content) {
      agent.addMessage({ id: crypto.randomUUID(), role: "user", content });
      follow(agent.runAgent({ resume: resume({ status: "cancelled" }) }));
    },
    answer: (approved) =>
      follow(agent.runAgent({ resume: resume({ status: "resolved", payload: { approved } }) })),
    look: () => ({ lines: agent.messages.flatMap(told) }),
  };
}

const client = await (kind === "ag-ui" ? agUi() : vercel(kind));
client.stop = () => fetch(`${url}/${id}/stop`, { method: "POST", headers });
for await (const line of createInterface({ input: process.stdin })) {
  const [command, argument] = JSON.parse(line);
  await client[command](argument);
  const { busy, lines } = client.look();
  console.log(JSON.stringify({ busy: Boolean(busy || running), lines, errors }));
}
