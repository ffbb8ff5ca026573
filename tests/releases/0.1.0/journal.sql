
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
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-26 11:00:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.37000000000000005, 0.039, 0.22699999999999998, 0.028999999999999998, 0, 0, 0, '\x0d0000000b0000000c000000a80000000700000008000000', '\x4b010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-26 11:00:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.37000000000000005, 0.039, 0.22699999999999998, 0.028999999999999998, 0, 0, 0, '\x0d0000000b0000000c000000a80000000700000008000000', '\x4b010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-26 11:01:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.37000000000000005, 0.039, 0.22699999999999998, 0.028999999999999998, 0, 0, 0, '\x0d0000000b0000000c000000a80000000700000008000000', '\x4b010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-26 11:01:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.37000000000000005, 0.039, 0.22699999999999998, 0.028999999999999998, 0, 0, 0, '\x0d0000000b0000000c000000a80000000700000008000000', '\x4b010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-26 11:01:05+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.37000000000000005, 0.039, 0.22699999999999998, 0.028999999999999998, 0, 0, 0, '\x0d0000000b0000000c000000a80000000700000008000000', '\x4b010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-26 11:01:05+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.37000000000000005, 0.039, 0.22699999999999998, 0.028999999999999998, 0, 0, 0, '\x0d0000000b0000000c000000a80000000700000008000000', '\x4b010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-26 11:00:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.037, 0.01, 0, 0, 0, 0, 0, '\x0d000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-26 11:00:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.037, 0.01, 0, 0, 0, 0, 0, '\x0d000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-26 11:01:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.037, 0.01, 0, 0, 0, 0, 0, '\x0d000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-26 11:01:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.037, 0.01, 0, 0, 0, 0, 0, '\x0d000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-26 11:01:05+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.037, 0.01, 0, 0, 0, 0, 0, '\x0d000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-26 11:01:05+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.037, 0.01, 0, 0, 0, 0, 0, '\x0d000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-26 11:00:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.026, 0, 0, 0.027, 0, 0, 0, '\x0a000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-26 11:00:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.026, 0, 0, 0.027, 0, 0, 0, '\x0a000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-26 11:01:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.026, 0, 0, 0.027, 0, 0, 0, '\x0a000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-26 11:01:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.026, 0, 0, 0.027, 0, 0, 0, '\x0a000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-26 11:01:05+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.026, 0, 0, 0.027, 0, 0, 0, '\x0a000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-26 11:01:05+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.026, 0, 0, 0.027, 0, 0, 0, '\x0a000000', '\x', '\x', '\x');
INSERT INTO interlock.agents VALUES ('interlock', 'chat', '70e0bad746d9', '[]', '2026-12-26 11:01:12.747387+00');
INSERT INTO interlock.agents VALUES ('interlock', 'manager', 'cbc75925f1a9', '["payer"]', '2026-12-26 11:01:12.747387+00');
INSERT INTO interlock.agents VALUES ('interlock', 'payer', '16daef97ed8b', '["pay", "wire"]', '2026-12-26 11:01:12.747387+00');
INSERT INTO interlock.alembic_version VALUES ('0001');
INSERT INTO interlock.approvals VALUES ('c4ae6cad99e9b3b6', 'awaiting-approval', 1, 0, 'pay', '{"order_id": "large-1"}', '8cc8e00f69bbd52b352cf92dbacd80a714444b5d27059daed177202162562b9f', '74221eccad53f9741e55f4cf9c0c72fe2411a67cd45f7ace9eb6841492d33b93', '[{"rule": "large", "message": "A large order", "not_by_requester": false}]', 'pending', false, NULL, NULL, '2026-12-26 11:01:07.679033+00', '2036-12-23 11:01:07.679033+00', NULL, NULL, NULL);
INSERT INTO interlock.approvals VALUES ('a0dcf15965471bfe', 'awaiting-a-child/1-4ad584c7f488', 1, 0, 'pay', '{"order_id": "large-2"}', 'c3375499c29fdd00d06904dee7b0894fbca3f2e413b5464ca2e9e1a99e76eaae', 'ac48cd830b13a5fbd07b907594732176ade691e3e7dfff0fcb67bb91d2ae8e2a', '[{"rule": "large", "message": "A large order", "not_by_requester": false}]', 'pending', false, NULL, NULL, '2026-12-26 11:01:07.994448+00', '2036-12-23 11:01:07.994448+00', NULL, NULL, NULL);
INSERT INTO interlock.attempts VALUES ('c9d6ce9a14f7486fb9012e23d61f895d', 'completed', 'model:1', 1, 0, NULL, 'model:function:scripted', '11095@recorder', '2026-12-26 11:01:06.661143+00', '2026-12-26 11:01:06.666+00', '2026-12-26 11:06:06.666+00', '2026-12-26 11:01:06.83429+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('37b4cec5602a49d1af06e103c017c770', 'completed', '1cd0f2069afc3e4ffcadd658c580e744f8cda7f601f1c2d0ce39c7711e528a19', 1, 0, 'pay', 'target:pay', '11095@recorder', '2026-12-26 11:01:06.875363+00', '2026-12-26 11:01:06.880557+00', '2026-12-26 11:01:36.880557+00', '2026-12-26 11:01:06.890248+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('627d7b9a77334678ade37d93c4deff93', 'completed', 'model:2', 1, 0, NULL, 'model:function:scripted', '11095@recorder', '2026-12-26 11:01:06.923712+00', '2026-12-26 11:01:06.926697+00', '2026-12-26 11:06:06.926697+00', '2026-12-26 11:01:06.933258+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('69dd5626e0754c0caf05bfc286f2d197', 'awaiting-input', 'model:1', 1, 0, NULL, 'model:function:scripted', '11095@recorder', '2026-12-26 11:01:07.046546+00', '2026-12-26 11:01:07.05108+00', '2026-12-26 11:06:07.05108+00', '2026-12-26 11:01:07.060648+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('e2e1a9af4ba947c9b6c943c2c2b47569', 'exhausted', 'model:1', 1, 0, NULL, 'model:function:scripted', '11095@recorder', '2026-12-26 11:01:07.178694+00', '2026-12-26 11:01:07.188367+00', '2026-12-26 11:06:07.188367+00', '2026-12-26 11:01:07.19982+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('e93b3200b7c6497eb09aa8a1f1dd89fb', 'exhausted', 'c91dbad8e7819a290dcde64740b749aabf3751bb58cdeca6724b5c88a20747e6', 1, 0, 'pay', 'target:pay', '11095@recorder', '2026-12-26 11:01:07.234046+00', '2026-12-26 11:01:07.242049+00', '2026-12-26 11:01:37.242049+00', '2026-12-26 11:01:07.270173+00', '2026-12-26 11:01:07.554907+00', 'transient', '{"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 22, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}', true, false);
INSERT INTO interlock.attempts VALUES ('fc7f0eaf912e400b869c1afda2fc5635', 'unknown', 'model:1', 1, 0, NULL, 'model:function:scripted', '11095@recorder', '2026-12-26 11:01:07.427831+00', '2026-12-26 11:01:07.434772+00', '2026-12-26 11:06:07.434772+00', '2026-12-26 11:01:07.446689+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('fc584d70492a44cfa6f337b75d0d80af', 'unknown', '5cec0665d37be7905e901118801204eaa7cdd414980ce4b6b4cd084f09a823fe', 1, 0, 'wire', 'target:wire', '11095@recorder', '2026-12-26 11:01:07.485984+00', '2026-12-26 11:01:07.49734+00', '2026-12-26 11:01:37.49734+00', '2026-12-26 11:01:07.530182+00', '2026-12-26 11:01:07.634231+00', 'transient', '{"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 30, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}', true, false);
INSERT INTO interlock.attempts VALUES ('88bb3c6ee7f546ee98ee6775ee9904e2', 'awaiting-approval', 'model:1', 1, 0, NULL, 'model:function:scripted', '11095@recorder', '2026-12-26 11:01:07.653118+00', '2026-12-26 11:01:07.664369+00', '2026-12-26 11:06:07.664369+00', '2026-12-26 11:01:07.672367+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('89a046e250ab479ebaae09b14218f2e0', 'awaiting-a-child', 'model:1', 1, 0, NULL, 'model:function:scripted', '11095@recorder', '2026-12-26 11:01:07.806138+00', '2026-12-26 11:01:07.809979+00', '2026-12-26 11:06:07.809979+00', '2026-12-26 11:01:07.822838+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('child:8b3ea01add954f4c85a2060c0aee41bf', 'awaiting-a-child', '8058e3d6517bea6bc85c0aa835d473c9bc00c5531a8294377fbd228ee604bad1', 1, 0, 'payer', 'target:payer', '11095@recorder', '2026-12-26 11:01:07.860539+00', '2026-12-26 11:01:07.865621+00', '2026-12-26 11:01:37.865621+00', NULL, NULL, NULL, NULL, true, false);
INSERT INTO interlock.attempts VALUES ('261dfd7812d74e93a349b5ca0d969d91', 'awaiting-a-child/1-4ad584c7f488', 'model:1', 1, 0, NULL, 'model:function:scripted', '11095@recorder', '2026-12-26 11:01:07.971348+00', '2026-12-26 11:01:07.975773+00', '2026-12-26 11:06:07.975773+00', '2026-12-26 11:01:07.988465+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.breakers VALUES ('target:pay', 'interlock', 'payer', '["exhausted c91dbad8e7819a290dcde64740b749aabf3751bb58cdeca6724b5c88a20747e6"]', '2026-12-26 11:01:07.270173+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.breakers VALUES ('target:wire', 'interlock', 'payer', '["unknown 5cec0665d37be7905e901118801204eaa7cdd414980ce4b6b4cd084f09a823fe"]', '2026-12-26 11:01:07.530182+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.calls VALUES ('completed', 1, 0, 'pay', '"{\"order_id\": \"small-1\"}"', 'call_1_0', '{"order_id":"small-1"}', '760c8fd7d80e05d011f73eeb9cce069d3385303ddbbc5532c4b1a6ab057ea653', '1cd0f2069afc3e4ffcadd658c580e744f8cda7f601f1c2d0ce39c7711e528a19', 'b056318c74edb42b361e82e501a797da2cb9cc0482af902b50f56b0b9a1097da', 'idempotent', NULL, '{"number":1}', '2026-12-26 11:01:06.890248+00', NULL, false, true, true, false);
INSERT INTO interlock.calls VALUES ('completed', 2, 0, 'final_result', '"Paid."', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, true, false);
INSERT INTO interlock.calls VALUES ('awaiting-input', 1, 0, 'final_result', '"Hello."', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, true, false);
INSERT INTO interlock.calls VALUES ('exhausted', 1, 0, 'pay', '"{\"order_id\": \"small-2\"}"', 'call_1_0', '{"order_id":"small-2"}', '57751d5ec37d49769163fa44dccf8ad6a9bea61d03b0f0b0656bef6c58a87975', 'c91dbad8e7819a290dcde64740b749aabf3751bb58cdeca6724b5c88a20747e6', '9cdbd055622138c35b9beec0250e5ed0475f2e7830a6d19e55f1939f1bf2abd4', 'idempotent', NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.calls VALUES ('unknown', 1, 0, 'wire', '"{\"order_id\": \"small-3\"}"', 'call_1_0', '{"order_id":"small-3"}', 'de1f13283673e81007b9121f48b21f19408561b5c2026f16bc65422333746d3a', '5cec0665d37be7905e901118801204eaa7cdd414980ce4b6b4cd084f09a823fe', 'c354cf492a3105b2d7d6139e88398ac4e49d498a135628db0393b32bbe870e2a', 'write', NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.calls VALUES ('awaiting-approval', 1, 0, 'pay', '"{\"order_id\": \"large-1\"}"', 'call_1_0', '{"order_id":"large-1"}', '74221eccad53f9741e55f4cf9c0c72fe2411a67cd45f7ace9eb6841492d33b93', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.calls VALUES ('awaiting-a-child', 1, 0, 'payer', '"{\"input\": \"pay large-2\"}"', 'call_1_0', '{"input":"pay large-2"}', '1746d4826620da0035fda66f5d7ad5e29488109d8941b41370c2f86a33da29cf', '8058e3d6517bea6bc85c0aa835d473c9bc00c5531a8294377fbd228ee604bad1', '81ad4fc50bb693f216f48ab7525e96fd921d405960be33e7fddde73df3f0f753', 'write', NULL, NULL, NULL, NULL, false, false, false, true);
INSERT INTO interlock.calls VALUES ('awaiting-a-child/1-4ad584c7f488', 1, 0, 'pay', '"{\"order_id\": \"large-2\"}"', 'call_1_0', '{"order_id":"large-2"}', 'ac48cd830b13a5fbd07b907594732176ade691e3e7dfff0fcb67bb91d2ae8e2a', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.dead_letters OVERRIDING SYSTEM VALUE VALUES (1, 'exhausted', 'retries_exhausted', 'target:pay', 'pay', 1, 0, '{"call": {"tool": "pay", "effect": "idempotent", "result": null, "arguments": {"order_id": "small-2"}, "idempotency_key": "c91dbad8e7819a290dcde64740b749aabf3751bb58cdeca6724b5c88a20747e6", "may_have_landed": true}, "step": 1, "agent": "payer", "error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 22, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "model": "function:scripted", "phase": "executing", "usage": {"input_tokens": 52, "output_tokens": 5}, "budget": null, "detail": "The call of pay got no further than attempt 1: transient.", "worker": "11095@recorder", "attempts": [{"error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 22, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "ending": "transient", "number": 1, "worker": "11095@recorder", "deadline": "2026-12-26T11:01:37.242049Z", "ended_at": "2026-12-26T11:01:07.270173Z", "generation": 0, "started_at": "2026-12-26T11:01:07.242049Z"}], "trace_id": null, "principal": {"id": "", "scopes": [], "tenant": ""}, "agent_version": "16daef97ed8b"}', true, NULL, '2026-12-26 11:01:07.288422+00', NULL);
INSERT INTO interlock.dead_letters OVERRIDING SYSTEM VALUE VALUES (2, 'unknown', 'outcome_unknown', 'outcome_unknown:wire', 'wire', 1, 0, '{"call": {"tool": "wire", "effect": "write", "result": null, "arguments": {"order_id": "small-3"}, "idempotency_key": "5cec0665d37be7905e901118801204eaa7cdd414980ce4b6b4cd084f09a823fe", "may_have_landed": true}, "step": 1, "agent": "payer", "error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 30, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "model": "function:scripted", "phase": "executing", "usage": {"input_tokens": 52, "output_tokens": 5}, "budget": null, "detail": "The call of wire may or may not have been applied.", "worker": "11095@recorder", "attempts": [{"error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 30, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "ending": "transient", "number": 1, "worker": "11095@recorder", "deadline": "2026-12-26T11:01:37.497340Z", "ended_at": "2026-12-26T11:01:07.530182Z", "generation": 0, "started_at": "2026-12-26T11:01:07.497340Z"}], "trace_id": null, "principal": {"id": "", "scopes": [], "tenant": ""}, "agent_version": "16daef97ed8b"}', false, NULL, '2026-12-26 11:01:07.55455+00', NULL);
INSERT INTO interlock.effects VALUES ('1cd0f2069afc3e4ffcadd658c580e744f8cda7f601f1c2d0ce39c7711e528a19', 'b056318c74edb42b361e82e501a797da2cb9cc0482af902b50f56b0b9a1097da', 'completed', 1, 0, 'pay', 'idempotent', '{"order_id":"small-1"}', 'applied', '2026-12-26 11:01:06.880557+00', '2026-12-26 11:01:06.890248+00');
INSERT INTO interlock.effects VALUES ('c91dbad8e7819a290dcde64740b749aabf3751bb58cdeca6724b5c88a20747e6', '9cdbd055622138c35b9beec0250e5ed0475f2e7830a6d19e55f1939f1bf2abd4', 'exhausted', 1, 0, 'pay', 'idempotent', '{"order_id":"small-2"}', 'unknown', '2026-12-26 11:01:07.242049+00', '2026-12-26 11:01:07.270173+00');
INSERT INTO interlock.effects VALUES ('5cec0665d37be7905e901118801204eaa7cdd414980ce4b6b4cd084f09a823fe', 'c354cf492a3105b2d7d6139e88398ac4e49d498a135628db0393b32bbe870e2a', 'unknown', 1, 0, 'wire', 'write', '{"order_id":"small-3"}', 'unknown', '2026-12-26 11:01:07.49734+00', '2026-12-26 11:01:07.530182+00');
INSERT INTO interlock.effects VALUES ('8058e3d6517bea6bc85c0aa835d473c9bc00c5531a8294377fbd228ee604bad1', '81ad4fc50bb693f216f48ab7525e96fd921d405960be33e7fddde73df3f0f753', 'awaiting-a-child', 1, 0, 'payer', 'write', '{"input":"pay large-2"}', 'in_flight', '2026-12-26 11:01:07.865621+00', '2026-12-26 11:01:07.865621+00');
INSERT INTO interlock.installation VALUES ('983804f0-b9f0-4c73-9723-f6c01f648d57', '2026-12-26 11:01:12.766601+00', '2026-12-26 11:01:12.766601+00');
INSERT INTO interlock.run_tallies VALUES ('awaiting-a-child/1-4ad584c7f488', 'payer', '16daef97ed8b', '', 6, 57, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.5071088572672242);
INSERT INTO interlock.run_tallies VALUES ('exhausted', 'payer', '16daef97ed8b', '', 10, 57, '["0:False"]', '{"steps": 1, "tools": {"pay": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', '2026-12-26 11:01:07.288422+00', 0.4474471140621499);
INSERT INTO interlock.run_tallies VALUES ('awaiting-a-child', 'manager', 'cbc75925f1a9', '', 7, 57, '["0:False"]', '{"steps": 1, "tools": {"payer": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.6889043342078782);
INSERT INTO interlock.run_tallies VALUES ('unknown', 'payer', '16daef97ed8b', '', 10, 57, '["0:False"]', '{"steps": 1, "tools": {"wire": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', '2026-12-26 11:01:07.55455+00', 0.4999156545573056);
INSERT INTO interlock.run_tallies VALUES ('awaiting-input', 'chat', '70e0bad746d9', '', 6, 0, '[]', '{"steps": 1, "tools": {}, "checks": 1, "tokens": 53, "denials": 0, "verified": 1}', NULL, 0.33872446982227067);
INSERT INTO interlock.run_tallies VALUES ('completed', 'payer', '16daef97ed8b', '', 16, 0, '[]', '{"steps": 2, "tools": {"pay": 1}, "checks": 2, "tokens": 119, "denials": 0, "verified": 2}', '2026-12-26 11:01:06.956238+00', 0.1307482981754613);
INSERT INTO interlock.run_tallies VALUES ('awaiting-approval', 'payer', '16daef97ed8b', '', 6, 57, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.3793421462051334);
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-26 11:00:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1c0000000a000000');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-26 11:00:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1c0000000a000000');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-26 11:01:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1c0000000a000000');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-26 11:01:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1c0000000a000000');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-26 11:01:05+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1c0000000a000000');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-26 11:01:05+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1c0000000a000000');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-26 11:00:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-26 11:00:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-26 11:01:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-26 11:01:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-26 11:01:05+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-26 11:01:05+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-26 11:00:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x21000000');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-26 11:00:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x21000000');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-26 11:01:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x21000000');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-26 11:01:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x21000000');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-26 11:01:05+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x21000000');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-26 11:01:05+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x21000000');
INSERT INTO interlock.transcript VALUES ('completed', 1, 'user', 0, NULL, '"pay small-1"');
INSERT INTO interlock.transcript VALUES ('completed', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"small-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:01:06.699091Z","request_timestamp":"2026-12-26T11:01:06.698729Z","duration":"PT0.000501S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('completed', 3, 'tool', 1, 0, NULL);
INSERT INTO interlock.transcript VALUES ('completed', 4, 'model', 1, NULL, '[{"parts":[{"content":"Paid.","id":null,"provider_name":null,"provider_details":null,"citations":null,"part_kind":"text"}],"usage":{"input_tokens":55,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":7,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:01:06.933786Z","request_timestamp":"2026-12-26T11:01:06.933459Z","duration":"PT0.000693S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-input', 1, 'user', 0, NULL, '"Hi"');
INSERT INTO interlock.transcript VALUES ('awaiting-input', 2, 'model', 0, NULL, '[{"parts":[{"content":"Hello.","id":null,"provider_name":null,"provider_details":null,"citations":null,"part_kind":"text"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":2,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:01:07.061137Z","request_timestamp":"2026-12-26T11:01:07.060902Z","duration":"PT0.000291S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('exhausted', 1, 'user', 0, NULL, '"pay small-2"');
INSERT INTO interlock.transcript VALUES ('exhausted', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"small-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:01:07.200062Z","request_timestamp":"2026-12-26T11:01:07.199580Z","duration":"PT0.000596S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('unknown', 1, 'user', 0, NULL, '"wire small-3"');
INSERT INTO interlock.transcript VALUES ('unknown', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"wire","args":{"order_id":"small-3"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:01:07.446617Z","request_timestamp":"2026-12-26T11:01:07.446021Z","duration":"PT0.000724S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-approval', 1, 'user', 0, NULL, '"pay large-1"');
INSERT INTO interlock.transcript VALUES ('awaiting-approval', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"large-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:01:07.673127Z","request_timestamp":"2026-12-26T11:01:07.672795Z","duration":"PT0.000406S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child', 1, 'user', 0, NULL, '"go"');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"payer","args":{"input":"pay large-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":6,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:01:07.822615Z","request_timestamp":"2026-12-26T11:01:07.822196Z","duration":"PT0.000564S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child/1-4ad584c7f488', 1, 'feedback', 0, NULL, '"pay large-2"');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child/1-4ad584c7f488', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"large-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:01:07.988568Z","request_timestamp":"2026-12-26T11:01:07.988253Z","duration":"PT0.000383S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.workflow_events VALUES ('444fd0b0f8714bd097090eb585d4a6aa', 'completed', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay small-1", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 10, false, '2026-12-26 11:01:06.63551+00', '17a8c8316b6e64662b188798b37c805d0dc9fa0b58f284192c36fa61c78b6ab8', 729);
INSERT INTO interlock.workflow_events VALUES ('3d2e46d6c6a740ca8487af56025052fc', 'completed', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11095@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:01:06.666+00', '6ab4783c443da7523c6417a080ebc0e5f175dc4d4b40a5a949c386c33bac4c46', 730);
INSERT INTO interlock.workflow_events VALUES ('47acae48d8c34878ac9d181a584934ff', 'completed', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"small-1\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 168, false, '2026-12-26 11:01:06.83429+00', '815698cedc2a88d73eb297ac6d020d6cea8ed60920a3e2dd46de763801262541', 731);
INSERT INTO interlock.workflow_events VALUES ('d5adee8844e2447eb6a0d39c1e2e520b', 'completed', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 199, false, '2026-12-26 11:01:06.83429+00', '022ce1e00f20b25aee29a7d7d1c0b09f22121dccf1807cb15c0a2e1526852655', 731);
INSERT INTO interlock.workflow_events VALUES ('010239db068045c893023bceb4e9ba35', 'completed', 5, 1, 'verdict', 'pay', '{"order_id": "small-1"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 11:01:06.844029+00', '9b40310fb17cbf239c1e7aefc2f7e6ccaf3181a39922871e8d84fe3828219021', 732);
INSERT INTO interlock.workflow_events VALUES ('d17a1d3061f24a709d7438ed94351213', 'completed', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["pay"], "writes": true, "timeout": 30.0}, "phase": "executing", "position": 3}}', 10, false, '2026-12-26 11:01:06.844029+00', 'c58be6fbbaa0e3df3d27fd674a4b75d6328814a2fd3782abba883f06997e1225', 732);
INSERT INTO interlock.workflow_events VALUES ('885dcc17e56b4e1fad951df3dd36e7b0', 'completed', 7, 1, 'tool_attempt', 'pay', '{"order_id": "small-1"}', '{"effect": "idempotent", "worker": "11095@recorder", "attempt": 1, "idempotency_key": "1cd0f2069afc3e4ffcadd658c580e744f8cda7f601f1c2d0ce39c7711e528a19"}', NULL, false, '2026-12-26 11:01:06.880557+00', 'a186322a0bdc34b61ba26010881ed3e36588b18a06f44d3dbb1372700c2abefd', 733);
INSERT INTO interlock.workflow_events VALUES ('ebc1e4465832492f92b7913972b9e0b2', 'completed', 8, 1, 'tool_result', 'pay', NULL, '{"result": {"number": 1}, "attempt": 1, "outcome": "ok"}', 10, false, '2026-12-26 11:01:06.890248+00', '57b0fa3ffcbe36cefb9a145e85006cbbf419e980aaa24438ec28df5f4349bf11', 734);
INSERT INTO interlock.workflow_events VALUES ('c1434a0990a94aa688510d6ba9e1cbf5', 'completed', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "returned"}', '{"to": "validating", "delta": {"batch": null, "phase": "validating", "position": 4}}', 46, false, '2026-12-26 11:01:06.890248+00', '1a1572d619c2c77c1c7b62d3b8000588cf880fc90754ca8ef2167ba2d0c01522', 734);
INSERT INTO interlock.workflow_events VALUES ('11ab18d9c8dc4fa4b95aee01fc7cb84b', 'completed', 10, 1, 'verification', 'pay', '{"order_id": "small-1"}', '{"number": 1}', 1, true, '2026-12-26 11:01:06.89648+00', '01870b17c085473b0a1cb3902c134e4bf04530607e0a37dd566700771b31e85a', 735);
INSERT INTO interlock.workflow_events VALUES ('2599641bac424b9e8d931beb50e8d3bd', 'completed', 11, 1, 'transition', NULL, '{"from": "validating", "changed": 1, "trigger": "verified"}', '{"to": "reasoning", "delta": {"calls": null, "phase": "reasoning", "position": 5}}', 6, false, '2026-12-26 11:01:06.89648+00', '721857f0992c05cf6790b6f2234dd5ad0b528124122707137eed724b07a6f842', 735);
INSERT INTO interlock.workflow_events VALUES ('de8b03951c824de59d04c7afa2670194', 'completed', 12, 2, 'model_attempt', NULL, NULL, '{"worker": "11095@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:01:06.926697+00', '64e62e3dfb567bcd1ad54caa70239c70c16d8576c5bd06213c220820f226e8c9', 736);
INSERT INTO interlock.workflow_events VALUES ('7b31c380b00645d9b01c3be5edb095a1', 'completed', 13, 2, 'model_reply', NULL, NULL, '{"cost": null, "text": "Paid.", "attempt": 1, "outcome": "ok", "input_tokens": 55, "output_tokens": 7}', 7, false, '2026-12-26 11:01:06.933258+00', '642f917589e293b19d33ed6e90c6f52907aad701eacc223b58519b878ed30374', 737);
INSERT INTO interlock.workflow_events VALUES ('7989c567ed764b1b873d8303e32f40c9', 'completed', 14, 2, 'transition', NULL, '{"from": "reasoning", "trigger": "answered"}', '{"to": "validating", "delta": {"step": 2, "calls": ["final_result"], "phase": "validating", "position": 6, "turn_steps": 2, "input_tokens": 107, "output_tokens": 12}}', 37, false, '2026-12-26 11:01:06.933258+00', '8955cc61613bb12efc77b09841d969e0d019ffc7333baaf8a474ff113d8c69ce', 737);
INSERT INTO interlock.workflow_events VALUES ('59b09d51a7a742f7ae649eab58e7bbec', 'completed', 15, 2, 'verification', NULL, NULL, '"Paid."', NULL, true, '2026-12-26 11:01:06.956238+00', 'f69d4a41b70b01c2516415de8149f38bb064263ef364c2cbe1f1f08e644bcce7', 738);
INSERT INTO interlock.workflow_events VALUES ('64f15b1f20b24f81b91eaaf31d9748ea', 'completed', 16, 2, 'transition', NULL, '{"from": "validating", "trigger": "finished"}', '{"to": "completed", "delta": {"calls": null, "phase": "completed", "position": 7}}', 23, false, '2026-12-26 11:01:06.956238+00', '32c7e800fb67dced47dfc0fac8dc6bce2673efc24955ac56d3cc1dd50531b9cb', 738);
INSERT INTO interlock.workflow_events VALUES ('450d73320cde46d5b869bc88e935a8b6', 'awaiting-input', 1, 0, 'transition', NULL, '{"from": "pending", "input": "Hi", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "chat", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "conversational": true, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-26 11:01:07.034804+00', 'c0d034513c78115386d8eb9d0b6b724ae45ed0ac4bef8067a1f8345b031e6dce', 740);
INSERT INTO interlock.workflow_events VALUES ('463c1e0e39f84e4393ec01994398148b', 'awaiting-input', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11095@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:01:07.05108+00', 'b67f4494ef41b197e16f81082b35c2777f379d0c6921c460604cf06b22665223', 741);
INSERT INTO interlock.workflow_events VALUES ('7d0d8f9578ea4bebb099a5bee127d06d', 'awaiting-input', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "text": "Hello.", "attempt": 1, "outcome": "ok", "input_tokens": 51, "output_tokens": 2}', 10, false, '2026-12-26 11:01:07.060648+00', 'a9343ed83d90f5b2c377c57c43d4b4156e7674dfac9ad6578647f9d46076f9c2', 742);
INSERT INTO interlock.workflow_events VALUES ('1176ace60ff441f7902513eec922e3d9', 'awaiting-input', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "answered"}', '{"to": "validating", "delta": {"step": 1, "calls": ["final_result"], "phase": "validating", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 2}}', 26, false, '2026-12-26 11:01:07.060648+00', '5e6be3419555c15568d69f60991b6eb6fd125428d50e21f1153a6c7b69375618', 742);
INSERT INTO interlock.workflow_events VALUES ('5028e1e695b649608567796d7040e956', 'awaiting-input', 5, 1, 'verification', NULL, NULL, '"Hello."', NULL, true, '2026-12-26 11:01:07.088121+00', 'd7fa83d82da58ed05826ded33e8065d874e4c7173f677a8d8810efbc408937d6', 743);
INSERT INTO interlock.workflow_events VALUES ('61cc3d8bec474b79bd9ef231d6f76344', 'awaiting-input', 6, 1, 'transition', NULL, '{"from": "validating", "trigger": "replied"}', '{"to": "awaiting_input", "delta": {"calls": null, "phase": "awaiting_input", "position": 3}}', 27, false, '2026-12-26 11:01:07.088121+00', 'e4cd135db2d1d41ec4f18cac391cd760d90b68c26dac95d916936126e2d48461', 743);
INSERT INTO interlock.workflow_events VALUES ('24258378eb3d43e580baa9063e5cdee6', 'exhausted', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11095@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:01:07.188367+00', 'eaa8e0695ffe8c3a449a63054f9bd8fd2f089d475ab6eb1d3945f2800334ac98', 746);
INSERT INTO interlock.workflow_events VALUES ('4cdaa3f359dc474fbf3316beec7e0e8e', 'exhausted', 5, 1, 'verdict', 'pay', '{"order_id": "small-2"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 11:01:07.208585+00', '5ee862f91cbc5bdc36c5b602313a8d968803126cf2c17f8ae0670e94d78b880d', 748);
INSERT INTO interlock.workflow_events VALUES ('b277fd001f4b49c4acbaf8b6567c773c', 'exhausted', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["pay"], "writes": true, "timeout": 30.0}, "phase": "executing", "position": 3}}', 9, false, '2026-12-26 11:01:07.208585+00', 'dfcdb833197ce92cfac8d60e84c686774040fa7bf9d66fcd2f3cbb0554ad13b3', 748);
INSERT INTO interlock.workflow_events VALUES ('00f7a1d6b2b1401c80e27927665faf18', 'exhausted', 8, 1, 'tool_error', 'pay', NULL, '{"type": "RemoteDisconnected", "attempt": 1, "message": "Remote end closed connection without response", "outcome": "transient"}', 28, false, '2026-12-26 11:01:07.270173+00', 'cc9a87fe353e04e37a9cb84483f3808769dfc6dd345544dff01d73c4e90b1b59', 751);
INSERT INTO interlock.workflow_events VALUES ('cbb908df7e2845fdaeb39892b27939ab', 'unknown', 1, 0, 'transition', NULL, '{"from": "pending", "input": "wire small-3", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-26 11:01:07.406759+00', '701e811153d59e700adfa65a393c69753d9a8e843f56e45c6bd448ae422bf10c', 754);
INSERT INTO interlock.workflow_events VALUES ('70e838ae3d384a1f808fec690459a6cb', 'unknown', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "wire", "arguments": "{\"order_id\": \"small-3\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 12, false, '2026-12-26 11:01:07.446689+00', '6b9ca426504978c6e04117991df52809a48155352cddefeca37c61ccb28bbf8c', 756);
INSERT INTO interlock.workflow_events VALUES ('0947c93c21bb48dc8b4c92e27c3baa63', 'unknown', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["wire"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 40, false, '2026-12-26 11:01:07.446689+00', '76bfe49a842258de945cda44190493b36e90f838cc00c78c35298c3a531b4276', 756);
INSERT INTO interlock.workflow_events VALUES ('099bde957a5243c29439e4eaf183e9ef', 'unknown', 7, 1, 'tool_attempt', 'wire', '{"order_id": "small-3"}', '{"effect": "write", "worker": "11095@recorder", "attempt": 1, "idempotency_key": "5cec0665d37be7905e901118801204eaa7cdd414980ce4b6b4cd084f09a823fe"}', NULL, false, '2026-12-26 11:01:07.49734+00', '09dc7fd689714b304e94e39d8dc4e379c75999508b1bd74e84eebcc7dc159120', 758);
INSERT INTO interlock.workflow_events VALUES ('b262a1f9cf74431dbb28262a60386bfc', 'unknown', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "parked"}', '{"to": "dead_lettered", "delta": {"left": "executing", "batch": null, "phase": "dead_lettered", "reason": "outcome_unknown", "position": 4}}', 101, false, '2026-12-26 11:01:07.55455+00', '5a3d5c8cfe0be7e41a74dd34f6374a495c5429d72e5bd81e994c9710fd08c4b7', 761);
INSERT INTO interlock.workflow_events VALUES ('0fb1b903127748cda60bea7f56265e5c', 'unknown', 10, 1, 'dead_letter', 'wire', NULL, '{"detail": "The call of wire may or may not have been applied.", "reason": "outcome_unknown"}', NULL, false, '2026-12-26 11:01:07.55455+00', '256d6c5e96eacf3a7a965da0a53cd8a6f18951ebea0c6a21b6690fa893d9f641', 761);
INSERT INTO interlock.workflow_events VALUES ('034418d5b9e44c3a97e78672b0318fce', 'awaiting-approval', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11095@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:01:07.664369+00', '3558ea35c16349229f5df6a4fb1610f562ebf9339efa598e9ab7b84022461cae', 764);
INSERT INTO interlock.workflow_events VALUES ('984be934c62a4b63bc4eadf81f706d81', 'awaiting-approval', 5, 1, 'verdict', 'pay', '{"order_id": "large-1"}', '{"seen": 2, "slot": 0, "reasons": [{"rule": "large", "message": "A large order", "not_by_requester": false}], "verdict": "ask", "approval": "c4ae6cad99e9b3b6"}', NULL, false, '2026-12-26 11:01:07.679033+00', '3f002e41613c25f7f69267ce3131f43114758fdcd51240a581e85034701be046', 766);
INSERT INTO interlock.workflow_events VALUES ('d41046f59a2e45aea7e6116cb13f7320', 'awaiting-approval', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "asked"}', '{"to": "awaiting_approval", "delta": {"phase": "awaiting_approval", "position": 3}}', 7, false, '2026-12-26 11:01:07.679033+00', 'f04d141efd5fa545d5148301e72f7b6d27eefd3e218b3cdbb71cd98f84e17009', 766);
INSERT INTO interlock.workflow_events VALUES ('43e7747a901747eb89353f0e43a19d47', 'awaiting-a-child', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11095@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:01:07.809979+00', '435948f9634941841cff609c5b7540f3c543270917f6f823ce8dd22bcbc2ecce', 769);
INSERT INTO interlock.workflow_events VALUES ('1a90a9cacfa646d0b30b1ad3e9eb90a5', 'awaiting-a-child', 5, 1, 'verdict', 'payer', '{"input": "pay large-2"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 11:01:07.832411+00', '0f0ab695c6a5e4f6ea9b7d0f2b70d055f824845aa50dfd5d5ed271dcc9c0c89e', 771);
INSERT INTO interlock.workflow_events VALUES ('0fe9c753ff1c4a2d9387967a3406d092', 'awaiting-a-child', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["payer"], "writes": true, "timeout": 30.0, "attempts": 5}, "phase": "executing", "position": 3}}', 10, false, '2026-12-26 11:01:07.832411+00', 'e822cbdc41c13e4593d98bcfb9f5d3375806d70f4626768edc68dae86bb22982', 771);
INSERT INTO interlock.workflow_events VALUES ('a94e175fe9ac4293800612f0304c84c3', 'awaiting-a-child/1-4ad584c7f488', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay large-2", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 12, false, '2026-12-26 11:01:07.961222+00', '7ec2bccb2bf3b711b9f1c24cf661a8554d9dea6da15e051e68ca6bdc8da39ac9', 774);
INSERT INTO interlock.workflow_events VALUES ('9fcf0cd0ad2c41b8933ba9144caf8cce', 'awaiting-a-child/1-4ad584c7f488', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"large-2\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 13, false, '2026-12-26 11:01:07.988465+00', 'eb6c280e77685c024428aa186791bced8c6a555b4f71635cbb9c683a7d30b853', 776);
INSERT INTO interlock.workflow_events VALUES ('45989f23530042c584514cd53003634b', 'awaiting-a-child/1-4ad584c7f488', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 27, false, '2026-12-26 11:01:07.988465+00', '963e2f4407a6bbdaebce66fde920e958d0554831cbc8f51c18ea90a605fed16c', 776);
INSERT INTO interlock.workflow_events VALUES ('52da07aa93af4b7e8932c8493743ba11', 'exhausted', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay small-2", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 4, false, '2026-12-26 11:01:07.159747+00', 'b7a78587761be7d0235b109fe5375eecdd059b7c229b2573abe9350cf272b407', 745);
INSERT INTO interlock.workflow_events VALUES ('3bef31309a5548b58ddf9dabde193fe5', 'exhausted', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"small-2\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 11, false, '2026-12-26 11:01:07.19982+00', '5a52cdc1cf4d7d05c099b0b19bc40dc8dd6cfb19707908213270ad04407c8dc4', 747);
INSERT INTO interlock.workflow_events VALUES ('6b56110c10914ba1af8a21e27cf7781f', 'exhausted', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 40, false, '2026-12-26 11:01:07.19982+00', '07d5fb4409ae10786b7ff2ddd73575df928752c8949f13251348fdd0a1bd59d1', 747);
INSERT INTO interlock.workflow_events VALUES ('7b3b683fc584412ca8ff2cdeb338ecd3', 'exhausted', 7, 1, 'tool_attempt', 'pay', '{"order_id": "small-2"}', '{"effect": "idempotent", "worker": "11095@recorder", "attempt": 1, "idempotency_key": "c91dbad8e7819a290dcde64740b749aabf3751bb58cdeca6724b5c88a20747e6"}', NULL, false, '2026-12-26 11:01:07.242049+00', '6266ba105ec39b777fc7a3e611b435eb8069f136ed78f682c1e2a9b4de87f355', 749);
INSERT INTO interlock.workflow_events VALUES ('c879ad18df68451f8b596a87f1645bf4', 'exhausted', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "parked"}', '{"to": "dead_lettered", "delta": {"left": "executing", "batch": null, "phase": "dead_lettered", "reason": "retries_exhausted", "position": 4}}', 80, false, '2026-12-26 11:01:07.288422+00', '0c241cbada18a01f52585a346fe7353816c999e11179ead8b2ef99241c08460c', 752);
INSERT INTO interlock.workflow_events VALUES ('42cc3ce78e3b49cd9a0e0885e7248d08', 'exhausted', 10, 1, 'dead_letter', 'pay', NULL, '{"detail": "The call of pay got no further than attempt 1: transient.", "reason": "retries_exhausted"}', NULL, false, '2026-12-26 11:01:07.288422+00', 'f78742d7e56df06c401ad9ffc60c516628b1db596ba649c7d6e5c013a7c24efa', 752);
INSERT INTO interlock.workflow_events VALUES ('c4c163084e7b44ab88f2aee707e390c0', 'unknown', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11095@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:01:07.434772+00', 'ff09a0379614ad5e6293b96b8808182a5545ac21d15587eda8ec1e3200a0007f', 755);
INSERT INTO interlock.workflow_events VALUES ('545d10a6f3204d5c912f351536df3f2f', 'unknown', 5, 1, 'verdict', 'wire', '{"order_id": "small-3"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 11:01:07.453888+00', '83829b290d0a785afe3ee81d1f15d20ae627b0423698b6d2e89a18812b1ab499', 757);
INSERT INTO interlock.workflow_events VALUES ('1800cb8cb06d441782b725cfb29d649f', 'unknown', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["wire"], "writes": true, "timeout": 30.0, "attempts": 5}, "phase": "executing", "position": 3}}', 7, false, '2026-12-26 11:01:07.453888+00', '8fe3a406de45770db84d3f825f3b37178389e35add360c64e91aeced09952823', 757);
INSERT INTO interlock.workflow_events VALUES ('409ba8071a42480f925ca14265a7d10f', 'unknown', 8, 1, 'tool_error', 'wire', NULL, '{"type": "RemoteDisconnected", "attempt": 1, "message": "Remote end closed connection without response", "outcome": "transient"}', 33, false, '2026-12-26 11:01:07.530182+00', 'f8e615d913be239c9016d055f37d4fe82ed118e8a5334f56638a0ed2ece8570b', 760);
INSERT INTO interlock.workflow_events VALUES ('fe2f4cea3e574bd38c7ff77ef07a801c', 'awaiting-approval', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay large-1", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-26 11:01:07.644914+00', 'eb0f37a0b7a5f83587026d9352bdcd4b1542514761575f7850e249ccfca1592d', 763);
INSERT INTO interlock.workflow_events VALUES ('1fd01401a2a64826adbb5875acd08f0e', 'awaiting-approval', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"large-1\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 8, false, '2026-12-26 11:01:07.672367+00', '02db2b6fc55252aba9fba93614a9e420cf9b3286763873ff6814c2c1b0efbaac', 765);
INSERT INTO interlock.workflow_events VALUES ('221b517bfbcf4e74b38138a862273437', 'awaiting-approval', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 27, false, '2026-12-26 11:01:07.672367+00', '68efbd9bc5597f2b08cb88272716f18c9e355580bbdceeb30313568368113dfb', 765);
INSERT INTO interlock.workflow_events VALUES ('fbb3ae2d9ad4436a9ff2e7ff47857acc', 'awaiting-a-child', 1, 0, 'transition', NULL, '{"from": "pending", "input": "go", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "manager", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-26 11:01:07.786306+00', 'f0d95fc7fbcf1fc04345666c0345bf385d9dc0a6880d30942e591d4bde68b374', 768);
INSERT INTO interlock.workflow_events VALUES ('801a0b819bfe4ed4a5f755c895eab28b', 'awaiting-a-child', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "payer", "arguments": "{\"input\": \"pay large-2\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 51, "output_tokens": 6}', 13, false, '2026-12-26 11:01:07.822838+00', 'a7e673c93eff0bc87862c1fc75aff5a39d08666fc4e76760c947a672d40e14a1', 770);
INSERT INTO interlock.workflow_events VALUES ('280faa3228c247578efe0e5ba8df45d0', 'awaiting-a-child', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["payer"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 6}}', 37, false, '2026-12-26 11:01:07.822838+00', '695371bfb48fda637e3c0d51470abc337bf425a93c0f2f0449a06530fb12edb8', 770);
INSERT INTO interlock.workflow_events VALUES ('70ba8d2f978642048186e6d98765574c', 'awaiting-a-child', 7, 1, 'tool_attempt', 'payer', '{"input": "pay large-2"}', '{"child": "awaiting-a-child/1-4ad584c7f488", "effect": "write", "worker": "11095@recorder", "attempt": 1, "idempotency_key": "8058e3d6517bea6bc85c0aa835d473c9bc00c5531a8294377fbd228ee604bad1"}', NULL, false, '2026-12-26 11:01:07.865621+00', '83073d8691d2e69fc45238620b9a474a827fbd1b023d63b8a1c7ee89f636cd29', 772);
INSERT INTO interlock.workflow_events VALUES ('b322fcb95e734837a380fac500ca3833', 'awaiting-a-child/1-4ad584c7f488', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11095@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:01:07.975773+00', '40d7225d40ea9dccf948b98fee2679b1ed48459e5f5232b8b77c8b3fe7be3fe0', 775);
INSERT INTO interlock.workflow_events VALUES ('654e699e57454327af6fae512366c5ae', 'awaiting-a-child/1-4ad584c7f488', 5, 1, 'verdict', 'pay', '{"order_id": "large-2"}', '{"seen": 2, "slot": 0, "reasons": [{"rule": "large", "message": "A large order", "not_by_requester": false}], "verdict": "ask", "approval": "a0dcf15965471bfe"}', NULL, false, '2026-12-26 11:01:07.994448+00', '931847ab00962a992ec35dd78d26e3a0254fe012a3f13e638df29e3d56321c42', 777);
INSERT INTO interlock.workflow_events VALUES ('25afd8a64b384439afc9ee71d43a9bb1', 'awaiting-a-child/1-4ad584c7f488', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "asked"}', '{"to": "awaiting_approval", "delta": {"phase": "awaiting_approval", "position": 3}}', 6, false, '2026-12-26 11:01:07.994448+00', 'fb95a4928628e11060c2bdefdad4646bfacc5433650e4a746daa2733db83cc6e', 777);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-input', 'chat', 'running', 'awaiting_input', 'dca0215eb724acbc233b9bda2b3e36d6067e6c5c8cfde21671c10909deda086a', 1, 25, '{"step": 1, "phase": "awaiting_input", "terms": {"agent": "chat", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "conversational": true, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 51, "output_tokens": 2}', '{"id": "", "scopes": [], "tenant": ""}', '"Hi"', '"Hello."', 'c13831ea7ca7ff69bef1fd4b5b2869cc40550e5eb15c737c501f3e46ff0cc931', '01a2b202-e71f-72cc-850f-382b90861c8e', 'interlock', '01a2b202-f13a-7800-88ec-64cc541f4610', '70e0bad746d9', 'function:scripted', 6, 'e4cd135db2d1d41ec4f18cac391cd760d90b68c26dac95d916936126e2d48461', 2, 0, NULL, false, 53, NULL, 0.053317, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 11:01:07.088121+00', '2026-12-26 11:01:07.088121+00', '2026-12-26 11:01:07.032211+00', '2026-12-26 11:01:07.032211+00', '2026-12-26 11:01:07.088121+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('exhausted', 'payer', 'running', 'dead_lettered', 'd2ca5f3d1302f555e558d1ec1b26290c8339d2b65f003db62730a0e798dceca5', 1, 25, '{"left": "executing", "step": 1, "calls": ["pay"], "phase": "dead_lettered", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "reason": "retries_exhausted", "position": 4, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay small-2"', NULL, 'cab7eb0aa19745e522cbf13deac9d5a8897ef858c9a247314b1009e65f926c50', '01a2b202-e71f-72cc-850f-382b90861c8e', 'interlock', '01a2b202-f1b1-7ec6-b96d-efa2e08fdd8b', '16daef97ed8b', 'function:scripted', 10, 'f78742d7e56df06c401ad9ffc60c516628b1db596ba649c7d6e5c013a7c24efa', 2, 0, NULL, false, 57, NULL, 0.128675, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 11:01:07.288422+00', '2026-12-26 11:01:07.288422+00', '2026-12-26 11:01:07.156159+00', '2026-12-26 11:01:07.156159+00', '2026-12-26 11:01:07.288422+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('completed', 'payer', 'completed', 'completed', 'e52b16a489b159eca0ac15d41e208861f5a06bdf2facfe66f4abbaabb4bb74eb', 2, 25, '{"step": 2, "phase": "completed", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 7, "turn_steps": 2, "input_tokens": 107, "output_tokens": 12}', '{"id": "", "scopes": [], "tenant": ""}', '"pay small-1"', '"Paid."', 'b00dd224512ec8b5803043eb28d2b7ed39f87b4f30ebd9de7fa6f4f5603c2bb0', '01a2b202-e71f-72cc-850f-382b90861c8e', 'interlock', '01a2b202-eea9-7ec4-a279-fd4c44ef6777', '16daef97ed8b', 'function:scripted', 16, '32c7e800fb67dced47dfc0fac8dc6bce2673efc24955ac56d3cc1dd50531b9cb', 4, 0, NULL, false, 62, NULL, 0.320728, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 11:01:06.956238+00', '2026-12-26 11:01:06.956238+00', '2026-12-26 11:01:06.625186+00', '2026-12-26 11:01:06.625186+00', '2026-12-26 11:01:06.956238+00', '2026-12-26 11:01:06.956238+00');
INSERT INTO interlock.workflow_runs VALUES ('awaiting-a-child/1-4ad584c7f488', 'payer', 'running', 'awaiting_approval', '384c7230c1290b68b7c34b9d6573ff9fa5acd57678d7a64d7f419a1b6becae6e', 1, 25, '{"step": 1, "calls": ["pay"], "phase": "awaiting_approval", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay large-2"', NULL, 'b6511ddf674a831461f1db9a6daf53d28d51b9684d52b0dace7f7f090e83233e', '01a2b202-e71f-72cc-850f-382b90861c8e', 'interlock', '01a2b202-f4be-75f1-b9e2-a8ffed836b4d', '16daef97ed8b', 'function:scripted', 6, 'fb95a4928628e11060c2bdefdad4646bfacc5433650e4a746daa2733db83cc6e', 2, 0, NULL, true, 57, NULL, 0.033226, 0, 'awaiting-a-child', '[["awaiting-a-child", "manager"]]', NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 11:01:07.994448+00', '2026-12-26 11:01:07.994448+00', '2026-12-26 11:01:07.949085+00', '2026-12-26 11:01:07.949085+00', '2026-12-26 11:01:07.994448+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('unknown', 'payer', 'running', 'dead_lettered', 'd4a147218f463ff0070eb20e578a07c1bc756924ab0571dee27e4735ca8fd5d7', 1, 25, '{"left": "executing", "step": 1, "calls": ["wire"], "phase": "dead_lettered", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "reason": "outcome_unknown", "position": 4, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"wire small-3"', NULL, 'a56fb254b95ce688d4ba12329ba7ba2be2f4b064b328bd76220989b64ea3a112', '01a2b202-e71f-72cc-850f-382b90861c8e', 'interlock', '01a2b202-f2a0-704a-94f7-19242a04c735', '16daef97ed8b', 'function:scripted', 10, '256d6c5e96eacf3a7a965da0a53cd8a6f18951ebea0c6a21b6690fa893d9f641', 2, 0, NULL, false, 57, NULL, 0.147791, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 11:01:07.55455+00', '2026-12-26 11:01:07.55455+00', '2026-12-26 11:01:07.403276+00', '2026-12-26 11:01:07.403276+00', '2026-12-26 11:01:07.55455+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-a-child', 'manager', 'running', 'executing', '3502b3143d01dd782c6f1bcae800e3c496072f1ee1128607838c43a3563bcf3c', 1, 25, '{"step": 1, "batch": {"slots": [0], "tools": ["payer"], "writes": true, "timeout": 30.0, "attempts": 5}, "calls": ["payer"], "phase": "executing", "terms": {"agent": "manager", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 51, "output_tokens": 6}', '{"id": "", "scopes": [], "tenant": ""}', '"go"', NULL, '28341b69e8e45b0a343df0cd6aa3bbb10ffd2acbc6723b7c0c9d9959aef60c74', '01a2b202-e71f-72cc-850f-382b90861c8e', 'interlock', '01a2b202-f414-707d-b46a-fb4226355e3b', 'cbc75925f1a9', 'function:scripted', 7, '83073d8691d2e69fc45238620b9a474a827fbd1b023d63b8a1c7ee89f636cd29', 2, 0, NULL, false, 57, NULL, 0.046105, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 11:01:07.832411+00', '2026-12-26 11:01:07.822838+00', '2026-12-26 11:01:07.783489+00', '2026-12-26 11:01:07.783489+00', '2026-12-26 11:01:07.865621+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-approval', 'payer', 'running', 'awaiting_approval', 'e2b3c8a1265a7e66e1505970b6beb3f50c79dae8ca5ad7bcd062ed1f3e604410', 1, 25, '{"step": 1, "calls": ["pay"], "phase": "awaiting_approval", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay large-1"', NULL, '18b74e4fe6d8cc14f287799ecde79071c03056a20fc6e964da53233dc3a370d1', '01a2b202-e71f-72cc-850f-382b90861c8e', 'interlock', '01a2b202-f394-75e3-af4b-33f3fdf75cd4', '16daef97ed8b', 'function:scripted', 6, 'f04d141efd5fa545d5148301e72f7b6d27eefd3e218b3cdbb71cd98f84e17009', 2, 0, NULL, true, 57, NULL, 0.034119000000000003, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 11:01:07.679033+00', '2026-12-26 11:01:07.679033+00', '2026-12-26 11:01:07.642335+00', '2026-12-26 11:01:07.642335+00', '2026-12-26 11:01:07.679033+00', NULL);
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
