"""Child workflows, codecs, TLS, API keys and search attributes."""

import asyncio
import shlex
import ssl
import subprocess
import sys
import uuid
from contextlib import suppress
from dataclasses import replace
from functools import partial
from types import SimpleNamespace

import hpack
import trustme
from google.protobuf.duration_pb2 import Duration
from temporalio.api.common.v1 import Payload
from temporalio.api.workflowservice.v1 import RegisterNamespaceRequest
from temporalio.client import Client as Temporal
from temporalio.converter import DataConverter, PayloadCodec
from temporalio.service import RPCError
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

from interlock import Client, InterlockPlugin
from interlock.testing import call
from tests.support.pages import blocks, run_block
from tests.support.payments import PAY, agent, paying
from tests.support.processes import command
from tests.support.world import until


async def test_a_reset_of_a_users_workflow_pays_once(world, serve, ledger, id, monkeypatch):
    monkeypatch.setitem(sys.modules, "servers", SimpleNamespace(TASK_QUEUE=world.task_queue))
    ticket = run_block("how-to/temporal", 3)["HandleTicket"]
    theirs = Worker(
        world.temporal,
        task_queue=id,
        workflows=[ticket],
        workflow_runner=UnsandboxedWorkflowRunner(),
    )
    async with serve(agent([PAY, "Paid."], paying(ledger.url), name="support")), theirs:
        assert (
            await world.temporal.execute_workflow(ticket.run, "A1", id=id, task_queue=id) == "Paid."
        )
        await world.reset(id)
        assert (await world.handle(id).result(), len(ledger.payments)) == ("Paid.", 1)


class Scrambling(PayloadCodec):
    async def encode(self, payloads):
        mark = {"encoding": b"binary/scrambled"}
        return [Payload(metadata=mark, data=p.SerializeToString()[::-1]) for p in payloads]

    async def decode(self, payloads):
        return [Payload.FromString(payload.data[::-1]) for payload in payloads]


async def test_a_payload_codec(world, interlock_stack):
    converter = replace(DataConverter.default, payload_codec=Scrambling())
    temporal = await Temporal.connect(interlock_stack.temporal_address, data_converter=converter)
    inner = agent(["private words"], name="inner").as_tool("Helps.")
    chat = agent([call("inner", input="x"), str, str], inner, conversational=True)
    where = {"database_url": world.database_url}
    async with (
        Worker(temporal, task_queue=world.task_queue, plugins=[InterlockPlugin([chat], **where)]),
        await Client.connect(temporal, task_queue=world.task_queue, **where) as client,
    ):
        run = await client.start("agent", "private input")
        handle = temporal.get_workflow_handle(run)
        await handle.signal("message", {"id": "m", "text": "private message"})
        await handle.signal("close")
        assert (await handle.result())["output"].count("private") == 3
        verified = await client.audit.verify(run)
        assert (verified.findings, verified.forgotten, verified.unwitnessed) == ([], 0, 0)
        assert [each.mismatch for each in await client.replay([run])] == [None]
    events = (await world.handle(run).fetch_history()).events
    assert b"private" not in b"".join(event.SerializeToString() for event in events)


async def test_tls_with_a_client_certificate_and_an_api_key(
    world, serve, interlock_stack, tmp_path
):
    authority, context = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.configure_trust(context)
    context.verify_mode = ssl.CERT_REQUIRED
    context.set_alpn_protocols(["h2"])
    sent = []

    async def pipe(reader, writer, seen):
        with suppress(OSError):
            while data := await reader.read(65536):
                seen += data
                writer.write(data)
        writer.close()

    async def forward(reader, writer):
        upstream = await asyncio.open_connection(*interlock_stack.temporal_address.split(":"))
        sent.append(seen := bytearray())
        await asyncio.gather(
            pipe(reader, upstream[1], seen), pipe(upstream[0], writer, bytearray())
        )

    mine = authority.issue_cert("client.test")
    files = {
        "SERVER_CA_CERT": authority.cert_pem,
        "CLIENT_CERT": mine.cert_chain_pems[0],
        "CLIENT_KEY": mine.private_key_pem,
    }
    for name, pem in files.items():
        pem.write_to_path(tmp_path / name)
    proxy = await asyncio.start_server(forward, "127.0.0.1", 0, ssl=context)
    env = world.env | {f"TEMPORAL_TLS_{name}_PATH": str(tmp_path / name) for name in files}
    env |= {
        "TEMPORAL_ADDRESS": f"127.0.0.1:{proxy.sockets[0].getsockname()[1]}",
        "TEMPORAL_API_KEY": "made-up",
    }
    async with serve(agent(["Hello."])):
        done = await asyncio.to_thread(command, "run", "agent", "go", env=env)
    proxy.close()
    assert done.stdout == "Hello.\n", done.stderr
    assert first_headers(sent[0])["authorization"] == "Bearer made-up"


def first_headers(stream):
    """Of an HTTP/2 connection: a preface, then frames with a head of nine bytes."""
    at = 24
    while True:
        end = at + 9 + int.from_bytes(stream[at : at + 3])
        if stream[at + 3] == 1:
            return dict(hpack.Decoder().decode(bytes(stream[at + 9 : end])))
        at = end


async def test_search_attributes_are_set_once_they_are_registered(world, interlock_stack):
    name, day = uuid.uuid4().hex, Duration(seconds=86_400)
    await world.temporal.workflow_service.register_namespace(
        RegisterNamespaceRequest(namespace=name, workflow_execution_retention_period=day)
    )
    temporal = await Temporal.connect(interlock_stack.temporal_address, namespace=name)
    creating, listing = blocks("how-to/temporal", "sh")
    query = 'InterlockAgent = "agent" AND InterlockPhase = "{}"'

    def succeeds(line):
        words = [interlock_stack.temporal_cli, *shlex.split(line)[1:], "--namespace", name]
        return subprocess.run(words, env=world.env, capture_output=True).returncode == 0

    async def registered():
        with suppress(RPCError):
            return await temporal.count_workflows(query.format(""))

    async def listed(phase):
        return [each.id async for each in temporal.list_workflows(query.format(phase))]

    for line in creating.splitlines():
        await until(partial(succeeds, line))
    await until(registered)
    assert succeeds(listing)
    plugin = InterlockPlugin([agent(["Hi."], conversational=True)], database_url=world.database_url)
    async with Worker(temporal, task_queue=world.task_queue, plugins=[plugin]):
        start = {"agent": "agent", "input": "go"}
        handle = await temporal.start_workflow(
            "AgentRun", start, id="chat", task_queue=world.task_queue
        )
        assert await until(lambda: listed("awaiting_input")) == ["chat"]
        await handle.signal("close")
        assert await until(lambda: listed("completed")) == ["chat"]
