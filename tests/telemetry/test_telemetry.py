"""Real OTLP from real worker processes, compared with the journal."""

import asyncio
import json
import urllib.error
import urllib.request
from collections import Counter

import pytest
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from temporalio.client import Client as Temporal
from temporalio.contrib.opentelemetry import TracingInterceptor

from interlock import InterlockError
from interlock.telemetry import providers
from interlock.telemetry.health import listening
from tests.support.collector import Collector, attributes
from tests.support.payer import paid, undone, waiting
from tests.support.ports import free_port
from tests.support.proxy import CommitDropper
from tests.support.world import until

WORKER = ("-m", "interlock", "worker", "tests.support.traced")
UNCACHED = ("-m", "tests.support.traced")
AGENT, TOOL, OUTCOME = "gen_ai.agent.name", "gen_ai.tool.name", "interlock.outcome"
EVENTS = "workflow_events e JOIN workflow_runs r ON r.id = e.run_id"

tracer = TracerProvider(shutdown_on_exit=False).get_tracer("caller")


@pytest.fixture
def collector():
    with Collector() as collector:
        yield collector


def exporting(collector, **more):
    often = {"OTEL_METRIC_EXPORT_INTERVAL": "500", "OTEL_BLRP_SCHEDULE_DELAY": "200"}
    return {"OTEL_EXPORTER_OTLP_ENDPOINT": collector.url} | often | more


def ids(span):
    context = span.get_span_context()
    return f"{context.trace_id:032x}", f"{context.span_id:016x}"


def assert_whole(spans, *callers):
    assert [id for id, n in Counter(span.id for span in spans).items() if n > 1] == []
    known = {(span.trace, span.id) for span in spans} | {ids(caller) for caller in callers}
    assert [span for span in spans if span.parent and (span.trace, span.parent) not in known] == []


def parents(collector, name):
    by_id = {span.id: span for span in collector.spans}
    return [by_id[span.parent] for span in collector.named(name)]


def attempts(spans):
    kinds = ("chat", "execute_tool")
    return Counter(
        (*(span.about.get(name) for name in ("gen_ai.conversation.id", TOOL)), span.about[OUTCOME])
        for span in spans
        if span.about.get("gen_ai.operation.name") in kinds
    )


def counted(world, columns, source, total="count(*)"):
    rows = world.sql(f"SELECT {columns}, {total} FROM {source} GROUP BY {columns}")
    return +Counter({tuple(row[:-1]): row[-1] for row in rows})


async def stop(worker):
    worker.terminate()
    assert await asyncio.to_thread(worker.wait, 60) == 0
    assert "Traceback" not in worker.log.read_text()


async def get(port, path):
    def fetch():
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            with opener.open(f"http://127.0.0.1:{port}{path}") as response:
                return response.status, response.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    return await asyncio.to_thread(fetch)


@pytest.mark.slow
async def test_waits_deliveries_and_undos_are_told_apart_from_work(world, spawn, collector):
    worker = spawn("-m", "interlock", "worker", "tests.support.payer_app", **exporting(collector))
    held = await world.start("agent", "held")
    await until(lambda: world.calls.list(run_id=held))
    await world.calls.reject("pay", "ref-held", "PRIVATE reason", by="PRIVATE")
    await world.result(held)
    done = await paid(world, "PRIVATE")
    await world.calls.complete("pay", "ref-PRIVATE", {"number": 1})
    await world.calls.complete("pay", "ref-PRIVATE", {"number": 2})
    await world.dlq.skip(done)
    await world.undo(done)
    await undone(world, done)
    await waiting(world, "open")
    total = collector.total
    statuses = {("settled",): 2, ("repeated",): 1, ("conflict",): 1}
    await until(lambda: total("interlock.deliveries", "as_int", "interlock.status") == statuses)
    await until(lambda: len(collector.named("invoke_agent agent")) == 3)
    await stop(worker)

    assert total("interlock.tool.attempts", "as_int", TOOL, OUTCOME) == {
        ("pay", "pending"): 3,
        ("undo_pay", "ok"): 1,
    }
    outcomes = total("interlock.tool.pending.duration", "count", OUTCOME)
    assert outcomes == {("ok",): 1, ("rejected",): 1}
    waits = total("interlock.wait.duration", "count", "interlock.waited")
    assert waits == {("hold",): 1, ("result",): 2}
    [(worked,)] = world.sql(
        f"""SELECT sum(execution_duration_ms) / 1000.0 FROM {EVENTS} WHERE r.id !~ '/undo-'
        AND input_payload->>'from' <> 'pending' AND input_payload->>'waited' IS NULL"""
    )
    assert total("interlock.phase.duration", "sum")[()] == pytest.approx(float(worked))
    assert total("interlock.run.tokens", "count") == {(): 2}
    assert total("interlock.undos", "as_int", OUTCOME) == {("completed",): 1}

    spans = collector.spans
    assert max(Counter(span.id for span in spans).values()) == 1
    failed = sorted(span.name for span in spans if "error.type" in span.about)
    assert failed == ["delivery pay", "pending pay"]
    expected = {"execute_tool pay": 3, "delivery pay": 4, "waiting hold": 1, "waiting result": 2}
    assert {name: len(collector.named(name)) for name in expected} == expected
    assert b"PRIVATE" not in b"".join(collector.bodies)


