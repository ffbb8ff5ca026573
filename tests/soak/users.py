"""The people who start runs and talk to them, and the operator who clears up afterwards."""

import asyncio
from contextlib import suppress

from interlock import Refused, RunFailed
from interlock.core.errors import Unreachable
from interlock.core.machine import ENDED
from tests.soak import workload

_USERS = 20
_PATIENCE = 120  # a run that takes longer is left to the judge


class Users:
    def __init__(self, client, target, seed):
        self.jobs = {}
        self.open = []  # in flight or parked, as far as their users know
        self.ended = []
        self._client = client
        self._target = target
        self._groups = workload.groups(seed)

    async def work(self, enough):
        async def user():
            while not enough():
                jobs, troubles = next(self._groups)
                self._target.troubles |= troubles
                self.jobs |= {job.id: job for job in jobs}
                await asyncio.gather(*map(self._see_through, jobs))

        async with asyncio.TaskGroup() as group:
            for _ in range(_USERS):
                group.create_task(user())

    async def _see_through(self, job):
        client, talks = self._client, job.shape == "conversation"
        await _insist(client.start, "talker" if talks else "payer", job.input, id=job.id)
        self.open.append(job.id)
        # Refused and RunFailed: the run was stopped. The judge checks that someone asked for it.
        with suppress(TimeoutError, Refused, RunFailed):
            if talks:
                await self._talk(job.id)
            async with asyncio.timeout(_PATIENCE):
                if (await _insist(client.wait, job.id)).phase in ENDED:
                    self.open.remove(job.id)
                    self.ended.append(job.id)

    async def _talk(self, run_id):
        # However slow the first reply is, the rest is said: or the run would wait for it for good.
        with suppress(TimeoutError):
            await asyncio.wait_for(_insist(self._client.wait, run_id), _PATIENCE)
        for _ in range(2):
            await _insist(self._client.send, run_id, "And the other.", id="second")
        await _insist(self._client.close, run_id)


async def _insist(action, *arguments, **options):
    for _ in range(_PATIENCE):
        with suppress(Unreachable):
            return await action(*arguments, **options)
        await asyncio.sleep(1)
    raise RuntimeError(f"The servers did not come back for {action.__name__}.")


async def operate(client, target):
    """Decide every open letter by what the ledger holds. Return the actions taken."""
    actions = []
    # A blocked run can go on only once the write that blocks it is settled.
    for letter in sorted(await client.dlq.list(), key=lambda each: each.reason == "blocked"):
        run_id, arguments = letter.run_id, []
        if letter.reason != "outcome_unknown" and (await client.show(run_id)).phase not in ENDED:
            action = client.dlq.retry
        elif receipt := target.receipt(call=letter.snapshot["call"]["idempotency_key"]):
            action, arguments = client.dlq.resolve, [receipt]
        else:
            action = client.dlq.not_applied
        await action(run_id, *arguments, by="soak", letter=letter.id)
        actions.append(action.__name__)
    return actions
