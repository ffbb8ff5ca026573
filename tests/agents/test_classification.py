"""What the errors and responses of real SDKs prove."""

import asyncio
import smtplib
import sqlite3
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import grpc
import httpx
import pytest
import redis
import requests
import sqlalchemy
import tenacity
import urllib3
from google.api_core import exceptions as google
from google.api_core import grpc_helpers
from requests.adapters import HTTPAdapter

from interlock import DefinitionError, ToolError, Unavailable, check_response
from interlock.agents.failures import classification
from interlock.agents.failures.attempt_errors import from_tool
from interlock.agents.failures.classification import classify, classify_error
from interlock.agents.failures.http import one_attempt
from tests.support.http import DROP
from tests.support.pages import run_block
from tests.support.sdks import SDKS, Target, aiohttp_post, aws, error_of, refunds, refusing

SEE_OTHER = (303, {"Location": "/receipt"})


def facts(error):
    failure = classify(error)
    return failure.kind, failure.status, failure.retry_after


@pytest.mark.parametrize("sdk", SDKS)
async def test_an_http_sdk(sdk):
    table = [
        ((429, {"Retry-After": "7"}), ("transient", 429, 7)),
        (503, ("transient", 503, None)),
        (499, ("transient", 499, None)),
        (DROP, ("transient", None, None)),
        (404, ("rejected", 404, None)),
        (401, ("unknown", 401, None)),
    ]
    with Target(*(answer for answer, _ in table)) as target, refusing() as nowhere:
        found = [facts(await error_of(SDKS[sdk], target.url)) for _ in table]
        refused = await error_of(SDKS[sdk], nowhere)
    assert found == [expected for _, expected in table]
    assert classify(refused).kind == "not_sent"
    assert from_tool(refused).ending == "transient"  # which leaves a write in doubt


@pytest.mark.parametrize(
    ("status", "advice", "kind"),
    [
        (400, "true", "transient"),
        (400, "false", "rejected"),
        (500, "false", "unknown"),
        (429, "false", "transient"),
    ],
)
async def test_stripe_says_whether_to_retry(status, advice, kind):
    with Target((status, {"Stripe-Should-Retry": advice})) as target:
        assert classify(await error_of(SDKS["stripe"], target.url)).kind == kind


@pytest.mark.parametrize(
    ("code", "kind"),
    [
        ("ThrottlingException", "transient"),
        ("ProvisionedThroughputExceededException", "transient"),
        ("ConditionalCheckFailedException", "rejected"),
        ("ExpiredTokenException", "unknown"),
    ],
)
async def test_aws_errors_share_the_status_400(code, kind):
    with Target() as target:
        target.handle = lambda *_: (400, {"__type": f"com.amazonaws.dynamodb.v20120810#{code}"})
        error = await error_of(aws("dynamodb", target.url).list_tables)
    assert facts(error) == (kind, 400, None)


async def test_grpc_and_googles_wrapper():
    table = {
        "UNAVAILABLE": ("transient", 503),
        "RESOURCE_EXHAUSTED": ("transient", 429),
        "ABORTED": ("transient", 409),
        "ALREADY_EXISTS": ("rejected", 409),
        "NOT_FOUND": ("rejected", 404),
        "UNAUTHENTICATED": ("unknown", 401),
        "DATA_LOSS": ("unknown", None),
    }
    fail = grpc.unary_unary_rpc_method_handler(
        lambda code, context: context.abort(grpc.StatusCode[code.decode()], "No.")
    )
    handler = grpc.method_handlers_generic_handler("Bank", {"Pay": fail})
    server = grpc.server(ThreadPoolExecutor(1), [handler])
    address = f"127.0.0.1:{server.add_insecure_port('127.0.0.1:0')}"
    server.start()

    async def awaited(code):
        async with grpc.aio.insecure_channel(address) as channel:
            await channel.unary_unary("/Bank/Pay")(code)

    try:
        with grpc.insecure_channel(address) as channel:
            pay = channel.unary_unary("/Bank/Pay")
            for client in (pay, awaited, grpc_helpers.wrap_errors(pay)):
                found = {code: facts(await error_of(client, code.encode()))[:2] for code in table}
                assert found == table
    finally:
        server.stop(None).wait()


def test_google_over_http():
    with Target((429, {"Retry-After": "7"}), 404) as target:
        errors = [google.from_http_response(requests.post(target.url)) for _ in range(2)]
    assert [facts(error) for error in errors] == [("transient", 429, 7), ("rejected", 404, None)]
    assert classify(google.RetryError("Timeout exceeded", errors[0])).retryable


