"""What a gateway tells the agent that calls it."""

from typing import Any, Literal

from pydantic import BaseModel

from interlock.text import as_text

AnswerStatus = Literal["done", "refused", "waiting", "unknown"]

MAX_OPEN_CALLS = 100  # by default
MAX_SESSION_ENTRIES = 10_000
MAX_HTTP_WAIT = 50  # seconds, since clients and proxies mostly give up after 60

REPEAT_NOTE = "This write had been done already, and was not run again. Here is its result."
EDIT_NOTE = "A person changed the arguments of this call."
_PATIENCE = (
    "Do not try another way to do it, and do not change the arguments. To learn the outcome, make "
    "exactly the same call later, which starts nothing new."
)


class Feedback(BaseModel):
    """Why a call has no result, in words that are meant for a model."""

    error: str  # a code, such as `denied`. docs/how-to/gateway.md lists them
    message: str
    fields: list[dict[str, str]] = []  # each wrong argument, as `field` and `problem`
    attempts_left: int | None = None  # after a refusal: how many more before operators are alerted


class Answer(BaseModel):
    """What has become of a call through a gateway.

    Its `status` is `done` if the tool ran, now or before. It is `refused` if nothing happened,
    `waiting` if the call goes on, and `unknown` if it may have happened and an operator has it.
    """

    status: AnswerStatus
    run_id: str | None = None  # the call's run, or `None` if it was refused before it had one
    result: Any = None  # the tool's result as JSON, if it is done
    feedback: Feedback | None = None  # why there is no result
    repeat: bool = False  # whether the result is that of an earlier write, which was not made again
    edited: dict[str, Any] | None = None  # the arguments that ran, if a person changed them

    @property
    def text(self) -> str:
        """The answer as a model should read it."""
        if self.feedback:
            said = self.feedback.model_dump(exclude_defaults=True)
            if self.status != "refused":  # a model takes the word "error" for a failure
                said = {"reason": said.pop("error")} | said
            return as_text({"status": self.status} | said)
        if self.edited is not None:
            return as_text({"note": EDIT_NOTE, "arguments": self.edited, "result": self.result})
        if self.repeat:
            return as_text({"repeat": True, "note": REPEAT_NOTE, "result": self.result})
        return as_text(self.result)

    @property
    def is_final(self) -> bool:
        """Whether it is `done` or `refused`."""
        return self.status in ("done", "refused")


class GatewayTool(BaseModel):
    """A tool of a gateway, as an outside agent is offered it."""

    name: str
    description: str
    parameters: dict[str, Any]  # the JSON schema of its arguments
    effect: str  # `read`, `idempotent` or `write`
    repeatable: bool  # whether the same call is a new write each time
    once_per: list[str]  # the arguments that identify its write across sessions
    scopes: list[str]  # those that a principal needs


def refused(error: str, message: str, run_id: str | None = None) -> Answer:
    return Answer(status="refused", run_id=run_id, feedback=Feedback(error=error, message=message))


def waiting(reason: str, what_for: str, run_id: str | None) -> Answer:
    message = f"The call is not finished: it waits for {what_for}. It has not failed. {_PATIENCE}"
    return Answer(status="waiting", run_id=run_id, feedback=Feedback(error=reason, message=message))


def unknown(reason: str, why: str, run_id: str | None) -> Answer:
    message = f"The call may have been carried out. {why} {_PATIENCE}"
    return Answer(status="unknown", run_id=run_id, feedback=Feedback(error=reason, message=message))


def unanswered() -> Answer:
    """For a model, when the gateway itself could not be heard."""
    return unknown("no_answer", "The gateway's answer did not arrive.", None)
