"""The caller, the machine and the fleet as a whole."""

from typing import Annotated

from fastapi import APIRouter, Query, Request
from pydantic import BaseModel, Field

from interlock.client import AgentInfo, AgentSchemas
from interlock.console.asking import Anyone
from interlock.console.tokens import Role, Token
from interlock.contracts.machine import ENDED, TRANSITIONS, WORKING, Phase, Reason, Trigger

router = APIRouter(tags=["fleet"])


class TemporalUi(BaseModel):
    url: str
    namespace: str


class Me(BaseModel):
    name: str
    roles: list[Role]
    tenant: str | None = Field(description="The token's tenant, or null for every tenant.")
    scopes: list[str]
    authenticated: bool = Field(description="It is false if the server has no tokens.")
    temporal_ui: TemporalUi | None


class Transition(BaseModel):
    source: Phase
    trigger: Trigger
    targets: list[Phase] = Field(
        description="If there are two, the run goes to `guardrail` while calls are left."
    )


class Machine(BaseModel):
    phases: list[Phase]
    working: list[Phase]
    ended: list[Phase]
    reasons: list[Reason]
    transitions: list[Transition]


@router.get("/me")
async def show_me(asker: Anyone, request: Request) -> Me:
    """Get what the token allows, and where the Temporal UI is."""
    return Me(
        **dict(asker.caller),
        authenticated=isinstance(asker.caller, Token),
        temporal_ui=request.app.state.temporal_ui,
    )


@router.get("/machine")
async def show_machine(_: Anyone) -> Machine:
    """Get the state machine's phases and its table of transitions.

    A run that reaches a limit parks instead of making the transition.
    """
    onward = [Phase.GUARDRAIL, Phase.REASONING]
    return Machine(
        phases=list(Phase),
        working=list(WORKING),
        ended=[phase for phase in Phase if phase in ENDED],
        reasons=list(Reason),
        transitions=[
            Transition(source=source, trigger=by, targets=[to] if isinstance(to, Phase) else onward)
            for (source, by), to in TRANSITIONS.items()
        ],
    )


@router.get("/agents")
async def list_agents(asker: Anyone) -> list[AgentInfo]:
    """List the agents that workers have registered. All tenants share them."""
    return await asker.client.agents()


@router.get("/agent/schemas")
async def show_schemas(
    asker: Anyone, agent: Annotated[str, Query(min_length=1, max_length=1000)]
) -> AgentSchemas:
    """Get the JSON schemas of an agent's input, and of its tools' arguments and results."""
    return await asker.client.schemas(agent)
