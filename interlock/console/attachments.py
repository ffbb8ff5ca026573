"""Uploading files, and downloading those of a run."""

import mimetypes
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, HTTPException, Query, Request, Response

from interlock.console.asking import Asker, Page, RunId, StarterOrOperator, Viewer, needs
from interlock.console.gate import read_bytes
from interlock.console.tokens import Role
from interlock.contracts.attachments import (
    MAX_FILE_BYTES,
    UNKNOWN_TYPE,
    Attachment,
    AttachmentInfo,
    info_of,
    references,
)
from interlock.errors import Invalid
from interlock.masking.mask import HIDDEN
from interlock.runs import attachments

router = APIRouter(tags=["attachments"])

Reader = Annotated[Asker, needs(Role.START, Role.APPROVE, Role.OPERATE)]

_BYTES = {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}
# What a client sends when it was told no type.
_NO_TYPE = ("", "application/x-www-form-urlencoded", "multipart/form-data")


@router.put("/attachments", openapi_extra={"requestBody": _BYTES | {"required": True}})
async def upload_attachment(
    asker: StarterOrOperator, request: Request, name: Annotated[str, Query(max_length=255)] = ""
) -> AttachmentInfo:
    """Upload a file, for an input or a message.

    Send the file as the body, with its media type as `Content-Type`. Put the answer into an input
    or a message that you send with the same token.
    """
    kind = request.headers.get("content-type", "")
    if kind.partition(";")[0].strip().lower() in _NO_TYPE:
        raise Invalid("Send the file alone as the body, with its media type as `Content-Type`.")
    file = Attachment(await read_bytes(request, MAX_FILE_BYTES), kind, name)
    return await asker.client.attachments.upload(file, principal=asker.caller.principal)


@router.get("/run/attachments")
async def list_attachments(asker: Viewer, run_id: RunId) -> Page[AttachmentInfo]:
    """List a run's files, on one page. Only the run's own principal sees the sensitive ones."""
    own = asker.caller.is_user_of((await asker.run(run_id)).principal)
    return Page(items=await asker.client.attachments.list(run_id, masked=not own), next=None)


@router.get("/run/attachment", response_class=Response, responses={200: _BYTES})
async def download_attachment(
    asker: Reader, run_id: RunId, digest: Annotated[str, Query(pattern="^[0-9a-f]{64}$")]
) -> Response:
    """Download one of a run's files by its `digest`, in a form that no browser displays.

    A token that has only the role `start` can download from its own runs alone.
    """
    own = asker.caller.is_user_of((await asker.run(run_id)).principal)
    if not (own or {Role.APPROVE, Role.OPERATE} & {*asker.caller.roles}):
        raise HTTPException(
            403, "The run has another principal, so this needs the role approve or operate."
        )
    file = await asker.client.attachments.get(run_id, digest, masked=not own)
    unnamed = f"attachment{mimetypes.guess_extension(file.media_type) or ''}"
    name = quote(unnamed if file.name in ("", HIDDEN) else file.name, safe="")
    # Not its own type: the console's policy lets a script or a style sheet of this origin load.
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(file.data, headers=headers, media_type=UNKNOWN_TYPE)


async def with_uploads(asker: Asker, given: Any) -> Any:
    """JSON with the caller's own uploads in place of their references. Raises Invalid."""
    if not (named := list(references(given))):
        return given
    by = asker.caller.principal
    found = await asker.client._journal.transact(lambda db: attachments.uploaded(db, named, by))
    files = dict(zip(dict.fromkeys(named), found, strict=True))

    def filled(part: Any) -> Any:
        if info := info_of(part):
            return files[info]
        if isinstance(part, dict):
            return {key: filled(item) for key, item in part.items()}
        return [*map(filled, part)] if isinstance(part, list) else part

    return filled(given)
