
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
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-26 11:00:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.35400000000000004, 0.042, 0.2, 0.035, 0, 0, 0, '\x0b0000000a00000012000000930000000900000008000000', '\x42010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-26 11:00:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.35400000000000004, 0.042, 0.2, 0.035, 0, 0, 0, '\x0b0000000a00000012000000930000000900000008000000', '\x42010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-26 11:45:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.35400000000000004, 0.042, 0.2, 0.035, 0, 0, 0, '\x0b0000000a00000012000000930000000900000008000000', '\x42010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-26 11:45:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.35400000000000004, 0.042, 0.2, 0.035, 0, 0, 0, '\x0b0000000a00000012000000930000000900000008000000', '\x42010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-26 11:45:05+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.35400000000000004, 0.042, 0.2, 0.035, 0, 0, 0, '\x0b0000000a00000012000000930000000900000008000000', '\x42010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-26 11:45:05+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.35400000000000004, 0.042, 0.2, 0.035, 0, 0, 0, '\x0b0000000a00000012000000930000000900000008000000', '\x42010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-26 11:00:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.027, 0.032, 0, 0, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-26 11:00:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.027, 0.032, 0, 0, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-26 11:45:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.027, 0.032, 0, 0, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-26 11:45:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.027, 0.032, 0, 0, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-26 11:45:05+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.027, 0.032, 0, 0, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-26 11:45:05+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.027, 0.032, 0, 0, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-26 11:00:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.044, 0, 0, 0.029, 0, 0, 0, '\x0e000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-26 11:00:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.044, 0, 0, 0.029, 0, 0, 0, '\x0e000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-26 11:45:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.044, 0, 0, 0.029, 0, 0, 0, '\x0e000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-26 11:45:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.044, 0, 0, 0.029, 0, 0, 0, '\x0e000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-26 11:45:05+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.044, 0, 0, 0.029, 0, 0, 0, '\x0e000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-26 11:45:05+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.044, 0, 0, 0.029, 0, 0, 0, '\x0e000000', '\x', '\x', '\x');
INSERT INTO interlock.agents VALUES ('interlock', 'chat', '70e0bad746d9', '[]', '2026-12-26 11:45:12.367891+00');
INSERT INTO interlock.agents VALUES ('interlock', 'manager', 'cbc75925f1a9', '["payer"]', '2026-12-26 11:45:12.367891+00');
INSERT INTO interlock.agents VALUES ('interlock', 'payer', '16daef97ed8b', '["pay", "wire"]', '2026-12-26 11:45:12.367891+00');
INSERT INTO interlock.alembic_version VALUES ('0001');
INSERT INTO interlock.approvals VALUES ('56d6105becb2688e', 'awaiting-approval', 1, 0, 'pay', '{"order_id": "large-1"}', '8cc8e00f69bbd52b352cf92dbacd80a714444b5d27059daed177202162562b9f', '74221eccad53f9741e55f4cf9c0c72fe2411a67cd45f7ace9eb6841492d33b93', '[{"rule": "large", "message": "A large order", "not_by_requester": false}]', 'pending', false, NULL, NULL, '2026-12-26 11:45:07.293262+00', '2036-12-23 11:45:07.293262+00', NULL, NULL, NULL);
INSERT INTO interlock.approvals VALUES ('51ba39a6198a3424', 'awaiting-a-child/1-5a0f5fc0feb9', 1, 0, 'pay', '{"order_id": "large-2"}', 'c3375499c29fdd00d06904dee7b0894fbca3f2e413b5464ca2e9e1a99e76eaae', 'ac48cd830b13a5fbd07b907594732176ade691e3e7dfff0fcb67bb91d2ae8e2a', '[{"rule": "large", "message": "A large order", "not_by_requester": false}]', 'pending', false, NULL, NULL, '2026-12-26 11:45:07.581306+00', '2036-12-23 11:45:07.581306+00', NULL, NULL, NULL);
INSERT INTO interlock.attempts VALUES ('a3d9b1fdc8cf45e38adc1dab36f3dc81', 'completed', 'model:1', 1, 0, NULL, 'model:function:scripted', '11554@recorder', '2026-12-26 11:45:06.345028+00', '2026-12-26 11:45:06.350012+00', '2026-12-26 11:50:06.350012+00', '2026-12-26 11:45:06.49689+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('d31edc46e0304585801799b0f8b1ed2e', 'completed', 'e8821722d6d4902f5868163849dab90c4983d8229be0e8a054bb95426f1eae79', 1, 0, 'pay', 'target:pay', '11554@recorder', '2026-12-26 11:45:06.535262+00', '2026-12-26 11:45:06.540765+00', '2026-12-26 11:45:36.540765+00', '2026-12-26 11:45:06.552369+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('6404ee3b7d7847398fb101cc4f5198f6', 'completed', 'model:2', 1, 0, NULL, 'model:function:scripted', '11554@recorder', '2026-12-26 11:45:06.591508+00', '2026-12-26 11:45:06.599136+00', '2026-12-26 11:50:06.599136+00', '2026-12-26 11:45:06.607865+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('c11215e99a664c019c39ae7dc713ed16', 'awaiting-input', 'model:1', 1, 0, NULL, 'model:function:scripted', '11554@recorder', '2026-12-26 11:45:06.743083+00', '2026-12-26 11:45:06.749722+00', '2026-12-26 11:50:06.749722+00', '2026-12-26 11:45:06.76412+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('1cb4ff566be54ab292de8e4335c7ae90', 'exhausted', 'model:1', 1, 0, NULL, 'model:function:scripted', '11554@recorder', '2026-12-26 11:45:06.870223+00', '2026-12-26 11:45:06.878569+00', '2026-12-26 11:50:06.878569+00', '2026-12-26 11:45:06.888257+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('210a3a156dcb4ad0a3a1057616287e39', 'exhausted', '0b8b1a9368c99455429054f51c1765c2419bd8769613faecafe9b8fd42113910', 1, 0, 'pay', 'target:pay', '11554@recorder', '2026-12-26 11:45:06.919155+00', '2026-12-26 11:45:06.923786+00', '2026-12-26 11:45:36.923786+00', '2026-12-26 11:45:06.955135+00', '2026-12-26 11:45:06.959888+00', 'transient', '{"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 22, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}', true, false);
INSERT INTO interlock.attempts VALUES ('a4f1b6f4ffff4ec7864da24fb48a6b4e', 'unknown', 'model:1', 1, 0, NULL, 'model:function:scripted', '11554@recorder', '2026-12-26 11:45:07.051154+00', '2026-12-26 11:45:07.066679+00', '2026-12-26 11:50:07.066679+00', '2026-12-26 11:45:07.085002+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('2cd724098d1a4c12b3bed927e4ea8d52', 'unknown', 'a558e10b7b68f927c5d908d3b9679074e453dd0a8a03e37fdef194116591e4b5', 1, 0, 'wire', 'target:wire', '11554@recorder', '2026-12-26 11:45:07.121057+00', '2026-12-26 11:45:07.127343+00', '2026-12-26 11:45:37.127343+00', '2026-12-26 11:45:07.150341+00', '2026-12-26 11:45:07.380342+00', 'transient', '{"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 30, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}', true, false);
INSERT INTO interlock.attempts VALUES ('ca5c900e80164e0c9e8d2367a53853b5', 'awaiting-approval', 'model:1', 1, 0, NULL, 'model:function:scripted', '11554@recorder', '2026-12-26 11:45:07.270642+00', '2026-12-26 11:45:07.278419+00', '2026-12-26 11:50:07.278419+00', '2026-12-26 11:45:07.286559+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('e13cf38f3c174dc4a75c3ed51434c91a', 'awaiting-a-child', 'model:1', 1, 0, NULL, 'model:function:scripted', '11554@recorder', '2026-12-26 11:45:07.39488+00', '2026-12-26 11:45:07.401827+00', '2026-12-26 11:50:07.401827+00', '2026-12-26 11:45:07.409634+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('child:8b1b89fd3d6e40db9d4777edced8829f', 'awaiting-a-child', '99867b70d49633ac090072295ea2b4702532c8d1c6592df6cec4b14f63517b32', 1, 0, 'payer', 'target:payer', '11554@recorder', '2026-12-26 11:45:07.46272+00', '2026-12-26 11:45:07.468782+00', '2026-12-26 11:45:37.468782+00', NULL, NULL, NULL, NULL, true, false);
INSERT INTO interlock.attempts VALUES ('e189cdefd8354f1195d6c5b91d2c5a28', 'awaiting-a-child/1-5a0f5fc0feb9', 'model:1', 1, 0, NULL, 'model:function:scripted', '11554@recorder', '2026-12-26 11:45:07.553089+00', '2026-12-26 11:45:07.559693+00', '2026-12-26 11:50:07.559693+00', '2026-12-26 11:45:07.570958+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.breakers VALUES ('target:pay', 'interlock', 'payer', '["exhausted 0b8b1a9368c99455429054f51c1765c2419bd8769613faecafe9b8fd42113910"]', '2026-12-26 11:45:06.955135+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.breakers VALUES ('target:wire', 'interlock', 'payer', '["unknown a558e10b7b68f927c5d908d3b9679074e453dd0a8a03e37fdef194116591e4b5"]', '2026-12-26 11:45:07.150341+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.calls VALUES ('completed', 1, 0, 'pay', '"{\"order_id\": \"small-1\"}"', 'call_1_0', '{"order_id":"small-1"}', '760c8fd7d80e05d011f73eeb9cce069d3385303ddbbc5532c4b1a6ab057ea653', 'e8821722d6d4902f5868163849dab90c4983d8229be0e8a054bb95426f1eae79', 'b056318c74edb42b361e82e501a797da2cb9cc0482af902b50f56b0b9a1097da', 'idempotent', NULL, '{"number":1}', '2026-12-26 11:45:06.552369+00', NULL, false, true, true, false);
INSERT INTO interlock.calls VALUES ('completed', 2, 0, 'final_result', '"Paid."', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, true, false);
INSERT INTO interlock.calls VALUES ('awaiting-input', 1, 0, 'final_result', '"Hello."', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, true, false);
INSERT INTO interlock.calls VALUES ('exhausted', 1, 0, 'pay', '"{\"order_id\": \"small-2\"}"', 'call_1_0', '{"order_id":"small-2"}', '57751d5ec37d49769163fa44dccf8ad6a9bea61d03b0f0b0656bef6c58a87975', '0b8b1a9368c99455429054f51c1765c2419bd8769613faecafe9b8fd42113910', '9cdbd055622138c35b9beec0250e5ed0475f2e7830a6d19e55f1939f1bf2abd4', 'idempotent', NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.calls VALUES ('unknown', 1, 0, 'wire', '"{\"order_id\": \"small-3\"}"', 'call_1_0', '{"order_id":"small-3"}', 'de1f13283673e81007b9121f48b21f19408561b5c2026f16bc65422333746d3a', 'a558e10b7b68f927c5d908d3b9679074e453dd0a8a03e37fdef194116591e4b5', 'c354cf492a3105b2d7d6139e88398ac4e49d498a135628db0393b32bbe870e2a', 'write', NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.calls VALUES ('awaiting-approval', 1, 0, 'pay', '"{\"order_id\": \"large-1\"}"', 'call_1_0', '{"order_id":"large-1"}', '74221eccad53f9741e55f4cf9c0c72fe2411a67cd45f7ace9eb6841492d33b93', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.calls VALUES ('awaiting-a-child', 1, 0, 'payer', '"{\"input\": \"pay large-2\"}"', 'call_1_0', '{"input":"pay large-2"}', '1746d4826620da0035fda66f5d7ad5e29488109d8941b41370c2f86a33da29cf', '99867b70d49633ac090072295ea2b4702532c8d1c6592df6cec4b14f63517b32', '81ad4fc50bb693f216f48ab7525e96fd921d405960be33e7fddde73df3f0f753', 'write', NULL, NULL, NULL, NULL, false, false, false, true);
INSERT INTO interlock.calls VALUES ('awaiting-a-child/1-5a0f5fc0feb9', 1, 0, 'pay', '"{\"order_id\": \"large-2\"}"', 'call_1_0', '{"order_id":"large-2"}', 'ac48cd830b13a5fbd07b907594732176ade691e3e7dfff0fcb67bb91d2ae8e2a', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.dead_letters OVERRIDING SYSTEM VALUE VALUES (1, 'exhausted', 'retries_exhausted', 'target:pay', 'pay', 1, 0, '{"call": {"tool": "pay", "effect": "idempotent", "result": null, "arguments": {"order_id": "small-2"}, "idempotency_key": "0b8b1a9368c99455429054f51c1765c2419bd8769613faecafe9b8fd42113910", "may_have_landed": true}, "step": 1, "agent": "payer", "error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 22, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "model": "function:scripted", "phase": "executing", "usage": {"input_tokens": 52, "output_tokens": 5}, "budget": null, "detail": "The call of pay got no further than attempt 1: transient.", "worker": "11554@recorder", "attempts": [{"error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 22, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "ending": "transient", "number": 1, "worker": "11554@recorder", "deadline": "2026-12-26T11:45:36.923786Z", "ended_at": "2026-12-26T11:45:06.955135Z", "generation": 0, "started_at": "2026-12-26T11:45:06.923786Z"}], "trace_id": null, "principal": {"id": "", "scopes": [], "tenant": ""}, "agent_version": "16daef97ed8b"}', true, NULL, '2026-12-26 11:45:06.971238+00', NULL);
INSERT INTO interlock.dead_letters OVERRIDING SYSTEM VALUE VALUES (2, 'unknown', 'outcome_unknown', 'outcome_unknown:wire', 'wire', 1, 0, '{"call": {"tool": "wire", "effect": "write", "result": null, "arguments": {"order_id": "small-3"}, "idempotency_key": "a558e10b7b68f927c5d908d3b9679074e453dd0a8a03e37fdef194116591e4b5", "may_have_landed": true}, "step": 1, "agent": "payer", "error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 30, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "model": "function:scripted", "phase": "executing", "usage": {"input_tokens": 52, "output_tokens": 5}, "budget": null, "detail": "The call of wire may or may not have been applied.", "worker": "11554@recorder", "attempts": [{"error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 30, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "ending": "transient", "number": 1, "worker": "11554@recorder", "deadline": "2026-12-26T11:45:37.127343Z", "ended_at": "2026-12-26T11:45:07.150341Z", "generation": 0, "started_at": "2026-12-26T11:45:07.127343Z"}], "trace_id": null, "principal": {"id": "", "scopes": [], "tenant": ""}, "agent_version": "16daef97ed8b"}', false, NULL, '2026-12-26 11:45:07.17173+00', NULL);
INSERT INTO interlock.effects VALUES ('e8821722d6d4902f5868163849dab90c4983d8229be0e8a054bb95426f1eae79', 'b056318c74edb42b361e82e501a797da2cb9cc0482af902b50f56b0b9a1097da', 'completed', 1, 0, 'pay', 'idempotent', '{"order_id":"small-1"}', 'applied', '2026-12-26 11:45:06.540765+00', '2026-12-26 11:45:06.552369+00');
INSERT INTO interlock.effects VALUES ('0b8b1a9368c99455429054f51c1765c2419bd8769613faecafe9b8fd42113910', '9cdbd055622138c35b9beec0250e5ed0475f2e7830a6d19e55f1939f1bf2abd4', 'exhausted', 1, 0, 'pay', 'idempotent', '{"order_id":"small-2"}', 'unknown', '2026-12-26 11:45:06.923786+00', '2026-12-26 11:45:06.955135+00');
INSERT INTO interlock.effects VALUES ('a558e10b7b68f927c5d908d3b9679074e453dd0a8a03e37fdef194116591e4b5', 'c354cf492a3105b2d7d6139e88398ac4e49d498a135628db0393b32bbe870e2a', 'unknown', 1, 0, 'wire', 'write', '{"order_id":"small-3"}', 'unknown', '2026-12-26 11:45:07.127343+00', '2026-12-26 11:45:07.150341+00');
INSERT INTO interlock.effects VALUES ('99867b70d49633ac090072295ea2b4702532c8d1c6592df6cec4b14f63517b32', '81ad4fc50bb693f216f48ab7525e96fd921d405960be33e7fddde73df3f0f753', 'awaiting-a-child', 1, 0, 'payer', 'write', '{"input":"pay large-2"}', 'in_flight', '2026-12-26 11:45:07.468782+00', '2026-12-26 11:45:07.468782+00');
INSERT INTO interlock.installation VALUES ('2a7d79dd-d565-42d5-a896-bf3f945d42f6', '2026-12-26 11:45:12.385993+00', '2026-12-26 11:45:12.385993+00');
INSERT INTO interlock.run_tallies VALUES ('awaiting-a-child/1-5a0f5fc0feb9', 'payer', '16daef97ed8b', '', 6, 57, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.8754168974180039);
INSERT INTO interlock.run_tallies VALUES ('exhausted', 'payer', '16daef97ed8b', '', 10, 57, '["0:False"]', '{"steps": 1, "tools": {"pay": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', '2026-12-26 11:45:06.971238+00', 0.09476517537628482);
INSERT INTO interlock.run_tallies VALUES ('awaiting-a-child', 'manager', 'cbc75925f1a9', '', 7, 57, '["0:False"]', '{"steps": 1, "tools": {"payer": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.9115209803864781);
INSERT INTO interlock.run_tallies VALUES ('unknown', 'payer', '16daef97ed8b', '', 10, 57, '["0:False"]', '{"steps": 1, "tools": {"wire": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', '2026-12-26 11:45:07.17173+00', 0.9258231251349065);
INSERT INTO interlock.run_tallies VALUES ('awaiting-input', 'chat', '70e0bad746d9', '', 6, 0, '[]', '{"steps": 1, "tools": {}, "checks": 1, "tokens": 53, "denials": 0, "verified": 1}', NULL, 0.6814330700121902);
INSERT INTO interlock.run_tallies VALUES ('completed', 'payer', '16daef97ed8b', '', 16, 0, '[]', '{"steps": 2, "tools": {"pay": 1}, "checks": 2, "tokens": 119, "denials": 0, "verified": 2}', '2026-12-26 11:45:06.63565+00', 0.648678971374316);
INSERT INTO interlock.run_tallies VALUES ('awaiting-approval', 'payer', '16daef97ed8b', '', 6, 57, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.01353041685247125);
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-26 11:00:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1f0000000c000000');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-26 11:00:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1f0000000c000000');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-26 11:45:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1f0000000c000000');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-26 11:45:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1f0000000c000000');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-26 11:45:05+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1f0000000c000000');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-26 11:45:05+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1f0000000c000000');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-26 11:00:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-26 11:00:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-26 11:45:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-26 11:45:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-26 11:45:05+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-26 11:45:05+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-26 11:00:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x17000000');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-26 11:00:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x17000000');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-26 11:45:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x17000000');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-26 11:45:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x17000000');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-26 11:45:05+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x17000000');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-26 11:45:05+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x17000000');
INSERT INTO interlock.transcript VALUES ('completed', 1, 'user', 0, NULL, '"pay small-1"');
INSERT INTO interlock.transcript VALUES ('completed', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"small-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:45:06.381473Z","request_timestamp":"2026-12-26T11:45:06.381103Z","duration":"PT0.000476S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('completed', 3, 'tool', 1, 0, NULL);
INSERT INTO interlock.transcript VALUES ('completed', 4, 'model', 1, NULL, '[{"parts":[{"content":"Paid.","id":null,"provider_name":null,"provider_details":null,"citations":null,"part_kind":"text"}],"usage":{"input_tokens":55,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":7,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:45:06.608441Z","request_timestamp":"2026-12-26T11:45:06.608065Z","duration":"PT0.000857S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-input', 1, 'user', 0, NULL, '"Hi"');
INSERT INTO interlock.transcript VALUES ('awaiting-input', 2, 'model', 0, NULL, '[{"parts":[{"content":"Hello.","id":null,"provider_name":null,"provider_details":null,"citations":null,"part_kind":"text"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":2,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:45:06.764451Z","request_timestamp":"2026-12-26T11:45:06.764058Z","duration":"PT0.000493S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('exhausted', 1, 'user', 0, NULL, '"pay small-2"');
INSERT INTO interlock.transcript VALUES ('exhausted', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"small-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:45:06.888515Z","request_timestamp":"2026-12-26T11:45:06.888134Z","duration":"PT0.000471S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('unknown', 1, 'user', 0, NULL, '"wire small-3"');
INSERT INTO interlock.transcript VALUES ('unknown', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"wire","args":{"order_id":"small-3"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:45:07.086640Z","request_timestamp":"2026-12-26T11:45:07.086299Z","duration":"PT0.00045S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-approval', 1, 'user', 0, NULL, '"pay large-1"');
INSERT INTO interlock.transcript VALUES ('awaiting-approval', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"large-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:45:07.287645Z","request_timestamp":"2026-12-26T11:45:07.287314Z","duration":"PT0.000431S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child', 1, 'user', 0, NULL, '"go"');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"payer","args":{"input":"pay large-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":6,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:45:07.436030Z","request_timestamp":"2026-12-26T11:45:07.435815Z","duration":"PT0.000284S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child/1-5a0f5fc0feb9', 1, 'feedback', 0, NULL, '"pay large-2"');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child/1-5a0f5fc0feb9', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"large-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T11:45:07.571074Z","request_timestamp":"2026-12-26T11:45:07.570611Z","duration":"PT0.000557S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.workflow_events VALUES ('5d1b4139b8f54ffe92b677d780c70061', 'completed', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay small-1", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 7, false, '2026-12-26 11:45:06.320641+00', '1238eeb227a41e2cc95cf8b67e0374f6363dbdec8c3c2e8876dbc3f4420b722a', 729);
INSERT INTO interlock.workflow_events VALUES ('1f040e6da2864dd5aa0c4d3c1ff96c05', 'completed', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11554@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:45:06.350012+00', '4ad174f5d68841606ce91ca12a2d1af7895d41a66af66868e77188a45a24de67', 730);
INSERT INTO interlock.workflow_events VALUES ('c663e426e7ac449ba137b79a1169e596', 'completed', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"small-1\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 147, false, '2026-12-26 11:45:06.49689+00', 'c060b4dd2ae5c03cccb1ebeb6940c7d68362f83ec7b26e413dd83b897b68bdc0', 731);
INSERT INTO interlock.workflow_events VALUES ('11b9276c255246fa8d25b0f123ccf436', 'completed', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 176, false, '2026-12-26 11:45:06.49689+00', 'aafca0bb0e205084b3a15be4884d7a8bed6392d375a83143312f114916dc4887', 731);
INSERT INTO interlock.workflow_events VALUES ('b1b0c6a7081a4d8595c6e9b44d9d5248', 'completed', 5, 1, 'verdict', 'pay', '{"order_id": "small-1"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 11:45:06.504994+00', 'd3a9c51ed032b8e31aaa23b03d72fbe13a045ed2aa7b66a934c78417a14a9220', 732);
INSERT INTO interlock.workflow_events VALUES ('d962a65931df4d15be10e0a13f135741', 'completed', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["pay"], "writes": true, "timeout": 30.0}, "phase": "executing", "position": 3}}', 8, false, '2026-12-26 11:45:06.504994+00', '6f57fa288536ec41a450294596c41de16b17faae11edf891058bf6307146524f', 732);
INSERT INTO interlock.workflow_events VALUES ('c5f8a53712e548aa8bfa175f4d4c3bc3', 'completed', 7, 1, 'tool_attempt', 'pay', '{"order_id": "small-1"}', '{"effect": "idempotent", "worker": "11554@recorder", "attempt": 1, "idempotency_key": "e8821722d6d4902f5868163849dab90c4983d8229be0e8a054bb95426f1eae79"}', NULL, false, '2026-12-26 11:45:06.540765+00', 'f190b688fcd999c5528d42a192c5405b8b0640a448fbf3d9fdbee276432f9815', 733);
INSERT INTO interlock.workflow_events VALUES ('18ecf9f5c9b94b3db479abffd4375d08', 'completed', 8, 1, 'tool_result', 'pay', NULL, '{"result": {"number": 1}, "attempt": 1, "outcome": "ok"}', 12, false, '2026-12-26 11:45:06.552369+00', 'ea8431b5251d41d17abe9d945a0d6bcfbc812e31e02efbd652d319ecc188d6ad', 734);
INSERT INTO interlock.workflow_events VALUES ('2886c885f4154a78957c26149f0acbc6', 'completed', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "returned"}', '{"to": "validating", "delta": {"batch": null, "phase": "validating", "position": 4}}', 47, false, '2026-12-26 11:45:06.552369+00', '9ba0e555b707eb8e8586ba2d2566941c9389bde8134d32d5862642c9cc0e5ee0', 734);
INSERT INTO interlock.workflow_events VALUES ('4e04db07ebeb4f70a0a3ea5b386eb4f9', 'completed', 10, 1, 'verification', 'pay', '{"order_id": "small-1"}', '{"number": 1}', 1, true, '2026-12-26 11:45:06.559187+00', '531c7ae8d4b5e4bc54b8afdf1f5ce300210f513045190046d7a830ac719a181f', 735);
INSERT INTO interlock.workflow_events VALUES ('bf2fc43609a24ce99168c67204b172f4', 'completed', 11, 1, 'transition', NULL, '{"from": "validating", "changed": 1, "trigger": "verified"}', '{"to": "reasoning", "delta": {"calls": null, "phase": "reasoning", "position": 5}}', 7, false, '2026-12-26 11:45:06.559187+00', '811a9c0c757ce064fb89a4c8730e9144f98d88d5433201110823b6c0d25e22d5', 735);
INSERT INTO interlock.workflow_events VALUES ('4091995915a64264bd2a41d26774848e', 'completed', 12, 2, 'model_attempt', NULL, NULL, '{"worker": "11554@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:45:06.599136+00', 'b7105ef0ba899e3077001d9a752d2028debfdb9bb498b877747e34c93f3033a9', 736);
INSERT INTO interlock.workflow_events VALUES ('c6a471ad4ff145989db5532eaafe59cd', 'completed', 13, 2, 'model_reply', NULL, NULL, '{"cost": null, "text": "Paid.", "attempt": 1, "outcome": "ok", "input_tokens": 55, "output_tokens": 7}', 9, false, '2026-12-26 11:45:06.607865+00', '91e70def2e9a6db9b5ea88a6b0359aec7f1214e779b8f8a75ec9c5718d8fb088', 737);
INSERT INTO interlock.workflow_events VALUES ('0014397ae7804140a139e591316f27ad', 'completed', 14, 2, 'transition', NULL, '{"from": "reasoning", "trigger": "answered"}', '{"to": "validating", "delta": {"step": 2, "calls": ["final_result"], "phase": "validating", "position": 6, "turn_steps": 2, "input_tokens": 107, "output_tokens": 12}}', 49, false, '2026-12-26 11:45:06.607865+00', '4714b18ed8c33443edb525e7cad2a88d3e8182b42a7a5dd1266b25b571ddc854', 737);
INSERT INTO interlock.workflow_events VALUES ('6cafc1f9a36b4685ad2ec6091e743adc', 'completed', 15, 2, 'verification', NULL, NULL, '"Paid."', NULL, true, '2026-12-26 11:45:06.63565+00', '878c1fb422ee01893a7152c1170f3ecaa7734110248f97def10812d2c44654a6', 738);
INSERT INTO interlock.workflow_events VALUES ('2252459717df4e1d9229afdf2402754c', 'completed', 16, 2, 'transition', NULL, '{"from": "validating", "trigger": "finished"}', '{"to": "completed", "delta": {"calls": null, "phase": "completed", "position": 7}}', 28, false, '2026-12-26 11:45:06.63565+00', 'fdf077621fa0ce6aea2c20e59209f882ef5ba5803404d9cad0baefe104b4955f', 738);
INSERT INTO interlock.workflow_events VALUES ('f6065d7d04ac41f1aa3220c4b522c563', 'awaiting-input', 1, 0, 'transition', NULL, '{"from": "pending", "input": "Hi", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "chat", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "conversational": true, "model_attempts": 5}, "position": 1}}', 4, false, '2026-12-26 11:45:06.720479+00', 'fd9e92da68c538acd1ef79b7cc053e01274e45e144d1c8c26a6de2d95da9f209', 740);
INSERT INTO interlock.workflow_events VALUES ('6ac93c5dd2be4cdba30c6c0e750fc8ca', 'awaiting-input', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11554@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:45:06.749722+00', '151e48a8bc6f59b668226f9f7663a87d9d2f7278b5a0ed75b64225ab3dc2535a', 741);
INSERT INTO interlock.workflow_events VALUES ('7ee095bc8862496094081b7ff29ba386', 'awaiting-input', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "text": "Hello.", "attempt": 1, "outcome": "ok", "input_tokens": 51, "output_tokens": 2}', 14, false, '2026-12-26 11:45:06.76412+00', '19d165ea433f0b48214ba1351bf50804f2e2b8f3674de73043a71467ec999ed3', 742);
INSERT INTO interlock.workflow_events VALUES ('2304dabed433428abbd8ab977ab4f3b3', 'awaiting-input', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "answered"}', '{"to": "validating", "delta": {"step": 1, "calls": ["final_result"], "phase": "validating", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 2}}', 44, false, '2026-12-26 11:45:06.76412+00', '5552221b652f9f55e9f3285cd8847f9666559db59f134dbbe1d00d0a1171258e', 742);
INSERT INTO interlock.workflow_events VALUES ('10e154eb6f864287a213394b6a630e90', 'awaiting-input', 5, 1, 'verification', NULL, NULL, '"Hello."', NULL, true, '2026-12-26 11:45:06.793583+00', '746f753509262c011bc5c42bbb54727f0ec52b330ec7e79d55a3354e2f7a3423', 743);
INSERT INTO interlock.workflow_events VALUES ('cfb147cacb8847a2a31b9b9a15281a24', 'awaiting-input', 6, 1, 'transition', NULL, '{"from": "validating", "trigger": "replied"}', '{"to": "awaiting_input", "delta": {"calls": null, "phase": "awaiting_input", "position": 3}}', 29, false, '2026-12-26 11:45:06.793583+00', '16d488f689525894eb7a8af1f7884b63df6e656a7622357f4db20147b78fa4df', 743);
INSERT INTO interlock.workflow_events VALUES ('05a127b4ffe948ad8be19d479ff76589', 'exhausted', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11554@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:45:06.878569+00', '1c7d111f959046880677b4abc88962b62216be88f68321035db9a4cb634d54b8', 746);
INSERT INTO interlock.workflow_events VALUES ('034a2cff4a3a4180b9b68fc847678f8d', 'exhausted', 5, 1, 'verdict', 'pay', '{"order_id": "small-2"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 11:45:06.895036+00', '3f2f6dd0cc76fd86adcda3b6c639d6a2a1ebdb93b3c494f31811b8489db193f3', 748);
INSERT INTO interlock.workflow_events VALUES ('ad0f2d3ad24e474181619521274608f9', 'exhausted', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["pay"], "writes": true, "timeout": 30.0}, "phase": "executing", "position": 3}}', 7, false, '2026-12-26 11:45:06.895036+00', '4e2a2f8914b09a881858c9069fbfe18ee17ad6abe8d89032809e6c81ccb72b87', 748);
INSERT INTO interlock.workflow_events VALUES ('9ce7160f61e44e13806e94932b911273', 'exhausted', 8, 1, 'tool_error', 'pay', NULL, '{"type": "RemoteDisconnected", "attempt": 1, "message": "Remote end closed connection without response", "outcome": "transient"}', 31, false, '2026-12-26 11:45:06.955135+00', 'fcd8f4b23c2b53bf6b3f5461b1c6950b0ec0f419b37875ad8b19e96384cbf8fe', 751);
INSERT INTO interlock.workflow_events VALUES ('845048c958074b11892a75b353d9c597', 'unknown', 1, 0, 'transition', NULL, '{"from": "pending", "input": "wire small-3", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 4, false, '2026-12-26 11:45:07.038152+00', '3e606015f9456df3e9274ec91b1e00e7f51069f1a67ddfe264d8723e78d3eab4', 754);
INSERT INTO interlock.workflow_events VALUES ('d7478bd0acf046a9b3980ade678a75d8', 'unknown', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "wire", "arguments": "{\"order_id\": \"small-3\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 18, false, '2026-12-26 11:45:07.085002+00', '67c205102285b422967d0343cd88d046bfc77c60c60bed09769cee705f864bf5', 756);
INSERT INTO interlock.workflow_events VALUES ('fd966233fa5844a193939788705b2ad8', 'unknown', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["wire"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 47, false, '2026-12-26 11:45:07.085002+00', '37406197f427d77cf4bc67aab3fe17c3927faba088e3fddcfb96b720ad911bf5', 756);
INSERT INTO interlock.workflow_events VALUES ('66447746215845e4b63aaf6e07935951', 'unknown', 7, 1, 'tool_attempt', 'wire', '{"order_id": "small-3"}', '{"effect": "write", "worker": "11554@recorder", "attempt": 1, "idempotency_key": "a558e10b7b68f927c5d908d3b9679074e453dd0a8a03e37fdef194116591e4b5"}', NULL, false, '2026-12-26 11:45:07.127343+00', '65fc32312477231dbc6c571cc88118331948214d21c377a0f6cc697964ab840d', 758);
INSERT INTO interlock.workflow_events VALUES ('a1807bd7c51a456395f3d104e40784f4', 'unknown', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "parked"}', '{"to": "dead_lettered", "delta": {"left": "executing", "batch": null, "phase": "dead_lettered", "reason": "outcome_unknown", "position": 4}}', 77, false, '2026-12-26 11:45:07.17173+00', '1e03ae3b38e4622fa1209896ba4ef25a983899d28ca6f6b8615fc5a74d3c42cc', 761);
INSERT INTO interlock.workflow_events VALUES ('d82ddae44c3c4ff4973e5c394082b9e0', 'unknown', 10, 1, 'dead_letter', 'wire', NULL, '{"detail": "The call of wire may or may not have been applied.", "reason": "outcome_unknown"}', NULL, false, '2026-12-26 11:45:07.17173+00', '047eedf279016a7f964cb5ddaf2fe7903bf5acb2cfe1c53876faa4e5e6105c1b', 761);
INSERT INTO interlock.workflow_events VALUES ('30bf3105d9474d58b5a97277fd7faded', 'awaiting-approval', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11554@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:45:07.278419+00', '4c843f8810c77c0c1dc2eb8d0d768ea0423fe60d7253f6de0ac767f51e8d8f82', 764);
INSERT INTO interlock.workflow_events VALUES ('ad5bf427921b42bb9f1519371be6b26b', 'awaiting-approval', 5, 1, 'verdict', 'pay', '{"order_id": "large-1"}', '{"seen": 2, "slot": 0, "reasons": [{"rule": "large", "message": "A large order", "not_by_requester": false}], "verdict": "ask", "approval": "56d6105becb2688e"}', NULL, false, '2026-12-26 11:45:07.293262+00', '2c6ab3ea5b36a28a7e5c69dea222130d5f501e638bcd1057d9fec3f1ff1c875a', 766);
INSERT INTO interlock.workflow_events VALUES ('fc33bf49ddbf400f822d2bd903f5ef88', 'awaiting-approval', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "asked"}', '{"to": "awaiting_approval", "delta": {"phase": "awaiting_approval", "position": 3}}', 7, false, '2026-12-26 11:45:07.293262+00', '5279748c4079e94f5a696e85521659272cc976a4dad5c0883bad22c53c1d2c8c', 766);
INSERT INTO interlock.workflow_events VALUES ('ec73aef472054bda868f6f9348423c94', 'awaiting-a-child', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11554@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:45:07.401827+00', 'fbd464689f86ef888f12efc2cfbfbd6acd64e19e9f562c25d32d35332a4b3b01', 769);
INSERT INTO interlock.workflow_events VALUES ('26b0139bcc574fe2b8442e7120381688', 'awaiting-a-child', 5, 1, 'verdict', 'payer', '{"input": "pay large-2"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 11:45:07.441307+00', '6fdaaefb0af0a998e90ac894ff4005e4aafba005714d54550182b98500bb2bc9', 771);
INSERT INTO interlock.workflow_events VALUES ('4bb84445aec74a93a49b19237fae800d', 'awaiting-a-child', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["payer"], "writes": true, "timeout": 30.0, "attempts": 5}, "phase": "executing", "position": 3}}', 32, false, '2026-12-26 11:45:07.441307+00', '3c5b6c52763db7cae2c2e9a5298e0fa64c15fddf3cc1e2d7a166d5ce6896a6db', 771);
INSERT INTO interlock.workflow_events VALUES ('2f9490c195cd47739a483737a357f3d9', 'awaiting-a-child/1-5a0f5fc0feb9', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay large-2", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 10, false, '2026-12-26 11:45:07.541835+00', '13c38eade26a8a12069ce96fb7898e464cc0c1e31eff8dcbc7b6fa067f142b28', 774);
INSERT INTO interlock.workflow_events VALUES ('5bf03296743b4dfba2bc3b79f4219743', 'awaiting-a-child/1-5a0f5fc0feb9', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"large-2\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 11, false, '2026-12-26 11:45:07.570958+00', '60a1fcfe3caf9525976db714e44f3618fd5ee7a63ae863209535245c85272fc2', 776);
INSERT INTO interlock.workflow_events VALUES ('18bb0119a89b4d4294c7b83205a4f761', 'awaiting-a-child/1-5a0f5fc0feb9', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 29, false, '2026-12-26 11:45:07.570958+00', '6e93720bcb77a33bc39931e4bafc8ae23d80d8ac8f00088ba0f5b6e10f933b12', 776);
INSERT INTO interlock.workflow_events VALUES ('a672a76e239c4c7c8c543a9e4ce94c1e', 'exhausted', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay small-2", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-26 11:45:06.860181+00', '639703ef0549568bb96ff1672a010fa3e0337c03b59c2d0de76268fdd2771f51', 745);
INSERT INTO interlock.workflow_events VALUES ('5fd7d90ad1674c629605bf6c9683161c', 'exhausted', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"small-2\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 10, false, '2026-12-26 11:45:06.888257+00', '39debeee8721d5e48634bb81d462e73ad9354a5daa0a662b87e35b247aead515', 747);
INSERT INTO interlock.workflow_events VALUES ('fbdb1801b16549738f7997a3a2a35c27', 'exhausted', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 28, false, '2026-12-26 11:45:06.888257+00', '99dec446d16bcb8031000a939063b079a121322ff2e94de0012e2a179b933c79', 747);
INSERT INTO interlock.workflow_events VALUES ('1ebe726004964504aaa013f24eb86f86', 'exhausted', 7, 1, 'tool_attempt', 'pay', '{"order_id": "small-2"}', '{"effect": "idempotent", "worker": "11554@recorder", "attempt": 1, "idempotency_key": "0b8b1a9368c99455429054f51c1765c2419bd8769613faecafe9b8fd42113910"}', NULL, false, '2026-12-26 11:45:06.923786+00', '094f4e7f524b699cac3f3c4251e39f2143993dc467de07a444ffa31136c2a4d6', 749);
INSERT INTO interlock.workflow_events VALUES ('9b2d392d1cfc4a63b15756ff0f2928b0', 'exhausted', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "parked"}', '{"to": "dead_lettered", "delta": {"left": "executing", "batch": null, "phase": "dead_lettered", "reason": "retries_exhausted", "position": 4}}', 76, false, '2026-12-26 11:45:06.971238+00', 'f4bc3dc7fe0173c689e2b32eab1880507bdce46c6742e6df22b83136d4113696', 752);
INSERT INTO interlock.workflow_events VALUES ('56cc83486a4c439cbc2f04a17892b29d', 'exhausted', 10, 1, 'dead_letter', 'pay', NULL, '{"detail": "The call of pay got no further than attempt 1: transient.", "reason": "retries_exhausted"}', NULL, false, '2026-12-26 11:45:06.971238+00', '1b7052d0539e06706a3d5234704887966ebb4b40a646546c3f927a9425748f88', 752);
INSERT INTO interlock.workflow_events VALUES ('83239d28468f4eff892e66159df807be', 'unknown', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11554@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:45:07.066679+00', '2cdbb74e53208456bf158b07ecfba3dc5ddc86e96840e9a0f029f2c0259bfc25', 755);
INSERT INTO interlock.workflow_events VALUES ('f94a8e8ebfd0497dac51926a7a5fcb08', 'unknown', 5, 1, 'verdict', 'wire', '{"order_id": "small-3"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 11:45:07.094748+00', '6f03e33e14109185627575a437be2486b8bb8f6d507a18d0ef4c79f4dbb497e3', 757);
INSERT INTO interlock.workflow_events VALUES ('87a9919eb53d4f35bb7d62c7218418cb', 'unknown', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["wire"], "writes": true, "timeout": 30.0, "attempts": 5}, "phase": "executing", "position": 3}}', 10, false, '2026-12-26 11:45:07.094748+00', '6cc86893b45c6082b2e06994d7847b5d913b4c3db2f321babc308dacefbda616', 757);
INSERT INTO interlock.workflow_events VALUES ('5c150196db494c388671eb17bc8e8f23', 'unknown', 8, 1, 'tool_error', 'wire', NULL, '{"type": "RemoteDisconnected", "attempt": 1, "message": "Remote end closed connection without response", "outcome": "transient"}', 23, false, '2026-12-26 11:45:07.150341+00', '69ac2b87dee32e29e8ab9c42997e0941be4c88a5848e041a789bd728bd38898f', 760);
INSERT INTO interlock.workflow_events VALUES ('e56cc85aaf374cd3a4f02f1f58f8ba33', 'awaiting-approval', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay large-1", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 2, false, '2026-12-26 11:45:07.261764+00', 'fdfe50eb68dad0f70aa9d0c62f6f3091c10b98d9b3bc20e7551d1dadca94c113', 763);
INSERT INTO interlock.workflow_events VALUES ('59f2b11087084a8b85a78dbffd135d34', 'awaiting-approval', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"large-1\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 8, false, '2026-12-26 11:45:07.286559+00', '337d492cc1db614508d09a45c5ec8b5b156709b736be3ed07f9590100ac6d191', 765);
INSERT INTO interlock.workflow_events VALUES ('82c04733a114423a96e6db83f7ec3f9c', 'awaiting-approval', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 25, false, '2026-12-26 11:45:07.286559+00', 'ab0b40c8eeba640c5226783a6238856454260d03f464ab240421469398933f22', 765);
INSERT INTO interlock.workflow_events VALUES ('64b67e65be7748bdbecb18268f9c6cda', 'awaiting-a-child', 1, 0, 'transition', NULL, '{"from": "pending", "input": "go", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "manager", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-26 11:45:07.383033+00', '02cf0c083d9cef2d1dd268cd55235dae14154bc856c101ec99a86f21f4525181', 768);
INSERT INTO interlock.workflow_events VALUES ('16fe4931dd5c45439da7e063652223d4', 'awaiting-a-child', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "payer", "arguments": "{\"input\": \"pay large-2\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 51, "output_tokens": 6}', 8, false, '2026-12-26 11:45:07.409634+00', '57526e1226c3f3e03d03dd7d2f27f1a4925acaa2113be487508c89ccf0b73b24', 770);
INSERT INTO interlock.workflow_events VALUES ('a3875ef58b0d4e9caf994fb1c7c286b8', 'awaiting-a-child', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["payer"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 6}}', 27, false, '2026-12-26 11:45:07.409634+00', '56534ccc10e43c32f0a2f12d3cf8744dd6fc33e718cc833cd70f8324264c0e3b', 770);
INSERT INTO interlock.workflow_events VALUES ('5e690e30a5ed482f8d574d0c50799114', 'awaiting-a-child', 7, 1, 'tool_attempt', 'payer', '{"input": "pay large-2"}', '{"child": "awaiting-a-child/1-5a0f5fc0feb9", "effect": "write", "worker": "11554@recorder", "attempt": 1, "idempotency_key": "99867b70d49633ac090072295ea2b4702532c8d1c6592df6cec4b14f63517b32"}', NULL, false, '2026-12-26 11:45:07.468782+00', '978dc464c7d5bde89ed4aa9fa4585c0583b7f58b2f8cdab31950e5ab293ac644', 772);
INSERT INTO interlock.workflow_events VALUES ('1657aa36671d427bbd1da6129af2c4ff', 'awaiting-a-child/1-5a0f5fc0feb9', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "11554@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 11:45:07.559693+00', 'cdd02416574b2b1057b63d3270bf9070de5d4f5895f9b3e3b20b0453123df939', 775);
INSERT INTO interlock.workflow_events VALUES ('127eae980e914890a3c79387b58179e9', 'awaiting-a-child/1-5a0f5fc0feb9', 5, 1, 'verdict', 'pay', '{"order_id": "large-2"}', '{"seen": 2, "slot": 0, "reasons": [{"rule": "large", "message": "A large order", "not_by_requester": false}], "verdict": "ask", "approval": "51ba39a6198a3424"}', NULL, false, '2026-12-26 11:45:07.581306+00', 'c67d06b92f1ebed6340d5e929e21bd9e5cb4673f6b5a87fa28e44dd2d14ec8bb', 777);
INSERT INTO interlock.workflow_events VALUES ('b2e7b2edae884c88a8e987d432fc76fe', 'awaiting-a-child/1-5a0f5fc0feb9', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "asked"}', '{"to": "awaiting_approval", "delta": {"phase": "awaiting_approval", "position": 3}}', 10, false, '2026-12-26 11:45:07.581306+00', '7cd1eb723c16c8b6e94620a84f401dd9d8f1abc511fd10dfc52e5e94cd8b4e6f', 777);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-approval', 'payer', 'running', 'awaiting_approval', '7d0cfa2c16751d052941bda9bc8df7551d707852f48353fdd491def86a88a931', 1, 25, '{"step": 1, "calls": ["pay"], "phase": "awaiting_approval", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay large-1"', NULL, '18b74e4fe6d8cc14f287799ecde79071c03056a20fc6e964da53233dc3a370d1', '01a2b22b-2a2a-72f6-9d94-883890bb9da6', 'interlock', '01a2b22b-3a9c-76e3-9a86-9cb5546359ce', '16daef97ed8b', 'function:scripted', 6, '5279748c4079e94f5a696e85521659272cc976a4dad5c0883bad22c53c1d2c8c', 2, 0, NULL, true, 57, NULL, 0.031498, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 11:45:07.293262+00', '2026-12-26 11:45:07.293262+00', '2026-12-26 11:45:07.259288+00', '2026-12-26 11:45:07.259288+00', '2026-12-26 11:45:07.293262+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-a-child', 'manager', 'running', 'executing', '3cfb40a986a387a3aaaebd24590d4f5f49e132f3f95c65d50af146ac123c83a6', 1, 25, '{"step": 1, "batch": {"slots": [0], "tools": ["payer"], "writes": true, "timeout": 30.0, "attempts": 5}, "calls": ["payer"], "phase": "executing", "terms": {"agent": "manager", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 51, "output_tokens": 6}', '{"id": "", "scopes": [], "tenant": ""}', '"go"', NULL, '28341b69e8e45b0a343df0cd6aa3bbb10ffd2acbc6723b7c0c9d9959aef60c74', '01a2b22b-2a2a-72f6-9d94-883890bb9da6', 'interlock', '01a2b22b-3b16-7075-8131-f92e4eefbf6e', 'cbc75925f1a9', 'function:scripted', 7, '978dc464c7d5bde89ed4aa9fa4585c0583b7f58b2f8cdab31950e5ab293ac644', 2, 0, NULL, false, 57, NULL, 0.058274, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 11:45:07.441307+00', '2026-12-26 11:45:07.409634+00', '2026-12-26 11:45:07.380385+00', '2026-12-26 11:45:07.380385+00', '2026-12-26 11:45:07.468782+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('completed', 'payer', 'completed', 'completed', '59fd4279451ed47b4f73c865d5e2830e7804735dd4d821ac6569538bd1af944a', 2, 25, '{"step": 2, "phase": "completed", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 7, "turn_steps": 2, "input_tokens": 107, "output_tokens": 12}', '{"id": "", "scopes": [], "tenant": ""}', '"pay small-1"', '"Paid."', 'b00dd224512ec8b5803043eb28d2b7ed39f87b4f30ebd9de7fa6f4f5603c2bb0', '01a2b22b-2a2a-72f6-9d94-883890bb9da6', 'interlock', '01a2b22b-35ad-7f19-bf03-8b37d2d6d6da', '16daef97ed8b', 'function:scripted', 16, 'fdf077621fa0ce6aea2c20e59209f882ef5ba5803404d9cad0baefe104b4955f', 4, 0, NULL, false, 62, NULL, 0.315009, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 11:45:06.63565+00', '2026-12-26 11:45:06.63565+00', '2026-12-26 11:45:06.313205+00', '2026-12-26 11:45:06.313205+00', '2026-12-26 11:45:06.63565+00', '2026-12-26 11:45:06.63565+00');
INSERT INTO interlock.workflow_runs VALUES ('awaiting-a-child/1-5a0f5fc0feb9', 'payer', 'running', 'awaiting_approval', 'a4feab408b5c3e84198ca178135e6f0b7d81d18b4b060511dfc1fc4563768c1c', 1, 25, '{"step": 1, "calls": ["pay"], "phase": "awaiting_approval", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay large-2"', NULL, 'b6511ddf674a831461f1db9a6daf53d28d51b9684d52b0dace7f7f090e83233e', '01a2b22b-2a2a-72f6-9d94-883890bb9da6', 'interlock', '01a2b22b-3ba7-7d13-be61-6fdfbd3d5488', '16daef97ed8b', 'function:scripted', 6, '7cd1eb723c16c8b6e94620a84f401dd9d8f1abc511fd10dfc52e5e94cd8b4e6f', 2, 0, NULL, true, 57, NULL, 0.039471, 0, 'awaiting-a-child', '[["awaiting-a-child", "manager"]]', NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 11:45:07.581306+00', '2026-12-26 11:45:07.581306+00', '2026-12-26 11:45:07.53185+00', '2026-12-26 11:45:07.53185+00', '2026-12-26 11:45:07.581306+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('unknown', 'payer', 'running', 'dead_lettered', '29f737a369bc75c3a3ea89766e1ecc230f90731fd546ec1aff4a5a04bcd8cce9', 1, 25, '{"left": "executing", "step": 1, "calls": ["wire"], "phase": "dead_lettered", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "reason": "outcome_unknown", "position": 4, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"wire small-3"', NULL, 'a56fb254b95ce688d4ba12329ba7ba2be2f4b064b328bd76220989b64ea3a112', '01a2b22b-2a2a-72f6-9d94-883890bb9da6', 'interlock', '01a2b22b-39b3-739e-b38e-cdec944c944c', '16daef97ed8b', 'function:scripted', 10, '047eedf279016a7f964cb5ddaf2fe7903bf5acb2cfe1c53876faa4e5e6105c1b', 2, 0, NULL, false, 57, NULL, 0.133578, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 11:45:07.17173+00', '2026-12-26 11:45:07.17173+00', '2026-12-26 11:45:07.034033+00', '2026-12-26 11:45:07.034033+00', '2026-12-26 11:45:07.17173+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-input', 'chat', 'running', 'awaiting_input', 'f3f2cd6b628c5a2591afe25b32b207a2a23fe70f8d7aff58dff36129246e33d2', 1, 25, '{"step": 1, "phase": "awaiting_input", "terms": {"agent": "chat", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "conversational": true, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 51, "output_tokens": 2}', '{"id": "", "scopes": [], "tenant": ""}', '"Hi"', '"Hello."', 'c13831ea7ca7ff69bef1fd4b5b2869cc40550e5eb15c737c501f3e46ff0cc931', '01a2b22b-2a2a-72f6-9d94-883890bb9da6', 'interlock', '01a2b22b-3876-783a-b78f-929d5521ebeb', '70e0bad746d9', 'function:scripted', 6, '16d488f689525894eb7a8af1f7884b63df6e656a7622357f4db20147b78fa4df', 2, 0, NULL, false, 53, NULL, 0.073104, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 11:45:06.793583+00', '2026-12-26 11:45:06.793583+00', '2026-12-26 11:45:06.716818+00', '2026-12-26 11:45:06.716818+00', '2026-12-26 11:45:06.793583+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('exhausted', 'payer', 'running', 'dead_lettered', 'fa2dbb68a96726ab57312861f104d1cc5e87240ff70c1dda5c13c3009f75267c', 1, 25, '{"left": "executing", "step": 1, "calls": ["pay"], "phase": "dead_lettered", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "reason": "retries_exhausted", "position": 4, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay small-2"', NULL, 'cab7eb0aa19745e522cbf13deac9d5a8897ef858c9a247314b1009e65f926c50', '01a2b22b-2a2a-72f6-9d94-883890bb9da6', 'interlock', '01a2b22b-390a-7708-b043-a392f1e19ed3', '16daef97ed8b', 'function:scripted', 10, '1b7052d0539e06706a3d5234704887966ebb4b40a646546c3f927a9425748f88', 2, 0, NULL, false, 57, NULL, 0.111057, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 11:45:06.971238+00', '2026-12-26 11:45:06.971238+00', '2026-12-26 11:45:06.857146+00', '2026-12-26 11:45:06.857146+00', '2026-12-26 11:45:06.971238+00', NULL);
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
