"""Faults of processes, servers and workflows, and the log of those that were injected."""

import asyncio
import random
import signal
import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta

from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.enums.v1 import EventType
from temporalio.api.workflowservice.v1 import ResetWorkflowExecutionRequest
from temporalio.client import WorkflowExecutionStatus
from temporalio.service import RPCError

from interlock import InterlockError
from tests.soak.workload import FREEZE

AIMED = " at a held write"
_RPC = timedelta(seconds=5)
_TRIES = 40


def _both(*kinds):
    return [kind + how for kind in kinds for how in ("", AIMED)]


# Lanes run side by side, so faults overlap. Each deals all its kinds once in so many runs.
_LANES = [
    (_both("kill", "freeze"), 125),
    (_both("crash postgres", "crash temporal"), 250),
    ([*_both("reset open", "terminate", "cancel"), "reset ended"], 25),
]
KINDS = [kind for kinds, _ in _LANES for kind in kinds]


@dataclass
class Fault:
    verb: str
    victim: str | int  # a run, a server or a pid
    kind: str | None = None  # set once it has certainly struck: a failed call may have, too


class Chaos:
    def __init__(self, cluster, target, users, seed):
        self.log = []
        self._cluster = cluster
        self._target = target
        self._users = users
        self._seed = seed

    async def rage(self, runs):
        async with asyncio.TaskGroup() as group:
            for kinds, period in _LANES:
                group.create_task(self._lane(kinds, max(runs // period, 1), runs))

    async def _lane(self, kinds, rounds, runs):
        rng = random.Random(f"{self._seed} {kinds}")
        deck = [kind for _ in range(rounds) for kind in rng.sample(kinds, len(kinds))]
        for n, kind in enumerate(deck):
            while len(self._users.jobs) < runs * (n + 0.5) / len(deck) or not self._users.ended:
                await asyncio.sleep(0.1)
            for _ in range(_TRIES):
                # Another lane's outage, or a victim that has just ended, makes a fault miss.
                with suppress(RPCError, InterlockError, TimeoutError):
                    await self._inject(kind, rng)
                if sum(fault.kind == kind for fault in self.log) >= deck[: n + 1].count(kind):
                    break
                await asyncio.sleep(0.5)

    async def _inject(self, kind, rng):
        plain = kind.removesuffix(AIMED)
        verb, _, which = plain.partition(" ")
        if kind == plain:
            # The newest open runs are in flight, and the older ones are mostly parked.
            running = self._users.open[rng.choice([0, -20, -20]) :] or self._users.ended
            run = rng.choice(self._users.ended if which == "ended" else running)
            pid, until = rng.choice(list(self._cluster.workers)), None
        else:
            visit, until = await asyncio.wait_for(asyncio.wrap_future(self._target.trap()), 10)
            run, pid = visit.run, visit.pid
        fault = Fault(verb, {"kill": pid, "freeze": pid, "crash": which}.get(verb, run))
        self.log.append(fault)

        def struck(variant=which):
            in_time = kind != plain and time.monotonic() < until
            fault.kind = f"{verb} {variant}".strip() + AIMED * in_time

        await getattr(self, f"_{verb}")(fault.victim, struck, rng)

    async def _kill(self, pid, struck, _):
        if worker := self._cluster.workers.pop(pid, None):
            worker.kill()
            struck()
            await self._cluster.hire()

    async def _freeze(self, pid, struck, _):
        if worker := self._cluster.workers.get(pid):
            worker.send_signal(signal.SIGSTOP)
            struck()
            await asyncio.sleep(FREEZE)
            worker.send_signal(signal.SIGCONT)

    async def _crash(self, server, struck, rng):
        def crash():
            with self._cluster.stack.outage(server):
                struck()
                time.sleep(rng.uniform(1, 4))

        await asyncio.to_thread(crash)
        await asyncio.sleep(2)  # for the other lanes, which need the servers

    async def _terminate(self, run, struck, _):
        await self._cluster.temporal.get_workflow_handle(run).terminate(rpc_timeout=_RPC)
        struck()

    async def _cancel(self, run, struck, _):
        await self._cluster.client.cancel(run)
        struck()

    async def _reset(self, run, struck, rng):
        temporal = self._cluster.temporal
        about = await temporal.get_workflow_handle(run).describe(rpc_timeout=_RPC)
        handle = temporal.get_workflow_handle(run, run_id=about.run_id)
        tasks = [
            event.event_id
            async for event in handle.fetch_history_events(rpc_timeout=_RPC)
            if event.event_type == EventType.EVENT_TYPE_WORKFLOW_TASK_COMPLETED
        ]
        if not tasks:
            return
        request = ResetWorkflowExecutionRequest(
            namespace=temporal.namespace,
            workflow_execution=WorkflowExecution(workflow_id=run, run_id=about.run_id),
            workflow_task_finish_event_id=rng.choice(tasks),
            request_id=f"reset-{len(self.log)}",
            reason="soak",
        )
        await temporal.workflow_service.reset_workflow_execution(request, timeout=_RPC)
        struck("open" if about.status is WorkflowExecutionStatus.RUNNING else "ended")
