"""Attributes, as version 1.41.0 of OpenTelemetry's conventions names them, and our own."""

from collections.abc import Mapping
from typing import Any

from interlock.agents.agent import Agent
from interlock.core.machine import Phase
from interlock.core.payloads import OUTPUT_TOOL
from interlock.journal.events import EventType

SCHEMA_URL = "https://opentelemetry.io/schemas/1.41.0"

AGENT = "gen_ai.agent.name"
OPERATION = "gen_ai.operation.name"
TOOL = "gen_ai.tool.name"
ERROR = "error.type"
PHASE = "interlock.phase"
NEXT_PHASE = "interlock.next_phase"
TRIGGER = "interlock.trigger"
OUTCOME = "interlock.outcome"
REASON = "interlock.reason"

TOOL_ENDS = (EventType.TOOL_RESULT, EventType.TOOL_ERROR)
MODEL_ENDS = (EventType.MODEL_REPLY, EventType.MODEL_ERROR)
# The phases that get a span. In the other two, the attempts do.
SPANNED = (
    Phase.GUARDRAIL,
    Phase.VALIDATING,
    Phase.AWAITING_APPROVAL,
    Phase.AWAITING_INPUT,
    Phase.DEAD_LETTERED,
)

Event = dict[str, Any]

# Pydantic AI's prefixes, where the conventions have another name for the provider.
_PROVIDERS = {
    "openai-chat": "openai",
    "openai-responses": "openai",
    "azure": "azure.ai.openai",
    "bedrock": "aws.bedrock",
    "google": "gcp.gemini",
    "google-cloud": "gcp.vertex_ai",
    "mistral": "mistral_ai",
    "xai": "x_ai",
}

# The fields of each event that hold our own words, never a user's, a model's or a tool's.
_FACTS: dict[str, tuple[str, ...]] = {
    EventType.TRANSITION: ("from", "trigger", "to", "changed"),
    EventType.MESSAGE: ("status",),
    EventType.MODEL_ATTEMPT: ("attempt",),
    EventType.MODEL_REPLY: ("attempt", "outcome", "input_tokens", "output_tokens", "cost", "flaw"),
    EventType.MODEL_ERROR: ("attempt", "outcome", "type", "status"),
    EventType.VERDICT: ("verdict", "rule", "error"),
    EventType.APPROVAL: ("status",),
    EventType.TOOL_ATTEMPT: ("attempt", "effect"),
    EventType.TOOL_RESULT: ("attempt", "outcome"),
    EventType.TOOL_ERROR: ("attempt", "outcome", "type", "status"),
    EventType.LATE_OUTCOME: ("attempt", "outcome"),
    EventType.RECONCILIATION: ("outcome",),
    EventType.DEAD_LETTER: ("reason",),
    EventType.OPERATOR: ("action",),
}


def of_model(name: str) -> dict[str, str]:
    provider, _, model = name.partition(":")
    return {
        "gen_ai.provider.name": _PROVIDERS.get(provider, provider),
        "gen_ai.request.model": model or name,
    }


def tool_of(event: Event, agent: str, agents: Mapping[str, Agent]) -> str:
    """A model can invent any number of tools. Only a real one is ever attempted."""
    name: str = event["tool_name"]
    real = event["event_type"] in TOOL_ENDS or (agent in agents and name in agents[agent].tools)
    return name if real or name == OUTPUT_TOOL else "_OTHER"


def facts(event: Event, agent: str, agents: Mapping[str, Agent]) -> dict[str, Any]:
    """What may be said of an event anywhere."""
    type = event["event_type"]
    found = {"step": event["step"]}
    if event["tool_name"]:
        found["tool"] = tool_of(event, agent, agents)
    if type == EventType.VERIFICATION:
        return found | {"verified": event["verified"]}
    about = event["output_payload"] or {}
    if type == EventType.TRANSITION:
        about = about | event["input_payload"]
    return found | {
        name: about[name] for name in _FACTS.get(type, ()) if about.get(name) is not None
    }
