"""`messages` and `turn`: a conversation as its user saw it."""

import asyncio

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel
from pydantic_ai.models.function import FunctionModel

from interlock import Agent, Attachment, IdInUse, NotFound, Sensitive, deny, tool
from interlock.client import CallPart, ChatMessage, TextPart
from interlock.contracts.conversation import frames
from interlock.testing import answer, call
from tests.support import api as http
from tests.support.api import api as api
from tests.support.chats import chat, echo, story
from tests.support.payments import PAY, paying
from tests.support.world import until


def played(parts, found):
    """What a reader has after these frames."""
    texts = {x.step: x.text for x in parts if x.kind == "text"}
    made = {x.id: x for x in parts if x.kind == "call"}
    for frame in found:
        if frame.kind == "text":
            texts[frame.step] = texts.get(frame.step, "") + frame.text
        elif frame.kind == "retract":
            del texts[frame.step]
        elif frame.kind == "call":
            made[frame.call.id] = frame.call
    return texts, {id: each for id, each in made.items() if each.status != "withdrawn"}


_TEXT = st.builds(TextPart, text=st.text("ab", min_size=1, max_size=3), step=st.integers(1, 3))
_CALL = st.builds(
    CallPart,
    id=st.sampled_from("xy"),
    step=st.just(1),
    tool=st.just("pay"),
    arguments=st.none(),
    status=st.sampled_from(["running", "done"]),
)
_PARTS = st.lists(_TEXT | _CALL, unique_by=lambda x: x.id if x.kind == "call" else x.step)


@given(_PARTS, _PARTS)
def test_frames_turn_any_reply_into_any_other(before, after):
    reply = ChatMessage(id="r", role="assistant", parts=after, status="working")
    assert played(before, frames(before, reply)) == played(after, ())


@pytest.mark.parametrize("stream", [False, True])
async def test_a_turn_has_its_text_its_calls_and_its_end(world, serve, ledger, stream):
    script = [["One moment.", call("pay", order_id="A1"), PAY], "Never shown.", "Paid.", echo]
    talker = chat(script, paying(ledger.url), stream=stream)
    talker.verify(lambda output: deny("No.") if output == "Never shown." else None)
    async with serve(talker):
        for _ in range(2):
            run = await world.start("chat", "Refund A1", id=world.task_queue, message_id="m1")
        found = [frame async for frame in world.turn(run)]
        await world.send(run, "Refund A1", id="m1")
        await world.send(run, "Thanks", id="m2")
        await world.result(run)
    with pytest.raises(IdInUse):
        await world.start("chat", "Refund A1", id=run, message_id="m3")
    await world.send(run, "Still there?", id="m3")
    messages = await world.messages(run)
    assert [each.id for each in messages] == [f"m{n}{x}" for n in "123" for x in ("", "-reply")]
    assert story(messages) == [
        *(["Refund A1"], ["One moment.", ("pay", "refused"), ("pay", "done"), "Paid.", "done"]),
        *(["Thanks"], ["Heard Thanks", "done"], ["Still there?"], ["working"]),
    ]
    assert (played([], found), found[-1].status) == (played(messages[1].parts, ()), "done")
    assert messages[1].parts[2].result == {"number": 1}
    again = [frame async for frame in world.turn(run, "m1")]
    assert played([], again) == played([], found)
    with pytest.raises(NotFound, match="m4"):
        await anext(world.turn(run, "m4"))


async def test_the_text_of_a_failed_attempt_is_taken_back(world, serve):
    seen, attempts = asyncio.Event(), []

    async def write(messages, info):
        attempts.append(1)
        yield "Refunded!" if len(attempts) == 1 else "Sorry."
        if len(attempts) == 1:
            await seen.wait()
            raise ConnectionResetError

    async with serve(Agent("a", model=FunctionModel(stream_function=write), stream=True)):
        found = []
        async for frame in world.turn(await world.start("a", "go")):
            found.append((frame.kind, frame.text))
            seen.set()
    assert found == [("text", "Refunded!"), ("retract", ""), ("text", "Sorry."), ("end", "")]


async def test_a_stop_ends_the_request_to_a_model_that_streams(world, serve):
    closed = asyncio.Event()

    async def write(messages, info):
        try:
            while True:
                yield "and "
                await asyncio.sleep(0.05)
        finally:
            closed.set()

    model = FunctionModel(stream_function=write)
    async with serve(Agent("a", model=model, stream=True, conversational=True)):
        run = await world.start("a", "go")
        async for frame in world.turn(run):
            if frame.kind == "text":
                await world.interrupt(run)
        await until(closed.is_set)
    assert (frame.status, story(await world.messages(run))) == (
        "interrupted",
        [["go"], ["interrupted"]],
    )


async def test_an_unknown_write_is_not_shown_as_a_failure(world, serve, ledger):
    ledger.faults.append("lose")
    async with serve(chat([PAY], paying(ledger.url, "write"))):
        run = await world.parked("outcome_unknown", "chat")
        assert story(await world.messages(run))[1] == [("pay", "unknown"), "parked"]
        await world.dlq.abort(run)
        assert story(await world.messages(run))[1] == [("pay", "unknown"), "failed"]
        await world.dlq.resolve(run, {"number": 1})
        assert story(await world.messages(run))[1] == [("pay", "done"), "failed"]


async def test_files_typed_answers_and_forks(world, serve):
    class Verdict(BaseModel):
        ok: bool

    note = Attachment(b"hello", "text/plain", "note.txt")
    async with serve(
        chat([answer(ok="?"), answer(ok=True), answer(ok=False)], output_type=Verdict)
    ):
        await world.result(run := await world.start("chat", ["Read this.", note]))
        await world.result(fork := await world.fork(run, 2))
        await world.send(fork, "Sure?", id="m")
        await world.result(fork)
    first, *rest = await world.messages(fork)
    assert (first.parts[0].text, first.parts[1].file, rest[1].id) == ("Read this.", note.info, "m")
    assert story(rest) == [['{"ok": true}', "done"], ["Sure?"], ['{"ok": false}', "done"]]


async def test_only_a_runs_own_user_gets_its_sensitive_values(world, serve, api):
    iban = "NL91ABNA0417164300"

    @tool
    def save(account: Sensitive[str]) -> str:
        return f"Saved {account}"

    async with serve(chat([call("save", account=iban), f"I saved {iban}."], save, stream=True)):
        run = await world.start("chat", f"Use {iban}", principal={"id": "acme", "tenant": "acme"})
        await world.close(run)
        await world.result(run)
    for name, own in (("acme", True), ("view", False), ("root", False)):
        async with api.stream(name, "/run/text", run_id=run) as stream:
            streamed = str([frame async for frame in http.frames(stream)])
        listed = (await api.get(name, "/run/messages", run_id=run)).text
        assert (iban in streamed, listed.count(iban)) == (own, 4 * own)
        assert "done" in streamed and "save" in listed
    assert iban not in str(await world.events(run, full=True))
