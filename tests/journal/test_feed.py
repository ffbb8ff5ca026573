"""The feed of events: in `Client`, over HTTP and in the terminal."""

import asyncio
import json
import random
from contextlib import AsyncExitStack, ExitStack, aclosing

import psycopg
import pytest

from interlock import Refused, tool
from interlock.console import feed as streams
from interlock.journal.queries import feed
from interlock.testing import call
from tests.support import api as support
from tests.support.api import frames, served
from tests.support.payments import agent
from tests.support.processes import Process
from tests.support.world import until

api = support.api

CHAT = agent([lambda heard: f"You said: {heard[-1]}"] * 9, conversational=True)
ESCAPES = "\x1b]0;title\x07\x1b[2J\x9b31m\r\u202e[red]\n\nevent: end\n\n"


async def chats(world, serve, *tenants):
    """Conversations that wait with no worker, so that only the test writes to the journal."""
    async with serve(CHAT):
        runs = [await world.start("agent", "hi", principal={"tenant": each}) for each in tenants]
        for run in runs:
            await world.wait(run)
    return runs


async def look(world, cursor, **filters):
    async with aclosing(world._feeds.events(cursor=cursor, **filters)) as polls:
        return await anext(polls)


async def drain(world, cursor, **filters):
    found = []
    while True:
        updates, cursor = await look(world, cursor, **filters)
        if not updates:
            return found
        found += updates


def places(updates):
    return [(update.run_id, update.seq) for update in updates]


def write(db, run, count):
    """Add events to a run, and leave the transaction open."""
    [last] = db.execute(
        "UPDATE interlock.workflow_runs SET events = events + %s WHERE id = %s RETURNING events",
        (count, run),
    ).fetchone()
    numbers = range(last - count + 1, last + 1)
    for seq in numbers:
        db.execute(
            "INSERT INTO interlock.workflow_events (id, run_id, seq, event_type, hash) "
            "VALUES (gen_random_uuid(), %s, %s, 'message', '')",
            (run, seq),
        )
    return [(run, seq) for seq in numbers]


async def test_an_open_transaction_holds_nobody_up_and_is_read_when_it_commits(world, serve):
    slow, quick = await chats(world, serve, "", "")
    cursor = await world.cursor()
    with psycopg.connect(world._direct_url) as db:
        late = write(db, slow, 2)
        await world.send(quick, "first")
        [update], cursor = await look(world, cursor)
        assert update.run_id == quick
    for resumed in (cursor, update.cursor):
        assert places(await drain(world, resumed)) == late


@pytest.mark.parametrize("page", [2, 500])
async def test_any_order_of_commits_and_resumptions_gives_each_event_once(
    world, serve, monkeypatch, page
):
    runs = await chats(world, serve, *[""] * 4)
    monkeypatch.setattr(feed, "PAGE", page)
    chance, cursor = random.Random(page), await world.cursor()
    committed, read, open_ = [], [], {}
    with ExitStack() as exits:
        dbs = [exits.enter_context(psycopg.connect(world._direct_url)) for _ in runs]
        for _ in range(300):
            db, run = chance.choice(dbs), chance.choice(runs)
            if chance.random() < 0.2:
                updates, after = await look(world, cursor)
                taken = updates[: chance.randint(1, 6)]
                whole = taken == updates and (not taken or chance.random() < 0.5)
                cursor = after if whole else taken[-1].cursor
                read += taken
            elif db in open_ and chance.random() < 0.15:
                db.rollback()
                del open_[db]
            elif db in open_:
                db.commit()
                committed += open_.pop(db)
            elif chance.random() < 0.4:
                # It takes its number now and its run later, as one that waits for a lock may.
                db.execute("SELECT pg_current_xact_id()")
            elif all(run != events[0][0] for events in open_.values()):
                open_[db] = write(db, run, chance.randint(1, 3))
        for db in dbs:
            db.rollback()
    read = places(read + await drain(world, cursor))
    assert len(committed) > 50 and sorted(read) == sorted(committed)
    for run in runs:
        assert [x for x in read if x[0] == run] == [x for x in committed if x[0] == run]


async def test_writers_that_contend_for_a_run_are_read_in_its_order(world, serve):
    [run] = await chats(world, serve, "")
    cursor, before = await world.cursor(), len(await world.events(run))

    def writer():
        with psycopg.connect(world._direct_url) as db:
            for _ in range(40):
                db.execute("SELECT FROM interlock.workflow_runs FOR NO KEY UPDATE")
                write(db, run, 1)
                db.commit()

    await asyncio.gather(*(asyncio.to_thread(writer) for _ in range(5)))
    assert [x.seq for x in await drain(world, cursor)] == list(range(before + 1, before + 201))


