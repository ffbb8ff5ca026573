"""Approvals that take several people, or a role."""

import asyncio
import getpass
import json
from datetime import timedelta

import httpx2
import psycopg
import pytest

from interlock import Refused, Sensitive, ask, hold, tool
from interlock.console.server import listen, serving
from interlock.console.tokens import add_token, read_tokens
from interlock.testing import call
from tests.runs.test_approvals import gated, pay, waiting
from tests.support.payments import PAY, agent, errors, paying, request
from tests.support.receiver import Receiver
from tests.support.world import until

FINANCE = ["finance"]


def needs(found):
    return [(each.missing, each.role) for each in found]


def voters(approval):
    return [vote.by for vote in approval.votes]


async def test_each_question_takes_its_own_people(world, serve, ledger):
    made = gated(ledger, lambda: ask("A new payee.", role="legal"), approvers=2, role="finance")
    made.guard(lambda: ask("Four eyes.", role="legal", not_by_requester=True))
    approve = world.approvals.approve
    async with serve(agent([PAY, "ok"], made)):
        run = await world.start("agent", "go", principal={"id": "rita"})
        [approval] = await waiting(world, run)
        id = approval.id
        left = await approve(id, by="Ann Lee", roles=FINANCE, why="Checked.")
        assert needs(left) == [(1, "finance"), (1, "legal"), (1, "legal")]
        await world.reset(run)
        for by, roles, refusal in (
            (" ann  LEE\u200b", FINANCE, "already voted"),
            ("Ann Lee", ["legal"], "already voted"),
            ("bob", [], "role finance or legal"),
            ("bob", ["Finance"], "role finance or legal"),
            ("bob", "finance", "must be a list"),
            (" ", FINANCE, "blank"),
            ("Rita", FINANCE, "requested this call"),
        ):
            with pytest.raises(Refused, match=refusal):
                await approve(id, by=by, roles=roles)
        assert needs(await approve(id, by="bob", roles=FINANCE)) == [(1, "legal")] * 2
        # As a client of 0.1.0 approves.
        with pytest.raises(psycopg.errors.CheckViolation, match="lacks the votes"):
            world.sql("UPDATE approvals SET status = 'approved', decided_by = 'cy'")
        [approval] = await waiting(world, run)
        assert (voters(approval), ledger.requests) == (["Ann Lee", "bob"], [])
        assert await approve(id, by="cy", roles=["legal"]) is None
        await world.result(run)
    assert len(ledger.payments) == 1
    assert [(x["status"], x["by"], x["roles"]) for x in await world.outputs(run, "approval")] == [
        ("voted", "Ann Lee", FINANCE),
        ("voted", "bob", FINANCE),
        ("approved", "cy", ["legal"]),
    ]
    assert (await world.outputs(run, "verdict"))[-1]["votes"] == ["Ann Lee", "bob", "cy"]


