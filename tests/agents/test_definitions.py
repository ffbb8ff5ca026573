"""A mistake in a definition fails at import, naming the fix."""

import socket
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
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


class Bank:
    def __init__(self, account="main"):
        self.account = account

    def pay(self, cents: int) -> str:
        """Pays."""
        return f"{self.account} {cents}"

    async def __call__(self, cents: int) -> str:
        """Pays."""
        return self.pay(cents)

    @classmethod
    def pay_from(cls, account: "OnlyForMypy", cents: int) -> str:  # noqa: F821
        """Pays."""
        return cls(account).pay(cents)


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
    "tool(Bank(...).pay)": lambda: tool(Bank.pay),
    "tool(Bank.pay_from)": lambda: tool(vars(Bank)["pay_from"]),
    'Bank object has no name of its own. Use tool(..., name="NAME")': lambda: tool(Bank()),
    "its arguments cannot be read": lambda: tool(partial(pay, ordre_id="A1")),
    "by name": lambda: tool("read"),
    "no option `efect`": lambda: tool(pay, efect="read"),
    '"read", "idempotent" or "write"': lambda: tool(pay, effect="readonly"),
    "1 to 64 letters": lambda: tool(pay, name="bank.pay"),
    "scopes must be a list": lambda: tool(pay, scopes="pay"),
    "not one of its arguments: order_id": lambda: tool(pay, once_per="order"),
    "their order matters": lambda: tool(pay, once_per={"order_id"}),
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


@pytest.mark.parametrize(
    "function",
    [
        Bank("petty").pay,
        Bank("petty"),
        partial(Bank("petty")),
        partial(Bank.pay, Bank("petty")),
        partial(Bank.pay_from, "petty"),
        partial(Bank.pay_from, account="petty"),
    ],
)
async def test_any_callable_is_a_tool_whose_fixed_arguments_the_model_cannot_set(function):
    made = tool(function, name="pay")
    assert (made.description, [*made.schema["properties"]]) == ("Pays.", ["cents"])
    assert await made.body({"cents": 5}, 60) == "petty 5"


def test_the_version_follows_the_prompt_and_the_rules():
    guarded = tool(pay)
    guarded.guard(lambda: None)
    variants = [{}, {}, {"instructions": "Hi"}, {"tools": [tool(pay)]}, {"tools": [guarded]}]
    assert len({make(**each).version for each in variants}) == 4
