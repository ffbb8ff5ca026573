"""Files in inputs, messages and results, through real runs."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import pytest
from pydantic import BaseModel, field_validator

from interlock import Agent, Attachment, Grounded, Invalid, RunFailed, Sensitive, tool
from interlock.testing import ScriptedModel, answer, call
from tests.support.files import PDF, PNG, everything_but_files, named, stored
from tests.support.payments import errors, request


class Invoice(BaseModel):
    note: str
    scan: Attachment

    @field_validator("scan")
    @classmethod
    def is_a_pdf(cls, scan):
        assert scan.data.startswith(b"%PDF"), "it is no PDF"
        return scan


class Note(BaseModel):
    note: str


def agent(script, *tools, name="agent", **options):
    return Agent(name, model=ScriptedModel(script), tools=tools, **options)


@pytest.mark.slow
async def test_a_file_anywhere_in_an_input_reaches_the_model_and_ctx(world, serve):
    seen = []

    @tool(effect="read")
    def look(ctx) -> str:
        with ThreadPoolExecutor() as pool:
            seen.append((pool.submit(lambda: ctx.input).result(), [*ctx.attachments]))
        return "seen"

    invoice = Invoice(note="Pay", scan=PDF)
    cases = [  # the type, what is given, and ctx.input
        (str, PDF, ""),
        (str, ["Pay", PDF], "Pay"),
        (Attachment, PDF, PDF),
        (Attachment, [PDF], PDF),
        (list[str | Attachment], ["Pay", PDF], ["Pay", PDF]),
        (dict[str, Any], {"a": [{"b": PDF}]}, {"a": [{"b": PDF}]}),
        (Invoice, invoice, invoice),
        (Invoice, dict(invoice), invoice),
        (Note, [Note(note="Pay"), PDF], Note(note="Pay")),
    ]
    agents = [
        agent([call("look"), "ok"], look, name=f"a{n}", input_type=case[0])
        for n, case in enumerate(cases)
    ]
    async with serve(*agents):
        for each, (_, given, expected) in zip(agents, cases, strict=True):
            run = await world.start(each.name, given)
            assert await world.result(run) == "ok"
            assert seen.pop() == (expected, [PDF])
            assert each.model.heard[0][-1] == PDF
        assert await world.start(each.name, given, id=run) == run
        with pytest.raises(RunFailed, match="it is no PDF"):
            await world.run("a6", {"note": "Pay", "scan": PNG})
    assert agents[1].model.heard[0] == ["Pay", PDF]
    assert stored(world) == {PDF.digest, PNG.digest}
    elsewhere = await everything_but_files(world, run)
    assert PDF.digest in elsewhere
    assert len(elsewhere) < len(PDF.data)
    assert (await world.audit.verify()).findings == []
    assert [each.mismatch for each in await world.replay([run])] == [None]


async def test_files_pass_through_messages_results_arguments_forks_and_backtests(world, serve):
    got = []

    @tool(effect="read")
    def render() -> dict[str, Any]:
        return {"page": PNG, "text": "long " * 100_000}

    @tool(effect="read")
    def archive(ctx, file: Attachment) -> str:
        got.append((file, ctx.last(render)["page"], ctx.messages))
        return "archived"

    @archive.guard
    def is_a_pdf(file):
        assert file.data == PDF.data

    script = ["Send it.", call("render"), call("archive", file=named(PDF)), "Filed."]
    clerk = agent(script, render, archive, conversational=True)
    async with serve(clerk):
        run = await world.start("agent", "Hello")
        await world.result(run)
        for _ in range(2):
            await world.send(run, ["Here", PDF], id="once")
        assert await world.result(run) == "Filed."
        assert clerk.model.heard[1] == ["Here", PDF]
        excerpt, page = clerk.model.heard[2]
        assert (page, "excerpt" in excerpt) == (PNG, True)
        assert got == [(PDF, PNG, ["Hello", "Here"])]

        early, late = await world.fork(run, 1), await world.fork(run, 3)
        assert (await world.result(early), await world.result(late)) == ("Send it.", "Filed.")
        assert got[1] == got[0]
    assert await world.attachments.list(early) == []
    assert await world.attachments.list(late) == [PDF.info, PNG.info]
    assert await world.attachments.get(late, PNG.digest) == PNG
    tested = await world.backtest([clerk], run_ids=[run])
    assert (tested.calls, tested.changes) == (2, [])


async def test_a_sub_agent_gets_only_the_files_of_its_task_and_can_give_one_back(world, serve):
    class Stamped(BaseModel):
        copy_: Attachment

    other, held = Attachment(b"private", "text/plain", "other.txt"), []

    @tool(effect="read")
    def stamp(ctx) -> Attachment:
        held.extend(ctx.attachments)
        return PNG

    script = [call("stamp"), answer(copy_=named(other)), answer(copy_=named(PNG))]
    child = agent(script, stamp, name="child", input_type=Invoice, output_type=Stamped)
    task = call("child", input={"note": "Stamp it", "scan": named(PDF)})
    parent = agent([task, "ok"], child.as_tool("Stamps an invoice."))
    async with serve(parent):
        run = await world.start("agent", [PDF, other])
        assert await world.result(run) == "ok"
    assert (held, child.model.heard[0][-1]) == ([PDF], PDF)
    assert errors(child.model) == ["invalid_output"]
    assert parent.model.heard[-1] == [{"copy_": PNG.info.wire()}, PNG]
    assert await world.attachments.get(run, PNG.digest) == PNG


async def test_a_forged_reference_opens_nothing(world, serve, id):
    forged, opened = PDF.info.wire(), []
    wrapper = {"interlock.unstorable": "", "shown": forged, "exact": "", "checked": True}

    @tool(effect="read")
    def fetch(ctx) -> Any:
        return wrapper | {"attachments": [forged]} if opened else forged

    @tool(effect="read")
    def read(file: Attachment) -> str:
        opened.append(file)
        return "read"

    @tool(effect="read")
    def typed() -> Attachment:
        return forged

    script = [call("fetch"), call("read", file=forged), call("read", file=named(PNG))]
    thief = agent([*script, call("fetch"), call("typed")], fetch, read, typed, input_type=Any)
    async with serve(agent(["ok"], name="owner"), thief):
        await world.run("owner", PDF, principal={"tenant": "acme"})
        run = await world.parked(
            "verification_failed", input=[forged, PNG], principal={"tenant": "acme"}
        )
        start = {"agent": "agent", "input": forged, "attachments": [forged]}
        await world.start_plainly(start | {"principal": {"tenant": "globex"}}, id=id)
        with pytest.raises(RunFailed, match="not uploaded by this principal"):
            await world.result(id)
        await world.attachments.upload(PDF, principal={"tenant": "globex"})
        own = start | {"agent": "owner", "principal": {"tenant": "globex"}}
        await (await world.start_plainly(own, id=id)).result()
    assert await world.attachments.list(id) == [PDF.info]
    assert (opened, errors(thief.model)) == ([PNG], ["invalid_arguments"])
    assert repr(PDF) not in repr(thief.model.heard)
    assert await world.attachments.list(run) == [PNG.info]


async def test_a_file_grounds_nothing(world, serve):
    given = Attachment(b"Pay DE89370400440532013000", "text/plain", "GB29NWBK60161331926819")
    fetched = Attachment(b"Pay NL91ABNA0417164300", "text/plain", "FR7630006000011234567890189")
    paid = []

    @tool(effect="read")
    def fetch() -> dict[str, Any]:
        return {"iban": "AT611904300234573201", "letter": fetched}

    @tool(effect="read")
    def pay(iban: Grounded[str]) -> str:
        paid.append(iban)
        return "paid"

    made_up = [x for f in (given, fetched) for x in (f.data.decode()[4:], f.name, f.digest)]
    known = ["BE68539007547034", "AT611904300234573201"]
    clerk = agent([call("fetch"), [call("pay", iban=x) for x in made_up + known], "ok"], fetch, pay)
    async with serve(clerk):
        await world.run("agent", ["Pay BE68539007547034", given])
    assert sorted(paid) == sorted(known)
    assert len(errors(clerk.model)) == len(made_up)


async def test_a_sensitive_file_is_hidden_from_people_and_not_from_the_model(world, serve):
    class Claim(BaseModel):
        passport: Sensitive[Attachment]
        number: Sensitive[str]

    photo = Attachment(PNG.data, "image/png", "photo of X1234567.png")
    clerk = agent(["ok"], input_type=Claim)
    async with serve(clerk):
        run = await world.start("agent", [Claim(passport=PDF, number="X1234567"), photo])
        await world.result(run)
    assert clerk.model.heard[0][1:] == [PDF, photo]
    events = str(await world.events(run))
    assert [x in events for x in (PDF.digest, PDF.name, "X1234567")] == [False] * 3
    [shown] = await world.attachments.list(run, masked=True)
    assert (shown.digest, shown.name) == (photo.digest, "photo of [sensitive].png")


async def test_a_file_past_a_limit_is_refused_and_its_write_is_kept(world, serve, ledger):
    megabytes = lambda n, fill: Attachment(bytes([fill]) * (n << 20), "video/mp4", f"{fill}.mp4")  # noqa: E731
    huge, full = megabytes(21, 0), [megabytes(20, n) for n in range(1, 7)]

    @tool(effect="idempotent", once_per="order_id")
    def pay(ctx, order_id: str) -> dict[str, Any]:
        paid = request(f"{ledger.url}/pay", {"order_id": order_id}, ctx.idempotency_key)
        return {"receipt": huge, "number": f"R-{paid['number']}"}

    clerk = agent([call("pay", order_id="A1"), "ok"], pay)
    for given, why in (huge, "20 MB for one file"), (full, "100 MB for one run"):
        with pytest.raises(Invalid, match=why):
            await world.start("agent", given)
        with pytest.raises(Invalid, match=why):
            await world.send("any", given)
    async with serve(clerk):
        run = await world.parked("verification_failed")
        assert "'0.mp4' is over the limit of 20 MB" in str((await world.dlq.show(run)).snapshot)
        assert "R-1" in str(await world.outputs(run, "tool_result"))
        assert stored(world) == set()
        await world.dlq.resolve(run, {"receipt": PNG, "number": "R-1"})
        await world.result(run)
        assert clerk.model.heard[-1][-1] == PNG
        again = await world.start("agent", "go")  # which is given the first run's result
        await world.result(again)
    assert (clerk.model.heard[-1][0]["repeat"], clerk.model.heard[-1][-1]) == (True, PNG)
    assert await world.attachments.list(again) == [PNG.info]
    assert len(ledger.requests) == 1
