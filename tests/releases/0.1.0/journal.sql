
SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE SCHEMA interlock;
CREATE FUNCTION interlock.keep_span() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF NEW.phase_at <> OLD.phase_at AND (
        NEW.phase IN ('awaiting_input', 'dead_lettered')
        OR NEW.ended_at IS NOT NULL AND OLD.phase NOT IN ('awaiting_input', 'dead_lettered')
    ) THEN
        INSERT INTO interlock.unsent_spans (run_id, seq, snapshot, ended_at)
        VALUES (NEW.id, NEW.events, NEW.context_snapshot, NEW.phase_at);
    END IF;
    RETURN NULL;
END
$$;
CREATE FUNCTION interlock.refuse_change() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF TG_OP = 'DELETE' AND current_setting('interlock.pruning', true) = 'on' THEN
        RETURN NULL;
    END IF;
    RAISE 'workflow_events is append-only. To remove old events, use `interlock prune`.';
END $$;
CREATE FUNCTION interlock.save(run text, seen text, document text) RETURNS text
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    AS $$
DECLARE
    changes jsonb := document::jsonb;
    change  jsonb;
BEGIN
    PERFORM FROM interlock.workflow_runs WHERE id = run AND xmin::text = seen FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    FOR n IN 0 .. coalesce(jsonb_array_length(changes -> 'claims'), 0) - 1 LOOP
        INSERT INTO interlock.effects
        SELECT * FROM jsonb_populate_record(NULL::interlock.effects, changes -> 'claims' -> n)
        ON CONFLICT DO NOTHING;
        IF NOT FOUND THEN
            ASSERT n = 0, 'an earlier claim would be committed alone';
            RETURN NULL;
        END IF;
    END LOOP;
    FOR n IN 0 .. coalesce(jsonb_array_length(changes -> 'marks'), 0) - 1 LOOP
        change := changes -> 'marks' -> n;
        UPDATE interlock.effects
        SET status = change ->> 'status', updated_at = (change ->> 'updated_at')::timestamptz
        WHERE key = change ->> 'key';
    END LOOP;
    IF changes ? 'attempts' THEN
        INSERT INTO interlock.attempts
        SELECT * FROM jsonb_populate_recordset(NULL::interlock.attempts, changes -> 'attempts')
        ON CONFLICT (token) DO UPDATE SET
            ended_at = excluded.ended_at, retry_at = excluded.retry_at, ending = excluded.ending,
            error = excluded.error, counted = excluded.counted, cleared = excluded.cleared;
    END IF;
    IF changes ? 'new_calls' THEN
        INSERT INTO interlock.calls
        SELECT * FROM jsonb_populate_recordset(NULL::interlock.calls, changes -> 'new_calls');
    END IF;
    FOR n IN 0 .. coalesce(jsonb_array_length(changes -> 'calls'), 0) - 1 LOOP
        change := changes -> 'calls' -> n;
        UPDATE interlock.calls c SET
            raw = CASE WHEN change ? 'raw' THEN given.raw ELSE c.raw END,
            arguments = CASE WHEN change ? 'arguments' THEN given.arguments ELSE c.arguments END,
            result = CASE WHEN change ? 'result' THEN given.result ELSE c.result END,
            digest = given.digest, key = given.key, identity = given.identity,
            effect = given.effect, charges = given.charges, result_at = given.result_at,
            repeat_of = given.repeat_of, edited = given.edited, verified = given.verified,
            answered = given.answered, hearsay = given.hearsay
        FROM jsonb_populate_record(NULL::interlock.calls, change) given
        WHERE c.run_id = run
            AND c.step = (change ->> 'step')::integer AND c.slot = (change ->> 'slot')::integer;
    END LOOP;
    IF changes ? 'transcript' THEN
        INSERT INTO interlock.transcript
        SELECT * FROM jsonb_populate_recordset(NULL::interlock.transcript, changes -> 'transcript');
    END IF;
    IF changes ? 'chunks' THEN
        INSERT INTO interlock.chunks
        SELECT * FROM jsonb_populate_recordset(NULL::interlock.chunks, changes -> 'chunks');
    END IF;
    IF changes ? 'events' THEN
        INSERT INTO interlock.workflow_events (
            id, run_id, seq, step, event_type, tool_name, input_payload, output_payload,
            execution_duration_ms, verified, created_at, hash)
        SELECT id, run_id, seq, step, event_type, tool_name, input_payload, output_payload,
            execution_duration_ms, verified, created_at, hash
        FROM jsonb_populate_recordset(NULL::interlock.workflow_events, changes -> 'events');
    END IF;
    IF changes ? 'run' THEN
        UPDATE interlock.workflow_runs r SET
            output = CASE WHEN changes -> 'run' ? 'output' THEN given.output ELSE r.output END,
            tallied = r.tallied AND r.events = given.events,
            current_state = given.current_state, phase = given.phase,
            step_count = given.step_count, max_steps = given.max_steps,
            context_snapshot = given.context_snapshot, agent_version = given.agent_version,
            model = given.model, events = given.events, head = given.head, entries = given.entries,
            chunks = given.chunks, mask = given.mask, asked = given.asked,
            context_tokens = given.context_tokens, cost = given.cost, worked = given.worked,
            billed = given.billed, traceparent = given.traceparent, unobserved = given.unobserved,
            wake_at = given.wake_at, phase_at = given.phase_at, progress_at = given.progress_at,
            checked_at = given.checked_at, updated_at = given.updated_at, ended_at = given.ended_at
        FROM jsonb_populate_record(NULL::interlock.workflow_runs, changes -> 'run') given
        WHERE r.id = run
        RETURNING r.xmin::text INTO seen;
    END IF;
    RETURN seen;
