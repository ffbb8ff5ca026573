"""HTTP statuses, results and schemas of MCP servers, through the real client."""

import base64
import json

import pytest
from pydantic import ValidationError

from interlock import Attachment, Limits, Quota, Retry, deny
from interlock.agents.tools.json_schema import Arguments
from interlock.agents.tools.schema_parts import flattened
from interlock.testing import call
from tests.support.http import DROP
from tests.support.mcp_endpoint import PAYMENT, Endpoint, text
from tests.support.payments import PAY, agent, errors

QUICK = Retry(max_attempts=3, initial=0.01)


def rpc_error(status, code, message="No."):
    return status, {"jsonrpc": "2.0", "id": None, "error": {"code": code, "message": message}}


# An answer, and what becomes of a read and of a write.
ANSWERS = [
    ((429, {}), "retried", "retried"),
    (rpc_error(429, -32603), "retried", "retried"),
    ((401, {}), "retried", "retried"),
    (rpc_error(404, -32600, "Session not found"), "retried", "retried"),
    ((503, {}), "retried", "unknown"),
    (rpc_error(500, -32603), "retried", "unknown"),
    ((499, {}), "retried", "unknown"),
    ((200, b"<html>", {"content-type": "text/html"}), "retried", "unknown"),
    ((200, b'{"jsonrpc": "2.0", "id'), "retried", "unknown"),
    ((202, b""), "retried", "unknown"),
    ({}, "retried", "unknown"),
    (DROP, "retried", "unknown"),
    (rpc_error(200, -32600, "It is closed."), "feedback", "feedback"),
    ((413, {}), "feedback", "feedback"),
    (rpc_error(400, -32602), "feedback", "unknown"),
]


@pytest.mark.parametrize("effect", [pytest.param("read", marks=pytest.mark.slow), "write"])
async def test_a_status_means_what_it_means_for_any_http_tool(world, serve, effect):
    with Endpoint() as endpoint:
        # The pattern fits all that the SDK says of a failed status, and none of the tool's errors.
        options = {"effect": effect, "retry": QUICK, "rejected_if": "^(?!No\\.)"}
        server = endpoint.server
        agents = [
            agent([PAY, "ok"], server.tool("pay", target=f"t{n}", **options), name=f"a{n}")
            for n in range(len(ANSWERS))
        ]
        outcomes = []
        async with serve(*agents):
            for each, (answer, *_) in zip(agents, ANSWERS, strict=True):
                endpoint.calls.clear()
                endpoint.answers.append(answer)
                info = await world.wait(await world.start(each.name, "go"))
                outcomes.append((info.reason, len(endpoint.calls), errors(each.model)))
    meaning = {
        "retried": (None, 2, []),
        "unknown": ("outcome_unknown", 1, []),
        "feedback": (None, 1, ["tool_error"]),
    }
    assert outcomes == [meaning[row[1 if effect == "read" else 2]] for row in ANSWERS]


async def test_a_refusal_counts_only_as_the_answer_to_the_writes_own_request(world, serve):
    with Endpoint() as endpoint:
        async with serve(agent([PAY, "ok"], endpoint.server.tool("pay", retry=QUICK))):
            endpoint.answers += [(307, {}, {"location": "/mcp/"}), (429, {})]
            await world.parked("outcome_unknown")
            assert len(endpoint.calls) == 2
            endpoint.listings.append((429, {}, {"retry-after": "86400"}))
            await world.parked("retries_exhausted")
            assert len(endpoint.calls) == 2
    last = world.sql("SELECT ending, error FROM attempts WHERE tool = 'pay' ORDER BY started_at")[
        -1
    ]
    assert last.ending == "unavailable" and "HTTP 429" in last.error["message"]


