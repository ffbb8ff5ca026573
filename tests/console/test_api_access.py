"""Every route against every role and another tenant."""

import asyncio
import json
import re

import pytest

from interlock import Attachment, Gateway, Retry, Unavailable, ask, confirm, tool
from interlock.console import sending
from interlock.console.app import PARTS
from interlock.console.tokens import Role
from interlock.testing import call
from tests.support import api as support
from tests.support.api import frames
from tests.support.payer import paid, payer, waiting
from tests.support.payments import PAY, agent, paying
from tests.support.processes import ROOT

pytestmark = pytest.mark.slow

api = support.api

ROUTES = {
    f"{method} /api{route.path}"
    for part in PARTS
    for route in part.router.routes
    for method in route.methods
}
# Written by hand, so that it does not follow a mistake in the code. Any one of the roles will do.
ROUTES_BY_ROLES = {
    "view start approve operate": (
        "GET /api/me",
        "GET /api/machine",
        "GET /api/agents",
        "GET /api/agent/schemas",
    ),
    "view": (
        "GET /api/status",
        "GET /api/pauses",
        "GET /api/rollouts",
        "GET /api/runs",
        "GET /api/run",
        "GET /api/run/outcome",
        "GET /api/run/events",
        "GET /api/run/messages",
        "GET /api/run/audit",
        "GET /api/run/attachments",
        "GET /api/calls",
        "GET /api/effects",
        "GET /api/feed",
        "GET /api/run/feed",
        "GET /api/run/text",
        "GET /api/approvals",
        "GET /api/approvals/{id}",
        "GET /api/approvals/{id}/outcome",
        "GET /api/dead-letters",
        "GET /api/dead-letters/causes",
        "GET /api/dead-letters/outcomes",
        "GET /api/dead-letter",
        "GET /api/stats",
        "GET /api/stats/overview",
        "GET /api/stats/compare",
    ),
    "operate": (
        "POST /api/pause",
        "POST /api/resume",
        "POST /api/rollout",
        "POST /api/run/fork",
        "POST /api/erase",
        "POST /api/run/undo",
        "POST /api/run/cancel-and-undo",
        "POST /api/run/reverse",
        "POST /api/dead-letters/retry",
        "POST /api/dead-letter/retry",
        "POST /api/dead-letter/edit",
        "POST /api/dead-letter/resolve",
        "POST /api/dead-letter/not-applied",
        "POST /api/dead-letter/skip",
        "POST /api/dead-letter/abort",
        "POST /api/dead-letter/abort-and-undo",
    ),
    "start": (
        "POST /api/runs",
        "POST /api/gateways/{gateway}/messages",
        "POST /api/approvals/{id}/confirm",
        "POST /api/approvals/{id}/decline",
    ),
    "call start": ("GET /api/gateways/{gateway}/tools", "POST /api/gateways/{gateway}/calls"),
    "start operate": (
        "POST /api/run/messages",
        "PUT /api/attachments",
        "POST /api/run/close",
        "POST /api/run/interrupt",
        "POST /api/run/cancel",
    ),
    "start approve operate": ("GET /api/run/attachment",),
    "deliver": (
        "POST /api/calls/complete",
        "POST /api/calls/reject",
    ),
    "approve": (
        "POST /api/approvals/{id}/approve",
        "POST /api/approvals/{id}/deny",
    ),
}
ALLOWED = {route: roles.split() for roles, routes in ROUTES_BY_ROLES.items() for route in routes}
SHARED = {"GET /api/me", "GET /api/machine", "GET /api/agents", "POST /api/runs"}
SHARED |= {"PUT /api/attachments", "GET /api/agent/schemas"}
SHARED |= {"POST /api/pause"}  # it is about no run, and has a test of its own for tenants
SHARED |= {"GET /api/rollouts", "POST /api/rollout"}  # likewise
SHARED |= {route for route in ALLOWED if "/gateways/" in route}  # likewise

NOTE = Attachment(b'"JSON, as the other answers are"', "application/json")

