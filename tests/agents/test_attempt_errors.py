"""Reading exceptions: those of real HTTP clients, and the secrets in them."""

import urllib.request
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import httpx
import httpx2
import pytest
import requests

from interlock import check_response
from interlock.agents.failures.attempt_errors import from_tool
from interlock.masking.redaction import redact

CLIENTS = {
    "httpx": lambda url: httpx.post(url, content=b"{}", timeout=1).raise_for_status(),
    "httpx2": lambda url: httpx2.post(url, content=b"{}", timeout=1).raise_for_status(),
    "requests": lambda url: requests.post(url, b"{}", timeout=1).raise_for_status(),
    "urllib": lambda url: urllib.request.urlopen(url, b"{}", timeout=1),
}


def fault_of(function, *arguments, **options):
    try:
        function(*arguments, **options)
    except Exception as error:
        return from_tool(error)
    return None


@pytest.mark.parametrize("client", CLIENTS)
def test_http_errors_are_recognised(ledger, client):
    soon = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    ledger.faults += [(429, {"Retry-After": "7"}), (503, {"Retry-After": soon})]
    ledger.faults += [(500, {"Retry-After": "nan"}), "drop", "hold", 422, 403]
    faults = [fault_of(CLIENTS[client], ledger.url) for _ in range(7)]
    assert [fault.ending for fault in faults] == ["transient"] * 5 + ["client_error", "broken"]
    assert (faults[0].retry_after, faults[2].retry_after) == (7, None)
    assert 3000 < faults[1].retry_after <= 3600


@pytest.mark.parametrize(
    ("status", "ending"),
    [
        (200, None),
        (302, "broken"),
        (402, "rejected"),
        (401, "unavailable"),
        (429, "unavailable"),
        (503, "unavailable"),
        (409, "transient"),
        (504, "transient"),
    ],
)
def test_check_response_vouches_only_for_refusals(status, ending):
    fault = fault_of(check_response, httpx.Response(status), unavailable=[503])
    assert (fault and fault.ending) == ending


@pytest.mark.parametrize(
    "text",
    [
        "postgresql://app:S3cr@t9x@db/x",
        "https://api.example/v1?user=1&k=S3crt9x",
        "Authorization: Bearer abc.S3crt9x",
        "{'api_key': 'some S3crt9x'}",
        '{"client_secret":"S3crt9x"}',
        "Illegal header value b'Basic dXNlcjS3crt9x=='",
        "password=S3crt9x host=db",
        "X-Api-Key: S3crt9x",
        "Incorrect API key provided: sk-proj-S3crt9x",
    ],
)
def test_secrets_are_masked(text):
    assert "S3cr" not in redact(text) and "t9x" not in redact(text)


@pytest.mark.parametrize(
    "text", ["Order A1 has no basic economy seats.", "KeyError: 'order_id'", "Bad key: try another"]
)
def test_plain_words_are_left(text, monkeypatch):
    for name in ("PWD", "OLDPWD"):
        monkeypatch.setenv(name, text)
    assert redact(text) == text