async def test_an_edit_is_its_authors_vote_and_voids_the_others(world, serve, ledger):
    made = paying(ledger.url, "write")

    @made.guard
    def large(cents):
        if cents > 50:
            return ask(f"{cents} is a lot.", approvers=2, editable=["cents", "note"])

    made.guard(lambda cents: ask("Sure?", editable=["cents", "order_id"]))
    approve = world.approvals.approve
    async with serve(agent([PAY, "ok"], made)):
        run = await world.start("agent", "go")
        [first] = await waiting(world, run)
        assert first.editable == ["cents"]
        # Arguments that are given as they were shown are no edit.
        await approve(first.id, by="ann", arguments=first.arguments)
        with pytest.raises(Refused, match=r"may not change order_id .* edited: cents"):
            await approve(first.id, by="bob", arguments={"order_id": "B2", "cents": 5})
        left = await approve(first.id, by="bob", arguments=first.arguments | {"cents": 990})
        assert needs(left) == [(1, None)]
        for by, again in (("cy", None), ("bob", {"cents": 990})):
            with pytest.raises(Refused, match="bob has edited"):
                await approve(first.id, by=by, arguments=again)

        [second] = await waiting(world, run)
        assert (second.arguments["cents"], voters(second)) == (990, ["bob"])
        assert [each["message"] for each in second.reasons] == ["990 is a lot.", "Sure?"]
        with pytest.raises(Refused, match="already voted"):
            await approve(second.id, by="bob")
        # An amount that one person could have approved still takes two.
        await approve(second.id, by="ann", arguments={"cents": 5})
        [third] = await waiting(world, run)
        assert (voters(third), needs(third.needs), ledger.requests) == (["ann"], [(1, None)], [])
        await approve(third.id, by="bob")
        await world.result(run)
    assert ledger.payments == [{"order_id": "A1", "cents": 5}]
    assert [(x["status"], x.get("voided")) for x in await world.outputs(run, "approval")] == [
        ("voted", None),
        ("superseded", ["ann"]),
        ("superseded", ["bob"]),
        ("approved", None),
    ]


async def test_an_edit_that_raises_a_question_does_not_answer_it(world, serve, ledger):
    made = gated(ledger)
    made.guard(lambda cents: ask("Large.", approvers=2, role="finance") if cents > 500 else None)
    made.guard(lambda order_id: ask("Another order.") if order_id != "A1" else None)
    approve = world.approvals.approve
    async with serve(agent([PAY, "ok"], made)):
        run = await world.start("agent", "go")
        [approval] = await waiting(world, run)
        left = await approve(approval.id, by="ann", arguments={"order_id": "B2"})
        [approval] = await waiting(world, run)
        assert (left, voters(approval)) == (approval.needs, [])
        assert left[-1].message == "Another order."

        left = await approve(approval.id, by="ann", roles=FINANCE, arguments={"cents": 990_000})
        [approval] = await waiting(world, run)
        assert (left, needs(left), voters(approval)) == (approval.needs, [(1, "finance")], ["ann"])
        assert ledger.requests == []
        await approve(approval.id, by="bob", roles=FINANCE)
        await world.result(run)
    assert ledger.payments == [{"order_id": "B2", "cents": 990_000}]


async def test_votes_at_once_count_once_each_and_one_no_or_an_end_outweighs_them(
    world, serve, ledger
):
    payer = agent([[pay(1), pay(2), pay(3)], pay(4), "ok"], gated(ledger, approvers=3))
    approve = world.approvals.approve
    async with serve(payer):
        run = await world.start("agent", "go")
        raced, denied, expired = await waiting(world, run)
        for each in (denied, expired):
            await approve(each.id, by="ann")
        await world.approvals.deny(denied.id, by="ann", why="On second thoughts.")
        world.sql("UPDATE approvals SET expires_at = now() WHERE id = %s", expired.id)
        with pytest.raises(Refused, match="expired"):
            await approve(expired.id, by="bob")
        outcomes = await asyncio.gather(
            *(approve(raced.id, by=f"person{n // 3}") for n in range(15)), return_exceptions=True
        )
        assert sum(isinstance(each, Refused) for each in outcomes) == 12
        assert len(set(voters(await world.approvals.show(raced.id)))) == 3

        await until(lambda: len(errors(payer.model)) == 2)
        [cancelled] = await waiting(world, run)
        await approve(cancelled.id, by="ann")
        await world.cancel(run)
        await world.reaches(run, "cancelled")
        with pytest.raises(Refused, match="withdrawn"):
            await approve(cancelled.id, by="bob")
    assert errors(payer.model) == ["approval_denied", "approval_expired"]
    assert [each["cents"] for each in ledger.payments] == [1]


