"""Reading a file of τ-bench trajectories into conversations that can be played."""

import json
import keyword
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, FiniteFloat, TypeAdapter, ValidationError
from pydantic_core import from_json

from interlock import InterlockError

WRITES = frozenset(
    {
        "book_reservation",
        "cancel_reservation",
        "send_certificate",
        "update_reservation_baggages",
        "update_reservation_flights",
        "update_reservation_passengers",
    }
)
TOOL_NAME = re.compile(r"[a-zA-Z0-9_-]{1,64}")

# Stand-ins for what a run needs and a recording lacks.
NO_MESSAGE = "(The recording has no message here.)"
NO_REPLY = "(The recording has no reply here.)"
NO_RESULT = "Error: the recording has no result for this call."

_FORMAT = (
    "Give a JSON list of objects, each with OpenAI chat messages in `traj`, such as "
    "historical_trajectories/gpt-4o-airline.json of sierra-research/tau-bench."
)


@dataclass
class Call:
    id: str
    tool: str
    raw: str
    arguments: dict[str, Any] | None  # None if no tool could take the call, as with broken JSON
    result: str = NO_RESULT

    @property
    def succeeded(self) -> bool:
        return self.arguments is not None and not self.result.startswith("Error")

    def may_be_refused(self, guarded: bool) -> bool:
        """Whether a replay may answer it with an error. The rules judge only writes."""
        return not self.succeeded or (guarded and self.tool in WRITES)


@dataclass
class Reply:
    prompt: str | None  # the user's message, if the reply follows one
    text: str
    calls: list[Call] = field(default_factory=list)


@dataclass
class Conversation:
    id: str
    policy: str
    replies: list[Reply]  # the last one has no calls
    # Only for scoring a backtest, and None if the file does not say.
    expected: list[tuple[str, dict[str, Any]]] | None = None
    solved: bool | None = None

    @property
    def prompts(self) -> list[str]:
        return [reply.prompt for reply in self.replies if reply.prompt]

    @property
    def calls(self) -> list[Call]:
        return [call for reply in self.replies for call in reply.calls]


CONVERSATIONS = TypeAdapter(list[Conversation])
COPY = "conversations.json"  # what a replay plays, in its folder: the tools are typed from it

# The runtime does the same, because Postgres cannot hold NUL.
_Text = Annotated[str, AfterValidator(lambda text: text.replace("\0", "\ufffd"))]


class _Function(BaseModel):
    name: str
    arguments: str


class _ToolCall(BaseModel):
    id: _Text
    function: _Function


class _Message(BaseModel):
    role: Literal["system", "user", "assistant", "tool"]
    content: _Text | None = None
    tool_calls: list[_ToolCall] | None = None
    tool_call_id: _Text | None = None


class _Action(BaseModel):
    name: str
    kwargs: dict[str, Any]


class _Entry(BaseModel):
    task_id: int | str | None = None
    trial: int | str | None = None
    reward: FiniteFloat | None = None
    info: Any = None
    traj: list[_Message]


def load(path: Path) -> list[Conversation]:
    try:
        entries = TypeAdapter(list[_Entry]).validate_python(json.loads(path.read_bytes()))
    except OSError as error:
        raise InterlockError(f"Cannot read {path}: {error.strerror}. {_FORMAT}") from None
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"])) or "the top level"
        problem = first["msg"].partition(" or instance of")[0]
        raise InterlockError(
            f"{path} has the wrong shape at {where}: {problem}. {_FORMAT}"
        ) from None
    except (ValueError, RecursionError) as error:
        raise InterlockError(f"{path} is not JSON: {error}. {_FORMAT}") from None
    if not entries:
        raise InterlockError(f"{path} holds no conversations. {_FORMAT}")
    return [_conversation(index, entry) for index, entry in enumerate(entries)]


def load_copy() -> list[Conversation]:
    """Those of the replay that the environment names, or else of the one saved in this folder."""
    path = Path(os.environ.get("AIRLINE_CONVERSATIONS", COPY))
    try:
        return CONVERSATIONS.validate_json(path.read_bytes())
    except (OSError, ValidationError):
        raise InterlockError(
            f"{path.absolute()} is not a replay's. Run `replay.py FILE --save FOLDER`, and then "
            "this command in FOLDER."
        ) from None


def parse_arguments(raw: str) -> dict[str, Any] | None:
    try:
        value = from_json(raw.strip() or "{}", allow_inf_nan=False)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def _conversation(index: int, entry: _Entry) -> Conversation:
    # With the index, because a file may hold one task and trial twice.
    id = re.sub(r"[^\w-]", "_", f"{index}-task-{entry.task_id}-trial-{entry.trial}")[:100]
    policy: list[str] = []
    said: list[str] = []
    replies: list[Reply] = []
    unanswered: list[Call] = []

    def end_turn() -> None:
        if replies and replies[-1].calls:
            replies.append(Reply(None, NO_REPLY))

    for position, message in enumerate(entry.traj):
        text = message.content or ""
        if message.role == "system":
            policy.append(text)
        elif message.role == "user":
            end_turn()
            said.append(text)
        elif message.role == "assistant":
            calls = [_call(each) for each in message.tool_calls or ()]
            mid_turn = replies and replies[-1].calls
            prompt = None if mid_turn else "\n\n".join(said).strip() or NO_MESSAGE
            replies.append(Reply(prompt, text if calls or text.strip() else NO_REPLY, calls))
            said, unanswered = [], list(calls)
        elif call := next((each for each in unanswered if each.id == message.tool_call_id), None):
            unanswered.remove(call)
            call.result = text
        else:
            raise InterlockError(
                f"The tool result at {index}.traj.{position} answers no call of the reply before "
                "it. Correct its tool_call_id, or remove it."
            )
    end_turn()
    solved = None if entry.reward is None else entry.reward == 1
    return Conversation(id, "\n\n".join(policy), replies, _expected(entry.info), solved)


def _expected(info: Any) -> list[tuple[str, dict[str, Any]]] | None:
    try:
        return [
            (each.name, {_parameter(name): value for name, value in each.kwargs.items()})
            for each in map(_Action.model_validate, info["task"]["actions"])
        ]
    except (LookupError, TypeError, ValidationError):
        return None


def _call(recorded: _ToolCall) -> Call:
    tool, raw = recorded.function.name, recorded.function.arguments
    arguments = parse_arguments(raw)
    if not TOOL_NAME.fullmatch(tool) or tool == "final_result":  # the runtime reserves that name
        arguments = None
    if arguments and any(name != _parameter(name) for name in arguments):
        arguments = {_parameter(name): value for name, value in arguments.items()}
        raw = json.dumps(arguments)
    return Call(recorded.id, tool, raw, arguments)


def _parameter(name: str) -> str:
    """Tools are Python functions, so an argument such as `from` has to be renamed."""
    if name.isidentifier() and not keyword.iskeyword(name) and name not in ("ctx", "result"):
        return name
    return "arg_" + re.sub(r"\W", "_", name, flags=re.ASCII)
