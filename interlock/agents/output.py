"""How a typed output is asked for: what Pydantic AI's markers around an `output_type` say."""

import inspect
import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any, Literal

from interlock.contracts.payloads import OUTPUT_TOOL
from interlock.errors import DefinitionError

Mode = Literal["auto", "tool", "native", "prompted"]

_MODES: dict[str, Mode] = {
    "ToolOutput": "tool",
    "NativeOutput": "native",
    "PromptedOutput": "prompted",
}


@dataclass(frozen=True)
class OutputFormat:
    mode: Mode = "auto"
    name: str | None = None
    description: str | None = None
    strict: bool | None = None
    template: str | Literal[False] | None = None

    @property
    def as_text(self) -> bool:
        """Whether the model is told to write JSON, and is not offered the output tool."""
        return self.mode in ("native", "prompted")


def unwrap(output_type: Any) -> tuple[Any, OutputFormat]:
    """Return the type of the output, and how to ask for it."""
    mode = _MODES.get(_marker(output_type) or "")
    if mode is None:
        return _one_type(output_type), OutputFormat()
    if mode == "tool" and output_type.name not in (None, OUTPUT_TOOL):
        raise DefinitionError(f"the output tool is always called `{OUTPUT_TOOL}`. Remove name.")
    if getattr(output_type, "max_retries", None) is not None:
        raise DefinitionError("ToolOutput cannot have max_retries. Use Limits(max_repairs=...).")
    options = (getattr(output_type, o, None) for o in ("name", "description", "strict", "template"))
    inner = output_type.output if mode == "tool" else output_type.outputs
    return _one_type(inner), OutputFormat(mode, *options)


def _marker(given: object) -> str | None:
    # By name, because a client has no other need of Pydantic AI, which is slow to import.
    return type(given).__name__ if type(given).__module__ == "pydantic_ai.output" else None


def _one_type(given: Any) -> Any:
    choices = given if isinstance(given, list | tuple) else [given]
    if not choices or any(inspect.isroutine(each) or _marker(each) for each in choices):
        raise DefinitionError(
            "output_type must be a type or a list of types, alone or inside one ToolOutput, "
            "NativeOutput or PromptedOutput. Make an output function a tool."
        )
    return reduce(operator.or_, choices)
