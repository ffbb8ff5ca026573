"""How files are kept, read and removed."""

from typing import Any

import pytest
from pydantic import TypeAdapter

from interlock import (
    Agent,
    Attachment,
    InterlockError,
    NotFound,
    Pending,
    Refused,
    Sensitive,
    ask,
    tool,
)
from interlock.journal.stores import attachment_rows
from interlock.masking.mask import marked
from interlock.testing import ScriptedModel, call
from tests.support.files import PDF, PNG, named, stored
from tests.support.payments import agent, errors, request


def test_marking_one_file_as_sensitive_marks_no_other():
    assert marked(TypeAdapter(Sensitive[Attachment])) == [[]]
    assert marked(TypeAdapter(Attachment)) == []


async def test_a_file_goes_with_its_last_run_and_its_write_is_not_repeated(world, serve, ledger):
    receipt, unused = (Attachment(word, "text/plain") for word in (b"receipt", b"unused"))

    @tool(effect="idempotent", once_per="order_id")
    def pay(ctx, order_id: str) -> Attachment:
        request(f"{ledger.url}/pay", {"order_id": order_id}, ctx.idempotency_key)
        return receipt

    payer = agent([call("pay", order_id="A1"), "ok"], pay)
    async with serve(payer, agent(["hi"], name="chat", conversational=True)):
        chat = await world.start("chat", PDF)
        await world.result(chat)
        run = await world.start("agent", [PDF, PNG])
        await world.result(run)
        await world.attachments.upload(unused)
        await world.audit.prune(0)
        assert stored(world) == {PDF.digest, unused.digest}
        assert await world.attachments.get(chat, PDF.digest) == PDF
        with pytest.raises(NotFound):
            await world.attachments.get(run, PDF.digest)
        await world.run("agent", "again")
        assert (errors(payer.model), len(ledger.requests)) == (["already_done"], 1)

        world.sql("UPDATE files SET data = 'altered'")
        with pytest.raises(InterlockError, match="altered"):
            await world.attachments.get(chat, PDF.digest)
        await world.close(chat)
        await world.reaches(chat, "completed")
    world.sql("UPDATE uploads SET created_at = now() - interval '8 days'")
    await world.audit.prune(0)
    assert stored(world) == set()


async def test_a_worker_reads_a_file_once_for_all_steps(world, serve, monkeypatch):
    reads, load = [], attachment_rows.load_for
    monkeypatch.setattr(attachment_rows, "load_for", lambda *x: reads.append(x[1]) or load(*x))

    @tool(effect="read")
    def size(ctx, n: int) -> int:
        return len(ctx.attachments[0].data) + n

    async with serve(agent([*(call("size", n=n) for n in range(3)), "ok"], size)):
        await world.run("agent", PDF)
    assert reads == [PDF.info]


async def test_a_result_that_comes_later_may_hold_a_file(world, serve):
    @tool(effect="read", pending_for=600)
    def scan() -> dict[str, Any] | Pending:
        return Pending("job-1")

    clerk = agent([call("scan"), "ok"], scan)
    async with serve(clerk):
        run = await world.start("agent", "go")
        await world.wait(run, include_waiting=True)
        await world.calls.complete("scan", "job-1", {"pages": [PNG]})
        await world.result(run)
    assert clerk.model.heard[-1] == [{"pages": [PNG.info.wire()]}, PNG]


async def test_an_approver_and_an_undo_get_the_files_of_a_write(world, serve, ledger):
    undone = []

    @tool(effect="idempotent")
    def book(ctx, scan: Attachment) -> Attachment:
        request(f"{ledger.url}/pay", {"bytes": len(scan.data)}, ctx.idempotency_key)
        return PNG

    book.guard(lambda: ask("Is this the invoice?"))

    @book.undo
    def unbook(scan: Attachment, result: Attachment) -> None:
        undone.append((scan.data, result.data))

    async with serve(agent([call("book", scan=named(PDF)), "ok"], book)):
        run = await world.start("agent", PDF)
        await world.wait(run)
        [approval] = await world.approvals.list()
        assert approval.arguments == {"scan": PDF.info.wire()}
        await world.approvals.approve(approval.id, by="ada")
        await world.result(run)
        await world.result(await world.undo(run))
    assert [each["bytes"] for each in ledger.payments] == [len(PDF.data)]
    assert undone == [(PDF.data, PNG.data)]


@pytest.mark.slow
async def test_a_run_takes_100_mb_and_no_more(world, serve):
    full = [Attachment(bytes([n]) * (20 << 20), "image/png") for n in range(5)]

    @tool(effect="read")
    def more() -> Attachment:
        return PNG

    model = ScriptedModel(["Got them.", call("more")])
    async with serve(Agent("agent", model=model, tools=[more], conversational=True)):
        run = await world.start("agent", full)
        await world.result(run)
        assert model.heard == [full]
        with pytest.raises(Refused, match="100 MB for one run"):
            await world.send(run, PNG)
        await world.send(run, full[0])
        assert (await world.wait(run)).reason == "verification_failed"
    assert "100 MB for one run" in str((await world.dlq.show(run)).snapshot)
    assert len(stored(world)) == 5
