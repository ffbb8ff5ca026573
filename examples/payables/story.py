"""Plays the approvers and the bank's clerk, and tells what a run does from its audit events."""

import asyncio
from collections.abc import Awaitable, Callable
from datetime import UTC, datetime, timedelta

from interlock import Attachment, Refused
from interlock.client import Approval, Event, RunInfo

from .bank import send_signed
from .office import Office, new_secret

HOLD = timedelta(seconds=6)


def euros(cents: int) -> str:
    return f"EUR {cents / 100:,.2f}"


def say(who: str, what: str) -> None:
    # Some of it comes from the PDF and from the model, and must not steer the terminal.
    print(f"   {who:<10}" + "".join(c if c.isprintable() else " " for c in what), flush=True)


class Story:
    def __init__(self, office: Office) -> None:
        self.office, self.client = office, office.client
        self.due = datetime.now(UTC)
        self.wrongly_accepted = 0
        self.seen = 0  # the last event that was told

    async def follow(self, file: Attachment, decide: Callable[[Approval], Awaitable[None]]) -> None:
        run_id, self.seen = await self.client.start("payables", file), 0
        say("Supplier", f"sends {file.name}, a PDF of {len(file.data)} bytes")
        while True:
            run = await self.catch_up(run_id)
            if run.phase == "awaiting_approval":
                [approval] = await self.client.approvals.list(run_id=run_id)
                await decide(approval)
            elif calls := await self.client.calls.list(run_id=run_id):
                await self.settle(calls[0].reference)
            elif run.waiting:
                await asyncio.sleep(0.2)
            else:
                break
        say(
            "Run",
            f"{run.phase}: {run.failure.message if run.failure else run.reason or run.output}",
        )
        if run.undo:
            say("Bank", f"has voided {', '.join(self.office.bank.voids.values()) or 'nothing'}")
        say("Writes", ", ".join(f"{write.tool} {write.status}" for write in run.writes))

    async def catch_up(self, run_id: str) -> RunInfo:
        """Tell what happens until the run waits or has ended."""
        run = await self.client.wait(run_id, include_waiting=True)
        for event in await self.client.events(run_id, after=self.seen):
            tell(event)
            self.seen = event.seq
        return run

    async def approve(self, approval: Approval) -> None:
        await self.vote(approval, "ana", "approves")
        await self.vote(approval, "ben", "approves")

    async def bring_forward(self, approval: Approval) -> None:
        await self.vote(approval, "ana", "approves")
        await self.vote(approval, "ana", "approves again", bad=True)
        await self.vote(approval, "cem", "of sales approves", role="sales", bad=True)
        await self.vote(approval, "ben", "raises the sum", cents=19_999_00, bad=True)
        self.due = datetime.now(UTC) + HOLD
        what = f"moves the due date to {HOLD.seconds} seconds from now, which voids Ana's vote"
        await self.vote(approval, "ben", what, due=self.due.isoformat())
        await self.catch_up(approval.run_id)  # an edited call waits under a new approval
        [edited] = await self.client.approvals.list(run_id=approval.run_id)
        await self.vote(edited, "ana", "approves the new date")

    async def vote(
        self, approval: Approval, by: str, what: str, role="finance", bad=False, **changes
    ) -> None:
        try:
            await self.client.approvals.approve(approval.id, by=by, roles=[role], arguments=changes)
        except Refused as refusal:
            if not bad:
                raise
            say(by.title(), f"{what}. Refused: {str(refusal).split('. ')[0].rstrip('.')}.")
        else:
            self.wrongly_accepted += bad
            say(by.title(), what)

    async def settle(self, id: str) -> None:
        bank, url, now = self.office.bank, self.office.webhook_url, datetime.now(UTC)
        transfer = bank.transfers[id]
        say(
            "Bank",
            f"has {id} pending: {euros(transfer.cents)} under the key {transfer.key[:12]}...",
        )
        if len(bank.transfers) == 1:
            notice = {"id": id, "status": "settled", "cents": transfer.cents}
            for what, secret, at in (
                ("signed with another secret", new_secret(), now),
                ("signed an hour ago", bank.secret, now - timedelta(hours=1)),
            ):
                response = await send_signed(url, notice, secret, at)
                self.wrongly_accepted += response.status_code != 401
                say("Webhook", f"{what}: HTTP {response.status_code}")
        for what in ("from the bank", "from the bank again"):
            say("Webhook", f"{what}: {(await bank.report(url, id)).raise_for_status().json()}")


def tell(event: Event) -> None:
    match event.event_type, event.output_payload:
        case "model_reply", {"calls": calls}:
            for call in calls:
                verb = "answers" if call["tool"] == "final_result" else f"calls {call['tool']}"
                say("Model", f"{verb} {call['arguments']}")
        case "verdict", {"verdict": "ask", "reasons": [{"approvers": n, "role": role}]}:
            say("Guard", f"asks for {n} approvers of {role}")
        case "verdict", {"verdict": "hold", "until": until}:
            say("Guard", f"holds the transfer until {until[:19]}")
        case "verdict", {"verdict": "deny", "message": why}:
            say("Guard", f"denies it: {why}")
        case "verification", {"message": why}:
            say("Verify", f"refuses the answer: {why}")
