"""An app whose values are not their JSON. `WORKER` names the process, for the target to record."""

import os
from datetime import datetime
from decimal import Decimal
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, Field, SecretStr, field_serializer

from interlock import Grounded, ask, deny, tool
from interlock.testing import call
from tests.support.payments import agent, request

Cents = Annotated[int, AfterValidator(lambda dollars: dollars * 100)]


class Job(BaseModel):
    dry_run: bool = Field(False, serialization_alias="dryRun")
    limit: Cents = 0
    token: SecretStr | None = None


class Account(BaseModel):
    on_hold: bool = Field(False, exclude=True)
    payee: str = Field("", exclude=True)
    balance: Decimal = Decimal(0)

    @field_serializer("balance")
    def _dollars(self, balance):
        return f"${balance:.2f}"


class Flagged(Account):
    scan: bytes
    since: datetime


JOB = Job(dry_run=True, limit=5, token="t0ken-value")
ACCOUNT = Flagged(
    on_hold=True,
    payee="h1dden-payee",
    balance="12.5",
    scan=b"\xff\x00",
    since=datetime(2026, 4, 1, tzinfo=ZoneInfo("Asia/Tokyo")),
)


def report(**facts):
    request(f"{os.environ['LEDGER_URL']}/pay", {"worker": os.environ.get("WORKER"), **facts})


@tool(effect="read")
def account() -> Account:
    report(did="read")
    return ACCOUNT


@tool
def wait_for_a_person() -> None: ...


wait_for_a_person.guard(lambda: ask("Go on?"))


@tool
def refund(payee: Grounded[str]) -> None:
    report(did="refund")


@refund.guard
def not_on_hold(ctx):
    found = ctx.last(account)
    report(did="guard", equal=[found == ACCOUNT, ctx.input == JOB], zone=str(found.since.tzinfo))
    return deny("On hold.") if found.on_hold else None


script = [
    call("account"),
    call("wait_for_a_person"),
    call("refund", payee="h1dden-payee"),
    call("refund", payee="$12.50"),
    lambda heard: str(heard),
]
refunds = agent(script, account, wait_for_a_person, refund, input_type=Job)
