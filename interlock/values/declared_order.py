"""Putting a value's fields back in the order of its JSON schema, which JSONB does not keep."""

from typing import Any


def in_declared_order(value: Any, schema: dict[str, Any]) -> Any:
    """Fields that the schema does not name come last."""
    return _ordered(value, [schema], schema.get("$defs", {}))


def _ordered(value: Any, schemas: list[Any], definitions: dict[str, Any]) -> Any:
    known = [each for each in schemas if isinstance(each, dict)]
    for each in known:  # it grows by the alternatives and the definitions that it names
        named = definitions.get(each.get("$ref", "").rpartition("/")[2])
        parts = (named, *each.get("anyOf", ()), *each.get("oneOf", ()))
        known += [part for part in parts if isinstance(part, dict) and part not in known]
    if isinstance(value, list):
        return [_ordered(item, [x.get("items") for x in known], definitions) for item in value]
    if not isinstance(value, dict):
        return value
    declared = [each.get("properties", {}) for each in known]
    names = dict.fromkeys(name for fields in (*declared, value) for name in fields if name in value)
    return {
        name: _ordered(value[name], [fields.get(name) for fields in declared], definitions)
        for name in names
    }
