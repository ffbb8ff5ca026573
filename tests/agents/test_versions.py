"""The audit says which rules allowed a call, and a version changes when those rules do."""

import asyncio
import json
import subprocess
import sys
from dataclasses import field, make_dataclass

import pytest

from interlock import Agent, Limits, Quota, ask, deny
from interlock.testing import call
from tests.support.payments import PAY, agent, paying
from tests.support.processes import command, environment
from tests.support.world import until

APP = {
    "shop/__init__.py": "",
    "shop/rules.py": "from .limits import LIMIT\ndef over(cents): return cents > LIMIT\n",
    "shop/limits.py": "LIMIT = 100\n",
    "shop/late.py": "FEE = 1\n",
    "shop/unused.py": "NOTE = 1\n",
    "shop/main.py": """
from functools import partial
from . import rules
from .agent import agent

agent.guard(partial(rules.over, 100))
print(agent.version)
""",
    "shop/agent.py": "from interlock import Agent\nagent = Agent('a', model='test')\n",
    "app.py": """
from interlock import Agent, deny, tool
from shop import rules

@tool
def pay(cents: int):
    import shop.late

pay.guard(lambda cents: deny("No.") if rules.over(cents) else None)
print(Agent("a", model="test", tools=[pay]).version)
""",
}


@pytest.mark.slow
def test_a_version_follows_the_modules_that_the_app_imports(tmp_path):
    def version(folder, changed=None, newline="\n", start=("app.py",)):
        for name, text in APP.items():
            (file := tmp_path / folder / name).parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text.replace("1", "2") if name == changed else text, newline=newline)
        return subprocess.check_output(
            [sys.executable, *start], cwd=tmp_path / folder, env=environment()
        )

    first = version("first")
    assert version("elsewhere", "shop/unused.py", "\r\n", ("-c", "import app")) == first
    assert len({first, version("limit", "shop/limits.py"), version("late", "shop/late.py")}) == 3
    changes = enumerate([None, "shop/limits.py", "shop/main.py"])
    as_a_module = [version(str(n), file, start=("-m", "shop.main")) for n, file in changes]
    assert len(set(as_a_module)) == 3
    assert version("imported", start=("-c", "import shop.main")) == as_a_module[0]


def test_a_version_follows_model_settings_and_sub_agents():
    def version(child="Pay.", **options):
        clerk = Agent("clerk", model="test", instructions=child).as_tool("Pays.")
        return Agent("a", model="test", tools=[clerk], **options).version

    others = [version("Pay twice."), version(model_settings={"temperature": 1})]
    assert len({version(), *others}) == 3
    assert version(release="4f2a9c1") == version()


def test_an_upgrade_that_adds_an_option_or_rewrites_a_built_in_changes_no_version(ledger):
    def version(limits):
        return Agent("a", model="test", tools=[paying(ledger.url)], limits=limits).version

    newer = make_dataclass(
        "Renamed", [("added", int, field(default=1))], bases=(Limits,), frozen=True
    )
    assert version(newer(max_steps=3)) == version(Limits(max_steps=3))
    assert "read_more" not in json.dumps(agent([], paying(ledger.url)).description["tools"])


@pytest.mark.parametrize("given", [None, "4f2a9c1"])
@pytest.mark.slow
async def test_a_verdict_names_its_version_release_and_rules(
    world, serve, ledger, monkeypatch, given
):
    monkeypatch.setenv("INTERLOCK_RELEASE", "from-the-environment")
    pay = paying(ledger.url, once_per="order_id", quotas=[Quota(500, of="cents")])

    @pay.guard
    def within_limit(cents):
        return deny("Too much.") if cents > 100 else None

    @pay.guard
    def reviewed():
        return ask("Sure?")

    script = [call("pay"), call("pay", order_id="A1", cents=900), PAY, "ok"]
    settings = {"extra_headers": {"x-key": "hush-hush"}}
    async with serve(payer := agent(script, pay, release=given, model_settings=settings)):
        await world.wait(run := await world.start("agent", "go"))
        await world.approvals.approve((await world.approvals.list())[0].id)
        await world.result(run)
    verdicts, release = await world.outputs(run, "verdict"), given or "from-the-environment"
    every = ["(schema)", "within_limit", "reviewed", "pay.cents"]
    assert [(each["verdict"], each["rules"]) for each in verdicts] == [
        ("deny", every[:1]),
        ("deny", every[:2]),
        ("ask", every),
        ("allow", every),
    ]
    assert {each["release"] for each in verdicts} == {release}
    for type in ("verdict", "model_attempt", "model_reply", "tool_attempt"):
        assert {each["version"] for each in await world.outputs(run, type)} == {payer.version}
    shown = await asyncio.to_thread(command, "runs", "show", run, env=world.env)
    assert (
        f"[version {payer.version}, release {release}; rules: {', '.join(every)}]" in shown.stdout
    )

    assert (await world.audit.prune(0)).runs == 1
    [kept] = await world.audit.versions("agent")
    guards, quotas = (kept.description["tools"]["pay"][part] for part in ("guards", "quotas"))
    assert [guard["name"] for guard in guards] == every[1:3]
    assert (kept.version, quotas) == (payer.version, [{"limit": 500, "of": "cents"}])
    assert "hush-hush" not in json.dumps(kept.description)


async def test_a_recheck_says_why(world, serve, ledger):
    pay, both = paying(ledger.url, once_per="order_id"), asyncio.Barrier(2)

    @pay.guard
    async def together():
        if not ledger.requests:
            await both.wait()

    ledger.faults.append("hold")
    async with serve(agent([PAY, "ok"], pay)):
        runs = [await world.start("agent", "go") for _ in range(2)]
        query = "SELECT input_payload->>'why' FROM workflow_events WHERE input_payload ? 'why'"
        why = await until(lambda: world.sql(query))
        ledger.release.set()
        await asyncio.gather(*map(world.result, runs))
    assert (why, len(ledger.payments)) == (
        [("another call has begun this write, or one like it",)],
        1,
    )
