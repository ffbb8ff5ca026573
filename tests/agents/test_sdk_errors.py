"""Tools on real SDKs, judged by what their targets counted."""

import asyncio
from contextlib import ExitStack

import aiohttp
import asyncpg
import httpx
import psycopg
import pytest
import requests
import sqlalchemy
from werkzeug.test import Client as WsgiClient

from interlock import Retry, check_response, tool
from interlock.agents.failures.classification import classify
from interlock.agents.failures.unsent import watched
from interlock.testing import call
from tests.support.http import DROP, Server
from tests.support.payments import agent
from tests.support.sdks import SDKS, Target, aws, error_of, refunds, refusing

UNKNOWN = "outcome_unknown"
SEE_OTHER = (303, {"Location": "/receipt"})


async def outcomes(world, serve, pay, cases):
    def script(case):
        return [call("pay", case=case), lambda heard: "feedback" if "error" in heard[-1] else "ok"]

    async with serve(agent(script, pay)):
        ids = [await world.start("agent", case) for case in cases]
        runs = [await world.wait(id) for id in ids]
    return {case: run.reason or run.output for case, run in zip(cases, runs, strict=True)}


async def test_a_write_is_not_paid_again_for_another_requests_refusal(world, serve):
    # What the target answers -> how the run ends, and how many payment requests there were.
    table = {
        "own 429": ([429], ("ok", 2)),
        "own 402": ([402], ("feedback", 1)),
        "303, 429": ([SEE_OTHER, 429], (UNKNOWN, 1)),
        "303, 404": ([SEE_OTHER, 404], (UNKNOWN, 1)),
        "499": ([499], (UNKNOWN, 1)),
        "429 for the receipt": ([200, 429], (UNKNOWN, 1)),
    }

    @tool
    def pay(case: str) -> dict:
        check_response(requests.post(targets[case].url, json={}))
        check_response(receipt := requests.get(targets[case].url))
        return receipt.json()

    with ExitStack() as servers:
        targets = {case: servers.enter_context(Target(*row[0])) for case, row in table.items()}
        ended = await outcomes(world, serve, pay, table)
    found = {case: (ended[case], len(targets[case].posts)) for case in table}
    assert found == {case: row[1] for case, row in table.items()}


async def test_an_idempotent_stripe_refund_is_retried_with_its_key(world, serve):
    @tool(effect="idempotent", retry=Retry(max_attempts=5))
    def pay(ctx, case: str) -> str:
        options = {"idempotency_key": ctx.idempotency_key}
        return refunds(stripe.url).create({"charge": case}, options).id

    with Target(429, DROP, 503) as stripe:
        assert await outcomes(world, serve, pay, ["ch_1"]) == {"ch_1": "ok"}
    assert (len(stripe.posts), len(set(stripe.posts))) == (4, 1)


@pytest.mark.parametrize("asynchronous", [False, True], ids=["sync", "async"])
async def test_a_plain_write_that_is_refused_a_connection(world, serve, asynchronous):
    def urls(ctx, case):
        if case == "only request":
            return [nowhere if ctx.attempt == 1 else targets[case].url]
        return [targets[case].url, nowhere] if case == "second request" else [targets[case].url]

    def blocking(ctx, case: str) -> str:
        return [requests.post(url).text for url in urls(ctx, case)][-1]

    async def awaiting(ctx, case: str) -> str:
        async with httpx.AsyncClient(follow_redirects=True, verify=False) as http:
            return [(await http.post(url)).text for url in urls(ctx, case)][-1]

    pay = tool(awaiting if asynchronous else blocking, name="pay")
    with refusing() as nowhere, Target() as only, Target() as second, Target() as redirected:
        redirected.answers = [(303, {"Location": nowhere})]
        targets = {"only request": only, "second request": second, "redirect": redirected}
        ended = await outcomes(world, serve, pay, targets)
    assert ended == {"only request": "ok", "second request": UNKNOWN, "redirect": UNKNOWN}
    assert [len(target.posts) for target in targets.values()] == [1, 1, 1]


class Moto(Server):
    """moto, behind a front that throttles the next `throttle` requests as SQS does."""

    throttle = 0

    def __init__(self):
        from moto.server import create_backend_app  # slow to import

        self._app = create_backend_app("sqs")

    def handle(self, method, path, headers, body):
        if self.throttle:
            self.throttle -= 1
            return 400, {"__type": "com.amazonaws.sqs#RequestThrottled"}
        reply = WsgiClient(self._app).open(path, method=method, headers=headers.items(), data=body)
        return reply.status_code, reply.data