async def test_whatever_a_write_returns_reaches_the_model(world, serve):
    def encoded(data):
        return base64.b64encode(data).decode()

    link = {"type": "resource_link", "uri": "file:///r.pdf", "name": "receipt"}
    blocks = [
        text("Paid."),
        {"type": "resource", "resource": {"uri": "file:///a", "text": "Receipt 7"}},
        {"type": "resource", "resource": {"uri": "file:///b", "blob": encoded(b"n,cents")}},
        link | {"description": "To print"},
        {"type": "image", "mimeType": "image/png", "data": encoded(b"\x89PNG")},
        {"type": "audio", "mimeType": "audio/wav", "data": encoded(b"RIFF\0")},
    ]
    shown = (
        "Paid.\n[resource: file:///a]\nReceipt 7\n[resource: file:///b]\nn,cents\n"
        "[link: file:///r.pdf, receipt, To print]\n"
        "[audio: audio/wav]\n(5 bytes of binary data, not shown)"
    )
    photo, gif = Attachment(b"\xff\xd8", "image/jpeg", "c.jpg"), Attachment(b"GIF89a", "image/gif")
    blob = {"uri": "file:///c.jpg", "mimeType": "image/jpeg", "blob": encoded(photo.data)}
    scan = {"type": "resource", "resource": blob}
    other = {"type": "image", "mimeType": "image/gif", "data": encoded(gif.data)}
    cases = [
        ({"content": blocks}, [shown, Attachment(b"\x89PNG", "image/png")]),
        ({"content": [scan]}, [photo]),
        (
            {"content": [other], "structuredContent": {"number": 7}},
            [{"number": 7, "_content": [gif.info.wire()]}, gif],
        ),
        ({"content": [other | {"mimeType": "image/tiff"}]}, "[image: image/tiff]\nGIF89a"),
        ({"content": [], "structuredContent": {"number": "seven"}}, {"number": "seven"}),
        ({"content": [], "structuredContent": {"number": None}}, {"number": None}),
        ({"structuredContent": [7]}, [7]),
        ({"content": [{"type": "video", "id": 7}]}, '{"type": "video", "id": 7}'),
        (
            {"content": [text("7"), link], "structuredContent": {"number": 7}},
            {"number": 7, "_content": ["[link: file:///r.pdf, receipt]"]},
        ),
        ({"content": [text("7" * 2_000_000)], "structuredContent": {"number": 7}}, {"number": 7}),
    ]
    output = {"type": "object", "properties": {"number": {"type": "integer"}}}
    with Endpoint(pay={"inputSchema": PAYMENT, "outputSchema": output}) as endpoint:
        endpoint.answers += [result for result, _ in cases]
        script = [[call("pay", cents=n) for n in range(len(cases))], "ok"]
        payer = agent(script, endpoint.server.tool("pay"))
        async with serve(payer):
            assert await world.run("agent", "go") == "ok"
    assert payer.model.heard[1:] == [expected for _, expected in cases]
    assert len(endpoint.calls) == len(cases)


ORDER = {"properties": {"order_id": {"type": "string", "pattern": "^\\p{L}\\d$"}}}
CENTS = {"properties": {"cents": {"type": "integer"}}, "required": ["cents"]}
SCHEMAS = {
    "ref": {"$ref": "#/$defs/Pay", "$defs": {"Pay": ORDER | {"allOf": [CENTS]}}},
    "all": {"type": "object", "allOf": [ORDER, CENTS]},
    "one": {"oneOf": [{"allOf": [ORDER, CENTS]}, {"required": ["voucher"]}]},
    "any": {"anyOf": [{"$ref": "#/definitions/c"}], "definitions": {"c": CENTS}, **ORDER},
    "additional": {"additionalProperties": {"type": "integer"}, **ORDER},
    "pattern": {"patternProperties": {"^\\p{Ll}+$": {"type": "integer"}}, **ORDER},
}


