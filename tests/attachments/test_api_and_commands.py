"""Attaching and fetching files over HTTP and on the command line."""

import json

import pytest
from pydantic import BaseModel

from interlock import Attachment, Invalid
from interlock.cli.given import with_files
from interlock.client.given import check_files
from tests.support import api as support
from tests.support.files import PDF, PNG
from tests.support.payments import agent

api = support.api


async def test_an_upload_serves_only_its_sender_and_a_download_is_never_displayed(
    api, world, serve
):
    async def upload(name, data, kind, file_name=""):
        headers = api.headers(name) | {"Content-Type": kind}
        query = {"name": file_name}
        return await api.http.put("/api/attachments", params=query, content=data, headers=headers)

    page = b"<script>alert(1)</script>"
    chat = agent(["One.", "Two."], conversational=True)
    async with serve(chat):
        pdf = (await upload("start", PDF.data, "Application/PDF; x=y", PDF.name)).json()
        html = (await upload("start", page, "text/html", '../"é\r\nSet-Cookie: a.html')).json()
        for name, named in ("globex", pdf), ("acme", pdf), ("start", pdf | {"size": 1}):
            stolen = await api.post(name, "/runs", {"agent": "agent", "input": ["Read", named]})
            assert (stolen.status_code, "not uploaded" in stolen.text) == (422, True)
        started = await api.post("start", "/runs", {"agent": "agent", "input": ["Read", pdf]})
        await world.result(run := started.json()["run_id"])
        for name, status in ("operate", 422), ("start", 200):
            body = {"text": "", "attachments": [html]}
            assert (await api.post(name, "/run/messages", body, run_id=run)).status_code == status
        assert await world.result(run) == "Two."
    assert [chat.model.heard[0], chat.model.heard[1][0].data] == [["Read", PDF], page]

    assert (await api.get("view", "/run/attachments", run_id=run)).json()["items"] == [pdf, html]
    wanted = {"run_id": run, "digest": html["interlock_attachment"]}
    got = await api.get("approve", "/run/attachment", **wanted)
    assert (got.content, got.headers["content-type"]) == (page, "application/octet-stream")
    assert got.headers["x-content-type-options"] == "nosniff"
    assert got.headers["content-disposition"] == (
        "attachment; filename*=UTF-8''.._%22%C3%A9__Set-Cookie%3A%20a.html"
    )
    for name, status in ("globex", 404), ("view", 403):
        assert (await api.get(name, "/run/attachment", **wanted)).status_code == status
    for data, kind, status in [
        (b"", "image/png", 422),
        (b"x", "application/x-www-form-urlencoded", 422),
        (b"x", "pdf", 422),
        (b"\xe9", "text/csv", 422),
        (bytes((20 << 20) + 1), "image/png", 413),
    ]:
        assert (await upload("start", data, kind)).status_code == status


def test_a_file_is_read_as_it_is_or_refused_with_the_reason(tmp_path):
    def attach(name, data=b"x"):
        if data is not None:
            (tmp_path / name).write_bytes(data)
        check_files(files := with_files("", [str(tmp_path / name)]))
        return files[0].name, files[0].media_type

    assert attach("SCAN 1.PDF") == ("SCAN 1.PDF", "application/pdf")
    assert attach("data:a,b#1?.Md", b"\xef\xbb\xbf# A") == ("data:a,b#1?.Md", "text/markdown")
    assert attach("\x1b[2J\udce9\u202e.webp") == ("_[2J__.webp", "image/webp")
    (tmp_path / "folder.pdf").mkdir()
    for name, data, why in [
        ("folder.pdf", None, "Is a directory"),
        ("missing.pdf", None, "No such file"),
        ("empty.pdf", b"", "is empty"),
        ("invoice", b"%PDF", "usual extension"),
        ("invoice.svgz", b"x", "usual extension"),
        ("excel.csv", "a,é".encode("cp1252"), "Save it as UTF-8"),
        ("notepad.txt", "a".encode("utf-16"), "Save it as UTF-8"),
        ("huge.pdf", bytes((20 << 20) + 1), "20 MB for one file"),
    ]:
        with pytest.raises(Invalid, match=why):
            attach(name, data)
    with pytest.raises(Invalid, match="not a media type"):
        Attachment(b"x", "scan.pdf", "application/pdf")


@pytest.mark.slow
async def test_the_commands_attach_list_and_save(world, serve, tmp_path, id):
    class Invoice(BaseModel):
        scan: Attachment

    pdf, png, copy = (tmp_path / name for name in (PDF.name, PNG.name, "copy.pdf"))
    pdf.write_bytes(PDF.data)
    png.write_bytes(PNG.data)
    chat = agent(["One.", "Two."], conversational=True, input_type=Invoice)
    async with serve(chat):
        given = json.dumps({"scan": f"@{pdf}"})
        ran = await world.cli("run", "agent", given, "--id", id, "--attach", pdf, "--attach", png)
        sent = await world.cli("runs", "send", id, "And this", "--attach", png)
    assert (ran.stdout, sent.stdout) == ("One.\n", "Two.\n")
    assert chat.model.heard[0][1:] == [PDF, PNG]
    assert chat.model.heard[1][0] == "And this"
    assert PDF.digest[:12] in (await world.cli("attachments", "list", id)).stdout
    saves = [await world.cli("attachments", "save", id, f.digest[:12], copy) for f in (PDF, PNG)]
    assert ([each.returncode for each in saves], copy.read_bytes()) == ([0, 1], PDF.data)