@pytest.mark.slow
async def test_approvals_outlast_a_hold(interlock, ledger):
    made = gated(ledger, approvers=2)
    due = timedelta(days=20)  # an approval lasts for seven
    made.guard(lambda ctx, cents: hold("Not due.", until=ctx.proposed_at + due * (cents == 1)))
    async with interlock.serve(agent([[pay(1), pay(2), pay(3)], "ok"], made)) as client:
        run = await client.start("agent", "go")
        held, before, during = await waiting(client, run)
        for each in (before, held, during):
            for by in ("ann", "bob"):
                await client.approvals.approve(each.id, by=by)
            await interlock.skip_time(timedelta(days=1))
        assert ((await client.show(run)).waiting.kind, ledger.requests) == ("hold", [])
        await interlock.skip_time(timedelta(days=18))
        assert (await client.show(run)).phase == "completed"
    assert [each["cents"] for each in ledger.payments] == [1, 2, 3]


@pytest.mark.slow
async def test_a_sweep_finds_enough_approvers(interlock):
    paid = {}

    @tool(effect="idempotent")
    def pay(ctx, order_id: str, cents: int) -> None:
        paid[ctx.idempotency_key] = order_id

    pay.guard(lambda: ask("Large.", approvers=2, role="finance"))
    pay.guard(lambda: ask("A new payee.", role="legal"))
    swept = await interlock.sweep(
        agent([PAY, "ok"], pay), "go", effects=paid.values, reset=paid.clear
    )
    assert swept.duplicates == []
    assert "completed" in {trial.outcome for trial in swept.trials}


async def test_a_mistaken_guard_parks_and_a_redrive_keeps_the_votes(world, serve, ledger):
    editable, down = ["sents"], []
    made = paying(ledger.url, "write")
    made.guard(lambda: down[1] if down else ask("Sure?", approvers=2, editable=editable))
    async with serve(agent([PAY, "ok"], made)):
        run = await world.parked("hook_failed")
        told = json.dumps((await world.dlq.show(run)).snapshot)
        assert "`sents`, which is not an argument of pay. Its arguments are: order_id" in told
        editable.clear()
        await world.dlq.retry(run)
        [approval] = await waiting(world, run)
        with pytest.raises(Refused, match="No argument can be edited"):
            await world.approvals.approve(approval.id, arguments={"cents": 5})
        down.append(True)
        for by in ("ann", "bob"):
            await world.approvals.approve(approval.id, by=by)
        assert (await world.wait(run)).reason == "hook_failed"
        down.clear()
        await world.dlq.retry(run)
        await until(lambda: ledger.payments)
        await world.result(run)
    assert (len(ledger.payments), len(world.sql("TABLE approvals"))) == (1, 1)


def test_terms_that_mean_nothing_are_refused():
    wrong = {
        "approvers": [0, -1, 101, 2.0, True, "2"],
        "role": ["", " finance", "a\nb", ["finance"], "x" * 101],
        "editable": ["cents", [1], 5],
    }
    for name, values in wrong.items():
        for value in values:
            with pytest.raises((TypeError, ValueError), match=f"`{name}` must be"):
                ask("Sure?", **{name: value})


