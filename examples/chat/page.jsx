// A chat on the Vercel AI SDK. Its history, its stream and its confirmations are Interlock's.

import { useChat } from "@ai-sdk/react";
import { getToolName, isToolUIPart, lastAssistantMessageIsCompleteWithApprovalResponses } from "ai";
import { createRoot } from "react-dom/client";

const id = (localStorage.chat ??= crypto.randomUUID());
const address = `/api/chat/${id}`;

const WAITS = {
  running: "Running.",
  waiting: "Waiting. You can still stop it.",
  unknown: "We are checking whether this went through.",
};

function outcome(part, answer) {
  if (part.state === "approval-requested") {
    const { id, requestReason } = part.approval;
    return (
      <>
        {requestReason} <button onClick={() => answer({ id, approved: true })}>Confirm</button>{" "}
        <button onClick={() => answer({ id, approved: false })}>Decline</button>
      </>
    );
  }
  if (part.state === "output-denied") return "Declined.";
  if (part.state === "output-error") return part.errorText;
  if (part.state !== "output-available") return WAITS.running;
  if (!part.preliminary) return "Done.";
  return part.output.url ? <a href={part.output.url}>Sign in</a> : WAITS[part.output.status];
}

function Part({ part, answer }) {
  if (part.type === "text") return <p>{part.text}</p>;
  if (!isToolUIPart(part)) return null;
  return (
    <p className="call">
      <code>{`${getToolName(part)} ${Object.values(part.input).join(" ")}`}</code>{" "}
      {outcome(part, answer)}
    </p>
  );
}

function Chat({ history }) {
  const { messages, status, error, sendMessage, addToolApprovalResponse } = useChat({
    id,
    messages: history,
    resume: true,
    sendAutomaticallyWhen: lastAssistantMessageIsCompleteWithApprovalResponses,
  });
  // The SDK's own `stop` only hangs up, as a reload does. After this, the stream tells the outcome.
  const stop = () => fetch(`${address}/stop`, { method: "POST" });
  const busy = status === "submitted" || status === "streaming";
  return (
    <>
      <h1>Support</h1>
      <p>Try "Refund A1", "Refund B2" or "What is your policy?"</p>
      {messages.map((message) => (
        <article key={message.id} className={message.role}>
          {message.parts.map((part, place) => (
            <Part key={place} part={part} answer={addToolApprovalResponse} />
          ))}
          {message.metadata?.status === "interrupted" && <p>Stopped.</p>}
          {message.metadata?.status === "parked" && <p>A colleague has been asked to help.</p>}
        </article>
      ))}
      {error && <p role="alert">{error.message}</p>}
      <form action={(form) => void sendMessage({ text: form.get("text") })}>
        <input name="text" aria-label="Message" autoComplete="off" required autoFocus />
        <button>Send</button>
        <button type="button" onClick={stop} disabled={!busy}>Stop</button>
      </form>
    </>
  );
}

const history = await fetch(`${address}/messages`);
const page = history.ok ? <Chat history={await history.json()} /> : <p>Please reload the page.</p>;
createRoot(document.getElementById("chat")).render(page);