@pytest.mark.slow
async def test_traces_counters_and_logs_agree_with_the_journal(world, spawn, ledger, collector):
    settings = exporting(collector, OTEL_LOGS_EXPORTER="otlp", INTERLOCK_LOG_FORMAT="json")
    worker = spawn(*WORKER, INTERLOCK_LOG_LEVEL="DEBUG", **settings)

    ledger.faults.append("lose")
    with tracer.start_as_current_span("request") as caller:
        await world.run("busy", "PRIVATE input", id="busy")
    await world.reset("busy")
    await world.handle("busy").result()

    ledger.faults.extend([503] * 4)
    for run_id in ("redriven", "aborted"):
        await world.parked("retries_exhausted", "payer", id=run_id)
    letter = await world.dlq.show("redriven")
    await world.dlq.abort("aborted", why="PRIVATE")
    await world.dlq.retry("redriven", why="PRIVATE")
    await world.result("redriven")

    await world.wait(await world.start("chat", "PRIVATE hello", id="chat"))
    await world.approvals.approve((await world.approvals.list())[0].id, by="PRIVATE")
    await world.result("chat")
    await world.send("chat", "PRIVATE again")
    await world.result("chat")
    await world.close("chat")
    await world.reaches("chat", "completed")
    steps = counted(world, "workflow_name", "workflow_runs", "sum(step_count)")
    await until(lambda: collector.total("interlock.state.delta", "count", AGENT) == steps)
    await until(lambda: collector.total("interlock.run.tokens", "count") == {(): 4})
    await until(lambda: len(collector.named("invoke_agent chat")) == 2)
    await until(lambda: len(collector.named("awaiting_input")) == 2)
    await stop(worker)

    assert_whole(collector.spans, caller)
    traces = {(span.about.get("gen_ai.conversation.id"), span.trace) for span in collector.spans}
    assert len(traces := [each for each in traces if each[0]]) == 4
    assert dict(traces)["busy"] == ids(caller)[0]
    assert dict(traces)["redriven"] == letter.snapshot["trace_id"]
    assert [span.parent for span in collector.named("invoke_agent busy")] == [ids(caller)[1]]
    tried = "attempts WHERE key NOT LIKE 'verify%%'"
    assert attempts(collector.spans) == counted(world, "run_id, tool, ending", tried)
    posts = parents(collector, "POST")
    assert {span.name for span in posts} == {"execute_tool pay"}
    assert len({span.id for span in posts}) == len(ledger.requests)
    assert {span.name for span in parents(collector, "rule")} == {"guardrail"}
    assert "interlock.approval" in collector.named("awaiting_approval")[0].events

    def same(metric, field, labels, columns, types, total="count(*)"):
        source = f"{EVENTS} WHERE event_type = ANY('{{{types}}}')"
        expected = counted(world, f"workflow_name, {columns}", source, total)
        assert collector.total(metric, field, AGENT, *labels) == expected != {}

    move = "input_payload->>'from', jsonb_extract_path_text(output_payload, 'to')"
    phases = ["interlock.phase", "interlock.next_phase"]
    same("interlock.transitions", "as_int", phases, move, "transition")
    ending = ([TOOL, OUTCOME], "tool_name, output_payload->>'outcome'", "tool_result,tool_error")
    same("interlock.tool.attempts", "as_int", *ending)
    same("interlock.tool.duration", "count", *ending)
    verdict = "output_payload->>'verdict'"
    same("interlock.guardrail.verdicts", "as_int", ["interlock.verdict"], verdict, "verdict")
    passed = "CASE WHEN verified THEN 'passed' ELSE 'failed' END"
    same("interlock.verifications", "as_int", [OUTCOME], passed, "verification")
    tokens = "sum((output_payload->'input_tokens')::int + (output_payload->'output_tokens')::int)"
    used = counted(world, "workflow_name", f"{EVENTS} WHERE event_type = 'model_reply'", tokens)
    for name in ("interlock.step.tokens", "interlock.run.tokens", "gen_ai.client.token.usage"):
        assert collector.total(name, "sum", AGENT) == used, name
    yields = collector.total("interlock.step.tokens", "count", AGENT, "interlock.productive")
    assert (yields["busy", "true"], yields["busy", "false"]) == (3, 4)
    [(cost,)] = world.sql("SELECT cost::float FROM workflow_runs WHERE id = 'busy'")
    assert collector.total("interlock.run.cost", "sum", AGENT) == {("busy",): cost}
    assert collector.total("interlock.effects.suppressed", "as_int", TOOL) == {("pay",): 1}
    assert ("_OTHER",) in collector.total("interlock.guardrail.verdicts", "as_int", TOOL)

    lines = [json.loads(line) for line in worker.log.read_text().splitlines()]
    recorded = sorted(map(tuple, world.sql("SELECT run_id, seq FROM workflow_events")))
    assert sorted((line["run_id"], line["seq"]) for line in lines if "seq" in line) == recorded
    assert "looking" in {line["message"] for line in lines if "run_id" in line}
    assert {(line["run_id"], line["trace_id"]) for line in lines if "run_id" in line} == {*traces}
    exported = [(attributes(log)["interlock.run_id"], log.trace_id.hex()) for log in collector.logs]
    assert (len(exported), {*exported}) == (len(recorded), {*traces})
    everything = b"".join(collector.bodies) + worker.log.read_bytes()
    assert b"private" not in everything.lower()


