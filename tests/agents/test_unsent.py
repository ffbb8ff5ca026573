"""A refused connection clears a write only if the tool had done nothing else."""

import asyncio
import contextvars
import csv
import functools
import gc
import logging
import os
import queue
import socket
import sqlite3
import ssl
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import aiohttp
import grpc
import httpx
import pytest
import requests
import trustme
import urllib3
from pydantic import TypeAdapter

from interlock import Unavailable
from interlock.agents.failures import unsent
from interlock.agents.failures.classification import classify
from interlock.agents.failures.unsent import watched
from tests.support.sdks import SDKS, Target, error_of, refunds, refusing


@pytest.fixture
def nowhere():
    with refusing() as url:
        yield url


@pytest.fixture
def target():
    with Target() as target:
        yield target


async def cleared(function, *arguments):
    error = await error_of(watched(function), *arguments)
    assert isinstance(error, Unavailable) or classify(error).kind == "not_sent", repr(error)
    assert sys.getprofile() is None
    return isinstance(error, Unavailable)


async def cleared_after(action, nowhere):
    def blocking():
        action()
        SDKS["urllib"](nowhere)

    async def awaiting():
        await action()
        await SDKS["aiohttp"](nowhere)

    return await cleared(awaiting if asyncio.iscoroutinefunction(action) else blocking)


@pytest.mark.parametrize("sdk", SDKS)
async def test_the_only_request_was_refused(sdk, nowhere):
    assert await cleared(SDKS[sdk], nowhere)
    assert await cleared(SDKS[sdk], nowhere.replace("127.0.0.1", "localhost"))
    assert await cleared(SDKS[sdk], nowhere.replace("http", "https"))


async def test_collecting_the_garbage_of_other_code_is_no_effect(nowhere):
    class Pooled:
        def __del__(self):
            pool.put("given back")

    pool, held = queue.Queue(), [Pooled()]
    held[0].cycle = held[0]
    assert await cleared_after(lambda: (held.clear(), gc.collect()), nowhere)
    assert pool.get_nowait() == "given back"


async def test_what_another_library_does_at_a_collection_is_no_effect(nowhere):
    phases = queue.SimpleQueue()
    gc.callbacks.append(note := lambda phase, _: phases.put(phase))
    try:
        assert await cleared_after(gc.collect, nowhere)
    finally:
        gc.callbacks.remove(note)
    assert [phases.get(), phases.get()] == ["start", "stop"]


async def test_ordinary_work_is_no_effect(nowhere, tmp_path):
    (settings := tmp_path / "settings").write_text("[1]")

    def prepare():
        TypeAdapter(list[int]).validate_json(settings.read_text())
        logging.getLogger("app").warning("Paying.")
        print("Paying.")

    async def wait():
        await asyncio.wait_for(asyncio.gather(asyncio.sleep(0.001), asyncio.sleep(0)), 30)

    assert await cleared_after(prepare, nowhere)
    assert await cleared_after(wait, nowhere)


async def test_calls_that_share_a_loop_and_a_client_are_told_apart(target, nowhere):
    turn = asyncio.Semaphore(3)

    async def pay(first):
        async with turn:
            if first:
                await http.post(target.url)
            await http.post(nowhere)

    limits = httpx.Limits(max_connections=2)
    async with httpx.AsyncClient(verify=False, limits=limits) as http:
        errors = await asyncio.gather(*(error_of(watched(pay), n % 2) for n in range(10)))
    assert [type(error) for error in errors] == [Unavailable, httpx.ConnectError] * 5
    assert (len(target.posts), sys.getprofile()) == (5, None)


@pytest.mark.parametrize("sdk", SDKS)
async def test_a_second_request_was_refused(sdk, target, nowhere):
    async def awaiting():
        await SDKS[sdk](target.url)

    first = awaiting if asyncio.iscoroutinefunction(SDKS[sdk]) else lambda: SDKS[sdk](target.url)
    assert not await cleared_after(first, nowhere)
    assert len(target.posts) == 1


