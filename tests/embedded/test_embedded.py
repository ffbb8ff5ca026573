"""The embedded stack, with its real servers."""

import asyncio
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import pytest
from temporalio.client import Client
from temporalio.service import RPCError

from interlock.embedded import Stack, ports
from interlock.errors import InterlockError

pytestmark = pytest.mark.slow

USER = """
import sys
from interlock.embedded import Stack
with Stack(sys.argv[1]) as stack:
    print(stack.database_url, flush=True)
    sys.stdin.read()
"""

StartUser = Callable[[Path], subprocess.Popen[str]]


@pytest.fixture(scope="module")
def used_folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    """A stopped stack that holds a row and a workflow, both named "first"."""
    path = tmp_path_factory.mktemp("embedded") / "state"
    with Stack(path) as stack:
        sql(stack.database_url, "CREATE TABLE notes (name text)")
        asyncio.run(write(stack, "first"))
    return path


@pytest.fixture
def folder(used_folder: Path, tmp_path: Path) -> Iterator[Path]:
    """A copy of that folder, with an awkward name, under a parent closed to other users."""
    tmp_path.chmod(0o700)
    path = tmp_path / "my state #1"
    subprocess.run(["cp", "-Rp", used_folder, path], check=True)
    # Without the ports, which tests running in parallel would otherwise race for.
    (path / "stack.json").unlink()
    yield path
    assert tmp_path.stat().st_mode & 0o777 == 0o700
    shutil.rmtree(path, ignore_errors=True)


@pytest.fixture
def start_user() -> Iterator[StartUser]:
    """Starts another process that has the stack open until its input ends."""
    with ExitStack() as users:

        def start(folder: Path) -> subprocess.Popen[str]:
            user = subprocess.Popen(
                [sys.executable, "-c", USER, folder],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                text=True,
                start_new_session=True,
            )
            users.enter_context(user)
            users.callback(user.kill)
            return user

        yield start


def url_from(user: subprocess.Popen[str]) -> str:
    assert user.stdout and user.stderr
    url = user.stdout.readline().strip()
    assert url, user.stderr.read()
    return url


def sql(url: str, statement: str) -> list[object]:
    with psycopg.connect(url, autocommit=True) as connection:
        cursor = connection.execute(statement.encode())
        return [row[0] for row in cursor] if cursor.description else []


async def write(stack: Stack, name: str) -> None:
    sql(stack.database_url, f"INSERT INTO notes VALUES ('{name}')")
    client = await Client.connect(stack.temporal_address)
    await client.start_workflow("Note", id=name, task_queue="notes")


async def holds(stack: Stack, name: str) -> bool:
    client = await Client.connect(stack.temporal_address)
    try:
        await client.get_workflow_handle(name).describe()
    except RPCError:
        return False
    return name in sql(stack.database_url, "SELECT name FROM notes")


def pids(folder: Path) -> dict[str, int]:
    return {path.stem: int(path.read_text()) for path in (folder / "run").glob("*.pid")}


def running(processes: dict[str, int]) -> set[str]:
    """Those that have a live process in their group. Zombies are init's to collect."""
    table = subprocess.check_output(["ps", "-A", "-o", "pgid=", "-o", "stat="], text=True)
    groups = {int(pgid) for pgid, stat in map(str.split, table.splitlines()) if stat[0] != "Z"}
    return {name for name, pid in processes.items() if pid in groups}