# The agent whose run a request that succeeds is about, and its body.
EXAMPLES = {
    "POST /api/runs": (None, {"agent": "nobody", "input": "hi"}),
    "POST /api/gateways/{gateway}/calls": (None, {"tool": "pay", "wait": 0}),
    "POST /api/gateways/{gateway}/messages": (None, {"text": "hi"}),
    "PUT /api/attachments": (None, "a file"),
    "POST /api/run/messages": ("chat", {"text": "hi"}),
    "POST /api/run/close": ("chat", None),
    "POST /api/run/interrupt": ("chat", None),
    "POST /api/erase": ("paid", {}),
    "POST /api/approvals/{id}/confirm": ("unsure", None),
    "POST /api/approvals/{id}/decline": ("unsure", {}),
    "POST /api/run/cancel": ("chat", None),
    "POST /api/run/fork": ("parked", {"step": 1}),
    "POST /api/run/undo": ("paid", {}),
    "POST /api/run/cancel-and-undo": ("chat", {}),
    "POST /api/run/reverse": ("paid", None),
    "GET /api/calls": ("pending", None),
    "POST /api/calls/complete": ("pending", {"tool": "pay", "result": {}}),
    "POST /api/calls/reject": ("pending", {"tool": "pay", "message": "No."}),
    "POST /api/dead-letter/abort-and-undo": ("parked", {}),
    "GET /api/approvals": ("gated", None),
    "GET /api/approvals/{id}": ("gated", None),
    "GET /api/approvals/{id}/outcome": ("gated", None),
    "GET /api/effects": ("paid", None),
    "POST /api/pause": (None, {"agent": "nobody", "why": "A drill."}),
    "POST /api/rollout": (None, {"agent": "chat", "shares": {}}),
    "POST /api/resume": (None, {"agent": "nobody"}),
    "POST /api/approvals/{id}/approve": ("gated", {}),
    "POST /api/approvals/{id}/deny": ("gated", {}),
    "POST /api/dead-letters/retry": ("bulk", {"agent": "bulk"}),
    "POST /api/dead-letter/retry": ("parked", {}),
    "POST /api/dead-letter/edit": ("parked", {"arguments": {}}),
    "POST /api/dead-letter/resolve": ("parked", {"result": {}}),
    "POST /api/dead-letter/not-applied": ("parked", {}),
    "POST /api/dead-letter/skip": ("parked", {}),
    "POST /api/dead-letter/abort": ("parked", {}),
}


def example(route):
    return EXAMPLES.get(route, ("parked", None))


def test_the_reference_gives_each_route_its_roles():
    sections = (ROOT / "docs/reference/http.md").read_text().split("\n### ")
    stated = (re.match(r"`(\w+ /api\S*)`.*?It needs the role (.*?)\.", x, re.S) for x in sections)
    assert {each[1]: re.findall(r"`(\w+)`", each[2]) for each in stated if each} == ALLOWED


async def test_the_routes_are_those_of_the_table_and_of_the_description(api):
    paths = (await api.get(None, "/openapi.json")).json()["paths"]
    described = {
        f"{method.upper()} {path}": operation["security"]
        for path, methods in paths.items()
        for method, operation in methods.items()
    }
    assert described == {route: [{"token": roles}] for route, roles in ALLOWED.items()}
    assert set(ALLOWED) == ROUTES


