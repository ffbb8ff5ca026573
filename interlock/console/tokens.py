"""Who may call the API. The file holds only hashes, so reading it gives no access."""

import getpass
import hashlib
import hmac
import json
import os
import re
import secrets
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum, auto
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    ValidationError,
    field_validator,
    model_validator,
)

from interlock.contracts.payloads import Label, Principal
from interlock.errors import InterlockError
from interlock.text import in_words, problems

_MAKE_ONE = "Make a token with `interlock serve --tokens FILE --add-token NAME`."


class Role(StrEnum):
    VIEW = auto()
    START = auto()
    APPROVE = auto()
    OPERATE = auto()
    DELIVER = auto()  # the results of pending calls
    CALL = auto()  # a gateway's tools


class Caller(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    name: Label
    roles: Annotated[tuple[Role, ...], Field(min_length=1)]
    tenant: Annotated[Label, Field(min_length=0)] | None = None  # None is every tenant
    scopes: tuple[Label, ...] = ()

    @property
    def principal(self) -> Principal:
        return Principal(id=self.name, tenant=self.tenant or "", scopes=self.scopes)

    def is_user_of(self, principal: Principal) -> bool:
        return (principal.id, principal.tenant) == (self.name, self.tenant or "")


class Token(Caller):
    all_tenants: StrictBool = False
    sha256: str
    revoked: str | None = None  # why, for its holder

    @field_validator("sha256")
    @classmethod
    def _is_a_hash(cls, given: str) -> str:
        if not re.fullmatch("[0-9a-fA-F]{64}", given):
            raise ValueError("it is the token's SHA-256 in 64 hex digits, not the token itself")
        return given.lower()

    @model_validator(mode="after")
    def _names_its_tenant(self) -> Self:
        # A forgotten line must not open every tenant.
        if self.all_tenants == (self.tenant is not None):
            raise ValueError("give either `tenant` or `all_tenants = true`")
        return self


class TokenFile:
    """The tokens that a file holds now. One that has gone from it is still known, as revoked."""

    def __init__(self, file: Path) -> None:
        self._file = file
        self._text = _text(file)
        self._known = {token.sha256: token for token in read_tokens(file)}

    def __iter__(self) -> Iterator[Token]:
        """Raises while the file cannot be read, because the edit may have revoked any token."""
        if (text := _text(self._file)) != self._text:
            gone = {"revoked": "Ask whoever runs this server for a new one."}
            listed = {token.sha256: token for token in _parse(self._file, text)}
            self._known = {k: v.model_copy(update=gone) for k, v in self._known.items()} | listed
            self._text = text
        return iter(self._known.values())


# The tokens, or the one caller that everybody on this machine is.
Access = Iterable[Token] | Caller


def local_caller(scopes: Sequence[str] = ()) -> Caller:
    """Who calls a server that has no tokens: the user who runs it, as on the command line."""
    try:
        name = getpass.getuser()
    except (KeyError, OSError):  # a container's user may have no name
        name = "local"
    try:
        return Caller(name=name, roles=tuple(Role), scopes=tuple(scopes))
    except ValidationError as error:
        raise InterlockError(f"Correct --scope. {in_words(problems(error))}.") from None


def find(tokens: Iterable[Token], secret: str) -> Token | None:
    digest = _digest(secret)
    found = [token for token in tokens if hmac.compare_digest(token.sha256, digest)]
    return found[0] if found else None


def read_tokens(file: Path) -> list[Token]:
    tokens = _parse(file, _text(file))
    if not tokens:
        raise InterlockError(f"{file} holds no token. {_MAKE_ONE}")
    return tokens


def add_token(file: Path, **grant: Any) -> str:
    """Append a token to the file, and return its secret."""
    secret = f"ilk_{secrets.token_urlsafe(32)}"
    try:
        token = Token(**grant, sha256=_digest(secret))
    except ValidationError as error:
        raise InterlockError(f"The token cannot be made. {in_words(problems(error))}.") from None
    entry = "\n[[token]]\n" + "".join(
        f"{name} = {json.dumps(value, ensure_ascii=False)}\n"
        for name, value in token.model_dump(exclude_defaults=True).items()
    ).replace("\x7f", "\\u007f")  # the one character that JSON leaves bare and TOML does not
    _parse(file, (_text(file) if file.exists() else "") + entry)
    try:
        descriptor = os.open(file, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
        with os.fdopen(descriptor, "w", encoding="utf-8") as out:
            out.write(entry)
    except OSError as error:
        raise InterlockError(f"Cannot write {file}: {error.strerror}.") from None
    return secret


def _text(file: Path) -> str:
    try:
        return file.read_text("utf-8-sig")
    except OSError as error:
        raise InterlockError(f"Cannot read {file}: {error.strerror}. {_MAKE_ONE}") from None
    except UnicodeDecodeError:
        raise InterlockError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None


def _parse(file: Path, text: str) -> list[Token]:
    try:
        document = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise InterlockError(f"{file} is not valid TOML: {error}.") from None
    entries = document.pop("token", [])
    if document or not isinstance(entries, list):
        raise InterlockError(f"Each entry of {file} must begin with a line [[token]].")
    tokens = []
    for number, entry in enumerate(entries, 1):
        try:
            tokens.append(Token.model_validate(entry))
        except ValidationError as error:
            why = in_words(problems(error))
            raise InterlockError(f"Correct token {number} of {file}. {why}.") from None
    if len({token.sha256 for token in tokens}) < len(tokens):
        raise InterlockError(f"Two tokens in {file} have the same sha256. Remove one.")
    return tokens


def _digest(secret: str) -> str:
    # A secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