def test_sqlite_and_sqlalchemy(tmp_path):
    def kind_of(execute, statement):
        with pytest.raises((sqlite3.Error, sqlalchemy.exc.DBAPIError)) as raised:
            execute(statement)
        return classify(raised.value).kind

    url = f"sqlite:///{tmp_path}/db?timeout=0"
    engine = sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool)
    with closing(sqlite3.connect(tmp_path / "db")) as db, engine.connect() as other:
        db.execute("CREATE TABLE paid (id UNIQUE)").execute("INSERT INTO paid VALUES (1)")
        assert kind_of(db.execute, "INSERT INTO paid VALUES (1)") == "rejected"
        assert kind_of(db.execute, "SELECT typo") == "unknown"
        assert kind_of(other.exec_driver_sql, "INSERT INTO paid VALUES (2)") == "transient"


async def test_redis():
    with refusing() as nowhere:
        client = redis.Redis.from_url(nowhere.replace("http", "redis"), retry=None)
        assert classify(await error_of(client.incr, "paid")).kind == "not_sent"
    errors = [redis.BusyLoadingError(), redis.AuthenticationError(), redis.ResponseError()]
    assert [classify(error).kind for error in errors] == ["transient", "unknown", "unknown"]


def fail_with(status):
    httpx.Response(status, request=httpx.Request("POST", "http://127.0.0.1")).raise_for_status()


def explicitly(status):
    try:
        fail_with(status)
    except httpx.HTTPError as error:
        raise RuntimeError("The bank failed.") from error


def implicitly(status):
    try:
        fail_with(status)
    except httpx.HTTPError:
        raise RuntimeError("The bank failed.")  # noqa: B904


def hidden(status):
    try:
        fail_with(status)
    except httpx.HTTPError:
        raise RuntimeError("Paid in part.") from None


def with_a_bug_in_the_handler(status):
    try:
        fail_with(status)
    except httpx.HTTPError as error:
        error.response.headers["missing"]


def with_a_failing_fallback(status):
    def fallback():
        raise RuntimeError("Something else.")

    try:
        fail_with(status)
    except httpx.HTTPError:
        fallback()


async def in_a_task_group(status):
    async with asyncio.TaskGroup() as tasks:
        tasks.create_task(asyncio.to_thread(explicitly, status))


@pytest.mark.parametrize(
    ("wrapper", "kinds"),
    [
        (explicitly, "transient rejected"),
        (implicitly, "transient rejected"),
        (in_a_task_group, "transient rejected"),
        (tenacity.retry(stop=tenacity.stop_after_attempt(2))(fail_with), "transient rejected"),
        (with_a_failing_fallback, "transient unknown"),
        (with_a_bug_in_the_handler, "unknown unknown"),
        (hidden, "unknown unknown"),
    ],
)
async def test_wrapped_errors(wrapper, kinds):
    assert [classify(await error_of(wrapper, code)).kind for code in (503, 404)] == kinds.split()


def test_a_group_proves_what_all_its_members_do():
    def group(*errors):
        return facts(ExceptionGroup("", errors))

    slow, slower = Unavailable(retry_after=1), Unavailable(retry_after=9)
    assert group(ConnectionRefusedError(), slow, slower) == ("transient", None, 9)
    assert group(TimeoutError(), KeyError()) == ("unknown", None, None)
    assert group(TimeoutError(), ToolError()) == ("unknown", None, None)


@pytest.mark.parametrize(
    ("refusal", "ending"), [(ToolError("No."), "broken"), (Unavailable(), "transient")]
)
def test_a_wrapped_refusal_does_not_vouch_for_the_call(refusal, ending):
    wrapper = RuntimeError("The second payment failed.")
    wrapper.__cause__ = refusal
    assert {from_tool(each).ending for each in (wrapper, ExceptionGroup("", [refusal]))} == {ending}


def test_odd_errors_are_unknown():
    class Lazy(Exception):
        response = property(lambda self: 1 / 0)

    circular = RuntimeError()
    circular.__cause__ = circular
    odd = [Lazy(), circular, grpc.RpcError(), sqlite3.OperationalError("by hand")]
    assert {from_tool(error).ending for error in odd} == {"broken"}


class BankError(Exception):
    retry_after = 3


@pytest.mark.parametrize(
    ("answer", "of_a_read", "of_a_write"),
    [
        ("transient", "transient", "transient"),
        ("not_sent", "transient", "transient"),
        ("rejected", "rejected", "broken"),
        (429, "transient", "transient"),
        (404, "client_error", "client_error"),
        (Unavailable(retry_after=3), "unavailable", "unavailable"),
        (ToolError("Declined."), "rejected", "rejected"),
        (None, "broken", "broken"),
    ],
)
def test_a_user_teaches_it_another_sdk(monkeypatch, answer, of_a_read, of_a_write):
    monkeypatch.setattr(classification, "_classifiers", {})
    classify_error(BankError)(lambda error: answer)
    error = type("Subclass", (BankError,), {})("the bank's private words")
    read, write = from_tool(error, writes=False), from_tool(error)
    assert (read.ending, write.ending) == (of_a_read, of_a_write)
    assert read.retry_after == (3 if of_a_read in ("transient", "unavailable") else None)
    assert ("private" in read.error["message"]) == (of_a_read != "rejected")


