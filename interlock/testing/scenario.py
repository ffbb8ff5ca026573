"""Playing a sweep's scenario once, in the place of its user, its approvers and its webhooks."""

import asyncio
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from interlock.agents import hooks
from interlock.agents.agent import Agent
from interlock.client.given import Who
from interlock.contracts.machine import ALARMS, ENDED, Phase
from interlock.contracts.pending import Rejected
from interlock.contracts.verdicts import REPEAT
from interlock.contracts.votes import USER
from interlock.journal.queries.pending import PendingCall
from interlock.journal.queries.views import RunInfo
from interlock.testing.clock import Clock
from interlock.testing.faults import Points

CALLBACK_TIMEOUT = 60
UNDONE = "undone"


@dataclass(frozen=True)
class Scenario:
    agent: Agent
    input: Any
    principal: Who
    messages: Sequence[str]
    results: Callable[[str, str], Any] | None
    undo: bool
    effects: Callable[[], Any]
    reset: Callable[[], Any]


class Player:
    def __init__(self, scenario: Scenario, clock: Clock, points: Points) -> None:
        self._scenario, self._clock, self._points = scenario, clock, points
        self._client = clock.client
        self._answered: set[tuple[int, str]] = set()
        self._loop = asyncio.get_running_loop()

    async def play(self) -> str:
        """Return the run's phase, `undone`, or the reason why something has parked."""
        scenario, client = self._scenario, self._client
        if scenario.results:
            self._points.deliver_early = self._deliver_early
        run_id = await client.start(
            scenario.agent.name, scenario.input, principal=scenario.principal
        )
        outcome = await self._settled(run_id)
        for text in scenario.messages:
            if outcome == Phase.AWAITING_INPUT:
                await client.send(run_id, text)
                outcome = await self._settled(run_id)
        if scenario.undo and outcome in (*ENDED, Phase.AWAITING_INPUT):
            await (client.undo(run_id) if outcome in ENDED else client.cancel(run_id, undo=True))
            outcome = await self._settled(run_id)
        return outcome

    async def _settled(self, run_id: str) -> str:
        client = self._client
        while True:
            runs = await self._clock.until_idle()
            if await self._approve(runs) or await self._send_results() or await self._skip(runs):
                continue
            if parked := [x for x in await client.dlq.list() if x.reason not in ALARMS]:
                return str(parked[0].reason)
            info = await client.show(run_id)
            idle = info.phase is Phase.AWAITING_INPUT and not info.messages_waiting
            if (idle or info.phase in ENDED) and not info.undoing:
                return UNDONE if info.undo else str(info.phase)

    async def _approve(self, runs: list[RunInfo]) -> bool:
        """Confirm each call. Vote for all but a repeated write, as another person each time."""
        approvals = self._client.approvals
        asking = [run.id for run in runs if run.phase is Phase.AWAITING_APPROVAL]
        for each in await approvals.list(run_id=asking[0], limit=1) if asking else ():
            if any(need.role == USER for need in each.needs):
                await approvals.confirm(each.id, principal=each.principal)
                return True
            repeat = any(reason["rule"] == REPEAT for reason in each.reasons)
            by = f"sweep {len(each.votes) + 1}" if each.votes else "sweep"
            roles = [need.role for need in each.needs if need.role]
            await (approvals.deny if repeat else approvals.approve)(each.id, by=by, roles=roles)
            return True
        return False

    async def _send_results(self) -> bool:
        calls = await self._client.calls.list() if self._scenario.results else []
        for call in (each for each in calls if (each.id, each.status) not in self._answered):
            self._answered.add((call.id, call.status))
            if call.status == "unmatched" or self._is_late(call):
                continue
            await self._deliver(call.tool, call.reference, call.tenant)
            if self._points.fires(f"the result of {call.tool} comes twice"):
                await self._deliver(call.tool, call.reference, call.tenant)
            return True
        return False

    def _is_late(self, call: PendingCall) -> bool:
        late = f"the result of {call.tool} comes after pending_for"
        return call.status == "pending" and self._points.fires(late)

    async def _deliver(self, tool: str, reference: str, tenant: str) -> None:
        assert self._scenario.results
        said = await hooks.call(self._scenario.results, CALLBACK_TIMEOUT, tool, reference)
        calls = self._client.calls
        if isinstance(said, Rejected):
            await calls.reject(tool, reference, said.message, tenant=tenant, by="sweep")
        else:
            await calls.complete(tool, reference, said, tenant=tenant, by="sweep")

    async def _deliver_early(self, tool: str, reference: str) -> None:
        """A tool calls this from the app's event loop."""

        async def deliver() -> None:
            (run,) = await self._client.runs(limit=1)
            await self._deliver(tool, reference, run.principal.tenant)

        await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(deliver(), self._loop))

    async def _skip(self, runs: list[RunInfo]) -> bool:
        """To the end of the first hold or `pending_for` that is still ahead."""
        now = await self._clock.now()
        ends = [run.waiting.until for run in runs if run.waiting and run.waiting.until]
        if ahead := [end for end in ends if end > now]:
            await self._clock.skip(min(ahead) - now)
        return bool(ends)
