"""What the HTTP API does for callers who may use it."""

from tests.support import api as support
from tests.support.payments import PAY, agent, paying

api = support.api


async def test_a_key_starts_one_run_that_pays_once(api, world, serve, ledger):
    new = {"agent": "agent", "input": "go"}
    async with serve(agent([PAY, "Paid."], paying(ledger.url, scopes=["pay"]))):
        run_id = (await api.post("acme", "/runs", new, key="k")).json()["run_id"]
        await world.result(run_id)
    assert (await api.post("acme", "/runs", new, key="k")).json()["run_id"] == run_id
    assert (await api.get("view", "/run", run_id=run_id)).json()["output"] == "Paid."
    for path in (
        "/runs",
        "/approvals",
        "/dead-letters",
        "/dead-letters/causes",
        "/me",
        "/machine",
        "/agents",
        "/openapi.json",
    ):
        assert (await api.get("view", path)).status_code == 200
    async with api.stream("view", "/run/feed", run_id=run_id) as stream:
        assert (await stream.aread()).endswith(b"event: end\ndata: {}\n\n")
