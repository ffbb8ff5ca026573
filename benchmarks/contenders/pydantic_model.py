"""What the contenders that are built on Pydantic AI share."""

from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models import Model
from pydantic_ai.models.function import AgentInfo, FunctionModel
from pydantic_ai.usage import RequestUsage, UsageLimits

from benchmarks.contenders import MODEL_CALLS, Setup
from benchmarks.script import USAGE, Script


def model(setup: Setup, *, retries: bool) -> Model:
    """`retries` leaves the retries of the provider's SDK on, as they are by default."""
    if setup.target is None:
        return FunctionModel(_reply, model_name="scripted")
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    provider = OpenAIProvider(setup.target, api_key="none")
    settings = None if retries else {"max_retries": 0}
    return OpenAIChatModel("scripted", provider=provider, settings=settings)


def usage_limits(setup: Setup) -> UsageLimits:
    if setup.long:
        return UsageLimits(request_limit=None)
    return UsageLimits(request_limit=MODEL_CALLS) if setup.careful else UsageLimits()


async def _reply(messages: list[ModelMessage], _: AgentInfo) -> ModelResponse:
    reply = await Script.parse(messages[0].parts[0].content).reply(
        len(messages) // 2,
        lambda: [p.content for m in messages for p in m.parts if isinstance(p, ToolReturnPart)],
    )
    part = (
        TextPart(reply)
        if isinstance(reply, str)
        else ToolCallPart(reply.tool, reply.arguments, reply.id)
    )
    # Given no usage, FunctionModel would estimate it by splitting the whole transcript into words.
    return ModelResponse([part], usage=RequestUsage(**USAGE))
