"""Postgres fails over to a real standby, and the URL says where both are."""

import asyncio
import re
from urllib.parse import quote

import pytest
from sqlalchemy import make_url, text

from interlock import Client
from interlock.errors import InterlockError, Unreachable
from interlock.journal.database import Journal
from interlock.journal.migrate import migrate
from interlock.journal.url import parameters, parse_url
from tests.support import audit
from tests.support.payments import PAY, agent, paying
from tests.support.standby import Standby
from tests.support.world import until


def port(db):
    return int(db.scalar(text("SHOW port")))


@pytest.mark.slow
async def test_workers_and_clients_follow_a_failover(world, serve, ledger, interlock_stack):
    database = make_url(world.database_url).database
    with Standby(interlock_stack) as standby:
        url = standby.both(database)
        probe, reader = Journal(url, 1), Journal(url, 1)
        socket = f"{quote(str(standby.folder), safe='')}:{standby.port}"
        by_socket = Journal(re.sub("@.*/", f"@{socket}/", url))
        connecting = Client.connect(world.temporal, database_url=url, task_queue=world.task_queue)
        payer = agent([PAY, "paid"], paying(ledger.url, "write"))
        async with await connecting as client, serve(payer, database_url=url):
            assert await client.run("agent", "before") == "paid"
            await probe.check_writable()
            assert await reader.transact(port) != standby.port
            ledger.faults.append("hold")
            during = await client.start("agent", "during")
            await until(ledger.holding.is_set)

            await asyncio.to_thread(standby.fence)
            ledger.release.set()
            with pytest.raises(Unreachable, match=r"read-only.*read-only"):
                await probe.check_writable()
            [journal] = [check for check in await client.doctor() if check.name == "journal"]
            assert (journal.status, "read-only" in journal.detail) == ("failed", True)
            # One host may be a replica, for whoever only reads.
            assert await by_socket.transact(port) == standby.port
            with pytest.raises(Unreachable, match="it is read-only"):
                await by_socket.check_writable()
            with pytest.raises(Unreachable, match="it is read-only"):
                await asyncio.to_thread(migrate, standby.url("postgres"))

            await asyncio.to_thread(standby.promote)
            await probe.check_writable()
            await reader.transact(port)
            assert await reader.transact(port) == standby.port
            assert await client.result(during) == "paid"
            with interlock_stack.outage("postgres"):
                assert await client.run("agent", "after") == "paid"
                assert len(set(await client.migrate())) == 1
        assert len(ledger.requests) == 3
        assert audit.flaws(standby.url(database)) == {}
        for journal in (probe, reader, by_socket):
            await journal.close()


@pytest.mark.parametrize(
    ("url", "wanted"),
    [
        ("postgres://u:p@a/d", {"host": "a", "connect_timeout": "4", "target_session_attrs": None}),
        (
            "postgresql://a:1,[::1]:2,c/d",
            {"host": "a,::1,c", "port": "1,2,", "target_session_attrs": "read-write"},
        ),
        (
            "postgresql://a,b/d?connect_timeout=30&target_session_attrs=primary&keepalives_idle=1",
            {"connect_timeout": "30", "target_session_attrs": "primary", "keepalives_idle": "1"},
        ),
        ("postgresql:///d?host=a,b&port=7", {"host": "a,b", "port": "7"}),
        ("postgresql://%2Frun%2Fpg/d", {"host": "/run/pg"}),
        ("postgresql:///d?host=/run/pg", {"host": "/run/pg"}),
        ("postgresql://", {"host": None, "connect_timeout": "4"}),
        ("postgresql://a:1/d?user=u@x&password=a+b", {"user": "u@x", "password": "a+b"}),
        ("postgresql://a/d?ssl=true", {"sslmode": "require"}),
        ("postgresql://?service=s", {"service": "s", "connect_timeout": None}),
        ("host=a,b dbname=d password='x y'", {"host": "a,b", "password": "x y"}),
        # As SQLAlchemy spells them.
        ("postgresql+psycopg://u:p@a:1/d?connect_timeout=30", {"connect_timeout": "30"}),
        ("postgresql://u:a/b%c@h/d", {"password": "a/b%c", "host": "h"}),
        ("postgresql://u:12/b@h/d", {"password": "12/b", "host": "h"}),
        ("postgresql://u@/d?host=a:1&host=b:2", {"host": "a,b", "port": "1,2"}),
        ("postgresql://a/d?options=-c+x%3D1+-c+y%3D2", {"options": "-c x=1 -c y=2"}),
    ],
)
def test_a_url_keeps_its_parameters(url, wanted):
    found = parameters(parse_url(url))
    assert {name: found.get(name) for name in wanted} == wanted


def test_libpqs_variables_come_before_our_defaults(monkeypatch):
    monkeypatch.setenv("PGCONNECT_TIMEOUT", "30")
    monkeypatch.setenv("PGHOST", "a,b")
    found = parameters(parse_url("postgresql:///d"))
    assert (found["connect_timeout"], found["target_session_attrs"]) == ("30", "read-write")


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("postgresql://u:s3cret@a/d?timeout=1", '"timeout"'),
        ("postgresql://u:s3cret@a:1,b:2/d?timeout=1", '"timeout"'),
        ("postgresql://u:s3cret@a/d?connect_timeout=soon", "bad value for connect_timeout"),
        ("postgresql://u:s3cret@a:port/d", "must look like"),
        ("postgresql://u:s3cret@[::1/d", "must look like"),
        ("s3cret", "must look like"),
    ],
)
def test_a_bad_url_is_explained_without_its_password(url, words):
    with pytest.raises(InterlockError, match=words) as refused:
        parse_url(url)
    assert "s3cret" not in str(refused.value)
