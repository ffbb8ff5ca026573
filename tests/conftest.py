import gc
import os
import uuid
from contextlib import ExitStack, asynccontextmanager

import pytest
from hypothesis import HealthCheck, settings
from sqlalchemy import make_url
from temporalio.client import Client as Temporal
from temporalio.worker import Worker

from interlock import Client, InterlockPlugin
from interlock.embedded import Stack
from interlock.journal.migrate import migrate
from interlock.journal.scratch import scratch_database
from interlock.testing.serving import for_testing
from tests.support import audit
from tests.support.ledger import Ledger
from tests.support.pgbouncer import pgbouncer
from tests.support.processes import Process
from tests.support.receiver import SECRET, Receiver
from tests.support.world import World

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")

for name in [name for name in os.environ if name.startswith(("TEMPORAL_", "INTERLOCK_"))]:
    if name != "INTERLOCK_CACHE_DIR":
        del os.environ[name]


def pytest_addoption(parser):
    parser.addoption("--pgbouncer", action="store_true", help="reach Postgres through PgBouncer")


def pytest_collection_modifyitems(items):
    # The longest test first, so that the other process does not end up waiting for it.
    items.sort(key=lambda item: "short_soak" not in item.name)
    for item in items:
        if item.get_closest_marker("slow") and not item.get_closest_marker("timeout"):
            item.add_marker(pytest.mark.timeout(600))


def pytest_collection_finish():
    # Or the collector would walk through all that was imported, again and again.
    gc.freeze()
    gc.set_threshold(20_000)


@pytest.fixture(scope="session")
def interlock_stack(tmp_path_factory):
    # Low enough that a run of twenty steps continues as new.
    config = {"limit.historyCount.suggestContinueAsNew": 200}
    with Stack(tmp_path_factory.mktemp("stack"), dynamic_config=config) as stack:
        yield stack


@pytest.fixture(scope="session")
def server_url(interlock_stack, request):
    if request.config.getoption("--pgbouncer"):
        with pgbouncer(interlock_stack.database_url) as url:
            yield url
    else:
        yield interlock_stack.database_url


@pytest.fixture(scope="session")
async def temporal(interlock_stack):
    return await Temporal.connect(interlock_stack.temporal_address)


@pytest.fixture(scope="session")
def empty_journal(interlock_stack):
    """The name of a database to copy, which is quicker than migrating."""
    with scratch_database(interlock_stack.database_url) as url:
        migrate(url)
        yield make_url(url).database


@pytest.fixture
async def world(interlock_stack, server_url, temporal, empty_journal):
    """An empty journal and a task queue with no worker. The journal is audited afterwards."""
    queue = f"test-{uuid.uuid4().hex}"
    with scratch_database(server_url, empty_journal) as url:
        async with await Client.connect(temporal, database_url=url, task_queue=queue) as client:
            direct = make_url(url).set(port=make_url(interlock_stack.database_url).port)
            world = World(client, temporal, url, direct.render_as_string(hide_password=False))
            # Ids of gateway calls derive from it, and an earlier test's workflow may still be open.
            world.sql("UPDATE installation SET id = gen_random_uuid()")
            yield world
        assert audit.flaws(url) == {}


@pytest.fixture
def serve(world):
    """`async with serve(agent):` runs a worker in this process, with instant backoff."""

    @asynccontextmanager
    async def serving(*agents, instant=True, database_url=None, **options):
        served = [for_testing(agent, None) for agent in agents] if instant else agents
        plugin = InterlockPlugin(served, database_url=database_url or world.database_url)
        # A connection takes one worker for each task queue.
        config = world.temporal.service_client.config
        temporal = await Temporal.connect(config.target_host, identity=config.identity)
        async with Worker(temporal, task_queue=world.task_queue, plugins=[plugin], **options):
            yield

    return serving


@pytest.fixture
def spawn(world, ledger, tmp_path):
    """`spawn()` starts a worker process for tests/support/app.py."""
    with ExitStack() as running:

        def start(*arguments, **settings):
            arguments = arguments or ("-m", "interlock", "worker", "tests.support.app")
            env = world.env | {"LEDGER_URL": ledger.url} | settings
            log = tmp_path / f"{uuid.uuid4().hex}.log"
            return running.enter_context(Process(*arguments, env=env, log=log)).wait_for()

        yield start


@pytest.fixture
def ledger():
    with Ledger() as ledger:
        yield ledger


@pytest.fixture
def receiver(monkeypatch):
    with Receiver() as receiver:
        monkeypatch.setenv("INTERLOCK_WEBHOOK_URL", f"{receiver.url}/T0KEN")
        monkeypatch.setenv("INTERLOCK_WEBHOOK_SECRET", SECRET)
        yield receiver


@pytest.fixture
def id():
    return f"run-{uuid.uuid4().hex[:12]}"