async def test_rules_see_the_arguments_however_the_schema_declares_them(world, serve):
    def payer(name):
        quotas = [Quota(150, of="cents", per="run")]
        pay = server.tool(name, once_per="order_id", quotas=quotas)
        pay.guard(lambda cents: deny("Too much.") if cents > 100 else None)
        pay.guard(lambda **given: deny("Unlucky.") if 13 in given.values() else None)
        tries = [("É1", "900"), ("É1", 13), ("É1", 100), ("É1", 1), ("É2", 100), ("11", 1)]
        script = [call(name, order_id=order, cents=cents) for order, cents in tries]
        return agent([*script, "ok"], pay, name=name, limits=Limits(max_repairs=9))

    with Endpoint(**{name: {"inputSchema": each} for name, each in SCHEMAS.items()}) as endpoint:
        server = endpoint.server
        agents = [payer(name) for name in SCHEMAS]
        async with serve(*agents):
            runs = [await world.start(name, "go") for name in SCHEMAS]
            assert [await world.result(run) for run in runs] == ["ok"] * len(runs)
    codes = ["denied", "denied", "already_done", "quota_exceeded", "invalid_arguments"]
    assert [errors(each.model) for each in agents] == [codes] * len(agents)
    assert endpoint.calls == [{"order_id": "É1", "cents": 100}] * len(agents)


def choice(kind, **properties):
    return {"properties": {"kind": {"const": kind}, **properties}, "required": ["kind"]}


CARD_OR_BANK = {
    "oneOf": [
        choice("card", fee={"type": "integer", "default": 30}),
        choice("bank", fee={"$ref": "#/oneOf/0/properties/fee", "default": 5}),
    ]
}


@pytest.mark.parametrize(
    ("schema", "given", "parsed"),
    [
        (CARD_OR_BANK, {"kind": "bank"}, {"kind": "bank", "fee": 5}),
        (CARD_OR_BANK, {"kind": "card", "fee": "7"}, {"kind": "card", "fee": 7}),
        (CARD_OR_BANK, {"kind": "bank", "fee": "x"}, "fee"),
        (CARD_OR_BANK, {"kind": "bank", "tip": 1}, "tip"),
        ({"type": "object"}, {"anything": None}, {"anything": None}),
        ({"properties": {}}, {"anything": 1}, "anything"),
        (SCHEMAS["pattern"], {"X": 1}, "X"),
        (SCHEMAS["ref"], {"order_id": "A\u0663", "cents": 1}, "order_id"),
        ({"properties": {"n": {"type": "integer", "required": True}}}, {"n": "1"}, {"n": 1}),
        ({"properties": {"properties": {"required": True}}}, {"properties": 1}, {"properties": 1}),
        ({"properties": {"n": {"pattern": "(", "maxLength": 1}}}, {"n": "ab"}, "n"),
        ({"properties": {"n": {"multipleOf": 0.01}}}, {"n": 19.99}, {"n": 19.99}),
        ({"$ref": "#", "properties": {"n": {}}}, {"m": 1}, "m"),
    ],
)
def test_arguments_are_judged_by_the_whole_schema(schema, given, parsed):
    if isinstance(parsed, dict):
        assert Arguments(schema).parse(given) == parsed
    else:
        with pytest.raises(ValidationError) as refused:
            Arguments(schema).parse(given)
        assert [problem["loc"] for problem in refused.value.errors()] == [(parsed,)]


def test_a_ref_to_another_document_is_not_fetched():
    with Endpoint() as endpoint:
        fetched = []
        endpoint.handle = lambda *request: fetched.append(request) or (200, {"type": "null"})
        schema = {"properties": {"n": {"$ref": f"{endpoint.url}/n.json"}}}
        assert (Arguments(schema).parse({"n": 1}), fetched) == ({"n": 1}, [])


def test_a_model_is_shown_one_object_whose_references_hold():
    shown = flattened(CARD_OR_BANK)
    assert (shown["type"], list(shown["properties"])) == ("object", ["kind", "fee"])
    assert "oneOf" not in shown and json.dumps(CARD_OR_BANK) in shown["description"]
    assert Arguments(shown).parse({"kind": "bank", "fee": "7"}) == {"kind": "bank", "fee": 7}
    assert flattened(SCHEMAS["ref"])["required"] == ["cents"]
