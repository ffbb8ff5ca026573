"""The people who start runs and talk to them."""

import asyncio
from contextlib import suppress

from interlock import Attachment, Refused, RunFailed
from interlock.contracts.machine import ENDED
from interlock.errors import Unreachable
from tests.soak import processes, workload
from tests.soak.processes import Process

_USERS = 24
_PATIENCE = 120  # a run that takes longer is left to the judge


class Users:
    def __init__(self, client, target, owners, seed):
        self.jobs = {}
        self.open = []  # in flight or parked, as far as their users know
        self.ended = []
        self.dry_runs = []
        self._client = client
        self._target = target
        self._owners = owners
        self._groups = _mixed(seed)

    async def work(self, enough):
        async def user():
            while not enough():
                jobs, plans = next(self._groups)
                self._target.plans |= plans
                if isinstance(jobs[0], Process):
                    await self._see_processes_through(jobs)
                else:
                    await asyncio.gather(*map(self._see_through, jobs))

        for agent in workload.VARIED:
            await insist(self._client.rollout, agent, {"b": 30}, auto_stop=False, by="the soak")
        async with asyncio.TaskGroup() as group:
            for _ in range(_USERS):
                group.create_task(user())

    async def _start(self, agent, job, *files):
        self.jobs[job.id] = job
        input = [job.input, *files] if files else job.input
        principal = {"tenant": job.tenant} if job.tenant else None
        await insist(self._client.start, agent, input, id=job.id, principal=principal)
        self.open.append(job.id)

    def _note_its_end(self, job):
        self.open.remove(job.id)
        self.ended.append(job.id)

    async def _see_processes_through(self, jobs):
        await asyncio.gather(*(self._see_process_through(job) for job in jobs if not job.follows))
        if jobs[-1].follows and jobs[0].id in self._owners.undone:
            await self._see_process_through(jobs[-1])

    async def _see_process_through(self, job):
        files = [Attachment(job.scan, "application/pdf", "invoice.pdf")] if job.attached else []
        await self._start(job.agent, job, *files)
        with suppress(TimeoutError):
            await asyncio.wait_for(self._owners.see_through(job), _PATIENCE)
        if job.id not in self._owners.unfinished:
            self._note_its_end(job)

    async def _see_through(self, job):
        client, talks = self._client, job.shape == "conversation"
        if not talks and len(self.jobs) % 8 == 0:  # it races the real run for the same write
            self.dry_runs.append(id := workload.DRY + job.id)
            await insist(client.start, "payer", job.input, id=id, dry_run=True)
        await self._start("talker" if talks else "payer", job)
        # Refused and RunFailed: the run was stopped. The judge checks that someone asked for it.
        with suppress(TimeoutError, Refused, RunFailed):
            if talks:
                await self._talk(job.id)
            async with asyncio.timeout(_PATIENCE):
                if (await insist(client.wait, job.id)).phase in ENDED:
                    self._note_its_end(job)

    async def _talk(self, run_id):
        # However slow the first reply is, the rest is said: or the run would wait for it for good.
        with suppress(TimeoutError):
            await asyncio.wait_for(insist(self._client.wait, run_id), _PATIENCE)
        for _ in range(2):
            await insist(self._client.send, run_id, "And the other.", id="second")
        await insist(self._client.close, run_id)


def _mixed(seed):
    """One group in four is of processes, which make about half of the writes."""
    plain = workload.groups(seed)
    for groups in zip(processes.groups(seed), plain, plain, plain, strict=True):
        yield from groups


async def insist(action, *arguments, **options):
    for _ in range(_PATIENCE):
        with suppress(Unreachable):
            return await action(*arguments, **options)
        await asyncio.sleep(1)
    raise RuntimeError(f"The servers did not come back for {action.__name__}.")