async def test_a_watcher_that_stops_after_each_event_sees_the_whole_journal(world, serve):
    cursor, read = await world.cursor(), []
    working = asyncio.create_task(chats(world, serve, "acme", "globex", "acme"))
    query = "SELECT run_id, seq FROM workflow_events"
    while not working.done() or len(read) < len(world.sql(query)):
        updates, _ = await look(world, cursor)
        if updates:
            async with aclosing(world.watch(cursor=cursor)) as watching:
                read.append(await anext(watching))
            cursor = read[-1].cursor
        else:
            await asyncio.sleep(0.05)
    await working
    assert sorted(places(read)) == sorted(world.sql(query))


async def test_a_cursor_from_elsewhere_is_refused(api, world, serve):
    [run] = await chats(world, serve, "acme")
    for cursor in ("7", "1-2-3", "1-" + "9" * 18, "1-" + "9" * 19, "\u0661-\u0662", "1-2\n"):
        with pytest.raises(Refused, match="cursor"):
            await look(world, cursor)
        assert (await api.get("view", "/feed", cursor=cursor)).status_code == 422
    answer = await api.get("view", "/run/feed", run_id=run, cursor=await world.cursor())
    assert (answer.status_code, "one run's feed" in answer.text) == (422, True)


async def test_a_stream_resumes_from_its_last_id_on_another_server(api, world, serve):
    ours, theirs = await chats(world, serve, "acme", "globex")
    async with api.stream("view", "/feed") as stream:
        events = frames(stream)
        assert list(await anext(events)) == ["id"]
        await world.send(theirs, "not for acme")
        await world.send(ours, ESCAPES)
        first = await anext(each async for each in events if "data" in each)
    assert json.loads(first["data"])["input_payload"]["text"] == ESCAPES
    await world.send(ours, "while away")
    async with served(world.client) as other, other.stream(None, "/feed", first["id"]) as stream:
        missed = await anext(frames(stream))
    assert json.loads(missed["data"])["input_payload"]["text"] == "while away"


async def test_one_runs_stream_goes_from_its_start_to_its_end(api, world, serve):
    async with serve(CHAT):
        run = await world.start("agent", "hi", principal={"tenant": "acme"})
        await world.wait(run)
        async with api.stream("view", "/run/feed", run_id=run) as stream:
            await world.close(run)
            *events, last = [each async for each in frames(stream) if "data" in each]
    numbers = [str(event.seq) for event in await world.events(run)]
    assert ([each["id"] for each in events], last["event"]) == (numbers, "end")
    async with api.stream("view", "/run/feed", "3", run_id=run, cursor="1") as stream:
        assert (await anext(frames(stream)))["id"] == "4"


async def test_streams_are_limited_and_a_closed_one_frees_its_place(api, monkeypatch):
    monkeypatch.setattr(streams, "MAX_STREAMS_OF_A_CALLER", 2)

    async def status(name):
        async with api.stream(name, "/feed") as stream:
            return stream.status_code

    async def is_free():
        return await status("view") == 200

    async with AsyncExitStack() as exits:
        for _ in range(2):
            await exits.enter_async_context(api.stream("view", "/feed"))
        assert (await status("view"), await status("globex")) == (429, 200)
    await until(is_free)


async def test_the_terminal_shows_a_tools_escapes_as_text(world, serve, tmp_path, id):
    @tool(effect="read")
    async def fetch() -> str:
        return ESCAPES

    env, run = world.env | {"FORCE_COLOR": "1", "TERM": "xterm"}, f"{id}\x1b[2J"
    arguments = ("-m", "interlock", "watch", "--all")
    with Process(*arguments, env=env, log=tmp_path / "log") as watching:
        await asyncio.to_thread(watching.wait_for, "Watching")
        async with serve(agent([call("fetch"), lambda heard: heard[-1]], fetch)):
            await world.run("agent", "go", id=run)
        await asyncio.to_thread(watching.wait_for, "-> completed")
    shown, tail = await asyncio.gather(
        world.cli("runs", "show", run), world.cli("watch", run, "--json", "--cursor", "1")
    )
    for text in (watching.log.read_bytes().decode(), shown.stdout):
        assert r"returns \x1b]0;title\x07\x1b[2J\x9b31m\r\u202e[red]\n\nevent: end" in text
        assert not [x for x in ("\x1b]", "\x1b[2J", "\x07", "\x9b", "\r", "\u202e") if x in text]
    transitions = [x.seq for x in await world.events(run, after=1) if x.event_type == "transition"]
    assert [json.loads(line)["seq"] for line in tail.stdout.splitlines()] == transitions
