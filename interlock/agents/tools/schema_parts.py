"""Finding the arguments of a JSON schema that is put together from several."""

import json
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import unquote

Schema = dict[str, Any]

CHOICES = ("oneOf", "anyOf")
_NOT_AT_THE_ROOT = ("$ref", "allOf", *CHOICES, "not", "enum")  # for OpenAI and Anthropic


def parts(schema: Schema, fits: Callable[[str], bool] | None = None) -> Iterator[Schema]:
    """The schemas that describe the root object itself.

    Of those that apply only sometimes: all, or those for whose JSON pointer `fits` is true.
    """
    waiting, seen = ["#"], set()
    while waiting:
        at = waiting.pop(0)
        if at in seen or not isinstance(part := _at(schema, at), dict):
            continue
        seen.add(at)
        yield part
        if isinstance(ref := part.get("$ref"), str):
            waiting.append(unquote(ref))
        waiting += _members(part, at, "allOf")
        waiting += [each for each in _members(part, at, *CHOICES) if not fits or fits(each)]
        if not fits:
            waiting += [f"{at}/if", f"{at}/then", f"{at}/else"]
            waiting += _members(part, at, "dependentSchemas")
        elif "if" in part:
            waiting.append(f"{at}/then" if fits(f"{at}/if") else f"{at}/else")


def properties_of(schema: Schema) -> dict[str, list[Any]]:
    """Every name that the schema mentions, with each different thing that it says of it."""
    found: dict[str, list[Any]] = {}
    for part in parts(schema):
        for name, about in part.get("properties", {}).items():
            if about not in found.setdefault(name, []):
                found[name].append(about)
        for name in _required(part):
            found.setdefault(name, [])
    return found


def extra_names(schema: Schema) -> list[str]:
    """Patterns for the other names that it invites. One that lists no properties invites all."""
    every = list(parts(schema))
    others = [
        part[keyword]
        for part in every
        for keyword in ("additionalProperties", "unevaluatedProperties", "propertyNames")
        if keyword in part
    ]
    patterns = [pattern for part in every for pattern in part.get("patternProperties", ())]
    silent = not (others or patterns or any("properties" in part for part in every))
    return [""] if silent or any(each is not False for each in others) else patterns


def flattened(schema: Schema) -> Schema:
    """For the model: one object with all the properties, and its choices in the description."""
    if not any(keyword in schema for keyword in _NOT_AT_THE_ROOT):
        return schema
    certain = list(parts(schema, lambda _: False))
    flat = {key: value for part in reversed(certain) for key, value in part.items()}
    flat = {key: value for key, value in flat.items() if key not in _NOT_AT_THE_ROOT}
    flat["type"] = "object"
    flat["required"] = list(dict.fromkeys(name for part in certain for name in _required(part)))
    flat["properties"] = {}
    for name, said in properties_of(schema).items():
        sure = [part["properties"][name] for part in certain if name in part.get("properties", ())]
        merged = {k: v for about in sure if isinstance(about, dict) for k, v in about.items()}
        flat["properties"][name] = merged or ({"anyOf": said} if said[1:] else (*said, {})[0])
    rules = [
        {key: [_followed(schema, each) for each in part[key]] if key in CHOICES else part[key]}
        for part in certain
        for key in (*CHOICES, "not", "enum")
        if key in part
    ]
    if rules:
        told = f"The arguments must also fit: {' and '.join(map(json.dumps, rules))}"
        flat["description"] = f"{flat.get('description', '')} {told}".lstrip()
    moved: Schema = {}
    flat = dict(_relinked(flat, schema, moved))
    return flat | {"$defs": flat.get("$defs", {}) | moved} if moved else flat


def _relinked(value: Any, schema: Schema, moved: Schema) -> Any:
    """A $ref into a keyword that has been removed gets a definition of its own in `moved`."""
    if isinstance(value, list):
        return [_relinked(each, schema, moved) for each in value]
    if not isinstance(value, dict):
        return value
    value = {key: _relinked(each, schema, moved) for key, each in value.items()}
    ref = value.get("$ref")
    if isinstance(ref, str) and ref.startswith(tuple(f"#/{key}/" for key in _NOT_AT_THE_ROOT)):
        name = ref[2:].replace("/", "_")
        value["$ref"] = f"#/$defs/{name}"
        if name not in moved:
            moved[name] = {}  # it may refer to itself
            moved[name] = _relinked(_at(schema, unquote(ref)) or {}, schema, moved)
    return value


def _followed(schema: Schema, part: Any) -> Any:
    only_refers = isinstance(part, dict) and part.keys() == {"$ref"}
    return (only_refers and _at(schema, unquote(part["$ref"]))) or part


def _required(part: Schema) -> list[str]:
    names = part.get("required")
    return names if isinstance(names, list) else []


def _members(part: Schema, at: str, *keywords: str) -> Iterator[str]:
    for keyword in keywords:
        members = part.get(keyword, ())
        for key in members if isinstance(members, dict) else range(len(members)):
            yield f"{at}/{keyword}/{str(key).replace('~', '~0').replace('/', '~1')}"


def _at(schema: Schema, pointer: str) -> Any:
    """None unless the pointer leads somewhere in this document."""
    start, *steps = pointer.split("/")
    value: Any = schema if start == "#" else None
    try:
        for step in steps:
            key = step.replace("~1", "/").replace("~0", "~")
            value = value[int(key) if isinstance(value, list) else key]
    except (LookupError, TypeError, ValueError):
        return None
    return value