@pytest.mark.slow
async def test_a_killed_worker_leaves_no_orphan_and_no_double(world, spawn, ledger, collector):
    worker = spawn(*UNCACHED, **exporting(collector))
    ledger.faults.extend(["drop", "hold"])
    run_id = await world.start("payer", "go")
    await until(ledger.holding.is_set)
    await until(lambda: collector.named("execute_tool pay"))  # all that ended before the kill
    worker.kill()
    spawn(*UNCACHED, **exporting(collector))
    assert (await world.wait(run_id)).reason == "retries_exhausted"
    await world.dlq.retry(run_id)
    await world.result(run_id)
    await until(lambda: len(collector.named("invoke_agent payer")) == 2)

    assert_whole(collector.spans)
    assert len({span.trace for span in collector.spans}) == 1
    assert [span.name for span in collector.spans if not span.parent] == ["invoke_agent payer"]
    assert attempts(collector.spans) == counted(world, "run_id, tool, ending", "attempts")
    paid = collector.named("execute_tool pay")
    assert [span.about.get("error.type") for span in paid] == ["transient", "lost", None]
    assert len(ledger.payments) == 1


@pytest.mark.slow
async def test_a_fork_is_traced_too(world, spawn, collector, id):
    worker = spawn(*WORKER, **exporting(collector))
    await world.run("payer", "go", id=id)
    await world.result(await world.fork(id, 2))
    await until(lambda: len(collector.named("invoke_agent payer")) == 2)
    assert "Telemetry failed" not in worker.log.read_text()


