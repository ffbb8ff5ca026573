"""Every route against every role and another tenant. docs/api.md says who may do what."""

import asyncio
import json
import re

import pytest

from interlock import Retry, Unavailable, ask, tool
from interlock.console import runs
from interlock.console.app import PARTS
from interlock.console.tokens import Role
from interlock.testing import call
from tests.support import api as support
from tests.support.api import frames
from tests.support.payments import PAY, agent, paying
from tests.support.processes import ROOT

api = support.api

ROUTES = {
    f"{method} /api{route.path}"
    for part in PARTS
    for route in part.router.routes
    for method in route.methods
}
ALLOWED = {
    route: list(Role) if roles == "any" else roles.split(", ")
    for route, roles in re.findall(
        r"^\| `(\w+ /api\S*)` \| (.*?) \|", (ROOT / "docs/api.md").read_text(), re.MULTILINE
    )
}
SHARED = {"GET /api/me", "GET /api/machine", "GET /api/agents", "POST /api/runs"}

# The agent whose run a request that succeeds is about, and its body.
EXAMPLES = {
    "POST /api/runs": (None, {"agent": "nobody", "input": "hi"}),
    "POST /api/run/messages": ("chat", {"text": "hi"}),
    "POST /api/run/close": ("chat", None),
    "POST /api/run/cancel": ("chat", None),
    "POST /api/run/fork": ("parked", {"step": 1}),
    "GET /api/approvals": ("gated", None),
    "GET /api/approvals/{id}": ("gated", None),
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


async def test_the_routes_are_those_of_the_docs_and_of_the_description(api):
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
    monkeypatch.setattr(runs, "ADMISSION_WAIT", 0)
    # Reads share a run. Each write has its own.
    subjects = {r: f"{id}-{example(r)[0]}-{n if 'POST' in r else ''}" for n, r in enumerate(ROUTES)}
    approvals, cursor = {}, await world.cursor()

    async def answer(name, route):
        """The status, and the words and numbers of the answer without its times."""
        method, path = route.split()
        approval = approvals.get(subjects[route], "0" * 16)
        query = {"run_id": subjects[route], "agent": "parked"}
        query |= {"agent": "gated"} if "approvals" in path else {}
        query |= {"cursor": cursor} if path == "/api/feed" else {}
        sent = {"params": query, "json": example(route)[1], "headers": api.headers(name)}
        async with api.http.stream(method, path.format(id=approval), **sent) as response:
            if response.headers["content-type"] == "text/event-stream":
                text = (await anext(frames(response))).get("data", "")
            else:
                text = json.dumps(json.loads(await response.aread()))
        text = re.sub(rf'"\d{{4}}-\d\d-\d\dT[^"]*"|{approval}', "", text)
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
    async with serve(*agents):
        for run, name in wanted.items():
            await world.start(name, run, id=run, principal={"id": "start", "tenant": "acme"})
        await asyncio.wait_for(asyncio.gather(*map(world.wait, wanted)), 150)
    approvals |= {each.run_id: each.id for each in await world.approvals.list()}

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
            status, words = await answer(role, route)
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