@pytest.mark.slow
async def test_boto3_is_retried_when_it_is_throttled(world, serve):
    @tool(effect="idempotent")
    def pay(ctx, case: str) -> str:
        once = {"MessageGroupId": case, "MessageDeduplicationId": ctx.idempotency_key}
        return sqs.send_message(QueueUrl=url, MessageBody=case, **once)["MessageId"]

    with Moto() as moto:
        sqs = aws("sqs", moto.url)
        missing = await error_of(lambda: sqs.get_queue_url(QueueName="refunds.fifo"))
        queue = sqs.create_queue(QueueName="refunds.fifo", Attributes={"FifoQueue": "true"})
        url, moto.throttle = queue["QueueUrl"], 2
        assert await outcomes(world, serve, pay, ["A1"]) == {"A1": "ok"}
        sent = sqs.receive_message(QueueUrl=url, MaxNumberOfMessages=10)["Messages"]
    assert (moto.throttle, [message["Body"] for message in sent]) == (0, ["A1"])
    assert classify(missing).kind == "rejected"


def through_psycopg(url, statement):
    with psycopg.connect(url) as db:
        db.execute(statement)


async def through_asyncpg(url, statement):
    db = await asyncpg.connect(url)
    try:
        await db.execute(statement)
    finally:
        await db.close()


def through_sqlalchemy(url, statement):
    url = sqlalchemy.make_url(url).set(drivername="postgresql+psycopg")
    with sqlalchemy.create_engine(url, poolclass=sqlalchemy.NullPool).begin() as db:
        db.exec_driver_sql(statement)


@pytest.mark.parametrize("driver", [through_psycopg, through_asyncpg, through_sqlalchemy])
async def test_a_postgres_driver(interlock_stack, driver):
    url = interlock_stack.database_url
    table = {
        "SELECT 'x'::int": "rejected",
        "CREATE TEMP TABLE t (id int UNIQUE); INSERT INTO t VALUES (1), (1)": "rejected",
        "DO $$ BEGIN RAISE serialization_failure; END $$": "transient",
        "SET TRANSACTION READ ONLY; CREATE TABLE t ()": "transient",
        "SELECT pg_terminate_backend(pg_backend_pid())": "transient",
        "SELECT typo": "unknown",
    }
    assert {sql: classify(await error_of(driver, url, sql)).kind for sql in table} == table
    no_database = sqlalchemy.make_url(url).set(database="typo").render_as_string(False)
    assert classify(await error_of(driver, no_database, "")).kind == "unknown"
    with refusing() as nowhere:
        refused = await error_of(watched(driver), nowhere.replace("http", "postgresql"), "")
    assert str(refused).startswith("Nothing was sent.")


async def test_a_statement_on_an_open_connection_is_an_effect(interlock_stack):
    def blocking():
        sync.execute("SELECT 1")
        SDKS["requests"](nowhere)

    async def awaiting(db):
        await db.execute("SELECT 1")
        await SDKS["aiohttp"](nowhere)

    url = interlock_stack.database_url
    others = [await psycopg.AsyncConnection.connect(url), await asyncpg.connect(url)]
    with psycopg.connect(url) as sync, refusing() as nowhere:
        errors = [await error_of(watched(blocking))]
        errors += [await error_of(watched(awaiting), db) for db in others]
    await asyncio.gather(*(db.close() for db in others))
    assert [classify(error).kind for error in errors] == ["not_sent"] * 3  # and so not cleared


async def test_a_refusal_does_not_vouch_for_a_request_of_another_task_or_thread(
    world, serve, ledger
):
    def post(case, status):
        check_response(requests.post(f"{ledger.url}/pay", json={"case": case, "status": status}))

    @tool
    async def pay(case: str) -> str:
        how, status = case.split()
        if how == "pool":  # whose threads have no context
            for each in (None, int(status)):
                await asyncio.get_running_loop().run_in_executor(None, post, case, each)
        refused = await asyncio.gather(
            asyncio.to_thread(post, case, int(status)), return_exceptions=True
        )
        await asyncio.to_thread(post, case, None)
        raise refused[0]

    ledger.fault = lambda body: body["status"]
    cases = ["pool 429", "pool 402", "tasks 429", "tasks 402"]
    assert await outcomes(world, serve, pay, cases) == dict.fromkeys(cases, UNKNOWN)
    assert sorted(payment["case"] for payment in ledger.payments) == sorted(cases)


async def test_aiohttps_own_second_request_does_not_vouch_for_its_first(world, serve):
    class Subscriptions(Server):
        keep_alive, cancelled = True, 0

        def handle(self, method, *_):
            if method == "GET" or self.cancelled:
                return 200 if method == "GET" else 404, {}
            self.cancelled += 1
            return DROP

    @tool
    async def pay(case: str) -> None:
        async with aiohttp.ClientSession() as session:
            await (await session.get(target.url)).read()
            check_response(await session.delete(target.url))

    with Subscriptions() as target:
        assert await outcomes(world, serve, pay, ["cancel"]) == {"cancel": UNKNOWN}
    assert target.cancelled == 1