@pytest.mark.slow
async def test_a_host_s_provider_and_temporal_s_interceptor(world, spawn, ledger, collector, id):
    opted_in = {"OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT": "SPAN_ONLY"}
    spawn(*UNCACHED, "host", TRACES_URL=f"{collector.url}/v1/traces", **opted_in)
    plain = Temporal(world.temporal.service_client, interceptors=[TracingInterceptor(tracer)])
    unsampled = trace.NonRecordingSpan(trace.SpanContext(1, 1, is_remote=True))
    with trace.use_span(unsampled):
        await world.run("payer", "go")
    with tracer.start_as_current_span("request") as caller:
        start = {"agent": "busy", "input": "go"}
        await plain.execute_workflow("AgentRun", start, id=id, task_queue=world.task_queue)
    await until(lambda: collector.named("invoke_agent busy"))

    ours = [span for span in collector.spans if AGENT in span.about or span.name == "POST"]
    assert {span.trace for span in ours} == {ids(caller)[0]}
    [paid] = parents(collector, "POST")
    assert json.loads(paid.about["gen_ai.tool.call.arguments"]) == {"cents": 100}
    assert json.loads(paid.about["gen_ai.tool.call.result"]) == {"number": 2}
    assert "PRIVATE reason" in [span.status.message for span in ours]
    assert "PRIVATE output" in collector.named("chat scripted")[-1].about["gen_ai.output.messages"]


@pytest.mark.slow
async def test_runs_and_shutdown_do_not_wait_for_a_hung_collector(world, spawn, collector):
    collector.awake.clear()
    patient = {"OTEL_EXPORTER_OTLP_TIMEOUT": "600"}
    worker = spawn(*WORKER, **exporting(collector, OTEL_LOGS_EXPORTER="otlp", **patient))
    for _ in range(2):
        assert await world.run("payer", "go") == "PRIVATE output"
        await until(lambda: collector.bodies)
    await stop(worker)
    assert not collector.spans


@pytest.mark.slow
async def test_with_nothing_set_the_sdk_is_not_even_imported(world, spawn):
    worker = spawn("-X", "importtime", *WORKER)
    await world.run("payer", "go")
    await stop(worker)
    assert "interlock.telemetry.observer" in worker.log.read_text()
    assert "opentelemetry.sdk" not in worker.log.read_text()
    assert world.sql("SELECT traceparent, unobserved FROM workflow_runs") == [(None, None)]


@pytest.mark.slow
async def test_metrics_and_health_checks(world, spawn, ledger):
    port, cut = free_port(), False

    async def says(path, text):
        return text in (await get(port, path))[1]

    with CommitDropper(world.database_url, lambda _: cut) as proxy:
        worker = spawn(*WORKER, "--listen", port, INTERLOCK_DATABASE_URL=proxy.url)
        await until(lambda: says("/readyz", "ok"))
        ledger.faults.extend([503, 503, "hold"])
        run_id = await world.parked("retries_exhausted", "payer")
        backlog = (
            'interlock_dead_letters_open{gen_ai_agent_name="payer",interlock_reason='
            f'"retries_exhausted",interlock_task_queue="{world.task_queue}"}}'
        )
        await until(lambda: says("/metrics", f"{backlog} 1.0"))

        cut = True
        assert await get(port, "/readyz") == (503, "Postgres cannot be reached\n")
        assert await get(port, "/livez") == (200, "ok\n")
        cut = False

        await world.dlq.retry(run_id)
        await until(lambda: says("/metrics", f"{backlog} 0.0"))
        await until(ledger.holding.is_set)
        worker.terminate()
        await until(lambda: says("/readyz", "draining"))
        assert (await get(port, "/"))[0] == 404
        ledger.release.set()
        assert await asyncio.to_thread(worker.wait, 60) == 0


@pytest.mark.parametrize("address", ["http", "0", "70000", "127.0.0.1:", "a b:80"])
async def test_a_bad_address_is_refused(address):
    with pytest.raises(InterlockError, match="Give a port"), listening(address, None, None):
        pass


@pytest.mark.parametrize(
    ("name", "value", "fix"),
    [
        ("OTEL_TRACES_EXPORTER", "jeager", "Use one of: console, none, otlp"),
        ("OTEL_EXPORTER_OTLP_PROTOCOL", "http/json", "Use http/protobuf or grpc"),
    ],
)
def test_a_bad_setting_is_refused(monkeypatch, name, value, fix):
    monkeypatch.setenv("OTEL_TRACES_EXPORTER", "otlp")
    monkeypatch.setenv(name, value)
    with pytest.raises(InterlockError, match=fix):
        providers.set_up()
