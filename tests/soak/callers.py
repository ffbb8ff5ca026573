"""The outside agents that call the gateway, and the person who reviews their payments."""

import asyncio
import itertools
import random
import time
from contextlib import suppress
from dataclasses import dataclass, field

from interlock import Invalid, NotFound, Refused
from tests.soak import conversations
from tests.soak.conversations import GATEWAY, IDS, MAX_REFUSALS, PLOTS, REVIEW, Conversation
from tests.soak.owners import Deed
from tests.soak.users import insist

_CALLERS = 8
_RUNS_FOR_EACH = 6  # so many of the agents' runs start for each conversation
_PATIENCE = 120  # a call that takes longer is left to the judge
_NEEDS_THE_OPERATOR = ("outcome_unknown", "parked", "write")


@dataclass
class Heard:
    """An answer of the gateway. Its status is `raised` if the client raised in its place."""

    session: str
    wish: int  # the same for a call and for each time that it is asked again
    order_id: str | None  # of a payment
    status: str
    run: str | None
    error: str | None = None
    result: dict | None = None
    repeat: bool = False
    after: str | None = None  # what made the caller ask again
    at: float = field(default_factory=time.time)

    @property
    def is_final(self):
        return self.status in ("done", "refused", "raised")


@dataclass
class _Wish:
    """A call that an agent wants made, for as long as it has no final answer."""

    conversation: Conversation
    number: int
    tool: str
    arguments: dict
    times_asked: int = 0
    last: Heard | None = None
    after: str | None = None

    def next_request_id(self):
        self.times_asked += 1
        ids = (f"{self.number}", f"{self.number}.{self.times_asked}", None)
        return ids[IDS.index(self.conversation.ids)]


class Callers:
    def __init__(self, client, target, users, seed):
        self.conversations = {}
        self.log = []
        self.votes = []
        self._client = client
        self._target = target
        self._users = users
        self._seed = seed
        self._groups = conversations.groups(seed)
        self._numbers = itertools.count()
        self._unfinished = {}  # wishes by number

    async def work(self, enough):
        """Keep pace with the agents' runs, and go through every plot however few those are."""
        begun = 0

        async def caller():
            nonlocal begun
            while begun < len(PLOTS) or not enough():
                if begun * _RUNS_FOR_EACH > len(self._users.jobs) and not enough():
                    await asyncio.sleep(0.2)
                    continue
                begun += 1
                group, plans = next(self._groups)
                self._target.plans |= plans
                await asyncio.gather(*map(self._converse, group))

        async with asyncio.TaskGroup() as group:
            for _ in range(_CALLERS):
                group.create_task(caller())

    async def catch_up(self):
        """Ask again about the calls that had to wait for the operator."""
        for wish in list(self._unfinished.values()):
            await self._ask(wish, wait=0)
            await insist(self._review, wish)

    async def _converse(self, it):
        self.conversations[it.id] = it
        rng, first = random.Random(f"{self._seed} {it.id}"), it.orders[0]

        def pay(order, **manner):
            note = "large" if it.is_reviewed else "refund"
            return self._call(it, it.tool, {"order_id": order, "note": note}, **manner)

        await insist(self._client.add_message, GATEWAY, it.message, id="first", **_asker(it))
        match it.plot:
            case "hang up":
                await pay(first, hang_up_after=rng.choice([0.01, 0.05, 0.2, 1]))
            case "at once":
                await asyncio.gather(*map(pay, it.orders))
            case "invent":
                # To have passed a value to a read does not ground it.
                await self._call(it, "read_async", {"order_id": it.invented})
                for _ in range(rng.choice([1, MAX_REFUSALS])):
                    await pay(it.invented)
                await pay(first)
            case "repeat":
                if (await pay(first)).is_final:
                    await pay(first)
            case "look up":
                found = await self._call(it, "find_order", {"customer": it.customer})
                await pay(first)
                if found.result:
                    await pay(found.result["order_id"])
            case _:
                await pay(first)

    async def _call(self, conversation, tool, arguments, hang_up_after=None):
        """Return once the call has ended, or can go no further without the operator."""
        wish = _Wish(conversation, next(self._numbers), tool, arguments)
        self._unfinished[wish.number] = wish
        if hang_up_after:
            try:
                await asyncio.wait_for(self._ask(wish, wait=30), hang_up_after)
            except TimeoutError:
                wish.after = "hang-up"
        give_up = time.monotonic() + _PATIENCE
        while wish.number in self._unfinished and time.monotonic() < give_up:
            before = wish.last and wish.last.error
            # The first answer comes soon, since the faults can aim only at a run that is known.
            await self._ask(wish, wait=1 if wish.last else 0.1)
            if before == wish.last.error:
                if before in _NEEDS_THE_OPERATOR:
                    break
                await insist(self._review, wish)
        return wish.last

    async def _ask(self, wish, wait):
        it, last = wish.conversation, wish.last

        async def call():
            options = _asker(it) | {"request_id": wish.next_request_id(), "wait": wait}
            return await self._client.call(GATEWAY, wish.tool, wish.arguments, **options)

        about = it.id, wish.number, wish.arguments["order_id"] if wish.tool == it.tool else None
        try:
            answer = await insist(call)
        except (Invalid, NotFound) as error:  # the judge checks that a fault had stopped it
            heard = Heard(*about, "raised", last and last.run, repr(error))
        else:
            error = answer.feedback and answer.feedback.error
            heard = Heard(*about, answer.status, answer.run_id, error, answer.result, answer.repeat)
        heard.after, wish.after, wish.last = wish.after, heard.error, heard
        # Only news is logged, so that the evidence comes to rest.
        if last is None or _news(last) != _news(heard):
            self.log.append(heard)
        self._offer_to_the_faults(heard)
        if heard.is_final:
            del self._unfinished[wish.number]

    def _offer_to_the_faults(self, heard):
        users = self._users
        if heard.run and heard.run not in users.open and heard.run not in users.ended:
            users.open.append(heard.run)
        if heard.is_final and heard.run in users.open:
            users.open.remove(heard.run)
            users.ended.append(heard.run)

    async def _review(self, wish):
        """To say yes to any other question could pay an order again, or pass the cap."""
        approvals, heard = self._client.approvals, wish.last
        for approval in await approvals.list(run_id=heard.run) if heard.error == "approval" else ():
            asked = [reason["message"] for reason in approval.reasons]
            verb = (
                "approve" if wish.conversation.plot == "granted" and asked == [REVIEW] else "deny"
            )
            self.votes.append(Deed(verb, heard.run, heard.order_id))
            with suppress(Refused):  # a fault has got there first
                await getattr(approvals, verb)(approval.id, by="ann")


def _asker(conversation):
    principal = {"id": conversation.customer, "tenant": conversation.tenant}
    return {"session": conversation.id, "principal": principal}


def _news(heard):
    return heard.status, heard.run, heard.error, heard.after
