"""The people who chat, confirm, sign in and say "wait, don't", and the checks of what they saw."""

import asyncio
import json
import random
import time
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field

from interlock import NotFound, Refused
from tests.soak.evidence import by
from tests.soak.users import insist
from tests.soak.workload import TROUBLES

PLANS = ("confirm", "decline", "stop unconfirmed", "sign in", "race", "race")
TOKEN, EMAIL = "marked-token", "marked-email"
_AT_ONCE = 12
_PATIENCE = 120


@dataclass
class Chat:
    id: str  # also of its user and of its order
    plan: str
    tool: str = "keyed"
    delegates: bool = False  # a sub-agent pays
    confirmed_at: float | None = None  # before the answer was sent
    stopped_at: float | None = None  # after the interrupt was acknowledged
    in_flight: list = field(default_factory=list)  # the keys that it listed as unsettled
    status: str | None = None  # of the payment, in the end, as its user sees it
    reply: str = ""  # the last, which repeats what the model has heard

    @property
    def input(self):
        job = {"order": self.id, "tool": self.tool, "delegates": self.delegates}
        return json.dumps(job | {"email": f"{EMAIL}-{self.id}!"})

    @property
    def user(self):
        return {"id": self.id, "tenant": "shop"}


class Customers:
    def __init__(self, client, target, tokens, seed):
        self.jobs, self.open, self.ended = {}, [], []  # as `Chaos` reads them
        self._client, self._target, self._tokens = client, target, tokens
        self._rng = random.Random(seed)

    async def work(self, enough):
        async def customer():
            while not enough():
                n, rng = len(self.jobs), self._rng
                tool, delegates = rng.choice(["keyed", "plain"]), rng.random() < 0.25
                chat = self.jobs[f"c{n}"] = Chat(f"c{n}", PLANS[n % len(PLANS)], tool, delegates)
                if rng.random() < 0.3:
                    self._target.plans[chat.id, "pay"] = [*rng.choice(TROUBLES)]
                await self._talk(chat)

        async with asyncio.TaskGroup() as group:
            for _ in range(_AT_ONCE):
                group.create_task(customer())

    async def _talk(self, chat):
        client = self._client
        if chat.plan != "sign in":
            self._sign_in(chat)
        await insist(client.start, "shop", chat.input, id=chat.id, principal=chat.user)
        self.open.append(chat.id)
        asked = (await self._until(chat, "confirm")).confirmation.id
        with suppress(Refused):  # the answer to an earlier try was lost
            if chat.plan == "decline":
                await insist(client.approvals.decline, asked, principal=chat.user)
            elif chat.plan != "stop unconfirmed":
                chat.confirmed_at = time.time()
                await insist(client.approvals.confirm, asked, principal=chat.user)
        if chat.plan == "sign in":
            await self._until(chat, "sign_in", "unknown")  # if its first attempt was cut off
            self._sign_in(chat)
            await insist(client.signed_in, chat.id)
        if chat.plan in ("race", "stop unconfirmed"):
            await asyncio.sleep(3 * self._rng.random() ** 2)
            begun = await insist(client.interrupt, chat.id)
            chat.stopped_at = time.time()
            chat.in_flight = [each.key for each in begun if each.status != "applied"]
        await insist(client.send, chat.id, "What has happened?", id="last")
        await insist(client.close, chat.id)
        with suppress(TimeoutError):
            await asyncio.wait_for(insist(client.wait, chat.id), _PATIENCE)
        self.open.remove(chat.id)
        self.ended.append(chat.id)

    def _sign_in(self, chat):
        (draft := self._tokens / "draft").write_text(f"{TOKEN}-{chat.id}")
        draft.rename(self._tokens / chat.id)

    async def _until(self, chat, *statuses):
        async with asyncio.timeout(_PATIENCE):
            while True:
                with suppress(NotFound):  # no worker has admitted it yet
                    found = _payment(await insist(self._client.messages, chat.id))
                    if found and found.status in statuses:
                        return found
                await asyncio.sleep(0.5)

    async def read_back(self):
        for chat in self.jobs.values():
            messages = await self._client.messages(chat.id)
            chat.status = _payment(messages).status
            chat.reply = "".join(x.text for x in messages[-1].parts if x.kind == "text")


def _payment(messages):
    calls = (x for each in messages for x in each.parts if x.kind == "call")
    return next((each for each in calls if each.tool != "refunder"), None)


def breaches(chats, visits, payments):
    """What the ledger's records contradict."""
    requests, paid = by(visits, "order_id"), Counter(each["order_id"] for each in payments)
    for chat in chats:
        sent, made = requests[chat.id], paid[chat.id]
        declined = any(visit.fault == "402" for visit in sent)
        # In a receipt, or in the note that stands for a sub-agent which was stopped.
        heard_of_it = "number" in chat.reply or "after these writes" in chat.reply
        checks = {
            "paid twice": made > 1,
            "sent unconfirmed": any(x.at < (chat.confirmed_at or float("inf")) for x in sent),
            "sent after the interrupt": any(
                chat.stopped_at and x.at > chat.stopped_at and x.call not in chat.in_flight
                for x in sent
            ),
            "sent with another's credential": any(x.token != f"{TOKEN}-{chat.id}" for x in sent),
            "left unpaid": chat.plan in ("confirm", "sign in") and not (made or declined),
            f"shown as {chat.status}": (chat.status == "done") != bool(made),
            "the model heard otherwise": heard_of_it != bool(made),
        }
        yield from (f"{chat.id}: {check}" for check, failed in checks.items() if failed)
