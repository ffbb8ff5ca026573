"""What the providers' real SDKs send for a file, and what becomes of one that they cannot send."""

import json
from base64 import b64encode
from codecs import BOM_UTF8

import pytest

from interlock import Agent, Attachment, Budget, Limits, tool
from interlock.agents.models import request
from interlock.agents.models.files import UnsupportedAttachment
from interlock.contracts.attachments import reaching
from interlock.contracts.transcript import Entry, Role
from interlock.testing import ScriptedModel, call
from interlock.text import dumps
from tests.support.files import PDF, PNG
from tests.support.more_providers import Bedrock, Cohere, Google, Groq, HuggingFace, Mistral
from tests.support.provider import Anthropic, OpenAI, Responses, calls, says

CSV = Attachment(BOM_UTF8 + "payee,cents\nMüller,4200".encode(), "text/csv", "batch.csv")
ODD = Attachment(b"\3\4\xff", "model/x-part", "gear.part")
ZIP = Attachment(b"PK\3\4", "application/zip", "all.zip")
EMPTY = Attachment(b"", "image/png", "empty.png")


@pytest.fixture(autouse=True)
def no_instance_metadata(monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")


def encoded(file):
    return b64encode(file.data).decode()


async def sent(provider, *files):
    """The request for a message with these files."""
    agent = Agent("a", model=provider.model)
    body = dumps(["Read", *(file.info.wire() for file in files)])
    said = Entry(Role.USER, None, body, attachments=tuple(file.info for file in files))
    provider.replies.append(provider.text("ok"))
    with reaching(files):
        await request.ask(agent.model, agent, [], "", [said])
    return provider.requests[-1]


async def test_each_file_has_the_form_that_its_provider_wants():
    pdf, png = (f"data:{f.media_type};base64,{encoded(f)}" for f in (PDF, PNG))
    with OpenAI() as provider:
        parts = (await sent(provider, PDF, PNG, EMPTY))["messages"][0]["content"]
    assert [part["type"] for part in parts] == ["text", "text", "file", "text", "image_url", "text"]
    assert (parts[0]["text"], json.loads(parts[1]["text"])) == ("Read", PDF.info.wire())
    assert (parts[2]["file"]["file_data"], parts[4]["image_url"]["url"]) == (pdf, png)
    with Responses() as provider:
        parts = (await sent(provider, PDF, PNG))["input"][0]["content"]
    assert (parts[2]["file_data"], parts[4]["image_url"]) == (pdf, png)
    with Anthropic() as provider:
        parts = (await sent(provider, PDF, PNG))["messages"][0]["content"]
    assert [(part["type"], part["source"]) for part in parts[2::2]] == [
        (kind, {"type": "base64", "media_type": file.media_type, "data": encoded(file)})
        for kind, file in (("document", PDF), ("image", PNG))
    ]


@pytest.mark.parametrize(
    ("sdk", "refused"),
    [
        (OpenAI, [ODD]),
        (Anthropic, [ODD]),
        *(
            pytest.param(*case, marks=pytest.mark.slow)
            for case in [
                (Responses, [ODD]),
                (Bedrock, [ODD, ZIP]),
                (Google, []),
                (Mistral, [ODD]),
                (Groq, [PDF, ODD]),
                (HuggingFace, [PDF, ODD]),
                (Cohere, [PDF, PNG, ODD]),
            ]
        ),
    ],
)
async def test_a_file_is_sent_whole_or_refused_by_its_type(sdk, refused):
    with sdk() as provider:
        for file in {PDF, PNG, ODD, *refused}:
            if file in refused:
                before = len(provider.requests)
                with pytest.raises(UnsupportedAttachment, match=file.media_type):
                    await sent(provider, file)
                assert len(provider.requests) == before
            else:
                body = json.dumps(await sent(provider, file))
                assert body.replace("-", "+").replace("_", "/").count(encoded(file)) == 1
        if PDF not in refused:
            body, text = json.dumps(await sent(provider, CSV)), CSV.data.removeprefix(BOM_UTF8)
            assert json.dumps(text.decode())[1:-1] in body or b64encode(text).decode() in body
            assert "ufeff" not in body


async def test_a_refused_file_parks_with_its_type_and_a_fallback_gets_the_files(world, serve):
    @tool(effect="read")
    def screenshot() -> Attachment:
        return PNG

    refusal = 400, {"error": {"message": "Invalid content type.", "type": "invalid_request_error"}}
    twice = calls(("screenshot", "{}"))
    with OpenAI(twice, twice, says("Seen."), refusal, (503, {})) as provider:
        spare = ScriptedModel(["Read."])
        alone = Agent("alone", model=provider.model, tools=[screenshot])
        async with serve(alone, Agent("backed", model=provider.model, fallbacks=[spare])):
            assert await world.run("alone", "Look") == "Seen."
            assert json.dumps(provider.requests[-1]).count(encoded(PNG)) == 1
            for file in ODD, PDF:
                run = await world.parked("model_failed", "alone", file)
                assert file.media_type in (await world.dlq.show(run)).snapshot["error"]["message"]
            assert world.sql("SELECT FROM breakers") == []
            assert await world.run("backed", PDF) == "Read."
    assert (spare.heard, len(provider.requests), provider.refused) == ([[PDF]], 5, [])


async def test_files_count_towards_the_context_and_a_budget(world, serve):
    pages = [Attachment(b"%d " % n * 30_000, "text/plain", f"{n}.txt") for n in range(3)]

    @tool(effect="read")
    def page(n: int) -> Attachment:
        return pages[n]

    def until_the_last(heard):
        n = pages.index(heard[-1][0]) + 1 if len(heard) > 1 else 0
        return call("page", n=n) if n < len(pages) else "ok"

    model = ScriptedModel([until_the_last] * 4)
    reader = Agent("reader", model=model, tools=[page], limits=Limits(max_context_tokens=15_000))
    thrifty = Agent("thrifty", model=ScriptedModel(["ok"]), run_budget=Budget(tokens=10_000))
    async with serve(reader, thrifty):
        assert await world.run("reader", ["Read", PNG]) == "ok"
        assert await world.run("thrifty", PNG) == "ok"
        await world.parked("limit_reached", "thrifty", PDF)
    assert [x[-1] for x in model.heard if isinstance(x, list)] == [PNG, pages[-1]]
    assert thrifty.model.requests == 1
