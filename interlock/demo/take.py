"""One run, followed live: the journal's events and the ledger's requests, in order of time."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime
from itertools import takewhile

from interlock.client import Client, Event, RunInfo
from interlock.contracts.machine import Reason
from interlock.demo.ledger import Fault, Ledger, Request
from interlock.demo.model_failure import explain
from interlock.demo.screen import Screen, Told, dollars
from interlock.demo.worker import Worker
from interlock.errors import InterlockError

_PRINCIPAL = {"id": "support", "scopes": ["refunds:write"]}
_PATIENCE_SECONDS = 300  # between two events, so that a slow model may take its time
_NO_MODEL = (Reason.MODEL_FAILED, Reason.RETRIES_EXHAUSTED, Reason.DEPENDENCY_DOWN)


class Take:
    info: RunInfo  # as the run stood when it last came to rest

    def __init__(
        self, run_id: str, client: Client, ledger: Ledger, worker: Worker, screen: Screen
    ) -> None:
        self.run_id = run_id
        self.client, self.ledger, self.worker, self._screen = client, ledger, worker, screen
        self.events: list[Event] = []
        self.requests: list[Request] = []
        self._earlier_requests = len(ledger.requests)
        self._began = datetime.now(UTC)

    async def start(self, ticket: dict[str, str]) -> None:
        self.note(f'order {ticket["order_id"]}: "{ticket["text"]}"', self.run_id)
        await self.client.start("refunds", ticket, id=self.run_id, principal=_PRINCIPAL)

    async def follow(self, until: Callable[[], object] = lambda: False) -> bool:
        """Print what happens. Return True once `until` holds, or False if the run rests first."""
        resting = asyncio.create_task(self.client.wait(self.run_id))
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS) as timeout:
                while not resting.done():
                    seen = len(self.events)
                    await self._catch_up()
                    if len(self.events) > seen:
                        timeout.reschedule(asyncio.get_running_loop().time() + _PATIENCE_SECONDS)
                    if until():
                        return True
                    self.worker.check()
                    await asyncio.wait([resting], timeout=0.1)
            self.info = resting.result()
        except TimeoutError:
            raise InterlockError(
                f"Run {self.run_id} has done nothing for {_PATIENCE_SECONDS} s. Giving up."
            ) from None
        finally:
            resting.cancel()
        await self._catch_up()
        await self._check_model()
        return False

    def note(self, what: str, who: str = "demo") -> None:
        self._print(datetime.now(UTC), (who, what, "bold cyan"))

    async def _catch_up(self) -> None:
        # Both sources are cut at one instant, or an effect could be printed before its cause.
        now = datetime.now(UTC)
        fresh = await self.client.events(self.run_id, after=len(self.events))
        events = list(takewhile(lambda event: event.created_at <= now, fresh))
        unseen = self.ledger.requests[self._earlier_requests + len(self.requests) :]
        requests = [request for request in unseen if request.at <= now]
        self.events += events
        self.requests += requests
        lines = [(event.created_at, self._screen.sentence(event)) for event in events]
        lines += [(request.at, _sentence(request)) for request in requests]
        for at, told in sorted(lines, key=lambda line: line[0]):
            if told:
                self._print(at, told)

    async def _check_model(self) -> None:
        """A model that does not answer would park every later run in the same way."""
        if self.info.reason in _NO_MODEL:
            letter = await self.client.dlq.show(self.run_id)
            if letter.tool is None:
                raise InterlockError(explain(letter))

    def _print(self, at: datetime, told: Told) -> None:
        self._screen.entry((at - self._began).total_seconds(), told)


def _sentence(request: Request) -> Told:
    refund, key = request.refund, request.key[:8]
    if refund is None:
        what = "answers 503 and pays nothing"
    elif request.replayed:
        what = f"knows key {key}: sends the receipt of {refund.refund_id} again and pays nothing"
    else:
        what = f"PAYS {dollars(refund.cents)} on order {refund.order_id} as {refund.refund_id}"
    if request.fault is Fault.HANG_UP:
        what += ", then hangs up without a reply"
    elif request.fault is Fault.STALL:
        what += ", and holds back its reply"
    return "ledger", what, "bold"
