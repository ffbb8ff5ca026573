"""The people behind each `Process`: they approve, cancel, abort and undo, and log that they did."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass, field

from temporalio.client import WorkflowExecutionStatus
from temporalio.service import RPCError

from interlock import Refused
from interlock.contracts.machine import ENDED
from tests.soak.processes import ROLE
from tests.soak.users import insist
from tests.soak.workload import root


@dataclass
class Deed:
    """A request is logged once it was acknowledged, and a last vote before it is sent."""

    verb: str  # a process's ending, "undo again", "approve" or "deny"
    run: str
    order_id: str | None = None
    held_until: float | None = None  # of a cancel during a hold
    at: float = field(default_factory=time.time)


class Owners:
    def __init__(self, cluster, webhooks):
        self.log = []
        self.unfinished = {}  # processes by id
        self.undone = set()  # those whose undo has completed
        self._client = cluster.client
        self._temporal = cluster.temporal
        self._webhooks = webhooks
        self._half_approved = set()
        self._asked_to_undo = set()

    async def see_through(self, job):
        """Return once the process has finished, or can go no further without the operator."""
        self.unfinished[job.id] = job
        while not await insist(self._attend, job):
            await asyncio.sleep(0.5)

    async def catch_up(self):
        """Do what has become due in the processes that had to wait for the operator."""
        for job in list(self.unfinished.values()):
            await insist(self._attend, job)

    async def _attend(self, job):
        """Do the next thing that is due. Return whether there is nothing to wait for."""
        family = {run.id: run for run in await self._client.runs(prefix=job.id)}
        if not (run := family.get(job.id)):
            return await self._has_closed(job.id)
        # Refused: a fault has got there first. The next look sees what it did.
        with suppress(Refused):
            if not await self._act(job, run, family):
                return self._rests(job, run, family)
        return False

    async def _has_closed(self, id):
        with suppress(RPCError):
            about = await self._temporal.get_workflow_handle(id).describe()
            return about.status is not WorkflowExecutionStatus.RUNNING
        return False

    def _rests(self, job, run, family):
        open_ = [each for each in family.values() if each.phase not in ENDED]
        if any(root(each.run) == job.id for each in self._webhooks.outstanding):
            return False
        if not (open_ or run.undoing):
            del self.unfinished[job.id]
            self.undone |= {job.id} if run.undo else set()
            return True
        return any(
            each.phase == "dead_lettered" or (each.waiting and "is unknown" in each.waiting.why)
            for each in open_
        )

    async def _act(self, job, run, family):
        """Return whether there was something to do."""
        client, undo = self._client, family.get(run.undo)
        if run.phase in ENDED and "undo" in job.ending and job.id not in self._asked_to_undo:
            await client.undo(job.id, by="owner")
            self._did("undo", job)
        elif undo and undo.phase in ("failed", "cancelled"):
            await client.undo(job.id, by="owner")
            self._did("undo again", job)
        elif job.ending == "abort and undo" and run.reason == "tool_failed":
            await client.dlq.abort(job.id, undo=True, by="owner")
            self._did(job.ending, job)
        elif "cancel" in job.ending and _in_its_last_wait(job, run):
            # As often as it is seen waiting, because a reset may undo a cancel request.
            await client.cancel(job.id, undo="undo" in job.ending, by="owner")
            held = run.waiting and run.waiting.kind == "hold"
            self._did(job.ending, job, job.orders[-1], held and run.waiting.until.timestamp())
        elif asking := [each for each in family.values() if each.phase == "awaiting_approval"]:
            for approval in await client.approvals.list(run_id=asking[0].id):
                await self._vote(job, approval)
        else:
            return False
        return True

    async def _vote(self, job, approval):
        approvals, order = self._client.approvals, approval.arguments["order_id"]
        if approval.id not in self._half_approved:
            # One vote that counts, the same person's again, and that of one who lacks the role.
            for by, roles in (("ann", [ROLE]), ("ann", [ROLE]), ("joe", [])):
                with suppress(Refused):
                    await approvals.approve(approval.id, by=by, roles=roles)
            self._half_approved.add(approval.id)
        elif job.steps[job.orders.index(order)].approval == "granted":
            self._did("approve", job, order)
            await approvals.approve(approval.id, by="bob", roles=[ROLE])
        else:
            self._did("deny", job, order)
            await approvals.deny(approval.id, by="bob", roles=[ROLE])

    def _did(self, verb, job, order=None, held_until=None):
        self.log.append(Deed(verb, job.id, order, held_until or None))
        if "undo" in verb:
            self._asked_to_undo.add(job.id)


def _in_its_last_wait(job, run):
    waits = run.phase not in ENDED and (run.waiting or run.child)
    return waits and run.steps == job.boasts + len(job.replies)
