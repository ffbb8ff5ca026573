"""Starting runs and sending them messages."""

import asyncio
import hashlib
from typing import Annotated, Any

from fastapi import APIRouter, Header, HTTPException, Response
from pydantic import BaseModel, Field

from interlock.client import ChatMessage, Write
from interlock.client.waiting import admitted
from interlock.console.asking import (
    Asker,
    Body,
    Done,
    ExactRoute,
    RunId,
    Starter,
    StarterOrOperator,
    Viewer,
)
from interlock.console.attachments import with_uploads
from interlock.console.tokens import Caller, Role
from interlock.contracts.attachments import AttachmentInfo
from interlock.contracts.payloads import Label
from interlock.errors import Invalid, RunFailed
from interlock.text import dumps

ADMISSION_WAIT = 5.0

router = APIRouter(tags=["runs"], route_class=ExactRoute)

Key = Annotated[
    str | None,
    Header(
        alias="Idempotency-Key",
        min_length=1,
        max_length=255,
        description="A request with the same key and body acts only once.",
    ),
]


class NewRun(Body):
    agent: Label
    input: Any
    dry_run: bool = Field(False, description="Check and record the run's writes, but send none.")
    variant: Label | None = Field(
        None, description="The variant to use. A real run needs the role operate for this."
    )


class Started(BaseModel):
    run_id: str
    admitted: bool = Field(
        description="It is false while the run waits for a worker, and cannot be read."
    )


class NewMessage(Body):
    text: str  # with a constraint, pydantic would refuse the lone surrogates that real text has
    attachments: list[AttachmentInfo] = Field(
        [], description="The files, as their uploads returned them."
    )
    interrupt: bool = Field(False, description="First withdraw the calls that have not begun.")


class Interrupted(Done):
    in_flight: list[Write] = Field(description="The writes that had begun, with their outcomes.")


@router.post("/runs", status_code=201, responses={202: {"model": Started}})
async def start_run(asker: Starter, body: NewRun, response: Response, key: Key = None) -> Started:
    """Start a run as the token's principal.

    The status is 201 once a worker has checked the input, or 422 with the reason if the input is
    wrong. If no worker has checked it within 5 seconds, the status is 202. The run then stays
    queued, and is a 404 until a worker takes it. Send the request again with the same
    `Idempotency-Key` to learn what became of it.
    """
    if body.variant and not body.dry_run and Role.OPERATE not in asker.caller.roles:
        raise HTTPException(403, "Choosing the variant of a real run needs the role operate.")
    input = await with_uploads(asker, body.input)
    run_id = await asker.client.start(
        body.agent,
        input,
        id=own_id(asker.caller, key),
        principal=asker.caller.principal,
        dry_run=body.dry_run,
        variant=body.variant,
    )
    try:
        await asyncio.wait_for(admitted(asker.client._connection, run_id), ADMISSION_WAIT)
    except RunFailed as refusal:
        raise Invalid(refusal.without_hint) from None
    except TimeoutError:
        response.status_code = 202
        return Started(run_id=run_id, admitted=False)
    return Started(run_id=run_id, admitted=True)


@router.post("/run/messages")
async def send_message(
    asker: StarterOrOperator, run_id: RunId, body: NewMessage, key: Key = None
) -> Done:
    """Send a message to a conversation."""
    await check_may_steer(asker, run_id)
    if not (body.text.strip() or body.attachments):
        raise Invalid("The message has no text.")
    files = await with_uploads(asker, [each.wire() for each in body.attachments])
    id = own_id(asker.caller, key)
    await asker.client.send(run_id, [body.text, *files], id=id, interrupt=body.interrupt)
    return Done(run_id=run_id, action="message")


@router.get("/run/messages")
async def list_messages(asker: Viewer, run_id: RunId) -> list[ChatMessage]:
    """Get a conversation as its user saw it.

    If the run has sensitive values, only its own principal gets the content.
    """
    own = asker.caller.is_user_of((await asker.run(run_id)).principal)
    return await asker.client.messages(run_id, masked=not own)


@router.post("/run/interrupt")
async def interrupt_run(asker: StarterOrOperator, run_id: RunId) -> Interrupted:
    """Stop a conversation's turn, and withdraw the calls that have not begun."""
    await check_may_steer(asker, run_id)
    begun = await asker.client.interrupt(run_id, by=asker.caller.name)
    return Interrupted(run_id=run_id, action="interrupt", in_flight=begun)


async def check_may_steer(asker: Asker, run_id: str) -> None:
    # Whoever talks to a run borrows its principal's scopes.
    run = await asker.run(run_id)
    if run.undo_of and Role.OPERATE not in asker.caller.roles:
        raise HTTPException(403, "The run is an undo, so this needs the role operate.")
    theirs = run.principal
    own = asker.caller.is_user_of(theirs) and {*theirs.scopes} <= {*asker.caller.scopes}
    if not own and Role.OPERATE not in asker.caller.roles:
        raise HTTPException(403, "The run has another principal, so this needs the role operate.")


def own_id(caller: Caller, key: str | None) -> str | None:
    """An id that no other caller's key leads to."""
    if key is None:
        return None
    digest = hashlib.sha256(dumps([caller.tenant, caller.name, key]).encode())
    return f"api-{digest.hexdigest()[:32]}"