def eventually(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def put_on_path(monkeypatch: pytest.MonkeyPatch, programs: Path, name: str, script: str) -> None:
    programs.mkdir(exist_ok=True)
    (programs / name).write_text(f"#!/bin/sh\n{script}\n")
    (programs / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(programs), prepend=os.pathsep)


async def test_serves_privately_and_leaves_nothing_running(
    folder: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setenv("PGDATA", "/meant/for/another/server")
    with Stack(folder, dynamic_config={"limit.maxIDLength": 100}) as stack:
        url = stack.database_url
        assert stack.environ == {
            "TEMPORAL_ADDRESS": stack.temporal_address,
            "INTERLOCK_DATABASE_URL": url,
        }
        assert await holds(stack, "first")
        with pytest.raises(RPCError, match="length exceeds limit"):
            await write(stack, "x" * 101)
        with urllib.request.urlopen(f"{stack.ui_url}/api/v1/namespaces") as page:
            assert b'"default"' in page.read()
        health = [stack.temporal_cli, "operator", "cluster", "health"]
        subprocess.run(health, env=os.environ | stack.environ, check=True)

        sql(url, "CREATE DATABASE another")
        settings = ("listen_addresses", "unix_socket_directories", "fsync", "server_encoding")
        assert [sql(url, f"SHOW {name}")[0] for name in settings] == ["127.0.0.1", "", "on", "UTF8"]
        with pytest.raises(psycopg.OperationalError, match="password authentication failed"):
            psycopg.connect(url, password="wrong")
        assert (folder / "password").stat().st_mode & 0o077 == 0
        assert (folder / ".gitignore").read_text() == "*\n"

        with pytest.raises(InterlockError, match="another dynamic_config"):
            Stack(folder, dynamic_config={"limit.maxIDLength": 200}).open()
        processes = pids(folder)
        assert running(processes) == {"supervisor", "postgres", "temporal"}
    assert not running(processes)
    with pytest.raises(InterlockError, match="not open"):
        _ = stack.database_url


async def test_a_restart_keeps_the_data_and_the_ports_that_are_free(folder: Path) -> None:
    with Stack(folder) as stack:
        environ, ui = stack.environ, urlsplit(stack.ui_url)
        await write(stack, "second")
    with socket.create_server(("127.0.0.1", ui.port)), stack:
        assert stack.environ == environ
        assert stack.ui_url != ui.geturl()
        assert await holds(stack, "second")


@pytest.mark.xdist_group("default ports")
def test_default_ports_come_before_kept_ones_unless_taken() -> None:
    kept = ports.choose({}, defaults=False)
    try:
        socket.create_server(("127.0.0.1", 8233)).close()
        taken = socket.create_server(("127.0.0.1", 7233))
    except OSError:
        pytest.skip("Another Temporal is running on its default ports.")
    with taken:
        assert ports.choose(kept, defaults=True) == kept | {"ui": 8233}
    assert ports.choose(kept, defaults=True) == kept | {"temporal": 7233, "ui": 8233}


async def test_an_outage_crashes_one_server_and_brings_it_back(folder: Path) -> None:
    with Stack(folder) as stack:
        await write(stack, "before")
        with stack.outage("postgres"):
            with pytest.raises(psycopg.OperationalError):
                sql(stack.database_url, "SELECT 1")
            await Client.connect(stack.temporal_address)
            with Stack(folder) as latecomer:
                assert latecomer.environ == stack.environ
        assert "not properly shut down" in (folder / "logs" / "postgres.log").read_text()

        # An exception that leaves the block ends the outage too.
        with pytest.raises(RuntimeError, match="connect"), stack.outage("temporal"):
            assert sql(stack.database_url, "SELECT 1") == [1]
            await Client.connect(stack.temporal_address)
        assert await holds(stack, "before")


def test_users_share_the_servers_until_the_last_is_killed(
    folder: Path, start_user: StartUser
) -> None:
    first, second = start_user(folder), start_user(folder)
    with ThreadPoolExecutor() as threads:
        stacks = list(threads.map(Stack.open, [Stack(folder), Stack(folder)]))
    (url,) = {url_from(first), url_from(second), *(stack.database_url for stack in stacks)}
    processes = pids(folder)

    for stack in stacks:
        stack.close()
    first.kill()
    first.wait()
    assert sql(url, "SELECT name FROM notes") == ["first"]
    assert running(processes) == set(processes)

    second.kill()
    eventually(lambda: not running(processes))


def test_the_servers_outlive_ctrl_c_and_the_pipes_of_their_starter(
    folder: Path, start_user: StartUser
) -> None:
    starter = start_user(folder)
    url = url_from(starter)
    processes = pids(folder)
    with Stack(folder):
        os.killpg(starter.pid, signal.SIGINT)
        starter.communicate(timeout=60)
        assert sql(url, "SELECT 1") == [1]
        assert running(processes) == set(processes)
    assert not running(processes)


async def test_servers_left_by_a_killed_supervisor_are_cleared(folder: Path) -> None:
    def kill_supervisor() -> dict[str, int]:
        processes = pids(folder)
        os.kill(processes["supervisor"], signal.SIGKILL)
        eventually(lambda: running(processes) == {"postgres", "temporal"})
        return processes

    with Stack(folder) as stack:
        environ = stack.environ
        orphans = kill_supervisor()
        with Stack(folder) as successor:
            assert not running(orphans)
            assert successor.environ == environ
            assert await holds(successor, "first")
        orphans = kill_supervisor()
    assert not running(orphans)


def test_an_interrupted_first_start_is_made_again(tmp_path: Path, start_user: StartUser) -> None:
    folder = tmp_path / "new state"
    user = start_user(folder)
    eventually((folder / "temporal" / "temporal.db").exists)
    user.send_signal(signal.SIGINT)
    user.communicate(timeout=60)
    with Stack(folder) as stack:
        sql(stack.database_url, "CREATE TABLE notes (name text)")
        asyncio.run(write(stack, "first"))


def test_deleting_the_folder_stops_the_servers(folder: Path) -> None:
    with Stack(folder):
        processes = pids(folder)
        shutil.rmtree(folder.rename(folder.with_name("deleted")), ignore_errors=True)
        eventually(lambda: not running(processes))


@pytest.mark.parametrize(
    ("file", "message"),
    [
        ("postgres/postgresql.conf", r"(?s)Postgres did not start.*syntax error"),
        ("temporal/temporal.db*", r"(?s)Temporal did not start.*not a database"),
    ],
    ids=["postgres", "temporal"],
)
def test_a_server_that_cannot_start_says_why(folder: Path, file: str, message: str) -> None:
    for path in folder.glob(file):
        path.write_text("!" * 4096)
    with pytest.raises(InterlockError, match=message):
        Stack(folder).open()
    assert not running(pids(folder))


def test_a_folder_of_another_format_is_refused(tmp_path: Path) -> None:
    (tmp_path / "format").write_text("2")
    with pytest.raises(InterlockError, match="has format 2"):
        Stack(tmp_path).open()


@pytest.mark.parametrize("server_version", ["1.31.0", "1.20.0"])
def test_programs_that_do_not_suit_call_for_an_install(
    folder: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, server_version: str
) -> None:
    major = int((folder / "postgres" / "PG_VERSION").read_text())
    programs = tmp_path / "bin"
    put_on_path(monkeypatch, programs, "temporal", f"echo 'temporal (Server {server_version})'")
    put_on_path(monkeypatch, programs, "postgres", f"echo 'postgres (PostgreSQL) {major + 1}.0'")
    put_on_path(monkeypatch, programs, "initdb", "")
    monkeypatch.setenv("INTERLOCK_CACHE_DIR", str(tmp_path / "empty"))
    monkeypatch.setitem(sys.modules, "rattler", None)  # As if the extra were not installed.

    wanted = f"postgresql={major}" if server_version == "1.31.0" else "temporalio-cli"
    with pytest.raises(InterlockError, match=rf"{wanted}.*pip install 'interlock\[embedded\]'"):
        Stack(folder).open()


def test_postgres_is_installed_once_over_an_interrupted_install(
    folder: Path, tmp_path: Path, monkeypatch: pytest.MonkeyPatch, start_user: StartUser
) -> None:
    with Stack(folder) as stack:
        put_on_path(monkeypatch, tmp_path / "bin", "temporal", f'exec "{stack.temporal_cli}" "$@"')
    put_on_path(monkeypatch, tmp_path / "bin", "postgres", "echo 'postgres (PostgreSQL) 9.6'")
    cache = tmp_path / "my cache"
    leftover = cache / "postgres-18" / "bin" / "postgres"
    leftover.parent.mkdir(parents=True)
    leftover.write_text("half a program")
    monkeypatch.setenv("INTERLOCK_CACHE_DIR", str(cache))

    users = [start_user(tmp_path / "one"), start_user(tmp_path / "two")]
    for user in users:
        url = url_from(user)
        assert sql(url, "SHOW server_version_num")[0].startswith("18")
        sql(url, "SET timezone = 'Europe/Paris'; DO $$ BEGIN END $$")  # Needs share/ and lib/.
    notices = "".join(user.communicate()[1] for user in users).splitlines()
    assert notices == [f"Installing postgresql=18 into {cache}/postgres-18 (first use only)"]
    assert [user.returncode for user in users] == [0, 0]
    shutil.rmtree(cache)
