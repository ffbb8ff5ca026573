"""Removes secrets from exception text before it is stored or shown."""

import os
import re
from collections.abc import Mapping

from interlock.masking.credentials import MASK, hide_in_text

_MAX_CHARS = 50_000
_LONGEST_SECRET = 5_000

_SECRET_WORD = r"(?:key|token|secret|passw(?:or)?d|pwd|credentials?|authorization|cookie|signature)"
# Of environment variables. PWD and OLDPWD are folders.
_SECRET_NAME = re.compile(
    rf"(?<!^OLD)(?!^PWD$){_SECRET_WORD}(?:_|$)|_dsn$|webhook_url", re.IGNORECASE
)
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(://)[^/\s]+(?=@)",  # user and password in a URL
        r"([?&][\w.%\[\]-]{1,64}=)[^&\s'\"]+",  # every query value: their names prove nothing
        r"(\b(?:bearer|basic)\s+)(?=[\w.~+/=-]*[\d=_-])[\w.~+/=-]{8,}",
        rf"({_SECRET_WORD}['\"]?\s?[=:]\s?b?(?=['\"]))(?:'[^']*'|\"[^\"]*\")",
        rf"({_SECRET_WORD}(?:=|:\s?(?=\S*\d)))(?!\[redacted)[^\s'\",;&)]+",
        r"()\b(?:[sr]k[-_]|whsec_|gh[pousr]_|xox[abpr]-|(?-i:AKIA|AIza|eyJ))[\w.+/=-]{8,}",
        r"(input_value=).*(?=, input_type=)",  # Pydantic quotes what it refused
    )
]
_REGISTERED: set[str] = set()


def register_secret(value: str) -> str:
    """Hide this value wherever it appears in the text of an exception, and return it.

    The value must have at least 4 characters.
    """
    if not isinstance(value, str) or len(value) < 4:
        raise ValueError("A secret is text of at least 4 characters.")
    _REGISTERED.add(value)
    return value


def secrets_among(settings: Mapping[str, str]) -> list[str]:
    """Of environment variables or headers."""
    return [value for name, value in settings.items() if _SECRET_NAME.search(name)]


def register_settings(settings: Mapping[str, str]) -> None:
    """Of `Bearer TOKEN`, the token alone is masked too."""
    for value in secrets_among(settings):
        _REGISTERED.update(each for each in (value, *value.split()[-1:]) if len(each) >= 8)


def redact(text: str) -> str:
    """Mask credentials by their shape, and the values of secret-looking environment variables."""
    if len(text) > _MAX_CHARS + _LONGEST_SECRET:
        # The end goes only afterwards, since the first half of a secret would match nothing.
        return redact(text[: _MAX_CHARS + _LONGEST_SECRET])[:-_LONGEST_SECRET] + " …"
    text = hide_in_text(text)
    secrets = [value for value in secrets_among(os.environ) if len(value) >= 8]
    for secret in sorted([*secrets, *_REGISTERED], key=len, reverse=True):
        text = text.replace(secret, MASK)
    for pattern in _PATTERNS:
        text = pattern.sub(rf"\g<1>{MASK}", text)
    return text
