"""Faults of processes, servers and workflows, and the log of those that were injected."""

import asyncio
import random
import signal
import time
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta

from temporalio.api.common.v1 import WorkflowExecution
from temporalio.api.enums.v1 import EventType
from temporalio.api.workflowservice.v1 import ResetWorkflowExecutionRequest
from temporalio.client import WorkflowExecutionStatus
from temporalio.service import RPCError

from interlock import InterlockError
from interlock.core.breaker import THRESHOLD
from tests.soak import neighbours
from tests.soak.pausing import pause_for
from tests.soak.processes import TENANT
from tests.soak.users import insist
from tests.soak.workload import FREEZE, Job, root

AIMED = " at a held write"
_AT_AN_UNDO = " at a held undo"
_RPC = timedelta(seconds=5)
_TRIES = 40
_MIXED = 5  # seconds
_PAUSE_FOR = 3
_NEIGHBOUR_ENDS_WITHIN = 180


def _both(*kinds):
    return [kind + how for kind in kinds for how in ("", AIMED)]


# Lanes run side by side, so faults overlap. Each deals all its kinds once in so many runs.
_LANES = [
    (_both("kill", "freeze"), 125),
    (_both("crash postgres", "crash temporal"), 250),
    ([*_both("reset open", "terminate", "cancel"), "reset ended"], 25),
    (["deploy", *(f"neighbour {kind}" for kind in neighbours.ENDS)], 250),
    ([kind + _AT_AN_UNDO for kind in ("kill", "reset open", "terminate", "cancel")], 125),
    (["pause all", "pause a tool", "pause a tenant", "pause writes" + AIMED], 250),
]
_FAILOVER = "failover" + AIMED
KINDS = [*(kind for kinds, _ in _LANES for kind in kinds), _FAILOVER]


@dataclass
class Fault:
    verb: str
    victim: str | int  # a run, a server or a pid
    kind: str | None = None  # set once it has certainly struck: a failed call may have, too
    at: float = field(default_factory=time.time)


class Chaos:
    def __init__(self, cluster, target, users, seed):
        self.log = []
        self.pauses = []
        self.neighbours = {}  # run id -> its kind
        self._cluster = cluster
        self._target = target
        self._users = users
        self._seed = seed

    async def rage(self, runs, lanes=_LANES):
        async with asyncio.TaskGroup() as group:
            for kinds, period in lanes:
                group.create_task(self._lane(kinds, max(runs // period, 1), runs))

    async def supervise(self):
        """Replace the workers that neighbours kill. Any other exit is left for the judge."""
        while True:
            for pid, worker in list(self._cluster.workers.items()):
                if worker.poll() == neighbours.CRASH and self._cluster.workers.pop(pid, None):
                    self.log.append(Fault("kill", pid))
                    await self._cluster.hire()
            await asyncio.sleep(0.2)

    async def _lane(self, kinds, rounds, runs):
        rng = random.Random(f"{self._seed} {kinds}")
        deck = [kind for _ in range(rounds) for kind in rng.sample(kinds, len(kinds))]
        if "crash postgres" in kinds and self._cluster.standby:  # only the first can be crashed
            deck = sorted([*deck, _FAILOVER], key=lambda x: ("postgres" not in x, x != _FAILOVER))
        for n, kind in enumerate(deck):
            while len(self._users.jobs) < runs * (n + 0.5) / len(deck) or not self._users.ended:
                await asyncio.sleep(0.1)
            for _ in range(_TRIES):
                # Another lane's outage, or a victim that has just ended, makes a fault miss.
                with suppress(RPCError, InterlockError, TimeoutError, IndexError):
                    await self._inject(kind, rng)
                if sum(fault.kind == kind for fault in self.log) >= deck[: n + 1].count(kind):
                    break
                await asyncio.sleep(0.5)

    async def _inject(self, kind, rng):
        plain = kind.removesuffix(AIMED).removesuffix(_AT_AN_UNDO)
        aim = kind.removeprefix(plain)
        verb, _, which = plain.partition(" ")
        if not aim:
            # The newest open runs are in flight, and the older ones are mostly parked.
            running = self._users.open[rng.choice([0, -20, -20]) :] or self._users.ended
            run = rng.choice(self._users.ended if which == "ended" else running)
            pid, until = rng.choice(list(self._cluster.workers)), None
        else:
            trap = self._target.trap("undo" if aim == _AT_AN_UNDO else "pay")
            visit, until = await asyncio.wait_for(asyncio.wrap_future(trap), 10)
            # A sub-agent is stopped through its parent.
            run, pid = visit.run if verb == "reset" else root(visit.run), visit.pid
            if aim == _AT_AN_UNDO:
                run = (await self._cluster.client.show(root(run))).undo
        victims = {"kill": pid, "freeze": pid, "crash": which, "neighbour": which, "pause": which}
        fault = Fault(verb, victims.get(verb, run))
        self.log.append(fault)

        def struck(variant=which):
            in_time = bool(aim) and time.monotonic() < until
            fault.kind = f"{verb} {variant}".strip() + aim * in_time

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

    async def _failover(self, _, struck, rng):
        struck()
        await asyncio.to_thread(self._cluster.standby.fail_over)

    async def _deploy(self, _, struck, rng):
        """Replace the workers one by one, with time for both versions to meet each run."""
        cluster = self._cluster
        cluster.version += 1
        for pid in list(cluster.workers):
            await cluster.hire()
            await asyncio.sleep(_MIXED)
            leaving = pid if pid in cluster.workers else list(cluster.workers)[-1]
            self.log.append(Fault("retire", leaving))
            cluster.workers.pop(leaving).terminate()
        struck()

    async def _neighbour(self, kind, struck, _):
        client, first = self._cluster.client, len(self.neighbours)
        crowd = 2 * THRESHOLD if kind == "has_a_bad_key" else 1
        ids = [f"{neighbours.PREFIX}{n}" for n in range(first, first + crowd)]
        for id in ids:
            start = (
                ("payer", Job(id, "keyed_async", [id]).input) if crowd > 1 else ("neighbour", kind)
            )
            await insist(client.start, *start, id=id, principal={"tenant": "bad"})
            self.neighbours[id] = kind
        struck()
        async with asyncio.timeout(_NEIGHBOUR_ENDS_WITHIN):
            for id in ids:
                await insist(client.wait, id)

    async def _pause(self, what, struck, rng):
        newest = next(reversed(self._users.jobs.values()))  # which has yet to write
        scope = {
            "all": {},
            "a tool": {"tool": newest.tool_for(newest.orders[0])},
            "a tenant": {"tenant": rng.choice([TENANT, TENANT, ""])},
            "writes": {"writes": True},
        }[what]
        struck()
        wait = rng.choice([0.01, 5])
        self.pauses.append(await pause_for(self._cluster.client, _PAUSE_FOR, scope, wait))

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
