"""Giving a model the files of its transcript, and telling when it cannot take them."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from pydantic_ai.exceptions import ModelFeatureUnsupportedError, UserError
from pydantic_ai.messages import BinaryContent

from interlock.contracts.attachments import Attachment, AttachmentInfo, info_of
from interlock.contracts.transcript import Entry
from interlock.core.attempts import AttemptError
from interlock.text import as_text


class UnsupportedAttachment(UserError):
    """No retry can mend it, and it says nothing about the provider's health."""


class Files:
    """Those of one request. Each is sent once, after the first reference to it."""

    def __init__(self, held: Iterable[Attachment] = ()) -> None:
        self._held = {file.info: file for file in held}
        self.sent: list[AttachmentInfo] = []

    def content(self, said: Any, attachments: Iterable[AttachmentInfo]) -> list[Any]:
        """What was said, and then each file's reference and data."""
        attachments = list(attachments)
        if isinstance(said, list) and any(info_of(item) in attachments for item in said):
            content = [item for item in said if info_of(item) not in attachments]
        else:
            content = [] if info_of(said) in attachments else [said]
        for info in attachments:
            content.append(as_text(info.wire()))
            if info.size and info not in self.sent:  # providers refuse an empty file
                self.sent.append(info)
                content.append(_binary(self._held[info]))
        return content

    def refusal(self, error: Exception, model: str) -> UnsupportedAttachment | None:
        """If the error is Pydantic AI's way to say that the provider has no form for a file."""
        named = [info for info in self.sent if info.media_type in str(error)]
        if isinstance(error, ModelFeatureUnsupportedError):
            about_a_file = bool(self.sent) and error.feature.endswith("_input")
        else:
            # For Bedrock, it names a format in place of the type.
            meant = named or (self.sent and str(error).startswith("Unsupported"))
            about_a_file = bool(meant) and type(error) in (UserError, RuntimeError, ValueError)
        if not about_a_file:
            return None
        return UnsupportedAttachment(
            f"The model {model} cannot take an attachment of type {_types(named or self.sent)}. "
            f"Give the agent a model that can, and retry the run. ({error})"
        )


def explained(fault: AttemptError, transcript: Iterable[Entry]) -> AttemptError:
    """A provider that rejects a request for its files seldom says which it had."""
    files = [info for entry in transcript for info in entry.attachments]
    if not files or fault.error.get("status") not in (400, 413, 415, 422):
        return fault
    note = f" The request held an attachment of type {_types(files)}, which may be the cause."
    return replace(fault, error=fault.error | {"message": fault.error["message"] + note})


def _binary(file: Attachment) -> BinaryContent:
    if not file.info.is_text:
        return BinaryContent(file.data, media_type=file.media_type, identifier=file.digest[:12])
    # Every provider that takes text files takes this type, and the reference has the real one.
    text = file.data.decode("utf-8-sig", errors="replace")
    return BinaryContent(text.encode(), media_type="text/plain", identifier=file.digest[:12])


def _types(files: Iterable[AttachmentInfo]) -> str:
    return " or ".join(dict.fromkeys(file.media_type for file in files))
