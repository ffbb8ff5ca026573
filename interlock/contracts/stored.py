"""How the journal holds a typed value.

An ordinary value is stored as the JSON that is shown of it. One that this JSON would not give back
is wrapped together with its exact form, which only tools and hooks may get.
"""

import json
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from typing import Any

from interlock.contracts.attachments import MARK, Attachment, AttachmentInfo
from interlock.text import TooLarge, dumps

# Release 0.1.0 refuses a result with this key, so it cannot take a wrapper for the value.
UNSTORABLE = "interlock.unstorable"
_WRAPPED = {UNSTORABLE: "only a newer worker can read it"}
OPENING = dumps(_WRAPPED).removesuffix("}")


class Unstorable(ValueError):
    """The message says what in a value has no exact form."""


def pack(form: Any, max_bytes: int) -> str:
    """An exact form as one word, in which no search for a shown value finds anything."""
    text = json.dumps(form, separators=(",", ":"), ensure_ascii=False, default=_refuse)
    if len(data := text.encode(errors="surrogatepass")) > max_bytes:
        raise TooLarge.over(max_bytes)
    return urlsafe_b64encode(data).decode()


def unpack(packed: str) -> Any:
    return json.loads(urlsafe_b64decode(packed))


def _refuse(opaque: Any) -> None:
    raise Unstorable(f"it holds a {opaque.kind.__name__}")


def wrap(
    shown: Any, packed: str, *, checked: bool, files: Sequence[Attachment] = ()
) -> dict[str, Any]:
    """`checked` says that the value has been validated against its type. It holds `files`."""
    listed = {"attachments": [file.info.wire() for file in files]} if files else {}
    return {**_WRAPPED, "shown": shown, "exact": packed, "checked": checked, **listed}


def attachments_of(result: str) -> list[AttachmentInfo]:
    """The files that a stored result holds. A reference in plain JSON is none of them."""
    listed = result.startswith(OPENING) and MARK in result and json.loads(result).get("attachments")
    return [AttachmentInfo.read(each) for each in listed or ()]


def is_reserved(plain: Any) -> bool:
    """A value that looks like this must be wrapped, or outside data could pose as a wrapper."""
    return isinstance(plain, dict) and UNSTORABLE in plain


def is_wrapped(plain: Any) -> bool:
    return is_reserved(plain) and plain.keys() >= {"shown", "exact", "checked"}


def shown(plain: Any) -> Any:
    """What models, grounding and people may see of a stored result."""
    return plain["shown"] if is_wrapped(plain) else plain


def shown_text(result: str) -> str:
    return dumps(shown(json.loads(result))) if result.startswith(OPENING) else result


def holds_a_secret(form: Any) -> bool:
    if isinstance(form, dict):
        return any(map(holds_a_secret, form.values()))
    return isinstance(form, list) and (form[:1] == ["secret"] or any(map(holds_a_secret, form)))


def wrap_input(packed: str) -> list[Any]:
    """Release 0.1.0 looks for no key in an input, so this has a shape that no input type takes."""
    return [UNSTORABLE, {"exact": packed}]


def packed_input(plain: Any) -> str | None:
    match plain:
        case [mark, {"exact": str(packed)}] if mark == UNSTORABLE:
            return packed
    return None
