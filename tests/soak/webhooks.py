"""The ledger's side of a result that comes later: it settles each transfer, and says so."""

import asyncio
import itertools
import random
import time
import uuid
from dataclasses import dataclass

from temporalio.client import WorkflowFailureError
from temporalio.service import RPCError

from interlock import Refused
from interlock.contracts.machine import ENDED
from interlock.errors import Unreachable
from tests.soak.users import insist

ROUTES = ("client.calls", "SettleCall")


@dataclass
class Webhook:
    reference: str
    route: str
    status: str  # of the delivery, or the type of its refusal
    run: str | None = None  # that it was matched to
    stopped: str | None = None  # the phase that the run had stopped in, if that was waited for
    at: float = 0


class Webhooks:
    def __init__(self, cluster, target, seed):
        self.log = []
        self._client = cluster.client
        self._temporal = cluster.temporal
        self._target = target
        self._rng = random.Random(f"{seed} webhooks")
        self._routes = itertools.cycle(ROUTES)
        self._under_way = {}  # task -> transfer

    @property
    def outstanding(self):
        """The transfers that have yet to be settled, or whose webhook has yet to be answered."""
        return [*(each for each, *_ in list(self._target.accepted)), *self._under_way.values()]

    async def serve(self):
        async with asyncio.TaskGroup() as group:
            while True:
                while self._target.accepted:
                    transfer, news, told = self._target.accepted.popleft()
                    task = group.create_task(self._settle(transfer, news, told))
                    self._under_way[task] = transfer
                    task.add_done_callback(self._under_way.pop)
                await asyncio.sleep(0.05)

    async def _settle(self, transfer, news, told):
        stopped = None
        if news == "once the run has stopped":
            stopped = await self._until_stopped(transfer.run)
        elif "early" not in news:
            await asyncio.sleep(self._rng.uniform(0.5, 3))
        self._target.settle(transfer)
        if news == "twice":  # at the same moment, or one after the other
            pauses = (0, self._rng.choice([0, 2]))
            await asyncio.gather(*(self._tell(transfer, pause=pause) for pause in pauses))
        elif news != "never" and "polled" not in news:
            await self._tell(transfer, stopped)
        told.set()

    async def _until_stopped(self, run):
        while True:
            phase = (await insist(self._client.show, run)).phase
            if phase in ENDED or phase == "dead_lettered":
                return phase
            await asyncio.sleep(1)

    async def _tell(self, transfer, stopped=None, pause=0):
        route = next(self._routes)
        await asyncio.sleep(pause)
        send = self._by_workflow if route == "SettleCall" else self._by_client
        status, run = await insist(send, transfer)
        self.log.append(Webhook(transfer.reference, route, status, run, stopped, time.time()))

    async def _by_client(self, transfer):
        calls, outcome = self._client.calls, transfer.outcome
        which, signed = (
            (transfer.tool, transfer.reference),
            {"tenant": transfer.tenant, "by": "ledger"},
        )
        try:
            if why := outcome.get("rejected"):
                delivered = await calls.reject(*which, why, **signed)
            else:
                delivered = await calls.complete(*which, outcome, **signed)
        except Refused as refusal:
            return type(refusal).__name__, None
        return delivered.status, delivered.run_id

    async def _by_workflow(self, transfer):
        outcome = transfer.outcome
        said = outcome if "rejected" in outcome else {"result": outcome}
        try:
            delivered = await self._temporal.execute_workflow(
                "SettleCall",
                {name: getattr(transfer, name) for name in ("tool", "reference", "tenant")} | said,
                id=f"{transfer.reference}-{uuid.uuid4().hex}",
                task_queue=self._client.task_queue,
            )
        except RPCError as error:
            raise Unreachable(str(error)) from None
        except WorkflowFailureError as error:
            return getattr(error.cause, "type", None) or repr(error.cause), None
        return delivered["status"], delivered["run_id"]
