"""A mistake in a definition fails at import, naming the fix."""

import socket
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated
from uuid import UUID, uuid4

import pytest
from pydantic import Field

from interlock import Agent, InterlockError, InterlockPlugin, Limits, Retry, ToolContext, tool


def pay(order_id: str) -> str:
    return f"paid {order_id}"


@dataclass
class Stamped:
    id: UUID = field(default_factory=uuid4)


def stamped(entries: list[Stamped]): ...
def lazy(to: list[Iterable[str]]): ...
def untyped(order_id): ...
def variadic(*ids: str): ...
def reserved(result: str): ...
def misnamed(context: ToolContext): ...
def opaque(connection: socket.socket): ...
def forward(thing: "Missing"): ...  # noqa: F821
def generator():
    yield


def make(**options):
    return Agent(**{"name": "a", "model": "test"} | options)


MISTAKES = {
    "needs a type hint": lambda: tool(untyped),
    "List each argument": lambda: tool(variadic),
    "`result` is reserved": lambda: tool(reserved),
    "must be called `ctx`": lambda: tool(misnamed),
    "turn into JSON": lambda: tool(opaque),
    "module level": lambda: tool(forward),
    "read only once": lambda: tool(lazy),
    "cannot yield": lambda: tool(generator),
    "by name": lambda: tool("read"),
    "no option `efect`": lambda: tool(pay, efect="read"),
    '"read", "idempotent" or "write"': lambda: tool(pay, effect="readonly"),
    "1 to 64 letters": lambda: tool(pay, name="bank.pay"),
    "scopes must be a list": lambda: tool(pay, scopes="pay"),
    "not one of its arguments: order_id": lambda: tool(pay, once_per="order"),
    "whose order counts": lambda: tool(pay, once_per={"order_id"}),
    "would make a repeated write look new": lambda: tool(stamped),
    "contradict": lambda: tool(pay, once_per="order_id", repeatable=True),
    "is for writes": lambda: tool(pay, effect="read", once_per="order_id"),
    "timeout must be more than zero": lambda: tool(pay, timeout=0),
    "seconds or a timedelta": lambda: tool(pay, key_ttl="1h"),
    "retry must be a Retry": lambda: tool(pay, retry=3),
    "It can take, by name: ctx, order_id": lambda: tool(pay).guard(lambda order: None),
    "asks for `result`": lambda: tool(pay).guard(lambda result: None),
    "is a read": lambda: tool(pay, effect="read").reconcile(lambda: None),
    "needs a @pay.reconcile": lambda: make(tools=[tool(pay, resend_after=60)]),
    "Decorate it with @tool": lambda: make(tools=[pay]),
    "two tools are called": lambda: make(tools=[tool(pay), tool(pay)]),
    "Pydantic AI model": lambda: make(model=None),
    "input_type and output_type": lambda: make(output_type=socket.socket),
    "max_attempts must be": lambda: Retry(max_attempts=0),
    "max_steps must be": lambda: Limits(max_steps=2.5),
    "Two agents are called": lambda: InterlockPlugin([make(), make()]),
}


@pytest.mark.parametrize("words", MISTAKES)
def test_mistake(words):
    with pytest.raises(InterlockError) as raised:
        MISTAKES[words]()
    assert words in str(raised.value)


def test_a_tool_is_a_write_unless_it_says_otherwise_and_stays_callable():
    assert (tool(pay).policy.effect, tool(pay)("A1")) == ("write", "paid A1")


def test_the_model_sees_the_docstring_and_the_hints_but_not_ctx():
    @tool
    def odd(ctx, json: Annotated[int, Field(gt=0)], _copy: str = Field("x", description="Why")):
        """Does it."""

    assert (odd.description, odd.schema["required"]) == ("Does it.", ["json"])
    assert odd.schema["properties"]["json"]["exclusiveMinimum"] == 0
    assert odd.schema["properties"]["_copy"]["description"] == "Why"
    assert odd.by_name(odd.arguments.validate_json('{"json": 1}')) == {"json": 1, "_copy": "x"}


def test_the_version_follows_the_prompt_and_the_rules():
    guarded = tool(pay)
    guarded.guard(lambda: None)
    variants = [{}, {}, {"instructions": "Hi"}, {"tools": [tool(pay)]}, {"tools": [guarded]}]
    assert len({make(**each).version for each in variants}) == 4