@pytest.mark.timeout(600)
async def test_every_route_against_every_role_and_another_tenant(
    api, world, serve, ledger, monkeypatch, id
):
    monkeypatch.setattr(sending, "ADMISSION_WAIT", 0)
    # Reads share a run. Each write has its own.
    subjects = {r: f"{id}-{example(r)[0]}-{n if 'POST' in r else ''}" for n, r in enumerate(ROUTES)}
    approvals, keys, cursor = {}, {}, await world.cursor()

    async def answer(name, route):
        """The status, and the words and numbers of the answer without its times."""
        method, path = route.split()
        approval = approvals.get(subjects[route], "0" * 16)
        query = {"run_id": subjects[route], "agent": "parked"}
        query |= {"agent": "gated"} if "approvals" in path else {}
        query |= {"agent": "agent"} if path == "/api/effects" else {}
        query |= {"letter": [*range(1, 50)]} if path.endswith("outcomes") else {}
        query |= {"cursor": cursor} if path == "/api/feed" else {}
        query |= {"digest": NOTE.digest} if path == "/api/run/attachment" else {}
        body = example(route)[1]
        if path.startswith("/api/calls/"):
            body = body | {"reference": f"ref-{subjects[route]}"}
        elif path == "/api/erase":
            body = {"run_id": subjects[route]}
        elif path == "/api/run/reverse":
            body = {"key": keys.get(subjects[route], "none yet")}
        sent = {"params": query, "json": body, "headers": api.headers(name)}
        async with api.http.stream(
            method, path.format(id=approval, gateway="desk"), **sent
        ) as response:
            if response.headers["content-type"] == "text/event-stream":
                text = (await anext(frames(response))).get("data", "")
            else:
                text = json.dumps(json.loads(await response.aread()))
        text = re.sub(rf'"\d{{4}}-\d\d-\d\dT[^"]*"|{approval}', "", text)
        text = re.sub(r'"worker_up": \w+', "", text)
        return response.status_code, set(re.findall(r"[^,{}\[\]]+", text))

    alone = {route: await answer("globex", route) for route in ROUTES - SHARED}

    def fails() -> dict:
        raise Unavailable

    # A tool for each run, so that no number of routes opens a breaker.
    wanted = {run: example(r)[0] for r, run in subjects.items() if example(r)[0]}
    failing = [tool(name=run, retry=Retry(max_attempts=1))(fails) for run in wanted]
    gated = paying(ledger.url)
    gated.guard(lambda: ask("Reviewed."))
    agents = [agent(lambda run: [call(run)], *failing, name=name) for name in ("parked", "bulk")]
    agents += [agent([PAY], gated, name="gated"), agent(["hi"], name="chat", conversational=True)]
    unsure = paying(ledger.url)
    unsure.guard(lambda: confirm("Sure?"))
    agents += [agent([PAY], unsure, name="unsure")]

    async def begin(run, name):
        who = {"id": run, "principal": {"id": "start", "tenant": "acme"}}
        if name in ("paid", "pending"):
            await (paid if name == "paid" else waiting)(world, run, **who)
            keys[run] = (await world.show(run)).writes[0].key
        else:
            await world.wait(await world.start(name, [run, NOTE], **who))

    async with serve(*agents, payer(ledger.url), Gateway("desk", tools=[gated])):
        await asyncio.wait_for(asyncio.gather(*map(begin, wanted, wanted.values())), 150)
    approvals |= dict(world.sql("SELECT run_id, id FROM approvals"))

    await world.pause(agent="another", tenant="acme", why="To be seen by its tenant alone.")
    api.tokens["stranger"] = api.tokens["root"][:-1]
    written = world.sql("SELECT count(*) FROM workflow_events")
    for route in sorted(ROUTES):
        refused = {None: 401, "stranger": 401} | dict.fromkeys({*Role} - {*ALLOWED[route]}, 403)
        assert {name: (await answer(name, route))[0] for name in refused} == refused, route
        if route not in SHARED:
            assert await answer("globex", route) == alone[route], route
    assert world.sql("SELECT count(*) FROM workflow_events") == written
    assert [x async for x in cancelled(world, wanted)] == []

    for route in sorted(ROUTES):
        for role in ALLOWED[route]:
            # A token for one tenant may not change what all of them get.
            status, words = await answer("root" if route == "POST /api/rollout" else role, route)
            assert status in (200, 202), (route, role, words)
            assert (status, words) != alone.get(route), route


async def cancelled(world, run_ids):
    for run in run_ids:
        for event in (await world.handle(run).fetch_history()).events:
            if event.HasField("workflow_execution_cancel_requested_event_attributes"):
                yield run


async def test_naming_another_tenant_opens_nothing(api, world, serve):
    async with serve(agent(["ok"])):
        run = await world.start("agent", "go", principal={"tenant": "acme"})
        await world.result(run)
    paths = (await api.get(None, "/openapi.json")).json()["paths"]
    filtered = [
        path.removeprefix("/api")
        for path, methods in paths.items()
        if "tenant" in [each["name"] for each in methods.get("get", {}).get("parameters", [])]
    ]
    assert "/runs" in filtered
    for path in filtered:
        assert (await api.get("globex", path, tenant="acme", agent="a")).status_code == 404, path
    assert (await api.post("globex", "/dead-letters/retry", {"tenant": "acme"})).status_code == 404
    real, unreal = [await api.get("globex", "/runs", after=each) for each in (run, "none")]
    assert (real.status_code, real.text) == (422, unreal.text)
    for tenant, count in {"acme": 1, "globex": 0, "": 0}.items():
        assert len((await api.get("root", "/runs", tenant=tenant)).json()["items"]) == count


async def test_a_starter_cannot_borrow_another_principals_scopes(api, world, serve):
    principals = [{"id": "someone"}, {"id": "start", "scopes": ["pay"]}]
    async with serve(agent(["hi"], conversational=True)):
        for principal in principals:
            run = await world.start("agent", "go", principal=principal | {"tenant": "acme"})
            await world.wait(run)
            for action in ("messages", "close", "cancel"):
                answer = await api.post("start", f"/run/{action}", {"text": "pay"}, run_id=run)
                assert answer.status_code == 403