END
$$;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE interlock.agent_tallies (
    grain integer NOT NULL,
    pooled boolean NOT NULL,
    at timestamp with time zone NOT NULL,
    agent text NOT NULL COLLATE pg_catalog."C",
    version text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    started integer NOT NULL,
    completed integer NOT NULL,
    failed integer NOT NULL,
    parked integer NOT NULL,
    steps integer NOT NULL,
    tool_calls integer NOT NULL,
    denials integer NOT NULL,
    checks integer NOT NULL,
    verified integer NOT NULL,
    unpriced integer NOT NULL,
    priced_runs integer NOT NULL,
    tokens double precision NOT NULL,
    productive_tokens double precision NOT NULL,
    idle_tokens double precision NOT NULL,
    cost double precision NOT NULL,
    run_cost double precision NOT NULL,
    reasoning double precision NOT NULL,
    guardrail double precision NOT NULL,
    executing double precision NOT NULL,
    validating double precision NOT NULL,
    awaiting_approval double precision NOT NULL,
    awaiting_input double precision NOT NULL,
    dead_lettered double precision NOT NULL,
    model_ms bytea NOT NULL,
    run_ms bytea NOT NULL,
    run_steps bytea NOT NULL,
    run_tokens bytea NOT NULL
);
CREATE TABLE interlock.agents (
    task_queue text NOT NULL,
    name text NOT NULL,
    version text NOT NULL,
    tools jsonb NOT NULL,
    seen_at timestamp with time zone NOT NULL
);
CREATE TABLE interlock.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE interlock.approvals (
    id text NOT NULL,
    run_id text NOT NULL,
    step integer NOT NULL,
    slot integer NOT NULL,
    tool text NOT NULL,
    arguments jsonb NOT NULL,
    binding text NOT NULL,
    digest text,
    reasons jsonb NOT NULL,
    status text NOT NULL,
    edited boolean DEFAULT false NOT NULL,
    decided_by text,
    why text,
    created_at timestamp with time zone NOT NULL,
    expires_at timestamp with time zone NOT NULL,
    notified_at timestamp with time zone,
    decided_at timestamp with time zone,
    used_at timestamp with time zone,
    CONSTRAINT approvals_check CHECK (((status = 'pending'::text) = (decided_by IS NULL))),
    CONSTRAINT approvals_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'approved'::text, 'denied'::text, 'expired'::text, 'withdrawn'::text])))
);
CREATE TABLE interlock.attempts (
    token text NOT NULL,
    run_id text NOT NULL,
    key text NOT NULL,
    number integer NOT NULL,
    generation integer NOT NULL,
    tool text,
    dependency text,
    worker text NOT NULL,
    dispatched_at timestamp with time zone NOT NULL,
    started_at timestamp with time zone NOT NULL,
    deadline timestamp with time zone NOT NULL,
    ended_at timestamp with time zone,
    retry_at timestamp with time zone,
    ending text,
    error jsonb,
    counted boolean NOT NULL,
    cleared boolean NOT NULL,
    CONSTRAINT attempts_check CHECK (((ending IS NULL) = (ended_at IS NULL)))
);
CREATE TABLE interlock.breakers (
    name text NOT NULL,
    task_queue text,
    agent text,
    failing jsonb DEFAULT '[]'::jsonb NOT NULL,
    failed_at timestamp with time zone,
    opened_at timestamp with time zone,
    began_at timestamp with time zone,
    closed_at timestamp with time zone,
    next_at timestamp with time zone,
    probe text
);
CREATE TABLE interlock.budgets (
    scope text NOT NULL,
    run_id text,
    tokens numeric DEFAULT 0 NOT NULL,
    cost numeric DEFAULT 0 NOT NULL,
    seconds numeric DEFAULT 0 NOT NULL,
    extra_tokens numeric DEFAULT 0 NOT NULL,
    extra_cost numeric DEFAULT 0 NOT NULL,
    extra_seconds numeric DEFAULT 0 NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE interlock.calls (
    run_id text NOT NULL,
    step integer NOT NULL,
    slot integer NOT NULL,
    tool text NOT NULL,
    raw text NOT NULL,
    provider_id text,
    arguments text,
    digest text,
    key text,
    identity text,
    effect text,
    charges jsonb,
    result text,
    result_at timestamp with time zone,
    repeat_of text,
    edited boolean NOT NULL,
    verified boolean NOT NULL,
    answered boolean NOT NULL,
    hearsay boolean NOT NULL,
    CONSTRAINT calls_check CHECK (((result IS NULL) OR (key IS NOT NULL))),
    CONSTRAINT calls_check1 CHECK (((result IS NOT NULL) OR (NOT verified))),
    CONSTRAINT calls_effect_check CHECK ((effect = ANY (ARRAY['read'::text, 'idempotent'::text, 'write'::text])))
);
CREATE TABLE interlock.charges (
    key text NOT NULL,
    quota text NOT NULL,
    scope text NOT NULL,
    amount numeric NOT NULL,
    applied_at timestamp with time zone,
    CONSTRAINT charges_amount_check CHECK ((amount >= (0)::numeric))
);
CREATE TABLE interlock.chunks (
    run_id text NOT NULL,
    seq integer NOT NULL,
    step integer NOT NULL,
    attempt integer NOT NULL,
    kind text NOT NULL,
    text text NOT NULL,
    upto integer NOT NULL,
    CONSTRAINT chunks_kind_check CHECK ((kind = ANY (ARRAY['text'::text, 'done'::text, 'abandoned'::text])))
);
CREATE TABLE interlock.dead_letters (
    id bigint NOT NULL,
    run_id text NOT NULL,
    reason text NOT NULL,
    cause text NOT NULL,
    tool text,
    step integer NOT NULL,
    slot integer,
    snapshot jsonb NOT NULL,
    automatic boolean NOT NULL,
    resolution jsonb,
    created_at timestamp with time zone NOT NULL,
    resolved_at timestamp with time zone,
    CONSTRAINT dead_letters_check CHECK (((resolution IS NULL) = (resolved_at IS NULL)))
);
ALTER TABLE interlock.dead_letters ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME interlock.dead_letters_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE interlock.drift_checks (
    agent text NOT NULL,
    busy_until timestamp with time zone NOT NULL,
    checked_at timestamp with time zone,
    told jsonb DEFAULT '{}'::jsonb NOT NULL,
    unsent jsonb
);
CREATE TABLE interlock.effects (
    key text NOT NULL,
    identity text,
    run_id text NOT NULL,
    step integer NOT NULL,
    slot integer NOT NULL,
    tool text NOT NULL,
    effect text NOT NULL,
    arguments text,
    status text NOT NULL,
    created_at timestamp with time zone NOT NULL,
    updated_at timestamp with time zone NOT NULL,
    CONSTRAINT effects_effect_check CHECK ((effect = ANY (ARRAY['idempotent'::text, 'write'::text]))),
    CONSTRAINT effects_status_check CHECK ((status = ANY (ARRAY['in_flight'::text, 'unknown'::text, 'applied'::text])))
);
CREATE TABLE interlock.holds (
    token text NOT NULL,
    scope text NOT NULL,
    run_id text NOT NULL,
    tokens numeric NOT NULL,
    cost numeric NOT NULL,
    deadline timestamp with time zone NOT NULL
);
CREATE TABLE interlock.installation (
    id text NOT NULL,
    sweep_at timestamp with time zone DEFAULT now() NOT NULL,
    swept_to timestamp with time zone DEFAULT now() NOT NULL
);
CREATE TABLE interlock.messages (
    run_id text NOT NULL,
    id text NOT NULL,
    seq integer NOT NULL,
    closes boolean NOT NULL,
    text text,
    refusal text,
    taken_at_position integer,
    CONSTRAINT messages_check CHECK (((refusal IS NULL) OR (taken_at_position IS NULL)))
);
CREATE TABLE interlock.run_tallies (
    run_id text NOT NULL,
    agent text NOT NULL,
    version text NOT NULL,
    tenant text NOT NULL,
    seq integer NOT NULL,
    undecided bigint NOT NULL,
    judged jsonb NOT NULL,
    sample jsonb NOT NULL,
    sampled_at timestamp with time zone,
    lot double precision DEFAULT random() NOT NULL
);
CREATE TABLE interlock.throttles (
    tool text NOT NULL,
    next_at timestamp with time zone
);
CREATE TABLE interlock.tool_tallies (
    grain integer NOT NULL,
    pooled boolean NOT NULL,
    at timestamp with time zone NOT NULL,
    agent text NOT NULL COLLATE pg_catalog."C",
    version text NOT NULL COLLATE pg_catalog."C",
    tenant text NOT NULL COLLATE pg_catalog."C",
    tool text NOT NULL COLLATE pg_catalog."C",
    tool_calls integer NOT NULL,
    denials integer NOT NULL,
    checks integer NOT NULL,
    verified integer NOT NULL,
    errors integer NOT NULL,
    latency_ms bytea NOT NULL
);
CREATE TABLE interlock.transcript (
    run_id text NOT NULL,
    seq integer NOT NULL,
    role text NOT NULL,
    step integer NOT NULL,
    slot integer,
    body text,
    CONSTRAINT transcript_check CHECK (((body IS NOT NULL) OR (slot IS NOT NULL)))
);
CREATE TABLE interlock.unsent_spans (
    id bigint NOT NULL,
    run_id text NOT NULL,
    seq integer NOT NULL,
    snapshot jsonb NOT NULL,
    ended_at timestamp with time zone NOT NULL,
    due_at timestamp with time zone DEFAULT '-infinity'::timestamp with time zone NOT NULL
);
ALTER TABLE interlock.unsent_spans ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME interlock.unsent_spans_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE interlock.workflow_events (
    id text NOT NULL,
    run_id text NOT NULL,
    seq integer NOT NULL,
    step integer DEFAULT 0 NOT NULL,
    event_type text NOT NULL,
    tool_name text,
    input_payload jsonb,
    output_payload jsonb,
    execution_duration_ms integer,
    verified boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    hash text NOT NULL,
    xid bigint DEFAULT ((pg_current_xact_id())::text)::bigint NOT NULL,
    CONSTRAINT workflow_events_seq_check CHECK ((seq > 0))
);
CREATE TABLE interlock.workflow_runs (
    id text NOT NULL,
    workflow_name text NOT NULL,
    current_state text DEFAULT 'pending'::text NOT NULL,
    phase text DEFAULT 'pending'::text NOT NULL,
    idempotency_key text NOT NULL,
    step_count integer DEFAULT 0 NOT NULL,
    max_steps integer DEFAULT 25 NOT NULL,
    context_snapshot jsonb DEFAULT '{}'::jsonb NOT NULL,
    principal jsonb DEFAULT '{}'::jsonb NOT NULL,
    input text,
    output text,
    fingerprint text,
    namespace_id text,
    task_queue text,
    execution text,
    agent_version text,
    model text,
    events integer DEFAULT 0 NOT NULL,
    head text DEFAULT ''::text NOT NULL,
    entries integer DEFAULT 0 NOT NULL,
    chunks integer DEFAULT 0 NOT NULL,
    mask text,
    asked boolean DEFAULT false NOT NULL,
    context_tokens bigint DEFAULT 0 NOT NULL,
    cost numeric DEFAULT 0,
    worked double precision DEFAULT 0 NOT NULL,
    billed double precision DEFAULT 0 NOT NULL,
    parent_id text,
    ancestors jsonb,
    forked_from jsonb,
    traceparent text,
    unobserved integer,
    tallied boolean DEFAULT false NOT NULL,
    pruned_events integer DEFAULT 0 NOT NULL,
    pruned_head text DEFAULT ''::text NOT NULL,
    pruned_at timestamp with time zone,
    wake_at timestamp with time zone,
    phase_at timestamp with time zone DEFAULT now() NOT NULL,
    progress_at timestamp with time zone DEFAULT now() NOT NULL,
    checked_at timestamp with time zone DEFAULT now() NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL,
    updated_at timestamp with time zone DEFAULT now() NOT NULL,
    ended_at timestamp with time zone,
    CONSTRAINT workflow_runs_check CHECK (((ended_at IS NOT NULL) = (phase = ANY (ARRAY['completed'::text, 'failed'::text, 'cancelled'::text])))),
    CONSTRAINT workflow_runs_current_state_check CHECK ((current_state = ANY (ARRAY['pending'::text, 'running'::text, 'validated'::text, 'failed'::text, 'completed'::text])))
)
WITH (fillfactor='80');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-26 16:00:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.436, 0.062, 0.20500000000000002, 0.038, 0, 0, 0, '\x09000000090000000a00000011000000be0000000c000000', '\xb7010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-26 16:00:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.436, 0.062, 0.20500000000000002, 0.038, 0, 0, 0, '\x09000000090000000a00000011000000be0000000c000000', '\xb7010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-26 16:22:00+00', 'payer', '16daef97ed8b', '', 4, 0, 0, 2, 4, 2, 0, 0, 0, 4, 0, 228, 0, 0, 0, 0, 0.131, 0.034999999999999996, 0.14900000000000002, 0, 0, 0, 0, '\x09000000090000000a00000011000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-26 16:22:00+00', 'payer', '16daef97ed8b', '', 4, 0, 0, 2, 4, 2, 0, 0, 0, 4, 0, 228, 0, 0, 0, 0, 0.131, 0.034999999999999996, 0.14900000000000002, 0, 0, 0, 0, '\x09000000090000000a00000011000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-26 16:22:00+00', 'payer', '16daef97ed8b', '', 4, 0, 0, 2, 4, 2, 0, 0, 0, 4, 0, 228, 0, 0, 0, 0, 0.131, 0.034999999999999996, 0.14900000000000002, 0, 0, 0, 0, '\x09000000090000000a00000011000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-26 16:22:00+00', 'payer', '16daef97ed8b', '', 4, 0, 0, 2, 4, 2, 0, 0, 0, 4, 0, 228, 0, 0, 0, 0, 0.131, 0.034999999999999996, 0.14900000000000002, 0, 0, 0, 0, '\x09000000090000000a00000011000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-26 16:00:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.034, 0.011, 0, 0, 0, 0, 0, '\x0c000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-26 16:00:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.034, 0.011, 0, 0, 0, 0, 0, '\x0c000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-26 16:22:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.034, 0.011, 0, 0, 0, 0, 0, '\x0c000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-26 16:22:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.034, 0.011, 0, 0, 0, 0, 0, '\x0c000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-26 16:22:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.034, 0.011, 0, 0, 0, 0, 0, '\x0c000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-26 16:22:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.034, 0.011, 0, 0, 0, 0, 0, '\x0c000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-26 16:00:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.03, 0, 0, 0.032, 0, 0, 0, '\x0b000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-26 16:00:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.03, 0, 0, 0.032, 0, 0, 0, '\x0b000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-26 16:22:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.03, 0, 0, 0.032, 0, 0, 0, '\x0b000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-26 16:22:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.03, 0, 0, 0.032, 0, 0, 0, '\x0b000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-26 16:22:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.03, 0, 0, 0.032, 0, 0, 0, '\x0b000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-26 16:22:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.03, 0, 0, 0.032, 0, 0, 0, '\x0b000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-26 16:21:00+00', 'payer', '16daef97ed8b', '', 1, 1, 0, 0, 2, 1, 0, 2, 2, 2, 0, 119, 119, 0, 0, 0, 0.305, 0.027, 0.056, 0.038, 0, 0, 0, '\xbe0000000c000000', '\xb7010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-26 16:21:00+00', 'payer', '16daef97ed8b', '', 1, 1, 0, 0, 2, 1, 0, 2, 2, 2, 0, 119, 119, 0, 0, 0, 0.305, 0.027, 0.056, 0.038, 0, 0, 0, '\xbe0000000c000000', '\xb7010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-26 16:21:55+00', 'payer', '16daef97ed8b', '', 1, 1, 0, 0, 2, 1, 0, 2, 2, 2, 0, 119, 119, 0, 0, 0, 0.305, 0.027, 0.056, 0.038, 0, 0, 0, '\xbe0000000c000000', '\xb7010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-26 16:21:55+00', 'payer', '16daef97ed8b', '', 1, 1, 0, 0, 2, 1, 0, 2, 2, 2, 0, 119, 119, 0, 0, 0, 0.305, 0.027, 0.056, 0.038, 0, 0, 0, '\xbe0000000c000000', '\xb7010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agents VALUES ('interlock', 'chat', '70e0bad746d9', '[]', '2026-12-26 16:22:05.645571+00');
INSERT INTO interlock.agents VALUES ('interlock', 'manager', 'cbc75925f1a9', '["payer"]', '2026-12-26 16:22:05.645571+00');
INSERT INTO interlock.agents VALUES ('interlock', 'payer', '16daef97ed8b', '["pay", "wire"]', '2026-12-26 16:22:05.645571+00');
INSERT INTO interlock.alembic_version VALUES ('0001');
INSERT INTO interlock.approvals VALUES ('cb3844b4a3a08f02', 'awaiting-approval', 1, 0, 'pay', '{"order_id": "large-1"}', '8cc8e00f69bbd52b352cf92dbacd80a714444b5d27059daed177202162562b9f', '74221eccad53f9741e55f4cf9c0c72fe2411a67cd45f7ace9eb6841492d33b93', '[{"rule": "large", "message": "A large order", "not_by_requester": false}]', 'pending', false, NULL, NULL, '2026-12-26 16:22:00.694899+00', '2036-12-23 16:22:00.694899+00', NULL, NULL, NULL);
INSERT INTO interlock.approvals VALUES ('e5beaf8d7d6dbeae', 'awaiting-a-child/1-cf45b2f53664', 1, 0, 'pay', '{"order_id": "large-2"}', 'c3375499c29fdd00d06904dee7b0894fbca3f2e413b5464ca2e9e1a99e76eaae', 'ac48cd830b13a5fbd07b907594732176ade691e3e7dfff0fcb67bb91d2ae8e2a', '[{"rule": "large", "message": "A large order", "not_by_requester": false}]', 'pending', false, NULL, NULL, '2026-12-26 16:22:01.008744+00', '2036-12-23 16:22:01.008744+00', NULL, NULL, NULL);
INSERT INTO interlock.attempts VALUES ('2c26f27284a148e48066ee65b2346937', 'completed', 'model:1', 1, 0, NULL, 'model:function:scripted', '6284@recorder', '2026-12-26 16:21:59.567276+00', '2026-12-26 16:21:59.595688+00', '2026-12-26 16:26:59.595688+00', '2026-12-26 16:21:59.785592+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('b1e5fb0b4f644e3784690e655a9d63a1', 'completed', '32dccbc5187b68665c3e4f9d9455727a263a9ef75d0a9f69a75076b084e17659', 1, 0, 'pay', 'target:pay', '6284@recorder', '2026-12-26 16:21:59.851947+00', '2026-12-26 16:21:59.857351+00', '2026-12-26 16:22:29.857351+00', '2026-12-26 16:21:59.867701+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('3c439c20afb3416ca5bd8b5c6709f6b0', 'completed', 'model:2', 1, 0, NULL, 'model:function:scripted', '6284@recorder', '2026-12-26 16:21:59.916101+00', '2026-12-26 16:21:59.916729+00', '2026-12-26 16:26:59.916729+00', '2026-12-26 16:21:59.928563+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('6d2d88454d4a475196081f85952803cc', 'awaiting-input', 'model:1', 1, 0, NULL, 'model:function:scripted', '6284@recorder', '2026-12-26 16:22:00.068603+00', '2026-12-26 16:22:00.072376+00', '2026-12-26 16:27:00.072376+00', '2026-12-26 16:22:00.083156+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('c3522fc1811a4172a26fd9ae8c505d29', 'exhausted', 'model:1', 1, 0, NULL, 'model:function:scripted', '6284@recorder', '2026-12-26 16:22:00.190475+00', '2026-12-26 16:22:00.204331+00', '2026-12-26 16:27:00.204331+00', '2026-12-26 16:22:00.212971+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('6c12c85f6ea147c7b76ed4de2c048b40', 'exhausted', '1764b0dcfc63c41a4a96b87ab3a5982210e85a0529ef984276c770258f104409', 1, 0, 'pay', 'target:pay', '6284@recorder', '2026-12-26 16:22:00.245224+00', '2026-12-26 16:22:00.249885+00', '2026-12-26 16:22:30.249885+00', '2026-12-26 16:22:00.284056+00', '2026-12-26 16:22:00.536837+00', 'transient', '{"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 22, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}', true, false);
INSERT INTO interlock.attempts VALUES ('995a4c3d0038401e9aaed3fb8d10741b', 'unknown', 'model:1', 1, 0, NULL, 'model:function:scripted', '6284@recorder', '2026-12-26 16:22:00.443483+00', '2026-12-26 16:22:00.453056+00', '2026-12-26 16:27:00.453056+00', '2026-12-26 16:22:00.462519+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('de14300fb2044a759c9252284613bc7c', 'unknown', 'cd1618493436a5073a1271d39dee47e2609068abd571788dc9e9e237f2bded05', 1, 0, 'wire', 'target:wire', '6284@recorder', '2026-12-26 16:22:00.496297+00', '2026-12-26 16:22:00.506768+00', '2026-12-26 16:22:30.506768+00', '2026-12-26 16:22:00.526875+00', '2026-12-26 16:22:00.784099+00', 'transient', '{"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 30, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}', true, false);
INSERT INTO interlock.attempts VALUES ('aa9a654f25f54e139323e058bf2bde4e', 'awaiting-approval', 'model:1', 1, 0, NULL, 'model:function:scripted', '6284@recorder', '2026-12-26 16:22:00.668315+00', '2026-12-26 16:22:00.674255+00', '2026-12-26 16:27:00.674255+00', '2026-12-26 16:22:00.684615+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('826ec53790a341189f4b6f080048567f', 'awaiting-a-child', 'model:1', 1, 0, NULL, 'model:function:scripted', '6284@recorder', '2026-12-26 16:22:00.808322+00', '2026-12-26 16:22:00.810818+00', '2026-12-26 16:27:00.810818+00', '2026-12-26 16:22:00.823119+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('child:ab4e71d31336404ca8f096e35eecf735', 'awaiting-a-child', '15048c8846963ce03110124b4a35b79eefee38143a19e5c65f75e0b723ed3114', 1, 0, 'payer', 'target:payer', '6284@recorder', '2026-12-26 16:22:00.858671+00', '2026-12-26 16:22:00.863826+00', '2026-12-26 16:22:30.863826+00', NULL, NULL, NULL, NULL, true, false);
INSERT INTO interlock.attempts VALUES ('b4c5614c5e404b15a1a170855dd39c91', 'awaiting-a-child/1-cf45b2f53664', 'model:1', 1, 0, NULL, 'model:function:scripted', '6284@recorder', '2026-12-26 16:22:00.972359+00', '2026-12-26 16:22:00.978391+00', '2026-12-26 16:27:00.978391+00', '2026-12-26 16:22:00.995159+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.breakers VALUES ('target:pay', 'interlock', 'payer', '["exhausted 1764b0dcfc63c41a4a96b87ab3a5982210e85a0529ef984276c770258f104409"]', '2026-12-26 16:22:00.284056+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.breakers VALUES ('target:wire', 'interlock', 'payer', '["unknown cd1618493436a5073a1271d39dee47e2609068abd571788dc9e9e237f2bded05"]', '2026-12-26 16:22:00.526875+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.calls VALUES ('completed', 1, 0, 'pay', '"{\"order_id\": \"small-1\"}"', 'call_1_0', '{"order_id":"small-1"}', '760c8fd7d80e05d011f73eeb9cce069d3385303ddbbc5532c4b1a6ab057ea653', '32dccbc5187b68665c3e4f9d9455727a263a9ef75d0a9f69a75076b084e17659', '6808b68982737342cdbdc9a769fda03693a9abb1f3ef592e9e00589d5e62fa9f', 'idempotent', NULL, '{"number":1}', '2026-12-26 16:21:59.867701+00', NULL, false, true, true, false);
INSERT INTO interlock.calls VALUES ('completed', 2, 0, 'final_result', '"Paid."', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, true, false);
INSERT INTO interlock.calls VALUES ('awaiting-input', 1, 0, 'final_result', '"Hello."', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, true, false);
INSERT INTO interlock.calls VALUES ('exhausted', 1, 0, 'pay', '"{\"order_id\": \"small-2\"}"', 'call_1_0', '{"order_id":"small-2"}', '57751d5ec37d49769163fa44dccf8ad6a9bea61d03b0f0b0656bef6c58a87975', '1764b0dcfc63c41a4a96b87ab3a5982210e85a0529ef984276c770258f104409', 'd6947087617e938ecaf8e83aa33b3c03742ca2ceda2de4b04ce6d6e6e655f26a', 'idempotent', NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.calls VALUES ('unknown', 1, 0, 'wire', '"{\"order_id\": \"small-3\"}"', 'call_1_0', '{"order_id":"small-3"}', 'de1f13283673e81007b9121f48b21f19408561b5c2026f16bc65422333746d3a', 'cd1618493436a5073a1271d39dee47e2609068abd571788dc9e9e237f2bded05', 'c354cf492a3105b2d7d6139e88398ac4e49d498a135628db0393b32bbe870e2a', 'write', NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.calls VALUES ('awaiting-approval', 1, 0, 'pay', '"{\"order_id\": \"large-1\"}"', 'call_1_0', '{"order_id":"large-1"}', '74221eccad53f9741e55f4cf9c0c72fe2411a67cd45f7ace9eb6841492d33b93', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.calls VALUES ('awaiting-a-child', 1, 0, 'payer', '"{\"input\": \"pay large-2\"}"', 'call_1_0', '{"input":"pay large-2"}', '1746d4826620da0035fda66f5d7ad5e29488109d8941b41370c2f86a33da29cf', '15048c8846963ce03110124b4a35b79eefee38143a19e5c65f75e0b723ed3114', '81ad4fc50bb693f216f48ab7525e96fd921d405960be33e7fddde73df3f0f753', 'write', NULL, NULL, NULL, NULL, false, false, false, true);
INSERT INTO interlock.calls VALUES ('awaiting-a-child/1-cf45b2f53664', 1, 0, 'pay', '"{\"order_id\": \"large-2\"}"', 'call_1_0', '{"order_id":"large-2"}', 'ac48cd830b13a5fbd07b907594732176ade691e3e7dfff0fcb67bb91d2ae8e2a', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.dead_letters OVERRIDING SYSTEM VALUE VALUES (1, 'exhausted', 'retries_exhausted', 'target:pay', 'pay', 1, 0, '{"call": {"tool": "pay", "effect": "idempotent", "result": null, "arguments": {"order_id": "small-2"}, "idempotency_key": "1764b0dcfc63c41a4a96b87ab3a5982210e85a0529ef984276c770258f104409", "may_have_landed": true}, "step": 1, "agent": "payer", "error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 22, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "model": "function:scripted", "phase": "executing", "usage": {"input_tokens": 52, "output_tokens": 5}, "budget": null, "detail": "The call of pay got no further than attempt 1: transient.", "worker": "6284@recorder", "attempts": [{"error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 22, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "ending": "transient", "number": 1, "worker": "6284@recorder", "deadline": "2026-12-26T16:22:30.249885Z", "ended_at": "2026-12-26T16:22:00.284056Z", "generation": 0, "started_at": "2026-12-26T16:22:00.249885Z"}], "trace_id": null, "principal": {"id": "", "scopes": [], "tenant": ""}, "agent_version": "16daef97ed8b"}', true, NULL, '2026-12-26 16:22:00.29738+00', NULL);
INSERT INTO interlock.dead_letters OVERRIDING SYSTEM VALUE VALUES (2, 'unknown', 'outcome_unknown', 'outcome_unknown:wire', 'wire', 1, 0, '{"call": {"tool": "wire", "effect": "write", "result": null, "arguments": {"order_id": "small-3"}, "idempotency_key": "cd1618493436a5073a1271d39dee47e2609068abd571788dc9e9e237f2bded05", "may_have_landed": true}, "step": 1, "agent": "payer", "error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 30, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "model": "function:scripted", "phase": "executing", "usage": {"input_tokens": 52, "output_tokens": 5}, "budget": null, "detail": "The call of wire may or may not have been applied.", "worker": "6284@recorder", "attempts": [{"error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 30, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "ending": "transient", "number": 1, "worker": "6284@recorder", "deadline": "2026-12-26T16:22:30.506768Z", "ended_at": "2026-12-26T16:22:00.526875Z", "generation": 0, "started_at": "2026-12-26T16:22:00.506768Z"}], "trace_id": null, "principal": {"id": "", "scopes": [], "tenant": ""}, "agent_version": "16daef97ed8b"}', false, NULL, '2026-12-26 16:22:00.538379+00', NULL);
INSERT INTO interlock.effects VALUES ('32dccbc5187b68665c3e4f9d9455727a263a9ef75d0a9f69a75076b084e17659', '6808b68982737342cdbdc9a769fda03693a9abb1f3ef592e9e00589d5e62fa9f', 'completed', 1, 0, 'pay', 'idempotent', '{"order_id":"small-1"}', 'applied', '2026-12-26 16:21:59.857351+00', '2026-12-26 16:21:59.867701+00');
INSERT INTO interlock.effects VALUES ('1764b0dcfc63c41a4a96b87ab3a5982210e85a0529ef984276c770258f104409', 'd6947087617e938ecaf8e83aa33b3c03742ca2ceda2de4b04ce6d6e6e655f26a', 'exhausted', 1, 0, 'pay', 'idempotent', '{"order_id":"small-2"}', 'unknown', '2026-12-26 16:22:00.249885+00', '2026-12-26 16:22:00.284056+00');
INSERT INTO interlock.effects VALUES ('cd1618493436a5073a1271d39dee47e2609068abd571788dc9e9e237f2bded05', 'c354cf492a3105b2d7d6139e88398ac4e49d498a135628db0393b32bbe870e2a', 'unknown', 1, 0, 'wire', 'write', '{"order_id":"small-3"}', 'unknown', '2026-12-26 16:22:00.506768+00', '2026-12-26 16:22:00.526875+00');
INSERT INTO interlock.effects VALUES ('15048c8846963ce03110124b4a35b79eefee38143a19e5c65f75e0b723ed3114', '81ad4fc50bb693f216f48ab7525e96fd921d405960be33e7fddde73df3f0f753', 'awaiting-a-child', 1, 0, 'payer', 'write', '{"input":"pay large-2"}', 'in_flight', '2026-12-26 16:22:00.863826+00', '2026-12-26 16:22:00.863826+00');
INSERT INTO interlock.installation VALUES ('829fcc03-9ad2-47c1-af4e-6f51cfe1c314', '2026-12-26 16:22:05.658751+00', '2026-12-26 16:22:05.658751+00');
INSERT INTO interlock.run_tallies VALUES ('exhausted', 'payer', '16daef97ed8b', '', 10, 57, '["0:False"]', '{"steps": 1, "tools": {"pay": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', '2026-12-26 16:22:00.29738+00', 0.6157924691214363);
INSERT INTO interlock.run_tallies VALUES ('awaiting-a-child', 'manager', 'cbc75925f1a9', '', 7, 57, '["0:False"]', '{"steps": 1, "tools": {"payer": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.04096737398598038);
INSERT INTO interlock.run_tallies VALUES ('unknown', 'payer', '16daef97ed8b', '', 10, 57, '["0:False"]', '{"steps": 1, "tools": {"wire": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', '2026-12-26 16:22:00.538379+00', 0.9678206592132959);
INSERT INTO interlock.run_tallies VALUES ('awaiting-input', 'chat', '70e0bad746d9', '', 6, 0, '[]', '{"steps": 1, "tools": {}, "checks": 1, "tokens": 53, "denials": 0, "verified": 1}', NULL, 0.7607798503513885);
INSERT INTO interlock.run_tallies VALUES ('completed', 'payer', '16daef97ed8b', '', 16, 0, '[]', '{"steps": 2, "tools": {"pay": 1}, "checks": 2, "tokens": 119, "denials": 0, "verified": 2}', '2026-12-26 16:21:59.959177+00', 0.42356382194935516);
INSERT INTO interlock.run_tallies VALUES ('awaiting-approval', 'payer', '16daef97ed8b', '', 6, 57, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.895231805408274);
INSERT INTO interlock.run_tallies VALUES ('awaiting-a-child/1-cf45b2f53664', 'payer', '16daef97ed8b', '', 6, 57, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.7137669532526334);
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-26 16:00:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x220000000a000000');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-26 16:00:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x220000000a000000');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-26 16:22:00+00', 'payer', '16daef97ed8b', '', 'pay', 1, 0, 0, 0, 1, '\x22000000');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-26 16:22:00+00', 'payer', '16daef97ed8b', '', 'pay', 1, 0, 0, 0, 1, '\x22000000');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-26 16:22:00+00', 'payer', '16daef97ed8b', '', 'pay', 1, 0, 0, 0, 1, '\x22000000');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-26 16:22:00+00', 'payer', '16daef97ed8b', '', 'pay', 1, 0, 0, 0, 1, '\x22000000');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-26 16:00:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-26 16:00:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-26 16:22:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-26 16:22:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-26 16:22:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-26 16:22:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-26 16:00:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x14000000');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-26 16:00:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x14000000');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-26 16:22:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x14000000');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-26 16:22:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x14000000');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-26 16:22:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x14000000');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-26 16:22:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x14000000');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-26 16:21:00+00', 'payer', '16daef97ed8b', '', 'pay', 1, 0, 1, 1, 0, '\x0a000000');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-26 16:21:00+00', 'payer', '16daef97ed8b', '', 'pay', 1, 0, 1, 1, 0, '\x0a000000');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-26 16:21:55+00', 'payer', '16daef97ed8b', '', 'pay', 1, 0, 1, 1, 0, '\x0a000000');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-26 16:21:55+00', 'payer', '16daef97ed8b', '', 'pay', 1, 0, 1, 1, 0, '\x0a000000');
INSERT INTO interlock.transcript VALUES ('completed', 1, 'user', 0, NULL, '"pay small-1"');
INSERT INTO interlock.transcript VALUES ('completed', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"small-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T16:21:59.670275Z","request_timestamp":"2026-12-26T16:21:59.669895Z","duration":"PT0.000476S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('completed', 3, 'tool', 1, 0, NULL);
INSERT INTO interlock.transcript VALUES ('completed', 4, 'model', 1, NULL, '[{"parts":[{"content":"Paid.","id":null,"provider_name":null,"provider_details":null,"citations":null,"part_kind":"text"}],"usage":{"input_tokens":55,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":7,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T16:21:59.928613Z","request_timestamp":"2026-12-26T16:21:59.928229Z","duration":"PT0.000987S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-input', 1, 'user', 0, NULL, '"Hi"');
INSERT INTO interlock.transcript VALUES ('awaiting-input', 2, 'model', 0, NULL, '[{"parts":[{"content":"Hello.","id":null,"provider_name":null,"provider_details":null,"citations":null,"part_kind":"text"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":2,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T16:22:00.085641Z","request_timestamp":"2026-12-26T16:22:00.085335Z","duration":"PT0.000387S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('exhausted', 1, 'user', 0, NULL, '"pay small-2"');
INSERT INTO interlock.transcript VALUES ('exhausted', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"small-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T16:22:00.213225Z","request_timestamp":"2026-12-26T16:22:00.212794Z","duration":"PT0.000529S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('unknown', 1, 'user', 0, NULL, '"wire small-3"');
INSERT INTO interlock.transcript VALUES ('unknown', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"wire","args":{"order_id":"small-3"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T16:22:00.462798Z","request_timestamp":"2026-12-26T16:22:00.462472Z","duration":"PT0.0004S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-approval', 1, 'user', 0, NULL, '"pay large-1"');
INSERT INTO interlock.transcript VALUES ('awaiting-approval', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"large-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T16:22:00.686499Z","request_timestamp":"2026-12-26T16:22:00.686151Z","duration":"PT0.00044S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child', 1, 'user', 0, NULL, '"go"');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"payer","args":{"input":"pay large-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":6,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T16:22:00.823317Z","request_timestamp":"2026-12-26T16:22:00.823096Z","duration":"PT0.000289S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child/1-cf45b2f53664', 1, 'feedback', 0, NULL, '"pay large-2"');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child/1-cf45b2f53664', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"large-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T16:22:01.002204Z","request_timestamp":"2026-12-26T16:22:01.001825Z","duration":"PT0.000455S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.workflow_events VALUES ('99644705ede74208b57c95db5b402a6e', 'completed', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay small-1", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 13, false, '2026-12-26 16:21:59.533455+00', 'e8b3dcb61a5139ca11c9dd581039f7bc375715858c040a4da71b4d03a7c5e64d', 729);
INSERT INTO interlock.workflow_events VALUES ('ddd0471a88d14ee9be4822e3c71c6e6f', 'completed', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6284@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 16:21:59.595688+00', 'f15b3fad92ca91b0aef62cca3ac90284f9988b9d05f23e8ea1a9d48316197213', 730);
INSERT INTO interlock.workflow_events VALUES ('efe9eaace7234b97bc199024d89f9df1', 'completed', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"small-1\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 190, false, '2026-12-26 16:21:59.785592+00', '1085717030061c97c920ce0807423f82a278ed7d827601ca4fe8dce41d12b0ec', 731);
INSERT INTO interlock.workflow_events VALUES ('e94df9291d664438a0d82a0369d7b030', 'completed', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 252, false, '2026-12-26 16:21:59.785592+00', '8bb41da2b490fd5ebb51f69125038f6fa4be5c46034b0bd4439cde79af912027', 731);
INSERT INTO interlock.workflow_events VALUES ('e54fbcce13ca43ff885b48150900ce5c', 'completed', 5, 1, 'verdict', 'pay', '{"order_id": "small-1"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 16:21:59.812109+00', '00e3f8ee4cc676dc19c406056e3c1090c41575c3df51981fcdfa2efba3a7c601', 732);
INSERT INTO interlock.workflow_events VALUES ('253c0f10c1094a389a445ed95e687fd2', 'completed', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["pay"], "writes": true, "timeout": 30.0}, "phase": "executing", "position": 3}}', 27, false, '2026-12-26 16:21:59.812109+00', 'cadcae292a6eb53d92b3b04d6904110d66a34a7c5956913dd74fa269f8be1466', 732);
INSERT INTO interlock.workflow_events VALUES ('da42b63943474cbf934b47d970170d4f', 'completed', 7, 1, 'tool_attempt', 'pay', '{"order_id": "small-1"}', '{"effect": "idempotent", "worker": "6284@recorder", "attempt": 1, "idempotency_key": "32dccbc5187b68665c3e4f9d9455727a263a9ef75d0a9f69a75076b084e17659"}', NULL, false, '2026-12-26 16:21:59.857351+00', 'b69c85d31a9c570c49ae6f7b2b2500ac90b2ca89e69ab5b9ee95c4af361d71ce', 733);
INSERT INTO interlock.workflow_events VALUES ('aba2abb2ebcc4b6fb87685e98e4ac20a', 'completed', 8, 1, 'tool_result', 'pay', NULL, '{"result": {"number": 1}, "attempt": 1, "outcome": "ok"}', 10, false, '2026-12-26 16:21:59.867701+00', '475da93099e213eb958c0616ace0be6a4532ac2858f3f56af7acba5932cd1f8f', 734);
INSERT INTO interlock.workflow_events VALUES ('630c9866e7c54c1e92c92b6ef0ef847e', 'completed', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "returned"}', '{"to": "validating", "delta": {"batch": null, "phase": "validating", "position": 4}}', 56, false, '2026-12-26 16:21:59.867701+00', '97dbdc5f22872efd888c1337e2203129bb6b290001cf78183c4374975ef0756b', 734);
INSERT INTO interlock.workflow_events VALUES ('f9e33473119742b380ecd9f0cedb7a4d', 'completed', 10, 1, 'verification', 'pay', '{"order_id": "small-1"}', '{"number": 1}', 1, true, '2026-12-26 16:21:59.875153+00', '6e919aefdfa10d92767eb200a44981e81e5b113f2eb5475e2536026154264d8c', 735);
INSERT INTO interlock.workflow_events VALUES ('2b8fd56a14424bc4a73d94a9ff5018ec', 'completed', 11, 1, 'transition', NULL, '{"from": "validating", "changed": 1, "trigger": "verified"}', '{"to": "reasoning", "delta": {"calls": null, "phase": "reasoning", "position": 5}}', 7, false, '2026-12-26 16:21:59.875153+00', '87bb7d5eae6218bbd273407ebea6bc3374d2671ea1766f32c954fa158b4a3827', 735);
INSERT INTO interlock.workflow_events VALUES ('015b59b9d45d44acb6ea9c037d3b1978', 'completed', 12, 2, 'model_attempt', NULL, NULL, '{"worker": "6284@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 16:21:59.916729+00', 'f4aceddb6d6de3324bc9ce63a1a0b0c2ce6efd9b4738ef0421fc3b4fc63da25f', 736);
INSERT INTO interlock.workflow_events VALUES ('a0ba94d4b6d048f1b8cb10d016a96db6', 'completed', 13, 2, 'model_reply', NULL, NULL, '{"cost": null, "text": "Paid.", "attempt": 1, "outcome": "ok", "input_tokens": 55, "output_tokens": 7}', 12, false, '2026-12-26 16:21:59.928563+00', 'c17677da4b3db839a929254c507358db702d1af080887da08c231926944e8f0f', 737);
INSERT INTO interlock.workflow_events VALUES ('29b94d02c9e2471b88b89d813d7adbd9', 'completed', 14, 2, 'transition', NULL, '{"from": "reasoning", "trigger": "answered"}', '{"to": "validating", "delta": {"step": 2, "calls": ["final_result"], "phase": "validating", "position": 6, "turn_steps": 2, "input_tokens": 107, "output_tokens": 12}}', 53, false, '2026-12-26 16:21:59.928563+00', 'fab8d707938aa039cecd60f7af8360928f4d3836a6697e2ec4d8acf910b2cf44', 737);
INSERT INTO interlock.workflow_events VALUES ('5660cd06bf6c41428b6e446524d333f1', 'completed', 15, 2, 'verification', NULL, NULL, '"Paid."', NULL, true, '2026-12-26 16:21:59.959177+00', 'eec584b79318b882c72f7f2f135cb7e895989476e6eb69b29e921c9abf92dcff', 738);
INSERT INTO interlock.workflow_events VALUES ('0543d04cd9db410caf3f2f2658ac50b1', 'completed', 16, 2, 'transition', NULL, '{"from": "validating", "trigger": "finished"}', '{"to": "completed", "delta": {"calls": null, "phase": "completed", "position": 7}}', 31, false, '2026-12-26 16:21:59.959177+00', '9e2e041190983a5c8a74236eedd24db8c1af06b738943c94a24d8e77fb5189ad', 738);
INSERT INTO interlock.workflow_events VALUES ('4440a94a4cfa4bf7a7ff08e082a11253', 'awaiting-input', 1, 0, 'transition', NULL, '{"from": "pending", "input": "Hi", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "chat", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "conversational": true, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-26 16:22:00.05274+00', 'e99b451a9b6f711a174c06db8ded052ca9a636c65505a736eda610e1703c1028', 740);
INSERT INTO interlock.workflow_events VALUES ('c1cf6e3ae234401195ab9b2343f3f53a', 'awaiting-input', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6284@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 16:22:00.072376+00', '32f3e56f29d0c098530168f51c0779b0f65b86474f6c90b7714489eb3689936b', 741);
INSERT INTO interlock.workflow_events VALUES ('fe37c7b587344660ba999558ab5e69b1', 'awaiting-input', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "text": "Hello.", "attempt": 1, "outcome": "ok", "input_tokens": 51, "output_tokens": 2}', 11, false, '2026-12-26 16:22:00.083156+00', '2cf8594896ce34076246829229d46c038d6be1a77e2de98dd866769908d2e876', 742);
INSERT INTO interlock.workflow_events VALUES ('45b846d23b5140a8a4dc9e9211dcd835', 'awaiting-input', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "answered"}', '{"to": "validating", "delta": {"step": 1, "calls": ["final_result"], "phase": "validating", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 2}}', 30, false, '2026-12-26 16:22:00.083156+00', '7287ce0a59164445e56cee39b77874f34007f80201aad86eb35d406296ff1676', 742);
INSERT INTO interlock.workflow_events VALUES ('e66de76a35ee4202b102b84e1dd72f5d', 'awaiting-input', 5, 1, 'verification', NULL, NULL, '"Hello."', NULL, true, '2026-12-26 16:22:00.115327+00', '2e0ed13e8c750955e583cf13d7a301938f27c58eb96503f26a3052234e556135', 743);
INSERT INTO interlock.workflow_events VALUES ('81f761bd57464a2d89eb78e055a3b80b', 'awaiting-input', 6, 1, 'transition', NULL, '{"from": "validating", "trigger": "replied"}', '{"to": "awaiting_input", "delta": {"calls": null, "phase": "awaiting_input", "position": 3}}', 32, false, '2026-12-26 16:22:00.115327+00', 'c59f4f94c309fba3bba9fec1308fa095ef9074d53c4b161f44895820653f3420', 743);
INSERT INTO interlock.workflow_events VALUES ('6cfdcc6f790b4b0ab78031892f8353fe', 'exhausted', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6284@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 16:22:00.204331+00', 'da7daed023bb2e8ef801e21f6e11168d12bfc475cce0464477aedaec2d2af95b', 746);
INSERT INTO interlock.workflow_events VALUES ('de6569601d8a46fa9e287ef13b7202f6', 'exhausted', 5, 1, 'verdict', 'pay', '{"order_id": "small-2"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 16:22:00.218202+00', '66d2a9ed7a75334243dd5f706bd9183a6c498a91a5d458481e5874e235b657d5', 748);
INSERT INTO interlock.workflow_events VALUES ('59c926394b3c4e989613bbdc79a0e4f7', 'exhausted', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["pay"], "writes": true, "timeout": 30.0}, "phase": "executing", "position": 3}}', 5, false, '2026-12-26 16:22:00.218202+00', '023155c4190a772a16e081f96377dbe7b31e6c4ead45e51134c8f37a2e24ef5b', 748);
INSERT INTO interlock.workflow_events VALUES ('6a52e8fd29cd44269bd7c14eeb381bb7', 'exhausted', 8, 1, 'tool_error', 'pay', NULL, '{"type": "RemoteDisconnected", "attempt": 1, "message": "Remote end closed connection without response", "outcome": "transient"}', 34, false, '2026-12-26 16:22:00.284056+00', '7d06912aed0c9ec3c767e5c74e58f1835155ed4fe18575fd94f9a3ff82bc985a', 751);
INSERT INTO interlock.workflow_events VALUES ('762087eba71246baaf3e3386e910904c', 'unknown', 1, 0, 'transition', NULL, '{"from": "pending", "input": "wire small-3", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-26 16:22:00.428542+00', '9759b1085aa53548bc5100f1185d6dd83d0579cbc5ade33cde79d1356722766b', 754);
INSERT INTO interlock.workflow_events VALUES ('e2f249dcb94849f08b448f357be02296', 'unknown', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "wire", "arguments": "{\"order_id\": \"small-3\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 9, false, '2026-12-26 16:22:00.462519+00', 'c377fd5b25ed61bc5e1adea182f55a62964c0c81c3eee6f294487c66f2e305c2', 756);
INSERT INTO interlock.workflow_events VALUES ('71b42570bc654ffeaf09fe94310a63e4', 'unknown', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["wire"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 34, false, '2026-12-26 16:22:00.462519+00', '7f201654decd933600750aa4485dde0fb809379e65a872a196987b4f0b785c1a', 756);
INSERT INTO interlock.workflow_events VALUES ('d49e71ab4f444c3ab4fa825771b99548', 'unknown', 7, 1, 'tool_attempt', 'wire', '{"order_id": "small-3"}', '{"effect": "write", "worker": "6284@recorder", "attempt": 1, "idempotency_key": "cd1618493436a5073a1271d39dee47e2609068abd571788dc9e9e237f2bded05"}', NULL, false, '2026-12-26 16:22:00.506768+00', 'b4c6056a21b85b9d03eb3c682e63aba02e1c67a2cf87757b2407434009d293e1', 758);
INSERT INTO interlock.workflow_events VALUES ('526eb58283264ac4829c0a8308978a69', 'unknown', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "parked"}', '{"to": "dead_lettered", "delta": {"left": "executing", "batch": null, "phase": "dead_lettered", "reason": "outcome_unknown", "position": 4}}', 70, false, '2026-12-26 16:22:00.538379+00', '2c403953c60fd4d0050be7ad9c72a1e37e164c1c2193760aeeffb3414b6dd964', 761);
INSERT INTO interlock.workflow_events VALUES ('1679d1ff2f3648ccadfc744ef0221379', 'unknown', 10, 1, 'dead_letter', 'wire', NULL, '{"detail": "The call of wire may or may not have been applied.", "reason": "outcome_unknown"}', NULL, false, '2026-12-26 16:22:00.538379+00', 'b34b9394fccd57e800c3f8e8b8247a9f31708a6ecf95b33c67e5914f46244ca3', 761);
INSERT INTO interlock.workflow_events VALUES ('1276eb65cc7e4a7d95b38be514354bcb', 'awaiting-approval', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6284@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 16:22:00.674255+00', '34bf2e44ccafb10db5aca62354de69a54eeb1b0756158dba7b22e926703e265c', 764);
INSERT INTO interlock.workflow_events VALUES ('5744f29a3fda49d6b9141c6a8051b016', 'awaiting-approval', 5, 1, 'verdict', 'pay', '{"order_id": "large-1"}', '{"seen": 2, "slot": 0, "reasons": [{"rule": "large", "message": "A large order", "not_by_requester": false}], "verdict": "ask", "approval": "cb3844b4a3a08f02"}', NULL, false, '2026-12-26 16:22:00.694899+00', 'a4030e7d8f7a944c3a71a304bde08c360c02fe05e474fd1249eded0d16f81fa7', 766);
INSERT INTO interlock.workflow_events VALUES ('81d57f47790646cab50a0a64dd00fd0a', 'awaiting-approval', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "asked"}', '{"to": "awaiting_approval", "delta": {"phase": "awaiting_approval", "position": 3}}', 10, false, '2026-12-26 16:22:00.694899+00', '1bd73392b3672b040f3552b2a975133b4b21d463852bf4dd26f7324124951335', 766);
INSERT INTO interlock.workflow_events VALUES ('ace5f4cccfb748baaf6b9108d6daf550', 'awaiting-a-child', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6284@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 16:22:00.810818+00', '2609fa8bdce507905a2e9795035df414b78539f60729f99821e9fd7d72cffdb1', 769);
INSERT INTO interlock.workflow_events VALUES ('aa0f7b246bd241cc957c42887a097f80', 'awaiting-a-child', 5, 1, 'verdict', 'payer', '{"input": "pay large-2"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 16:22:00.833923+00', 'acedd7e9fa8b10242c76ea9ab0ad4c08cf1b4297a4efe0e95f6fced903dabff4', 771);
INSERT INTO interlock.workflow_events VALUES ('b46c9600a7714135a2a9eaeb57b6a038', 'awaiting-a-child', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["payer"], "writes": true, "timeout": 30.0, "attempts": 5}, "phase": "executing", "position": 3}}', 11, false, '2026-12-26 16:22:00.833923+00', '395c364f2a1637acab4d8918dc5dae528dbdbd42710491e6f03b22bec3a38262', 771);
INSERT INTO interlock.workflow_events VALUES ('555f8533ddd046858532e280cf379479', 'awaiting-a-child/1-cf45b2f53664', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay large-2", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 9, false, '2026-12-26 16:22:00.961861+00', '71229a87ff1bcbc81954e35b7f40400cac8484c7434e99177e858422cf757b1b', 774);
INSERT INTO interlock.workflow_events VALUES ('99efcaa4dd4547389ef1d276961daa75', 'awaiting-a-child/1-cf45b2f53664', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"large-2\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 17, false, '2026-12-26 16:22:00.995159+00', 'ae604cdac488cc5e757c119946dbf51018853d55c78295290b0642883598b20b', 776);
INSERT INTO interlock.workflow_events VALUES ('bf1e4e9ee7c141b6a4ef6f9356914135', 'awaiting-a-child/1-cf45b2f53664', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 33, false, '2026-12-26 16:22:00.995159+00', '8facc5e4f55b6c5d6938e73b45c1192cbbd74cc2399239912fd3ba1b0744b5ad', 776);
INSERT INTO interlock.workflow_events VALUES ('81a93d41a041459fac7f9696ad239c09', 'exhausted', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay small-2", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-26 16:22:00.181072+00', '01cf4f4a8679b4ad932e06a2a605df876084e0fcc1a055571efbb938e515cc0b', 745);
INSERT INTO interlock.workflow_events VALUES ('05f103af5321478eb55fb5c755701e3a', 'exhausted', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"small-2\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 9, false, '2026-12-26 16:22:00.212971+00', 'e0a1423092065edcb50ecae7c64e6c0524c07aa51636d5ceb64de0ca0a9d2f73', 747);
INSERT INTO interlock.workflow_events VALUES ('fda80be9b6b84233bcae360cc295e940', 'exhausted', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 32, false, '2026-12-26 16:22:00.212971+00', 'd3408ef77ea0a77f7c95a71b357f64ba0419bf81a1ca6658f85c814e64ece07e', 747);
INSERT INTO interlock.workflow_events VALUES ('2d9dcfcce79144a2958130e210bc5edd', 'exhausted', 7, 1, 'tool_attempt', 'pay', '{"order_id": "small-2"}', '{"effect": "idempotent", "worker": "6284@recorder", "attempt": 1, "idempotency_key": "1764b0dcfc63c41a4a96b87ab3a5982210e85a0529ef984276c770258f104409"}', NULL, false, '2026-12-26 16:22:00.249885+00', '4d2d9b1895516aee18c9ca83956d55cdae524dff6dbc0372e579defb1db7954e', 749);
INSERT INTO interlock.workflow_events VALUES ('bfc7bad880194338957aa9b670c256e6', 'exhausted', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "parked"}', '{"to": "dead_lettered", "delta": {"left": "executing", "batch": null, "phase": "dead_lettered", "reason": "retries_exhausted", "position": 4}}', 79, false, '2026-12-26 16:22:00.29738+00', 'fdb6caecd6c653f1c4b4aef6b3af979db83be57ff7eed9581a7268f8172977f3', 752);
INSERT INTO interlock.workflow_events VALUES ('8360090d02844c589243696a56a15ffb', 'exhausted', 10, 1, 'dead_letter', 'pay', NULL, '{"detail": "The call of pay got no further than attempt 1: transient.", "reason": "retries_exhausted"}', NULL, false, '2026-12-26 16:22:00.29738+00', 'e6beac74103e114d4f6ac1c22bc972be9ced60fe941230086fd42eddbd07b404', 752);
INSERT INTO interlock.workflow_events VALUES ('f3075905c3544aebbaa5873230e9336f', 'unknown', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6284@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 16:22:00.453056+00', '79e87a7c02812c1f15d4848d280f742c0e1b6294f1dc766fab0e979bc1766c4e', 755);
INSERT INTO interlock.workflow_events VALUES ('27fa9dd7893d4511a30906f3e8c7f58a', 'unknown', 5, 1, 'verdict', 'wire', '{"order_id": "small-3"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 16:22:00.468036+00', '777e7a21cc3a01b8aefec87faf7063a7449f407c08a1df6110cc65d351904003', 757);
INSERT INTO interlock.workflow_events VALUES ('e2ed22737f4f4ac2be735f33779f6ea0', 'unknown', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["wire"], "writes": true, "timeout": 30.0, "attempts": 5}, "phase": "executing", "position": 3}}', 6, false, '2026-12-26 16:22:00.468036+00', '18f27c15b4851bec9ae3322348f1f6e4c69ee5356bf1df10ba715d2d29dce12a', 757);
INSERT INTO interlock.workflow_events VALUES ('b5f1100bc1214781b4231c4fdb07eeff', 'unknown', 8, 1, 'tool_error', 'wire', NULL, '{"type": "RemoteDisconnected", "attempt": 1, "message": "Remote end closed connection without response", "outcome": "transient"}', 20, false, '2026-12-26 16:22:00.526875+00', 'cbafc787cfc7e1b11e56e25131f2fb7eb6c674b421f538d63d0c291e43a8da71', 760);
INSERT INTO interlock.workflow_events VALUES ('e2e67a6aa2df40c8b5dd01ae562d15de', 'awaiting-approval', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay large-1", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 2, false, '2026-12-26 16:22:00.652302+00', 'd3205c50872d73e36642f028d272d1648bf098e95a395103cdc9574821092c83', 763);
INSERT INTO interlock.workflow_events VALUES ('00f7e85c642849c5b1a49de8273de195', 'awaiting-approval', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"large-1\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 10, false, '2026-12-26 16:22:00.684615+00', 'b748748993789acb93e7e503f8b5a32a061ab79a8f6e85b59044680546141135', 765);
INSERT INTO interlock.workflow_events VALUES ('c9967370f3f64785bd78d7cabb9b0f91', 'awaiting-approval', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 32, false, '2026-12-26 16:22:00.684615+00', '95a99a1c2a3823c29b1b890c27abfb10184810455bccd29e1fc0c9bbf81cdd8c', 765);
INSERT INTO interlock.workflow_events VALUES ('eaad44af7fc7425db1e8718332f1b875', 'awaiting-a-child', 1, 0, 'transition', NULL, '{"from": "pending", "input": "go", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "manager", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-26 16:22:00.78934+00', 'e9a12ac88f57e31d8b44df6c1970120bbd224a59c8dee66f6e819956bf5bbea3', 768);
INSERT INTO interlock.workflow_events VALUES ('a5cd737b409e4dcc8f1fd49a13f2e0e9', 'awaiting-a-child', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "payer", "arguments": "{\"input\": \"pay large-2\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 51, "output_tokens": 6}', 12, false, '2026-12-26 16:22:00.823119+00', '445edc20433bcdddb14255657c2079713dcf105f0de9786d5626af29c8d962bc', 770);
INSERT INTO interlock.workflow_events VALUES ('6ed88a3a99364363a8da1f20026040f7', 'awaiting-a-child', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["payer"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 6}}', 34, false, '2026-12-26 16:22:00.823119+00', 'd8b5f4d3cdb89be178ac7c3bba66395488276dbe332f02647028e3d89bd641a9', 770);
INSERT INTO interlock.workflow_events VALUES ('4b8a9a61caa1436f80583083710cf25d', 'awaiting-a-child', 7, 1, 'tool_attempt', 'payer', '{"input": "pay large-2"}', '{"child": "awaiting-a-child/1-cf45b2f53664", "effect": "write", "worker": "6284@recorder", "attempt": 1, "idempotency_key": "15048c8846963ce03110124b4a35b79eefee38143a19e5c65f75e0b723ed3114"}', NULL, false, '2026-12-26 16:22:00.863826+00', 'acd346f5b036a0b490b027929e369b4b34ead578075cfe63d1abc20819d20001', 772);
INSERT INTO interlock.workflow_events VALUES ('998f0e12832f4aec86eb96b5dfe87d8a', 'awaiting-a-child/1-cf45b2f53664', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6284@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 16:22:00.978391+00', 'c4606cebf7eba520201638c5d45d8838eef76f696ad1dd32217f0b9f8bd13d1f', 775);
INSERT INTO interlock.workflow_events VALUES ('e08436d9026c4370953a6d647c28d796', 'awaiting-a-child/1-cf45b2f53664', 5, 1, 'verdict', 'pay', '{"order_id": "large-2"}', '{"seen": 2, "slot": 0, "reasons": [{"rule": "large", "message": "A large order", "not_by_requester": false}], "verdict": "ask", "approval": "e5beaf8d7d6dbeae"}', NULL, false, '2026-12-26 16:22:01.008744+00', '9b8a704de5d53673c77f7bb64495c2a049288eb2cada1e483abd407433b3929f', 777);
INSERT INTO interlock.workflow_events VALUES ('3d4729bc02eb42b29305436c11e1e47b', 'awaiting-a-child/1-cf45b2f53664', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "asked"}', '{"to": "awaiting_approval", "delta": {"phase": "awaiting_approval", "position": 3}}', 14, false, '2026-12-26 16:22:01.008744+00', 'a04237e0152ec5a34786b4e6c814637d993dccc72be1c1c312c8389e52e8f9d2', 777);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-input', 'chat', 'running', 'awaiting_input', '6048daaf9215871d909687618143e7b8d514c914e1b3252ba37a41f7dcabd867', 1, 25, '{"step": 1, "phase": "awaiting_input", "terms": {"agent": "chat", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "conversational": true, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 51, "output_tokens": 2}', '{"id": "", "scopes": [], "tenant": ""}', '"Hi"', '"Hello."', 'c13831ea7ca7ff69bef1fd4b5b2869cc40550e5eb15c737c501f3e46ff0cc931', '01a2b328-af02-7c6b-a96d-a02656d95dda', 'interlock', '01a2b328-b852-78eb-87c2-5e581678096e', '70e0bad746d9', 'function:scripted', 6, 'c59f4f94c309fba3bba9fec1308fa095ef9074d53c4b161f44895820653f3420', 2, 0, NULL, false, 53, NULL, 0.062587, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 16:22:00.115327+00', '2026-12-26 16:22:00.115327+00', '2026-12-26 16:22:00.049754+00', '2026-12-26 16:22:00.049754+00', '2026-12-26 16:22:00.115327+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('exhausted', 'payer', 'running', 'dead_lettered', '0141003bc151be82604f5673234247ab56ff066b4a5ec12be0312c8012ee99bf', 1, 25, '{"left": "executing", "step": 1, "calls": ["pay"], "phase": "dead_lettered", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "reason": "retries_exhausted", "position": 4, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay small-2"', NULL, 'cab7eb0aa19745e522cbf13deac9d5a8897ef858c9a247314b1009e65f926c50', '01a2b328-af02-7c6b-a96d-a02656d95dda', 'interlock', '01a2b328-b8cb-7e61-9b65-da5703e4ce86', '16daef97ed8b', 'function:scripted', 10, 'e6beac74103e114d4f6ac1c22bc972be9ced60fe941230086fd42eddbd07b404', 2, 0, NULL, false, 57, NULL, 0.116308, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 16:22:00.29738+00', '2026-12-26 16:22:00.29738+00', '2026-12-26 16:22:00.178226+00', '2026-12-26 16:22:00.178226+00', '2026-12-26 16:22:00.29738+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('completed', 'payer', 'completed', 'completed', '9159314c33839b942b1368e8a103971871cdf40d0a1d5ce0e63576c5d6cd5e50', 2, 25, '{"step": 2, "phase": "completed", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 7, "turn_steps": 2, "input_tokens": 107, "output_tokens": 12}', '{"id": "", "scopes": [], "tenant": ""}', '"pay small-1"', '"Paid."', 'b00dd224512ec8b5803043eb28d2b7ed39f87b4f30ebd9de7fa6f4f5603c2bb0', '01a2b328-af02-7c6b-a96d-a02656d95dda', 'interlock', '01a2b328-b540-73c7-83fb-0fe4cbbe0b1b', '16daef97ed8b', 'function:scripted', 16, '9e2e041190983a5c8a74236eedd24db8c1af06b738943c94a24d8e77fb5189ad', 4, 0, NULL, false, 62, NULL, 0.42572200000000004, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 16:21:59.959177+00', '2026-12-26 16:21:59.959177+00', '2026-12-26 16:21:59.520595+00', '2026-12-26 16:21:59.520595+00', '2026-12-26 16:21:59.959177+00', '2026-12-26 16:21:59.959177+00');
INSERT INTO interlock.workflow_runs VALUES ('unknown', 'payer', 'running', 'dead_lettered', 'eaf412f14ec62af3a2307b2ae562f2c5aead9df35c7a214d6d2dbc75eb20bf54', 1, 25, '{"left": "executing", "step": 1, "calls": ["wire"], "phase": "dead_lettered", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "reason": "outcome_unknown", "position": 4, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"wire small-3"', NULL, 'a56fb254b95ce688d4ba12329ba7ba2be2f4b064b328bd76220989b64ea3a112', '01a2b328-af02-7c6b-a96d-a02656d95dda', 'interlock', '01a2b328-b9be-7cec-9c3c-92db3b176023', '16daef97ed8b', 'function:scripted', 10, 'b34b9394fccd57e800c3f8e8b8247a9f31708a6ecf95b33c67e5914f46244ca3', 2, 0, NULL, false, 57, NULL, 0.109837, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 16:22:00.538379+00', '2026-12-26 16:22:00.538379+00', '2026-12-26 16:22:00.425691+00', '2026-12-26 16:22:00.425691+00', '2026-12-26 16:22:00.538379+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-a-child/1-cf45b2f53664', 'payer', 'running', 'awaiting_approval', 'b29f1263db7a6c145f46a8a007e2b5c1cd13b841ea57837a6e2163b033229623', 1, 25, '{"step": 1, "calls": ["pay"], "phase": "awaiting_approval", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay large-2"', NULL, 'b6511ddf674a831461f1db9a6daf53d28d51b9684d52b0dace7f7f090e83233e', '01a2b328-af02-7c6b-a96d-a02656d95dda', 'interlock', '01a2b328-bbbc-75db-8fd4-124500779ccd', '16daef97ed8b', 'function:scripted', 6, 'a04237e0152ec5a34786b4e6c814637d993dccc72be1c1c312c8389e52e8f9d2', 2, 0, NULL, true, 57, NULL, 0.046883, 0, 'awaiting-a-child', '[["awaiting-a-child", "manager"]]', NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 16:22:01.008744+00', '2026-12-26 16:22:01.008744+00', '2026-12-26 16:22:00.953201+00', '2026-12-26 16:22:00.953201+00', '2026-12-26 16:22:01.008744+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-a-child', 'manager', 'running', 'executing', 'a254246a2c512e4edea3df142cd51c4f26d90674580d67039563a06c369812f7', 1, 25, '{"step": 1, "batch": {"slots": [0], "tools": ["payer"], "writes": true, "timeout": 30.0, "attempts": 5}, "calls": ["payer"], "phase": "executing", "terms": {"agent": "manager", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 51, "output_tokens": 6}', '{"id": "", "scopes": [], "tenant": ""}', '"go"', NULL, '28341b69e8e45b0a343df0cd6aa3bbb10ffd2acbc6723b7c0c9d9959aef60c74', '01a2b328-af02-7c6b-a96d-a02656d95dda', 'interlock', '01a2b328-bb27-7186-a01b-f76a2bd589ad', 'cbc75925f1a9', 'function:scripted', 7, 'acd346f5b036a0b490b027929e369b4b34ead578075cfe63d1abc20819d20001', 2, 0, NULL, false, 57, NULL, 0.044583000000000005, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 16:22:00.833923+00', '2026-12-26 16:22:00.823119+00', '2026-12-26 16:22:00.786269+00', '2026-12-26 16:22:00.786269+00', '2026-12-26 16:22:00.863826+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-approval', 'payer', 'running', 'awaiting_approval', '1229ffab5df154d6a2c44e8827b17c7dcd031e113a052e5973d0ff00d21353ef', 1, 25, '{"step": 1, "calls": ["pay"], "phase": "awaiting_approval", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay large-1"', NULL, '18b74e4fe6d8cc14f287799ecde79071c03056a20fc6e964da53233dc3a370d1', '01a2b328-af02-7c6b-a96d-a02656d95dda', 'interlock', '01a2b328-baa6-73a3-84b2-8ddd61e559b3', '16daef97ed8b', 'function:scripted', 6, '1bd73392b3672b040f3552b2a975133b4b21d463852bf4dd26f7324124951335', 2, 0, NULL, true, 57, NULL, 0.042597, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 16:22:00.694899+00', '2026-12-26 16:22:00.694899+00', '2026-12-26 16:22:00.649822+00', '2026-12-26 16:22:00.649822+00', '2026-12-26 16:22:00.694899+00', NULL);
SELECT pg_catalog.setval('interlock.dead_letters_id_seq', 2, true);
SELECT pg_catalog.setval('interlock.unsent_spans_id_seq', 1, false);
ALTER TABLE ONLY interlock.agent_tallies
    ADD CONSTRAINT agent_tallies_pkey PRIMARY KEY (grain, pooled, at, agent, version, tenant);
ALTER TABLE ONLY interlock.agents
    ADD CONSTRAINT agents_pkey PRIMARY KEY (task_queue, name, version);
ALTER TABLE ONLY interlock.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY interlock.approvals
    ADD CONSTRAINT approvals_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (token);
ALTER TABLE ONLY interlock.attempts
    ADD CONSTRAINT attempts_run_id_key_number_key UNIQUE (run_id, key, number);
ALTER TABLE ONLY interlock.breakers
    ADD CONSTRAINT breakers_pkey PRIMARY KEY (name);
ALTER TABLE ONLY interlock.budgets
    ADD CONSTRAINT budgets_pkey PRIMARY KEY (scope);
ALTER TABLE ONLY interlock.calls
    ADD CONSTRAINT calls_pkey PRIMARY KEY (run_id, step, slot);
ALTER TABLE ONLY interlock.charges
    ADD CONSTRAINT charges_pkey PRIMARY KEY (key, quota, scope);
ALTER TABLE ONLY interlock.chunks
    ADD CONSTRAINT chunks_pkey PRIMARY KEY (run_id, seq);
ALTER TABLE ONLY interlock.dead_letters
    ADD CONSTRAINT dead_letters_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.drift_checks
    ADD CONSTRAINT drift_checks_pkey PRIMARY KEY (agent);
ALTER TABLE ONLY interlock.effects
    ADD CONSTRAINT effects_identity_key UNIQUE (identity);
ALTER TABLE ONLY interlock.effects
    ADD CONSTRAINT effects_pkey PRIMARY KEY (key);
ALTER TABLE ONLY interlock.holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (token, scope);
ALTER TABLE ONLY interlock.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (run_id, id);
ALTER TABLE ONLY interlock.run_tallies
    ADD CONSTRAINT run_tallies_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY interlock.throttles
    ADD CONSTRAINT throttles_pkey PRIMARY KEY (tool);
ALTER TABLE ONLY interlock.tool_tallies
    ADD CONSTRAINT tool_tallies_pkey PRIMARY KEY (grain, pooled, at, agent, version, tenant, tool);
ALTER TABLE ONLY interlock.transcript
    ADD CONSTRAINT transcript_pkey PRIMARY KEY (run_id, seq);
ALTER TABLE ONLY interlock.unsent_spans
    ADD CONSTRAINT unsent_spans_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.workflow_events
    ADD CONSTRAINT workflow_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.workflow_events
    ADD CONSTRAINT workflow_events_run_id_seq_key UNIQUE (run_id, seq);
ALTER TABLE ONLY interlock.workflow_runs
    ADD CONSTRAINT workflow_runs_idempotency_key_key UNIQUE (idempotency_key);
ALTER TABLE ONLY interlock.workflow_runs
    ADD CONSTRAINT workflow_runs_pkey PRIMARY KEY (id);
CREATE INDEX approvals_run_id_idx ON interlock.approvals USING btree (run_id);
CREATE INDEX approvals_waiting ON interlock.approvals USING btree (created_at, slot, id) WHERE (status = 'pending'::text);
CREATE INDEX charges_quota_scope_applied_at_idx ON interlock.charges USING btree (quota, scope, applied_at);
CREATE INDEX dead_letters_cause_idx ON interlock.dead_letters USING btree (cause) WHERE (resolved_at IS NULL);
CREATE INDEX dead_letters_run_id_idx ON interlock.dead_letters USING btree (run_id);
CREATE INDEX effects_run_id_idx ON interlock.effects USING btree (run_id);
CREATE INDEX holds_scope_idx ON interlock.holds USING btree (scope);
CREATE UNIQUE INDEX installation_is_one ON interlock.installation USING btree ((true));
CREATE INDEX letters_open ON interlock.dead_letters USING btree (id) WHERE (resolved_at IS NULL);
CREATE UNIQUE INDEX one_answer_to_a_call ON interlock.transcript USING btree (run_id, step, slot) WHERE (slot IS NOT NULL);
CREATE UNIQUE INDEX one_attempt_in_flight ON interlock.attempts USING btree (run_id, key) WHERE (ending IS NULL);
CREATE UNIQUE INDEX one_open_letter ON interlock.dead_letters USING btree (run_id) WHERE ((resolved_at IS NULL) AND (reason <> 'duplicate_effect'::text));
CREATE UNIQUE INDEX one_pending_approval ON interlock.approvals USING btree (run_id, step, slot) WHERE (status = 'pending'::text);
CREATE INDEX open_children ON interlock.workflow_runs USING btree (task_queue) WHERE ((parent_id IS NOT NULL) AND (ended_at IS NULL));
CREATE INDEX run_tallies_agent_sampled_at_idx ON interlock.run_tallies USING btree (agent, sampled_at);
CREATE INDEX runs_by_prefix ON interlock.workflow_runs USING btree (id text_pattern_ops);
CREATE INDEX runs_not_ended ON interlock.workflow_runs USING btree (created_at) WHERE (ended_at IS NULL);
CREATE INDEX runs_of_a_tenant ON interlock.workflow_runs USING btree (((principal ->> 'tenant'::text)), created_at);
CREATE INDEX runs_of_an_agent ON interlock.workflow_runs USING btree (workflow_name, created_at);
CREATE INDEX untallied_runs ON interlock.workflow_runs USING btree (id) WHERE (NOT tallied);
CREATE INDEX workflow_events_xid_idx ON interlock.workflow_events USING btree (xid);
CREATE INDEX workflow_runs_checked_at_idx ON interlock.workflow_runs USING btree (checked_at) WHERE (ended_at IS NULL);
CREATE INDEX workflow_runs_created_at_idx ON interlock.workflow_runs USING btree (created_at);
CREATE INDEX workflow_runs_parent_id_idx ON interlock.workflow_runs USING btree (parent_id) WHERE (parent_id IS NOT NULL);
CREATE INDEX workflow_runs_task_queue_idx ON interlock.workflow_runs USING btree (task_queue) WHERE (unobserved IS NOT NULL);
CREATE INDEX workflow_runs_wake_at_idx ON interlock.workflow_runs USING btree (wake_at) WHERE (wake_at IS NOT NULL);
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON interlock.workflow_events FOR EACH STATEMENT EXECUTE FUNCTION interlock.refuse_change();
CREATE TRIGGER keep_span AFTER UPDATE OF phase_at ON interlock.workflow_runs FOR EACH ROW WHEN (("right"(new.traceparent, 2) = '01'::text)) EXECUTE FUNCTION interlock.keep_span();
ALTER TABLE ONLY interlock.approvals
    ADD CONSTRAINT approvals_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.attempts
    ADD CONSTRAINT attempts_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.budgets
    ADD CONSTRAINT budgets_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.calls
    ADD CONSTRAINT calls_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.charges
    ADD CONSTRAINT charges_key_fkey FOREIGN KEY (key) REFERENCES interlock.effects(key) ON DELETE CASCADE;
ALTER TABLE ONLY interlock.chunks
    ADD CONSTRAINT chunks_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.dead_letters
    ADD CONSTRAINT dead_letters_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.effects
    ADD CONSTRAINT effects_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.holds
    ADD CONSTRAINT holds_scope_fkey FOREIGN KEY (scope) REFERENCES interlock.budgets(scope) ON DELETE CASCADE;
ALTER TABLE ONLY interlock.messages
    ADD CONSTRAINT messages_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.transcript
    ADD CONSTRAINT transcript_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.unsent_spans
    ADD CONSTRAINT unsent_spans_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY interlock.workflow_events
    ADD CONSTRAINT workflow_events_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.workflow_runs
    ADD CONSTRAINT workflow_runs_parent_id_fkey FOREIGN KEY (parent_id) REFERENCES interlock.workflow_runs(id);
