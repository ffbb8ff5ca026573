"""What stands before the routes: the address, the tokens file, browsers, and bodies."""

import asyncio
import json
import re
import signal

import httpx2
import pytest

from interlock.console import gate
from interlock.console.server import listen
from interlock.console.tokens import add_token, find, local_caller, read_tokens
from interlock.errors import InterlockError
from tests.support.api import served
from tests.support.pages import blocks
from tests.support.processes import Process

BULK = "/api/dead-letters/retry"
JSON = {"Content-Type": "application/json"}


async def test_other_sites_cannot_make_a_browser_act(world):
    async with served(world.client) as api:
        port = api.url.rpartition(":")[2]
        rebound = f"other.example:{port}"
        cases = [
            ({}, 200),
            ({"Origin": api.url, "Sec-Fetch-Site": "same-origin"}, 200),
            ({"Origin": f"http://localhost:{port}", "Host": f"localhost:{port}"}, 200),
            ({"Host": f"[::1]:{port}", "Content-Type": "application/JSON; charset=utf-8"}, 200),
            ({"Origin": "https://other.example"}, 403),
            ({"Origin": "null"}, 403),
            ({"Origin": f"{api.url}0"}, 403),
            ({"Sec-Fetch-Site": "cross-site"}, 403),
            ({"Sec-Fetch-Site": "same-site"}, 403),
            ({"Host": rebound, "Origin": f"http://{rebound}"}, 421),
            ({"Host": "127.0.0.1.other.example"}, 421),
            ({"Content-Type": "text/plain"}, 415),
            ({"Content-Type": "application/x-www-form-urlencoded"}, 415),
        ]
        answers = [
            await api.http.post(BULK, content='{"all": true}', headers=JSON | headers)
            for headers, _ in cases
        ]
        assert [answer.status_code for answer in answers] == [status for _, status in cases]
        asks = {"Origin": "https://other.example", "Access-Control-Request-Method": "POST"}
        answers.append(await api.http.options(BULK, headers=asks))
        odd = ("/", "/%00", "/%2e%2e/tokens.py", "/" + "a" * 5000, "/api", "/api/none", BULK)
        answers += [await api.http.get(path) for path in odd]
    for answer in answers:
        assert answer.status_code < 500 and "hashlib" not in answer.text
        assert not [name for name in answer.headers if name.startswith("access-control")]
        policy = answer.headers["content-security-policy"]
        assert "frame-ancestors 'none'" in policy and "script-src 'self';" in policy


async def test_a_bad_body_is_refused_with_its_cause(world, monkeypatch):
    async def chunked():
        for _ in range(17):
            yield b" " * 65536

    full = b'{"all": true}'.ljust(gate.MAX_BODY_BYTES)
    cases = [
        (full, 200, "items"),
        (b'\xef\xbb\xbf{"all": true}\r\n', 200, "items"),
        (full + b" ", 413, "over 1048576 bytes"),
        (chunked(), 413, "over 1048576 bytes"),
        (b"[" * 100_000, 413, "64 levels"),
        (b'{"all": true', 400, "not valid JSON"),
        (b'{"why": "caf\xe9"}', 400, "not valid JSON"),
        (b'{"per_second": 1e999}', 400, "finite"),
        (b'{"limit": ' + b"9" * 5000 + b"}", 400, "digits"),
        (b'{"all": "false"}', 422, "body.all"),
        (b'{"\\ud800": 1}', 422, "body"),
        (b"{}", 422, "or set `all`"),
        (b"", 422, "body"),
    ]
    async with served(world.client) as api:
        for body, status, words in cases:
            answer = await api.http.post(BULK, content=body, headers=JSON)
            assert (answer.status_code, words in answer.text) == (status, True), answer.text
        monkeypatch.setattr(gate, "BODY_TIMEOUT", 0)
        reader, writer = await asyncio.open_connection(*api.url[7:].split(":"))
        writer.write(
            f"POST {BULK} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9\r\n\r\n".encode()
        )
        assert b" 408 " in await reader.readline()
        writer.close()


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "0"])
def test_only_loopback_is_served_without_tokens(host):
    with pytest.raises(InterlockError, match="--tokens"):
        listen(host, 0, local_caller())


def test_a_port_in_use_is_explained():
    with listen("127.0.0.1", 0, []) as taken, pytest.raises(InterlockError, match="--port"):
        listen("127.0.0.1", taken.getsockname()[1], [])


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.strip().encode(),
        lambda text: re.sub("[0-9a-f]{64}", lambda hash: hash[0].upper(), text).encode(),
    ],
)
def test_a_tokens_file_works_as_editors_save_it(tmp_path, save):
    file = tmp_path / "tokens.toml"
    name = 'Zoë "Z" \\ \x7f🙂'
    first = add_token(file, name=name, roles=["view"], tenant="")
    assert (first not in file.read_text(), file.stat().st_mode & 0o077) == (True, 0)
    file.write_bytes(save(file.read_text()))
    second = add_token(file, name="ops", roles=["operate"], all_tenants=True)
    found = [find(read_tokens(file), secret) for secret in (first, second)]
    assert [(token.name, token.tenant) for token in found] == [(name, ""), ("ops", None)]


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda text: text.replace('tenant = "acme"', ""), "token 1.*either"),
        (lambda text: text.replace("tenant", "tennant"), "token 1.*tennant"),
        (lambda text: text.replace('"view"', '"admin"'), "'deliver' or 'call'"),
        (lambda text: text.replace("0" * 64, "ilk_secret"), "sha256.*not the token"),
        (lambda text: text.replace('"shop"', "“shop”"), "TOML.*line 2"),
        (lambda text: text.replace("[[token]]", "[token]"), r"\[\[token\]\]"),
        (lambda text: text + text, "same sha256"),
        (lambda text: text.encode("utf-16"), "Save it as UTF-8"),
        (lambda text: "# none yet", "--add-token"),
    ],
)
def test_a_wrong_tokens_file_is_explained(tmp_path, spoil, words):
    [sample] = blocks("operate/api", "toml")
    file, spoiled = tmp_path / "tokens.toml", spoil(sample)
    file.write_bytes(spoiled if isinstance(spoiled, bytes) else spoiled.encode())
    with pytest.raises(InterlockError, match=words) as error:
        read_tokens(file)
    assert "ilk_secret" not in str(error.value)


@pytest.mark.slow
async def test_serve_takes_a_token_that_it_made_and_stops_with_a_stream_open(world, tmp_path):
    file = ("--tokens", tmp_path / "tokens.toml")
    made = await world.cli("serve", *file, "--add-token", "ada", "--role", "view", "--tenant", "a")
    arguments = ("-m", "interlock", "serve", *file, "--port", "0", "--json")
    with Process(*arguments, env=world.env, log=tmp_path / "log") as server:
        await asyncio.to_thread(server.wait_for, '"url"')
        url = json.loads(server.log.read_text().splitlines()[-1])["url"]
        headers = {"Authorization": f"Bearer {made.stdout.strip()}"}
        async with httpx2.AsyncClient(base_url=url, timeout=45, trust_env=False) as http:
            assert (await http.get("/api/me")).status_code == 401
            assert (await http.get("/api/me", headers=headers)).json()["name"] == "ada"
            async with http.stream("GET", "/api/feed", headers=headers) as stream:
                server.send_signal(signal.SIGTERM)
                assert (await stream.aread()).startswith(b"id: ")
        assert await asyncio.to_thread(server.wait, 60) == 0
    assert "Traceback" not in server.log.read_text()
