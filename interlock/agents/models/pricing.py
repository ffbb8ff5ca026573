"""What a model call has cost, and the most that the next one can."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from decimal import Decimal
from itertools import takewhile

from pydantic_ai.messages import ModelResponse
from pydantic_ai.models import Model
from pydantic_ai.usage import RequestUsage

from interlock.agents.agent import Agent
from interlock.contracts.transcript import Entry, Role
from interlock.core.budget import Amounts, Budget, Estimate
from interlock.core.compaction import file_tokens
from interlock.errors import DefinitionError
from interlock.text import dumps

_FRAMING = 1000  # tokens that a provider adds to a request, such as its prompt for tools
_LONG_REPLY = 4096  # held for a reply that no max_tokens bounds


def cost(agent: Agent, response: ModelResponse) -> Decimal | None:
    usage = response.usage
    if agent.price:
        return agent.price.of(usage.input_tokens, usage.output_tokens)
    with suppress(LookupError, ValueError):
        return response.cost().total_price if usage.cost is None else usage.cost
    return None


def check(agent: Agent, model: Model, budgets: Iterable[Budget]) -> None:
    if _limits_cost(budgets):
        _quote(agent, model, 1, 1)


def estimate(
    agent: Agent,
    models: Sequence[Model],
    budgets: Iterable[Budget],
    instructions: str,
    transcript: Sequence[Entry],
    context: int,
) -> Estimate:
    """For the dearest of the models that may answer.

    `context` is the size of the last request and its reply in tokens, or 0 if not known.
    """
    unseen = takewhile(lambda entry: entry.role != Role.MODEL, reversed(transcript))
    tools = [(tool.name, tool.description, tool.schema) for tool in agent.tools.values()]
    # A token is at least a byte, and these are ASCII.
    size = len(dumps([instructions, tools, agent.output_schema]))
    for entry in unseen if context else transcript:
        size += len(entry.body)
        size += sum(file.size if file.is_text else file_tokens(file) for file in entry.attachments)
    caps = [
        {**(m.settings or {}), **(agent.model_settings or {})}.get("max_tokens") for m in models
    ]
    priced = models if _limits_cost(budgets) else ()

    def amounts(uncapped: int) -> Amounts:
        input = _FRAMING + context + size
        output = max(cap if isinstance(cap, int) else uncapped for cap in caps)
        price = max((_quote(agent, each, input, output) for each in priced), default=Decimal(0))
        return {"tokens": Decimal(input + output), "cost": price}

    return Estimate(needs=amounts(0), holds=amounts(_LONG_REPLY))


def _limits_cost(budgets: Iterable[Budget]) -> bool:
    return any(budget.cost is not None for budget in budgets)


def _quote(agent: Agent, model: Model, input: int, output: int) -> Decimal:
    if wrapped := getattr(model, "wrapped", None):
        return _quote(agent, wrapped, input, output)
    response = ModelResponse(
        [],
        usage=RequestUsage(input_tokens=input, output_tokens=output),
        model_name=model.model_name,
        provider_name=model.system,
        provider_url=model.base_url,
    )
    if (price := cost(agent, response)) is None:
        raise DefinitionError(
            f"Agent `{agent.name}` has a budget for cost, but the price of {model.model_id} is not "
            "known. Give the price of a million tokens: Agent(price=Price(input=..., output=...))."
        )
    return price
