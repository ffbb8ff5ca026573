"""Files, and the references that stand for them wherever JSON is stored, sent or shown.

A reference is only a name. It gives a file back only in a run that holds that file.
"""

import hashlib
import mimetypes
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field, ValidationError
from pydantic_core import SchemaSerializer, core_schema

from interlock.contracts.machine import Payload
from interlock.errors import Invalid
from interlock.text import clip

MARK = "interlock_attachment"  # the key of a reference's digest
MAX_FILE_BYTES = 20 * 2**20
MAX_RUN_BYTES = 100 * 2**20
MAX_RUN_FILES = 1000
UNKNOWN_TYPE = "application/octet-stream"

# Common ones that Python knows only if the machine has a table of types.
_OFFICE = "application/vnd.openxmlformats-officedocument"
_BY_SUFFIX = {
    ".docx": f"{_OFFICE}.wordprocessingml.document",
    ".xlsx": f"{_OFFICE}.spreadsheetml.sheet",
    ".log": "text/plain",
    ".md": "text/markdown",
    ".webp": "image/webp",
    ".yaml": "application/yaml",
    ".yml": "application/yaml",
}
_MEDIA_TYPE = re.compile(r"[a-z0-9][\w!#$&^.+-]{0,126}/[a-z0-9][\w!#$&^.+-]{0,126}", re.ASCII)
# Separators of paths, controls, changes of the writing direction, and what UTF-8 lacks.
_NOT_IN_A_NAME = re.compile("[/\\\\\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


class AttachmentInfo(Payload):
    """A file without its content. Its JSON is the file's reference."""

    # The SHA-256 of its data, which JSON has under the key `interlock_attachment`.
    digest: Annotated[str, Field(alias=MARK, pattern="^[0-9a-f]{64}$")]
    name: Annotated[str, Field(max_length=255)]
    media_type: Annotated[str, Field(max_length=255)]
    size: int  # in bytes

    @property
    def is_text(self) -> bool:
        kind, _, subtype = self.media_type.partition("/")
        return kind == "text" or subtype.rpartition("+")[2] in ("json", "xml", "yaml", "toml")

    def __str__(self) -> str:
        return repr(self.name) if self.name else f"of type {self.media_type}"


class Attachment:
    """A file in an input, a message, a tool's arguments or its result."""

    __slots__ = ("_data", "_info")

    # Its size is not checked here: a write that returns a file has had its effect by now.
    def __init__(self, data: bytes, media_type: str, name: str = "") -> None:
        if not isinstance(data, bytes | bytearray | memoryview) or not isinstance(name, str):
            raise Invalid("An Attachment takes bytes, a media type and a name, in this order.")
        bare = str(media_type).partition(";")[0].strip().lower()
        if not _MEDIA_TYPE.fullmatch(bare):
            raise Invalid(
                f"{clip(bare, 100)!r} is not a media type. Give one like application/pdf."
            )
        self._data = bytes(data)
        self._info = AttachmentInfo(
            digest=hashlib.sha256(self._data).hexdigest(),
            name=_NOT_IN_A_NAME.sub("_", name)[-255:] if name.strip(".") else "",
            media_type=bare,
            size=len(self._data),
        )

    @classmethod
    def from_path(cls, path: str | PathLike[str], media_type: str | None = None) -> Self:
        """Read a file. If you give no media type, it is taken from the file's extension."""
        file = Path(path)
        try:
            with file.open("rb") as opened:
                data = opened.read(MAX_FILE_BYTES + 1)
        except OSError as error:
            raise Invalid(f"Cannot read {str(file)!r}: {error.strerror}.") from None
        if len(data) > MAX_FILE_BYTES:
            raise Invalid(f"The file {str(file)!r} {_TOO_LARGE}.")
        suffix = file.suffix.lower()
        guessed, compression = mimetypes.guess_type(f"file{suffix}")
        told = _BY_SUFFIX.get(suffix) or (not compression and guessed) or UNKNOWN_TYPE
        return cls(data, media_type or told, file.name)

    @property
    def data(self) -> bytes:
        """The content of the file."""
        return self._data

    @property
    def media_type(self) -> str:
        """Its media type, such as `application/pdf`."""
        return self._info.media_type

    @property
    def name(self) -> str:
        """Its name, which may be empty."""
        return self._info.name

    @property
    def digest(self) -> str:
        """The SHA-256 of its data, in hex."""
        return self._info.digest

    @property
    def info(self) -> AttachmentInfo:
        """Everything about it but its content."""
        return self._info

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Attachment) and self._info == other._info

    def __hash__(self) -> int:
        return hash(self._info)

    def __repr__(self) -> str:
        return f"<Attachment {self.name!r}, {self.media_type}, {self._info.size} bytes>"

    @classmethod
    def __get_pydantic_core_schema__(cls, source: Any, handler: Any) -> core_schema.CoreSchema:
        return _SCHEMA.copy()  # Pydantic writes a field's marks, such as Sensitive, into it

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, Any]:
        about = "A file that you were given. Copy this value from its reference."
        digest = {"type": "string", "description": about}
        return {"type": "object", "properties": {MARK: digest}, "required": [MARK]}