@pytest.mark.parametrize(
    ("classifier", "logged"),
    [(lambda error: error.typo, "raised AttributeError at"), (lambda _: "retry", "Return one of")],
)
def test_a_faulty_classifier_is_logged(monkeypatch, caplog, classifier, logged):
    monkeypatch.setattr(classification, "_classifiers", {})
    classify_error(TimeoutError)(classifier)
    assert classify(TimeoutError()).kind == "unknown"
    assert logged in caplog.text
    with pytest.raises(DefinitionError, match="takes an exception class"):
        classify_error(classifier)


def test_a_classifier_does_not_overrule_the_tool(monkeypatch):
    monkeypatch.setattr(classification, "_classifiers", {})
    classify_error(Exception)(lambda error: "transient")
    assert from_tool(ToolError("No.")).ending == "rejected"


def test_the_docs_teach_it_smtp(monkeypatch):
    monkeypatch.setattr(classification, "_classifiers", {})
    run_block("how-to/errors", 1)
    errors = [smtplib.SMTPDataError(code, b"No.") for code in (451, 550)]
    assert [classify(error).kind for error in errors] == ["transient", "rejected"]


def urllib_post(url, *handlers):
    try:
        return urllib.request.build_opener(*handlers).open(url, b"{}")
    except urllib.error.HTTPError as error:
        return error


def quiet_urllib_post(url):
    class Quiet(urllib.request.HTTPDefaultErrorHandler):
        def http_error_default(self, request, response, *_):
            return response

    return urllib_post(url, Quiet)


POSTS = {
    "httpx": lambda url: httpx.post(url, follow_redirects=True, verify=False),
    "requests": requests.post,
    "aiohttp": lambda url: asyncio.run(aiohttp_post(url)),
    "urllib": urllib_post,
    "urllib that does not raise": quiet_urllib_post,
    "urllib3": lambda url: urllib3.request("POST", url),
}


def checked(response, writes=True):
    with pytest.raises(Exception) as raised:
        check_response(response, "Declined.", unavailable=[503])
    fault = from_tool(raised.value, writes=writes)
    return fault.ending, fault.error["status"]


@pytest.mark.parametrize("client", POSTS)
def test_only_the_writes_own_response_vouches(client):
    def after(*answers, **options):
        target.answers = list(answers)
        return checked(POSTS[client](target.url), **options)

    with Target() as target:
        for status, own, redirected in [
            (429, "unavailable", "transient"),
            (503, "unavailable", "transient"),
            (401, "unavailable", "broken"),
            (404, "rejected", "client_error"),
        ]:
            assert after(status) == (own, status)
            assert after(SEE_OTHER, status) == (redirected, status)
            assert after(SEE_OTHER, status, writes=False) == (own, status)
        for redirect in (301, 302, 307, 308):
            assert after((redirect, {"Location": "/"}), 429)[0] in ("transient", "broken")


def test_a_retry_by_the_client_does_not_vouch():
    session = requests.Session()
    retry = urllib3.Retry(1, allowed_methods=None, status_forcelist=[502])
    session.mount("http://", HTTPAdapter(max_retries=retry))
    with Target(502, 429, DROP, 402) as target:
        assert checked(session.post(target.url)) == ("transient", 429)
        assert checked(session.post(target.url)) == ("client_error", 402)


def test_a_challenge_is_no_earlier_attempt():
    challenge = (401, {"WWW-Authenticate": 'Digest realm="bank", nonce="1", qop="auth"'})
    with Target(challenge, 402) as target:
        response = requests.post(target.url, auth=requests.auth.HTTPDigestAuth("a", "b"))
    assert checked(response) == ("rejected", 402)


@pytest.mark.parametrize("status", [444, 460, 499, 502, 504, 524])
def test_a_proxys_status_vouches_for_nothing(status):
    assert checked(httpx.Response(status)) == ("transient", status)


@pytest.mark.parametrize(
    ("method", "answers", "ending"),
    [
        ("GET", [200], "unavailable"),
        ("POST", [429], "unavailable"),
        ("POST", [200], "transient"),
        ("POST", [502], "transient"),
        ("POST", [SEE_OTHER, 200], "transient"),
        ("POST", [SEE_OTHER, 429], "transient"),
    ],
)
@pytest.mark.parametrize("send", [requests.request, urllib3.request], ids=["requests", "urllib3"])
def test_a_later_response_vouches_only_if_nothing_has_happened(send, method, answers, ending):
    with Target(*answers, 429) as target, one_attempt():
        with suppress(Exception):
            check_response(send(method, target.url))
        assert checked(send("POST", target.url)) == (ending, 429)


async def test_an_sdks_retry_hides_its_first_try():
    """Why no error of an SDK can say that a write had no effect."""
    with Target(DROP, 429) as target:
        error = await error_of(refunds(target.url, retries=1).create, {"charge": "ch_1"})
    assert (len(target.posts), from_tool(error).ending) == (2, "transient")
