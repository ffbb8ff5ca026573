"""docs/reference/http.md, from the OpenAPI description."""

import json
import re

from interlock.console.app import create_app
from interlock.console.tokens import local_caller
from tests.reference.markdown import Undescribed, code, document, either, required, table
from tests.reference.python import result_types

# By tag.
GROUPS = {
    "runs": "Runs",
    "gateways": "Gateways",
    "feed": "Live events",
    "attachments": "Files",
    "approvals": "Approvals",
    "calls": "Pending calls",
    "dead letters": "Dead letters",
    "undo": "Undo",
    "effects": "Writes",
    "pauses": "Status and pauses",
    "rollouts": "Rollouts",
    "stats": "Statistics",
    "fleet": "The token and the agents",
}


def description():
    return create_app(None, local_caller()).openapi()


def page():
    described = description()
    writer = _Writer(described["components"]["schemas"])
    routes = {
        f"{method.upper()} {path}": operation
        for path, operations in described["paths"].items()
        for method, operation in operations.items()
    }
    if lost := {each["tags"][0] for each in routes.values()} - GROUPS.keys():
        raise Undescribed(f"Add the tag {min(lost)} to the groups in tests/reference/http.py.")
    parts = []
    for tag, heading in GROUPS.items():
        parts.append(f"## {heading}")
        for route, operation in routes.items():
            if operation["tags"][0] == tag:
                parts += writer.route(route, operation)
    return document("HTTP API", "the routes' descriptions", "http", [*parts, *writer.objects()])


class _Writer:
    def __init__(self, schemas):
        self._schemas = schemas
        self._in_python = {*result_types(), "Principal"}
        self._named = []  # the objects that have been linked to, and that only the API has

    def route(self, route, operation):
        roles = either([code(role) for role in operation["security"][0]["token"]])
        rows = [
            self._row(each["name"], each["in"], each["schema"], each["required"])
            for each in operation.get("parameters", ())
        ]
        body = operation.get("requestBody", {}).get("content", {}).get("application/json")
        if body:
            schema = self._resolved(body["schema"].get("anyOf", [body["schema"]])[0])
            rows += [
                self._row(name, "body", field, name in schema.get("required", ()))
                for name, field in schema["properties"].items()
            ]
        status, answer = min(operation["responses"].items())
        return [
            f"### `{route}`",
            required(operation.get("description"), route),
            f"It needs the role {roles}. It answers {status} with {self._answer(answer)}.",
            table(("Name", "In", "Type", "Default", "Meaning"), rows),
        ]

    def objects(self):
        tables = {}
        for name in self._named:  # which grows as their fields name others
            rows = [
                (code(field), self._type(schema), schema.get("description", ""))
                for field, schema in self._schemas[name]["properties"].items()
            ]
            tables[name] = table(("Field", "Type", "Meaning"), rows)
        yield "## Objects"
        yield "Only the HTTP API has these. The others are in the [Python API](python.md)."
        for name in sorted(tables):
            yield from (f"### `{name}`", tables[name])

    def _row(self, name, place, schema, needed):
        given = schema.get("default") not in (None, "", [])
        default = "required" if needed else code(json.dumps(schema["default"])) if given else ""
        return code(name), place, self._type(schema, False), default, schema.get("description", "")

    def _answer(self, answer):
        content = answer["content"]
        if "application/json" in content:
            return self._type(content["application/json"]["schema"])
        return "server-sent events" if "text/event-stream" in content else "the file"

    def _resolved(self, schema):
        return self._schemas[schema["$ref"].rpartition("/")[2]]

    def _type(self, schema, with_null=True):
        bounds = ("minimum", "maximum")
        if "$ref" in schema:
            return self._reference(schema)
        if "anyOf" in schema:
            kept = [each for each in schema["anyOf"] if with_null or each != {"type": "null"}]
            return either([*map(self._type, kept)])
        if "enum" in schema:
            return either([*map(code, schema["enum"])])
        if schema.get("type") == "array":
            return f"a list of {self._type(schema['items'])}"
        if schema.get("format") == "date-time":
            return "time"
        if all(each in schema for each in bounds):
            least, most = (f"{schema[each]:,f}".rstrip("0").rstrip(".") for each in bounds)
            return f"{schema['type']} from {least} to {most}"
        return schema.get("type", "any JSON")

    def _reference(self, reference):
        schema = self._resolved(reference)
        name = re.sub(r"-(Input|Output)$", "", reference["$ref"].rpartition("/")[2])
        if name.startswith("Page_"):
            return f"a page of {self._type(schema['properties']['items']['items'])}"
        if name in self._in_python:
            return f"[`{name}`](python.md#{name.lower()})"
        if "enum" in schema:
            return self._type(schema)
        self._named += [name] * (name not in self._named)
        return f"[`{name}`](#{name.lower()})"