_TOO_LARGE = f"is over the limit of {MAX_FILE_BYTES >> 20} MB for one file"
_REACH: ContextVar[Sequence[Attachment]] = ContextVar("attachments", default=())
_GATHERING: ContextVar[tuple[list[Attachment], ...]] = ContextVar("gathering", default=())


def in_reach() -> tuple[Attachment, ...]:
    """The files that references stand for in this task, and in the hooks that it calls."""
    gathered = (file for found in _GATHERING.get() for file in found)
    return (*_REACH.get(), *gathered)


def reach(files: Sequence[Attachment]) -> None:
    """Make these the files in reach, for the rest of this task."""
    _REACH.set(files)


@contextmanager
def reaching(files: Sequence[Attachment]) -> Iterator[None]:
    token = _REACH.set(files)
    try:
        yield
    finally:
        _REACH.reset(token)


@contextmanager
def gathering() -> Iterator[list[Attachment]]:
    """The files in the values that are serialised within the block, where they are in reach."""
    token = _GATHERING.set((*_GATHERING.get(), found := list[Attachment]()))
    try:
        yield found
    finally:
        _GATHERING.reset(token)


def refer(file: Attachment) -> dict[str, Any]:
    for found in _GATHERING.get():
        if file not in found:
            found.append(file)
    return file.info.wire()


def resolve(given: Any) -> Attachment:
    """The file that a reference names. All but the digest may be left out. Raises ValueError."""
    if isinstance(given, Attachment):
        return given
    if not (isinstance(given, dict) and MARK in given):
        raise ValueError(f'Input should be an attachment, written as {{"{MARK}": DIGEST}}')
    for file in in_reach():
        if file.digest == given[MARK] and given.items() <= file.info.wire().items():
            return file
    raise ValueError("This run has no such attachment")


def info_of(plain: Any) -> AttachmentInfo | None:
    """What a JSON value says of a file, if it has the form of a reference."""
    if isinstance(plain, dict) and MARK in plain:
        with suppress(ValidationError):
            return AttachmentInfo.read(plain)
    return None


def references(plain: Any) -> Iterator[AttachmentInfo]:
    if info := info_of(plain):
        yield info
    elif isinstance(plain, dict | list):
        for item in plain.values() if isinstance(plain, dict) else plain:
            yield from references(item)


def without_references(plain: Any) -> Any:
    """What was said beside the files. Of text and files in a list, that is the text alone."""

    def emptied(part: Any) -> Any:
        if isinstance(part, dict):
            return None if info_of(part) else {key: emptied(item) for key, item in part.items()}
        return [*map(emptied, part)] if isinstance(part, list) else part

    items = plain if isinstance(plain, list) else [plain]
    rest = [emptied(item) for item in items if not info_of(item)]
    if len(rest) == len(items):
        return emptied(plain)
    return rest[0] if len(rest) == 1 else rest or ""


def excess(new: Iterable[AttachmentInfo], held: Iterable[AttachmentInfo] = ()) -> str | None:
    """Which limit a run that holds some files would pass with these."""
    together = {*held, *new}
    for info in together:
        if info.size > MAX_FILE_BYTES:
            return f"the attachment {info} {_TOO_LARGE}"
    if sum({info.digest: info.size for info in together}.values()) > MAX_RUN_BYTES:
        return f"the attachments would be over the limit of {MAX_RUN_BYTES >> 20} MB for one run"
    if len(together) > MAX_RUN_FILES:
        return f"the attachments would be over the limit of {MAX_RUN_FILES} files for one run"
    return None


_SCHEMA = core_schema.no_info_plain_validator_function(
    resolve,
    serialization=core_schema.plain_serializer_function_ser_schema(refer, when_used="json"),
)
# By this, Pydantic prints one also where no type declares it, as in a `dict[str, Any]`.
Attachment.__pydantic_serializer__ = SchemaSerializer(_SCHEMA)  # type: ignore[attr-defined]