async def test_a_request_goes_to_its_own_address(world, serve, ledger, receiver, monkeypatch):
    @tool
    def pay(iban: Sensitive[str], cents: int) -> dict:
        return request(f"{ledger.url}/pay", {"iban": iban})

    pay.guard(lambda iban: ask(f"To {iban}.", approvers=2, role="finance", editable=["cents"]))
    with Receiver() as inbox:
        monkeypatch.setenv("INTERLOCK_APPROVAL_WEBHOOK_URL", inbox.url)
        monkeypatch.setenv("INTERLOCK_CONSOLE_URL", "https://console.example/ops/")
        async with serve(agent([call("pay", iban="NL01-ANN", cents=9), "ok"], pay)):
            run = await world.start("agent", "go", principal={"id": "rita", "tenant": "acme"})
            [approval] = await waiting(world, run)
            await until(lambda: inbox.alerts)
            await world.approvals.approve(
                approval.id, by="ann", roles=FINANCE, arguments={"cents": 8}
            )
            await until(lambda: len(inbox.alerts) == 2)
            await world.start("agent", "go")
            await until(lambda: len(inbox.alerts) == 3)
    first, edited, anonymous = (each["data"] for each in inbox.alerts)
    assert (first["tenant"], first["requester"], first["editable"]) == ("acme", "rita", ["cents"])
    assert first["arguments"] == {"iban": "[sensitive]", "cents": 9}
    assert first["url"] == f"https://console.example/ops/#/approvals?id={approval.id}"
    assert "by 2 approvers with the role finance" in inbox.alerts[0]["text"]
    assert [each["needs"][0]["missing"] for each in (first, edited)] == [2, 1]
    assert (edited["votes"], anonymous["requester"]) == (["ann"], getpass.getuser())
    assert ("NL01" in json.dumps(inbox.alerts), receiver.alerts) == (False, [])


@pytest.mark.slow
async def test_roles_are_stated_to_the_command_and_taken_from_a_token(
    world, serve, ledger, tmp_path
):
    file, grant = tmp_path / "tokens.toml", {"roles": ["approve", "view"], "all_tenants": True}
    scopes = {"bob": ["approve:finance"], "eve": ["finance"]}
    secrets = {name: add_token(file, name=name, scopes=scopes[name], **grant) for name in scopes}
    tokens = read_tokens(file)
    async with (
        serve(agent([PAY, "ok"], gated(ledger, approvers=3, role="finance"))),
        serving(listen("127.0.0.1", 0, tokens), world.client, tokens, None) as url,
        httpx2.AsyncClient(base_url=f"{url}/api/approvals", trust_env=False, timeout=45) as http,
    ):
        run = await world.start("agent", "go")
        [approval] = await waiting(world, run)

        async def post(name, **body):
            headers = {"Authorization": f"Bearer {secrets[name]}"}
            return await http.post(f"/{approval.id}/approve", json=body, headers=headers)

        async def command(*arguments):
            return (await world.cli("approvals", *arguments)).stdout

        assert (await post("eve")).status_code == 409
        assert (await post("eve", roles=FINANCE)).status_code == 422
        assert (await post("bob", why="Fine.")).json()["needs"][0]["missing"] == 2
        assert (await post("bob")).status_code == 409
        vote = ("approve", approval.id, "--role", "finance", "--by")
        assert "1 approver with the role finance: Every payment" in await command(*vote, "ann")
        assert "bob, ann  1 approver with the role finance" in await command("list")
        assert "bob (finance) at" in await command("show", approval.id)
        [listed] = json.loads(await command("list", "--json"))
        assert [(x["by"], x["why"]) for x in listed["votes"]] == [("bob", "Fine."), ("ann", "")]
        assert ledger.requests == []
        assert json.loads(await command(*vote, "cy", "--json"))["status"] == "approved"
        await world.result(run)
    assert len(ledger.payments) == 1


async def test_a_requester_s_edit_is_no_vote_for_a_question_that_bars_them(world, serve, ledger):
    refund = paying(ledger.url)

    @refund.guard
    def size(cents: int):
        return ask("Large", approvers=2, not_by_requester=True) if cents > 1000 else ask("Confirm")

    async with serve(agent([PAY, "done"], refund)):
        run = await world.start("agent", "go", principal={"id": "rita"})
        [first] = await until(lambda: world.approvals.list(run_id=run))
        await world.approvals.approve(first.id, by="rita", arguments={"cents": 900000})
        [second] = await until(lambda: world.approvals.list(run_id=run))
        assert second.votes == []
        assert await world.approvals.approve(second.id, by="bob")
        assert ledger.payments == []
        assert await world.approvals.approve(second.id, by="cy") is None
        await world.result(run)
    assert [each["cents"] for each in ledger.payments] == [900000]
