"""The caller, the machine and the fleet as a whole."""

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from interlock.client import AgentInfo
from interlock.console.asking import Anyone
from interlock.console.tokens import Role, Token
from interlock.core.machine import ENDED, TRANSITIONS, WORKING, Phase, Reason, Trigger

router = APIRouter(tags=["fleet"])


class TemporalUi(BaseModel):
    url: str
    namespace: str


class Me(BaseModel):
    name: str
    roles: list[Role]
    tenant: str | None = Field(description="Null is every tenant.")
    scopes: list[str]
    authenticated: bool = Field(description="False if the server has no tokens.")
    temporal_ui: TemporalUi | None


class Transition(BaseModel):
    source: Phase
    trigger: Trigger
    targets: list[Phase] = Field(description="Guardrail while calls are left, if there are two.")


class Machine(BaseModel):
    phases: list[Phase]
    working: list[Phase]
    ended: list[Phase]
    reasons: list[Reason]
    transitions: list[Transition]


@router.get("/me")
async def show_me(asker: Anyone, request: Request) -> Me:
    """What the token allows, and where the Temporal UI is."""
    return Me(
        **dict(asker.caller),
        authenticated=isinstance(asker.caller, Token),
        temporal_ui=request.app.state.temporal_ui,
    )


@router.get("/machine")
async def show_machine(_: Anyone) -> Machine:
    """The phases and the transition table. A run that hits a limit parks instead of moving on."""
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
    """The agents that workers have registered. All tenants share them."""
    return await asker.client.agents()
