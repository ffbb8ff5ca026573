"""Attributes, as version 1.41.0 of OpenTelemetry's conventions names them, and our own."""

from collections.abc import Mapping
from typing import Any

from interlock.agents.agent import Agent
from interlock.contracts.events import AuditEvent, EventType
from interlock.contracts.machine import Phase, RunConfig
from interlock.contracts.payloads import OUTPUT_TOOL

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
WAITED = "interlock.waited"

_OF_REAL_TOOLS = (EventType.TOOL_RESULT, EventType.TOOL_ERROR, EventType.DELIVERY)
# The phases that get a span. In the other two, the attempts do.
SPANNED = (
    Phase.GUARDRAIL,
    Phase.VALIDATING,
    Phase.AWAITING_APPROVAL,
    Phase.AWAITING_INPUT,
    Phase.DEAD_LETTERED,
)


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
    EventType.TRANSITION: ("from", "trigger", "to", "changed", "waited"),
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
    EventType.DELIVERY: ("status",),
    EventType.RECONCILIATION: ("outcome",),
    EventType.DEAD_LETTER: ("reason",),
    EventType.OPERATOR: ("action",),
}


def of_model(name: str) -> dict[str, str]:
    if not name:  # of a gateway's call
        return {}
    provider, _, model = name.partition(":")
    return {
        "gen_ai.provider.name": _PROVIDERS.get(provider, provider),
        "gen_ai.request.model": model or name,
    }


def tool_of(event: AuditEvent, config: RunConfig, agents: Mapping[str, Agent]) -> str:
    """A model can invent any number of tools. Only a real one is ever attempted."""
    name = event["tool_name"] or ""
    declared = config.agent in agents and name in agents[config.agent].tools
    real = declared or config.undo_of or event["event_type"] in _OF_REAL_TOOLS
    return name if real or name == OUTPUT_TOOL else "_OTHER"


def marks(config: RunConfig) -> dict[str, Any]:
    """What sets a run apart from the ordinary runs of its agent."""
    return config.model_dump(include={"dry_run", "variant"}, exclude_defaults=True)


def facts(event: AuditEvent, config: RunConfig, agents: Mapping[str, Agent]) -> dict[str, Any]:
    """What may be said of an event anywhere."""
    type = event["event_type"]
    found: dict[str, Any] = {"step": event["step"], **marks(config)}
    if event["tool_name"]:
        found["tool"] = tool_of(event, config, agents)
    if type == "verification":
        return found | {"verified": event["verified"]}
    about: dict[str, Any] = {**(event["output_payload"] or {})}
    if event["event_type"] == "transition":
        about |= event["input_payload"]
    return found | {
        name: about[name] for name in _FACTS.get(type, ()) if about.get(name) is not None
    }
