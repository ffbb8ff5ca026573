"""The recorded model as an outside agent, whose loop runs here and calls the gateway."""

from collections.abc import Awaitable, Callable
from functools import partial

from backend import Backend
from recording import Call, Conversation

from interlock import Client
from interlock.client import Answer

Decide = Callable[[str], Awaitable[None]]  # the approvals that the run with this id waits for


async def converse(
    client: Client, conversation: Conversation, backend: Backend, decide: Decide, guarded: bool
) -> tuple[str, str]:
    """Return how the conversation ended, and why if it did not finish."""
    id = conversation.id
    # The principal tells the tools whose recording to ask for, since each call has its own run.
    asker = {"session": id, "principal": {"id": id}}
    for step, reply in enumerate(conversation.replies):
        if reply.prompt:
            await client.add_message("airline", reply.prompt, id=str(step), **asker)
        backend.advance(id, step)
        for slot, call in enumerate(reply.calls):
            request = {"request_id": f"{step}.{slot}", "wait": 1}
            ask = partial(client.call, "airline", call.tool, call.raw, **request, **asker)
            while not (answer := await ask()).is_final:
                if answer.status == "unknown" or answer.feedback.error == "parked":
                    return "parked", answer.feedback.error
                if answer.feedback.error == "approval":
                    await decide(answer.run_id)
            if not _as_recorded(answer, call, guarded):
                return "failed", f"reply {step} departs from the recording: {answer.text[:300]}"
    return "completed", ""


def _as_recorded(answer: Answer, call: Call, guarded: bool) -> bool:
    """What the endpoint demands of an agent's transcript."""
    if answer.status == "refused":
        return call.may_be_refused(guarded)
    return answer.repeat or (call.succeeded and answer.result == call.result)