@pytest.mark.parametrize("tls", [False, True], ids=["http", "https"])
async def test_the_first_request_used_a_pooled_connection(nowhere, tls):
    target, trust = Target(), ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    target.keep_alive = True
    if tls:
        authority, target.tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(target.tls)
        authority.configure_trust(trust)
    with target:
        for client in (httpx.Client(verify=trust), urllib3.PoolManager(ssl_context=trust)):
            pay = functools.partial(client.request, "POST", target.url)
            with client:
                pay()
                assert not await cleared_after(pay, nowhere)
        connector = aiohttp.TCPConnector(ssl=trust)
        for client in (httpx.AsyncClient(verify=trust), aiohttp.ClientSession(connector=connector)):

            async def pay(client=client):
                await client.post(target.url)

            async with client:
                await pay()
                assert not await cleared_after(pay, nowhere)
    assert len(target.posts) == 8


@pytest.mark.parametrize("sdk", ["requests", "urllib", "aiohttp", "stripe"])
async def test_a_redirect_led_to_a_dead_host(sdk, target, nowhere):
    target.answers = [(303, {"Location": nowhere})]
    assert not await cleared(SDKS[sdk], target.url)
    assert len(target.posts) == 1


async def test_the_first_try_landed_and_the_sdks_retry_was_refused():
    with socket.create_server(("127.0.0.1", 0)) as listener, ThreadPoolExecutor() as pool:

        def read_and_stop():
            with listener.accept()[0] as connection:
                listener.close()
                return connection.recv(4)

        received = pool.submit(read_and_stop)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        assert not await cleared(refunds(url, retries=1).create, {"charge": "ch_1"})
    assert received.result() == b"POST"


async def test_effects_that_are_no_request(target, nowhere, tmp_path):
    jobs, ready = queue.Queue(), threading.Event()
    with (
        closing(sqlite3.connect(tmp_path / "db", check_same_thread=False)) as db,
        (tmp_path / "payments").open("w") as file,
        ThreadPoolExecutor(1) as pool,
        grpc.insecure_channel(nowhere.removeprefix("http://")) as channel,
    ):
        pool.submit(int).result()
        rows, pay = csv.writer(file), channel.unary_unary("/Bank/Pay")

        def through_grpc():
            with suppress(grpc.RpcError):
                pay(b"")

        actions = {
            "sqlite": lambda: db.execute("CREATE TABLE paid (id)"),
            "a new file": lambda: (tmp_path / "order").write_text("paid"),
            "a rename": lambda: (tmp_path / "order").rename(tmp_path / "paid"),
            "an open file": lambda: file.write("paid"),
            "print": lambda: print("paid", file=file),
            "csv": lambda: rows.writerow(["paid"]),
            "a subprocess": lambda: subprocess.run(["true"]),
            "a shell": lambda: os.system("true"),
            "a thread": lambda: threading.Thread(target=int).start(),
            "a pool": lambda: pool.submit(requests.post, target.url).result(),
            "a queue": lambda: jobs.put("pay"),
            "an event": lambda: ready.set(),
            "a native driver": through_grpc,
        }
        assert [name for name in actions if await cleared_after(actions[name], nowhere)] == []


async def test_work_that_is_left_to_another_task(nowhere):
    loop = asyncio.get_running_loop()
    jobs, later, asked = asyncio.Queue(), asyncio.Event(), loop.create_future()
    others = [asyncio.ensure_future(asyncio.wait([asked]))]
    await asyncio.sleep(0)

    async def leave(action):
        action()
        await SDKS["aiohttp"](nowhere)

    actions = {
        "a queue": lambda: jobs.put_nowait("pay"),
        "a future": lambda: asked.set_result("pay"),
        "an unfinished task": lambda: others.append(asyncio.create_task(later.wait())),
        "another context": lambda: loop.call_soon(int, context=contextvars.Context()),
        "a timer": lambda: loop.call_later(3600, lambda: None),
        "a thread": lambda: loop.run_in_executor(None, int),
    }
    found = [name for name in actions if await cleared(leave, actions[name])]
    later.set()
    await asyncio.gather(*others)
    assert found == []


async def test_what_was_not_watched_to_the_end_is_not_cleared(nowhere, monkeypatch):
    def by_hand():
        raise ConnectionRefusedError

    assert not await cleared(by_hand)
    assert not await cleared_after(lambda: sys.setprofile(None), nowhere)
    sys.setprofile(profiler := lambda *_: None)
    try:
        with pytest.raises(requests.ConnectionError):
            watched(SDKS["requests"])(nowhere)
        assert sys.getprofile() is profiler
    finally:
        sys.setprofile(None)
    monkeypatch.setattr(unsent, "MAX_CALLS", 10)
    assert not await cleared(SDKS["requests"], nowhere)
