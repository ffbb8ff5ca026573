"""Making outside text safe to store and to send."""

import json
import math
import re
from typing import Any

from pydantic import ValidationError

MAX_DEPTH = 64

# Postgres refuses NUL, and UTF-8 has no lone surrogates.
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def clean(value: Any) -> Any:
    """A copy of a JSON value that JSONB and every provider accept."""
    match value:
        case str():
            return _UNSTORABLE.sub("\ufffd", value)
        case float() if not math.isfinite(value):
            return str(value)
        case dict():
            return {clean(key): clean(item) for key, item in value.items()}
        case list() | tuple():
            return [clean(item) for item in value]
    return value


def dumps(value: Any) -> str:
    """Exact JSON for a text column: escapes keep NUL and surrogates, and key order is kept."""
    return json.dumps(value, separators=(",", ":"))


def as_text(value: Any) -> str:
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else f"{text[:limit]}… [{len(text) - limit} more characters]"


def brief(value: Any, limit: int = 1000) -> Any:
    """A JSON value itself if it is short, else its beginning as text."""
    text = as_text(value)
    return clean(value if len(text) <= limit else clip(text, limit))


def too_deep(value: Any) -> bool:
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        nests = [item for item in level if isinstance(item, dict | list)]
        if not nests:
            return False
        level = [x for nest in nests for x in (nest.values() if isinstance(nest, dict) else nest)]
    return True


def problems(error: ValidationError) -> list[dict[str, str]]:
    """Where and how a value is invalid, without the value."""
    return [
        {"field": clip(".".join(map(str, each["loc"])), 100), "problem": clip(each["msg"], 300)}
        for each in error.errors(include_url=False, include_input=False)[:10]
    ]


def in_words(fields: list[dict[str, str]]) -> str:
    return "; ".join(f"{f['field']}: {f['problem']}".removeprefix(": ") for f in fields)
