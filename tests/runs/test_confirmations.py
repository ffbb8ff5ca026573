"""`confirm` asks the run's own user, and nobody can answer for them."""

import re

import pytest

from interlock import Invalid, NotFound, Refused, ask, confirm
from interlock.testing import call
from tests.support.chats import ANN, calls, chat, echo
from tests.support.payments import PAY, agent, errors, paying
from tests.support.world import until


def unsure(ledger):
    pay = paying(ledger.url)
    pay.guard(lambda cents: confirm(f"Pay {cents}?"))
    return pay


async def question(world, run):
    async def asked():
        return [each.confirmation for each in await calls(world, run) if each.confirmation]

    await world.turn(run).__anext__()
    return (await until(asked))[0]


async def test_only_the_user_confirms_and_approvers_are_not_bothered(
    world, serve, ledger, receiver
):
    async with serve(chat([PAY, "Paid."], unsure(ledger))):
        asked = await question(world, run := await world.start("chat", "go", principal=ANN))
        assert (asked.reason, await world.approvals.list()) == ("Pay 100?", [])
        assert (await world.stats.overview()).approvals_waiting == 0
        with pytest.raises(Refused, match="own user"):
            await world.approvals.approve(asked.id, by="ann")
        with pytest.raises(Invalid, match="role"):
            await world.approvals.approve(asked.id, by="ann", roles=["(user)"])
        for other in (ANN | {"id": "bob"}, ANN | {"tenant": "globex"}, None):
            for answer in (world.approvals.confirm, world.approvals.decline):
                with pytest.raises(NotFound):
                    await answer(asked.id, principal=other)
        await world.asleep(run)
        assert (ledger.requests, receiver.alerts) == ([], [])
        await world.approvals.confirm(asked.id, principal=ANN)
        assert await world.result(run) == "Paid."
    assert len(ledger.payments) == 1


@pytest.mark.parametrize("barred", [False, True])
async def test_a_confirmation_is_no_approval_and_an_edit_asks_again(world, serve, ledger, barred):
    pay = unsure(ledger)
    pay.guard(lambda: ask("Large.", not_by_requester=barred))
    async with serve(chat([PAY, "Paid."], pay)):
        asked = await question(world, run := await world.start("chat", "go", principal=ANN))
        await world.approvals.confirm(asked.id, principal=ANN)
        [waiting] = await world.approvals.list()
        assert [need.message for need in waiting.needs] == ["Large."]
        await world.approvals.approve(asked.id, arguments={"cents": 50}, by="boss")
        again = await question(world, run)
        assert (again.reason, ledger.requests) == ("Pay 50?", [])
        await world.approvals.confirm(again.id, principal=ANN)
        for waiting in await world.approvals.list():
            await world.approvals.approve(waiting.id, by="boss")
        assert await world.result(run) == "Paid."
    assert ledger.payments == [{"order_id": "A1", "cents": 50}]


@pytest.mark.parametrize("who", ["the user", "an approver"])
async def test_only_the_users_own_no_ends_with_their_next_message(world, serve, ledger, who):
    talker = chat([PAY, PAY, "No.", PAY, echo], unsure(ledger))
    async with serve(talker):
        asked = await question(world, run := await world.start("chat", "go", principal=ANN))
        if who == "the user":
            await world.approvals.decline(asked.id, principal=ANN)
        else:
            await world.approvals.deny(asked.id, by="ann")
        assert await world.result(run) == "No."
        await world.send(run, "Yes, after all.")
        if who == "the user":
            await world.approvals.confirm((await question(world, run)).id, principal=ANN)
        await world.result(run)
    expected = (["declined"] * 2, 1) if who == "the user" else (["approval_denied"] * 3, 0)
    assert (errors(talker.model), len(ledger.payments)) == expected


async def test_a_sub_agents_question_is_put_in_the_conversation(world, serve, ledger):
    clerk = agent([PAY, "Done."], unsure(ledger), name="clerk").as_tool("Pays.")
    async with serve(chat([call("clerk", input="A1"), "Paid."], clerk)):
        run = await world.start("chat", "go", principal=ANN)
        *_, asking, end = [frame async for frame in world.turn(run)]
        assert (asking.call.tool, end.status) == ("pay", "confirm")
        await world.approvals.confirm(asking.call.confirmation.id, principal=ANN)
        assert await world.result(run) == "Paid."
    assert [(x.tool, x.status) for x in await calls(world, run)] == [
        *(("clerk", "done"), ("pay", "done"))
    ]


@pytest.mark.slow
async def test_the_commands_decline_confirm_interrupt_and_read_back(world, serve, ledger):
    pay = paying(ledger.url, repeatable=True)
    pay.guard(lambda: confirm("Sure?"))

    async def printed(*words, status=0):
        done = await world.cli(*words)
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    async def asked():
        return (await until(lambda: world.approvals.list(run_id=run)))[0].id

    async with serve(chat([PAY, "No?", PAY, "Paid.", PAY, PAY, echo], pay)):
        run, ann = await world.start("chat", "One", principal=ANN), "--principal=ann"
        await printed("approvals", "confirm", await asked(), ann, status=1)  # of another tenant
        for verb, message in (("decline", "Two"), ("confirm", "Three")):
            await printed("approvals", verb, await asked(), ann, "--tenant=acme")
            await world.result(run)
            await world.send(run, message)
        await asked()
        assert "No write was in flight" in await printed("runs", "interrupt", run)
        await world.send(run, "Four")
        await asked()
        assert "Heard Don't" in await printed("runs", "send", run, "Don't", "--interrupt")
    statuses = re.findall(r"\[pay .*: (\w+)\]", await printed("runs", "messages", run))
    assert (statuses, len(ledger.payments)) == (["declined", "done", *["withdrawn"] * 2], 1)
