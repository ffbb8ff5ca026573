"""An MCP tool's result, from the JSON that the server sent to what hooks and the model get."""

import base64
import json
from contextlib import suppress
from typing import Any

from interlock.contracts.attachments import Attachment
from interlock.errors import Invalid

# Every provider that takes images takes these. One of another type would park the run.
_IMAGES = ("image/png", "image/jpeg", "image/gif", "image/webp")


def result_of(sent: dict[str, Any]) -> Any:
    structured = sent.get("structuredContent")
    parts = [(block, _image(block) or _shown(block)) for block in _blocks(sent)]
    if structured is None:
        text = "\n".join(part for _, part in parts if isinstance(part, str))
        images = [part for _, part in parts if isinstance(part, Attachment)]
        return [text] * bool(text) + [*images] if images else text
    # The text is meant to repeat the structured content, but other blocks are not in it.
    others = [part for block, part in parts if block.get("type") != "text"]
    if not others:
        return structured
    fields = structured if isinstance(structured, dict) else {"result": structured}
    return fields | {"_content": others}


def text_of(sent: dict[str, Any]) -> str:
    return "\n".join(map(_shown, _blocks(sent)))


def _blocks(sent: dict[str, Any]) -> list[dict[str, Any]]:
    content = sent.get("content") or []
    blocks = content if isinstance(content, list) else [content]
    return [b if isinstance(b, dict) else {"type": "text", "text": str(b)} for b in blocks]


def _image(block: dict[str, Any]) -> Attachment | None:
    match block:
        case {"type": "image", "data": str(data), "mimeType": str(kind)}:
            name = ""
        case {"type": "resource", "resource": {"blob": str(data), "mimeType": str(kind)} as about}:
            name = str(about.get("uri", "")).rpartition("/")[2]
        case _:
            return None
    with suppress(ValueError, Invalid):
        image = Attachment(base64.b64decode(data), kind, name)
        return image if image.data and image.media_type in _IMAGES else None
    return None


def _shown(block: dict[str, Any]) -> str:
    match block:
        case {"type": "text", "text": str(text)}:
            return text
        case {"type": "resource", "resource": {"text": str(text)} as resource}:
            return f"{_label('resource', resource)}\n{text}"
        case {"type": "resource", "resource": {"blob": str(data)} as resource}:
            return _encoded(_label("resource", resource), data)
        case {"type": "image" | "audio" as kind, "data": str(data)}:
            return _encoded(_label(kind, block), data)
        case {"type": "resource_link"}:
            return _label("link", block)
    return json.dumps(block, ensure_ascii=False)


def _label(kind: str, about: Any) -> str:
    facts = (about.get(key) for key in ("uri", "name", "title", "mimeType", "description"))
    return f"[{kind}: {', '.join(str(fact) for fact in facts if fact)}]"


def _encoded(label: str, data: str) -> str:
    """Servers send text, such as CSV or SVG, in base64 too."""
    try:
        text = base64.b64decode(data).decode()
    except ValueError:
        text = "\0"
    if "\0" in text:
        text = f"({len(data.rstrip('=')) * 3 // 4} bytes of binary data, not shown)"
    return f"{label}\n{text}"
