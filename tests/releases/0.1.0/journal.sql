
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
    body text NOT NULL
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
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-26 10:00:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.372, 0.036, 0.198, 0.028, 0, 0, 0, '\x0b0000000a0000000a000000a10000000600000009000000', '\x58010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-26 10:00:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.372, 0.036, 0.198, 0.028, 0, 0, 0, '\x0b0000000a0000000a000000a10000000600000009000000', '\x58010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-26 10:43:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.372, 0.036, 0.198, 0.028, 0, 0, 0, '\x0b0000000a0000000a000000a10000000600000009000000', '\x58010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-26 10:43:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.372, 0.036, 0.198, 0.028, 0, 0, 0, '\x0b0000000a0000000a000000a10000000600000009000000', '\x58010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-26 10:43:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.372, 0.036, 0.198, 0.028, 0, 0, 0, '\x0b0000000a0000000a000000a10000000600000009000000', '\x58010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-26 10:43:00+00', 'payer', '16daef97ed8b', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.372, 0.036, 0.198, 0.028, 0, 0, 0, '\x0b0000000a0000000a000000a10000000600000009000000', '\x58010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-26 10:00:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.033, 0.006, 0, 0, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-26 10:00:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.033, 0.006, 0, 0, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-26 10:43:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.033, 0.006, 0, 0, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-26 10:43:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.033, 0.006, 0, 0, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-26 10:43:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.033, 0.006, 0, 0, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-26 10:43:00+00', 'manager', 'cbc75925f1a9', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.033, 0.006, 0, 0, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-26 10:00:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.025, 0, 0, 0.02, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-26 10:00:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.025, 0, 0, 0.02, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-26 10:43:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.025, 0, 0, 0.02, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-26 10:43:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.025, 0, 0, 0.02, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-26 10:43:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.025, 0, 0, 0.02, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-26 10:43:00+00', 'chat', '70e0bad746d9', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.025, 0, 0, 0.02, 0, 0, 0, '\x08000000', '\x', '\x', '\x');
INSERT INTO interlock.agents VALUES ('interlock', 'chat', '70e0bad746d9', '[]', '2026-12-26 10:43:08.274553+00');
INSERT INTO interlock.agents VALUES ('interlock', 'manager', 'cbc75925f1a9', '["payer"]', '2026-12-26 10:43:08.274553+00');
INSERT INTO interlock.agents VALUES ('interlock', 'payer', '16daef97ed8b', '["pay", "wire"]', '2026-12-26 10:43:08.274553+00');
INSERT INTO interlock.alembic_version VALUES ('0001');
INSERT INTO interlock.approvals VALUES ('07fd23ce9889dbd3', 'awaiting-approval', 1, 0, 'pay', '{"order_id": "large-1"}', '8cc8e00f69bbd52b352cf92dbacd80a714444b5d27059daed177202162562b9f', '74221eccad53f9741e55f4cf9c0c72fe2411a67cd45f7ace9eb6841492d33b93', '[{"rule": "large", "message": "A large order", "not_by_requester": false}]', 'pending', false, NULL, NULL, '2026-12-26 10:43:03.153877+00', '2036-12-23 10:43:03.153877+00', NULL, NULL, NULL);
INSERT INTO interlock.approvals VALUES ('cbe9017bf6be286d', 'awaiting-a-child/1-6572ebad6f8a', 1, 0, 'pay', '{"order_id": "large-2"}', 'c3375499c29fdd00d06904dee7b0894fbca3f2e413b5464ca2e9e1a99e76eaae', 'ac48cd830b13a5fbd07b907594732176ade691e3e7dfff0fcb67bb91d2ae8e2a', '[{"rule": "large", "message": "A large order", "not_by_requester": false}]', 'pending', false, NULL, NULL, '2026-12-26 10:43:03.402093+00', '2036-12-23 10:43:03.402093+00', NULL, NULL, NULL);
INSERT INTO interlock.attempts VALUES ('a066855354d14bf28e006a6e56245a81', 'completed', 'model:1', 1, 0, NULL, 'model:function:scripted', '29731@recorder', '2026-12-26 10:43:02.270463+00', '2026-12-26 10:43:02.284038+00', '2026-12-26 10:48:02.284038+00', '2026-12-26 10:43:02.444646+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('bce80f439c804878af17bfec27f76a73', 'completed', '26665916c77fed6b59f25797fb505e694b696a3aad0902b0e7dc27466c5eb4e4', 1, 0, 'pay', 'target:pay', '29731@recorder', '2026-12-26 10:43:02.496297+00', '2026-12-26 10:43:02.488658+00', '2026-12-26 10:43:32.488658+00', '2026-12-26 10:43:02.512645+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('d82b9addac944b9aab67342828f57d3b', 'completed', 'model:2', 1, 0, NULL, 'model:function:scripted', '29731@recorder', '2026-12-26 10:43:02.549263+00', '2026-12-26 10:43:02.55327+00', '2026-12-26 10:48:02.55327+00', '2026-12-26 10:43:02.559562+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('074aee1895cd47ba969492156a9adb58', 'awaiting-input', 'model:1', 1, 0, NULL, 'model:function:scripted', '29731@recorder', '2026-12-26 10:43:02.661047+00', '2026-12-26 10:43:02.667604+00', '2026-12-26 10:48:02.667604+00', '2026-12-26 10:43:02.675619+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('ef8fec7470c24c9b8ee9fcc0ec3ac7c2', 'exhausted', 'model:1', 1, 0, NULL, 'model:function:scripted', '29731@recorder', '2026-12-26 10:43:02.763189+00', '2026-12-26 10:43:02.767652+00', '2026-12-26 10:48:02.767652+00', '2026-12-26 10:43:02.779145+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('3283eef7fcff47cfb4446417716adc5b', 'exhausted', '35b6b7abf149c0280a6b1c95de3627a55f5c9cfe9289575b2015513f9c4f576e', 1, 0, 'pay', 'target:pay', '29731@recorder', '2026-12-26 10:43:02.807993+00', '2026-12-26 10:43:02.812511+00', '2026-12-26 10:43:32.812511+00', '2026-12-26 10:43:02.840286+00', '2026-12-26 10:43:03.214353+00', 'transient', '{"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 22, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}', true, false);
INSERT INTO interlock.attempts VALUES ('49251d29653449d5abedfb2be634a053', 'unknown', 'model:1', 1, 0, NULL, 'model:function:scripted', '29731@recorder', '2026-12-26 10:43:02.966254+00', '2026-12-26 10:43:02.974829+00', '2026-12-26 10:48:02.974829+00', '2026-12-26 10:43:02.984721+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('65a8aa893a25444287815ffb2dce88b2', 'unknown', '592755a21f2bd02fd48c9749133379accc05cc41a9c2ce79144e1e0a497acefd', 1, 0, 'wire', 'target:wire', '29731@recorder', '2026-12-26 10:43:03.015146+00', '2026-12-26 10:43:03.019002+00', '2026-12-26 10:43:33.019002+00', '2026-12-26 10:43:03.04324+00', '2026-12-26 10:43:03.314684+00', 'transient', '{"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 30, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}', true, false);
INSERT INTO interlock.attempts VALUES ('d01500e035fd4689b6bd8a875084f03c', 'awaiting-approval', 'model:1', 1, 0, NULL, 'model:function:scripted', '29731@recorder', '2026-12-26 10:43:03.126687+00', '2026-12-26 10:43:03.136121+00', '2026-12-26 10:48:03.136121+00', '2026-12-26 10:43:03.14543+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('6cbbc2c393024088b46597e5674ebcc1', 'awaiting-a-child', 'model:1', 1, 0, NULL, 'model:function:scripted', '29731@recorder', '2026-12-26 10:43:03.252426+00', '2026-12-26 10:43:03.262746+00', '2026-12-26 10:48:03.262746+00', '2026-12-26 10:43:03.270974+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('child:a157854460fb4501ad495481ef5d1ff0', 'awaiting-a-child', '1fb69328c7cf762454ca7ded499902bb368d915c42328c03820f9f671b2d3aa0', 1, 0, 'payer', 'target:payer', '29731@recorder', '2026-12-26 10:43:03.29945+00', '2026-12-26 10:43:03.303367+00', '2026-12-26 10:43:33.303367+00', NULL, NULL, NULL, NULL, true, false);
INSERT INTO interlock.attempts VALUES ('859f248cdaea4ee4945842e80ab330a3', 'awaiting-a-child/1-6572ebad6f8a', 'model:1', 1, 0, NULL, 'model:function:scripted', '29731@recorder', '2026-12-26 10:43:03.38196+00', '2026-12-26 10:43:03.385319+00', '2026-12-26 10:48:03.385319+00', '2026-12-26 10:43:03.395568+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.breakers VALUES ('target:pay', 'interlock', 'payer', '["exhausted 35b6b7abf149c0280a6b1c95de3627a55f5c9cfe9289575b2015513f9c4f576e"]', '2026-12-26 10:43:02.840286+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.breakers VALUES ('target:wire', 'interlock', 'payer', '["unknown 592755a21f2bd02fd48c9749133379accc05cc41a9c2ce79144e1e0a497acefd"]', '2026-12-26 10:43:03.04324+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.calls VALUES ('completed', 1, 0, 'pay', '"{\"order_id\": \"small-1\"}"', 'call_1_0', '{"order_id":"small-1"}', '760c8fd7d80e05d011f73eeb9cce069d3385303ddbbc5532c4b1a6ab057ea653', '26665916c77fed6b59f25797fb505e694b696a3aad0902b0e7dc27466c5eb4e4', 'b056318c74edb42b361e82e501a797da2cb9cc0482af902b50f56b0b9a1097da', 'idempotent', NULL, '{"number":1}', '2026-12-26 10:43:02.512645+00', NULL, false, true, true, false);
INSERT INTO interlock.calls VALUES ('completed', 2, 0, 'final_result', '"Paid."', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, true, false);
INSERT INTO interlock.calls VALUES ('awaiting-input', 1, 0, 'final_result', '"Hello."', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, true, false);
INSERT INTO interlock.calls VALUES ('exhausted', 1, 0, 'pay', '"{\"order_id\": \"small-2\"}"', 'call_1_0', '{"order_id":"small-2"}', '57751d5ec37d49769163fa44dccf8ad6a9bea61d03b0f0b0656bef6c58a87975', '35b6b7abf149c0280a6b1c95de3627a55f5c9cfe9289575b2015513f9c4f576e', '9cdbd055622138c35b9beec0250e5ed0475f2e7830a6d19e55f1939f1bf2abd4', 'idempotent', NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.calls VALUES ('unknown', 1, 0, 'wire', '"{\"order_id\": \"small-3\"}"', 'call_1_0', '{"order_id":"small-3"}', 'de1f13283673e81007b9121f48b21f19408561b5c2026f16bc65422333746d3a', '592755a21f2bd02fd48c9749133379accc05cc41a9c2ce79144e1e0a497acefd', 'c354cf492a3105b2d7d6139e88398ac4e49d498a135628db0393b32bbe870e2a', 'write', NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.calls VALUES ('awaiting-approval', 1, 0, 'pay', '"{\"order_id\": \"large-1\"}"', 'call_1_0', '{"order_id":"large-1"}', '74221eccad53f9741e55f4cf9c0c72fe2411a67cd45f7ace9eb6841492d33b93', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.calls VALUES ('awaiting-a-child', 1, 0, 'payer', '"{\"input\": \"pay large-2\"}"', 'call_1_0', '{"input":"pay large-2"}', '1746d4826620da0035fda66f5d7ad5e29488109d8941b41370c2f86a33da29cf', '1fb69328c7cf762454ca7ded499902bb368d915c42328c03820f9f671b2d3aa0', '81ad4fc50bb693f216f48ab7525e96fd921d405960be33e7fddde73df3f0f753', 'write', NULL, NULL, NULL, NULL, false, false, false, true);
INSERT INTO interlock.calls VALUES ('awaiting-a-child/1-6572ebad6f8a', 1, 0, 'pay', '"{\"order_id\": \"large-2\"}"', 'call_1_0', '{"order_id":"large-2"}', 'ac48cd830b13a5fbd07b907594732176ade691e3e7dfff0fcb67bb91d2ae8e2a', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false);
INSERT INTO interlock.dead_letters OVERRIDING SYSTEM VALUE VALUES (1, 'exhausted', 'retries_exhausted', 'target:pay', 'pay', 1, 0, '{"call": {"tool": "pay", "effect": "idempotent", "result": null, "arguments": {"order_id": "small-2"}, "idempotency_key": "35b6b7abf149c0280a6b1c95de3627a55f5c9cfe9289575b2015513f9c4f576e", "may_have_landed": true}, "step": 1, "agent": "payer", "error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 22, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "model": "function:scripted", "phase": "executing", "usage": {"input_tokens": 52, "output_tokens": 5}, "budget": null, "detail": "The call of pay got no further than attempt 1: transient.", "worker": "29731@recorder", "attempts": [{"error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 22, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "ending": "transient", "number": 1, "worker": "29731@recorder", "deadline": "2026-12-26T10:43:32.812511Z", "ended_at": "2026-12-26T10:43:02.840286Z", "generation": 0, "started_at": "2026-12-26T10:43:02.812511Z"}], "trace_id": null, "principal": {"id": "", "scopes": [], "tenant": ""}, "agent_version": "16daef97ed8b"}', true, NULL, '2026-12-26 10:43:02.858612+00', NULL);
INSERT INTO interlock.dead_letters OVERRIDING SYSTEM VALUE VALUES (2, 'unknown', 'outcome_unknown', 'outcome_unknown:wire', 'wire', 1, 0, '{"call": {"tool": "wire", "effect": "write", "result": null, "arguments": {"order_id": "small-3"}, "idempotency_key": "592755a21f2bd02fd48c9749133379accc05cc41a9c2ce79144e1e0a497acefd", "may_have_landed": true}, "step": 1, "agent": "payer", "error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 30, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "model": "function:scripted", "phase": "executing", "usage": {"input_tokens": 52, "output_tokens": 5}, "budget": null, "detail": "The call of wire may or may not have been applied.", "worker": "29731@recorder", "attempts": [{"error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.1.0/app.py\", line 30, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.1.0/app.py\", line 17, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "ending": "transient", "number": 1, "worker": "29731@recorder", "deadline": "2026-12-26T10:43:33.019002Z", "ended_at": "2026-12-26T10:43:03.043240Z", "generation": 0, "started_at": "2026-12-26T10:43:03.019002Z"}], "trace_id": null, "principal": {"id": "", "scopes": [], "tenant": ""}, "agent_version": "16daef97ed8b"}', false, NULL, '2026-12-26 10:43:03.05526+00', NULL);
INSERT INTO interlock.effects VALUES ('26665916c77fed6b59f25797fb505e694b696a3aad0902b0e7dc27466c5eb4e4', 'b056318c74edb42b361e82e501a797da2cb9cc0482af902b50f56b0b9a1097da', 'completed', 1, 0, 'pay', 'idempotent', '{"order_id":"small-1"}', 'applied', '2026-12-26 10:43:02.488658+00', '2026-12-26 10:43:02.512645+00');
INSERT INTO interlock.effects VALUES ('35b6b7abf149c0280a6b1c95de3627a55f5c9cfe9289575b2015513f9c4f576e', '9cdbd055622138c35b9beec0250e5ed0475f2e7830a6d19e55f1939f1bf2abd4', 'exhausted', 1, 0, 'pay', 'idempotent', '{"order_id":"small-2"}', 'unknown', '2026-12-26 10:43:02.812511+00', '2026-12-26 10:43:02.840286+00');
INSERT INTO interlock.effects VALUES ('592755a21f2bd02fd48c9749133379accc05cc41a9c2ce79144e1e0a497acefd', 'c354cf492a3105b2d7d6139e88398ac4e49d498a135628db0393b32bbe870e2a', 'unknown', 1, 0, 'wire', 'write', '{"order_id":"small-3"}', 'unknown', '2026-12-26 10:43:03.019002+00', '2026-12-26 10:43:03.04324+00');
INSERT INTO interlock.effects VALUES ('1fb69328c7cf762454ca7ded499902bb368d915c42328c03820f9f671b2d3aa0', '81ad4fc50bb693f216f48ab7525e96fd921d405960be33e7fddde73df3f0f753', 'awaiting-a-child', 1, 0, 'payer', 'write', '{"input":"pay large-2"}', 'in_flight', '2026-12-26 10:43:03.303367+00', '2026-12-26 10:43:03.303367+00');
INSERT INTO interlock.installation VALUES ('3b646ea1-3cb3-42b9-8e58-5d73bac04dcd', '2026-12-26 10:43:08.288561+00', '2026-12-26 10:43:08.288561+00');
INSERT INTO interlock.run_tallies VALUES ('exhausted', 'payer', '16daef97ed8b', '', 10, 57, '["0:False"]', '{"steps": 1, "tools": {"pay": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', '2026-12-26 10:43:02.858612+00', 0.39387077862835795);
INSERT INTO interlock.run_tallies VALUES ('awaiting-a-child', 'manager', 'cbc75925f1a9', '', 7, 57, '["0:False"]', '{"steps": 1, "tools": {"payer": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.6083871398100544);
INSERT INTO interlock.run_tallies VALUES ('unknown', 'payer', '16daef97ed8b', '', 10, 57, '["0:False"]', '{"steps": 1, "tools": {"wire": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', '2026-12-26 10:43:03.05526+00', 0.05337567859948189);
INSERT INTO interlock.run_tallies VALUES ('awaiting-input', 'chat', '70e0bad746d9', '', 6, 0, '[]', '{"steps": 1, "tools": {}, "checks": 1, "tokens": 53, "denials": 0, "verified": 1}', NULL, 0.3108998935524423);
INSERT INTO interlock.run_tallies VALUES ('awaiting-a-child/1-6572ebad6f8a', 'payer', '16daef97ed8b', '', 6, 57, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.6794838837816102);
INSERT INTO interlock.run_tallies VALUES ('completed', 'payer', '16daef97ed8b', '', 16, 0, '[]', '{"steps": 2, "tools": {"pay": 1}, "checks": 2, "tokens": 119, "denials": 0, "verified": 2}', '2026-12-26 10:43:02.580199+00', 0.6316199012961106);
INSERT INTO interlock.run_tallies VALUES ('awaiting-approval', 'payer', '16daef97ed8b', '', 6, 57, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.883479550744454);
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-26 10:00:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1c00000018000000');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-26 10:00:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1c00000018000000');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-26 10:43:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1c00000018000000');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-26 10:43:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1c00000018000000');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-26 10:43:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1c00000018000000');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-26 10:43:00+00', 'payer', '16daef97ed8b', '', 'pay', 2, 0, 1, 1, 1, '\x1c00000018000000');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-26 10:00:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-26 10:00:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-26 10:43:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-26 10:43:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-26 10:43:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-26 10:43:00+00', 'manager', 'cbc75925f1a9', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-26 10:00:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x18000000');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-26 10:00:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x18000000');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-26 10:43:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x18000000');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-26 10:43:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x18000000');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-26 10:43:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x18000000');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-26 10:43:00+00', 'payer', '16daef97ed8b', '', 'wire', 1, 0, 0, 0, 1, '\x18000000');
INSERT INTO interlock.transcript VALUES ('completed', 1, 'user', 0, NULL, '"pay small-1"');
INSERT INTO interlock.transcript VALUES ('completed', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"small-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T10:43:02.312320Z","request_timestamp":"2026-12-26T10:43:02.311923Z","duration":"PT0.0005S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('completed', 3, 'tool', 1, 0, '{"tool":"pay","id":"call_1_0","content":{"number":1}}');
INSERT INTO interlock.transcript VALUES ('completed', 4, 'model', 1, NULL, '[{"parts":[{"content":"Paid.","id":null,"provider_name":null,"provider_details":null,"citations":null,"part_kind":"text"}],"usage":{"input_tokens":55,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":7,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T10:43:02.559906Z","request_timestamp":"2026-12-26T10:43:02.559500Z","duration":"PT0.000765S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-input', 1, 'user', 0, NULL, '"Hi"');
INSERT INTO interlock.transcript VALUES ('awaiting-input', 2, 'model', 0, NULL, '[{"parts":[{"content":"Hello.","id":null,"provider_name":null,"provider_details":null,"citations":null,"part_kind":"text"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":2,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T10:43:02.676024Z","request_timestamp":"2026-12-26T10:43:02.675788Z","duration":"PT0.000292S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('exhausted', 1, 'user', 0, NULL, '"pay small-2"');
INSERT INTO interlock.transcript VALUES ('exhausted', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"small-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T10:43:02.779255Z","request_timestamp":"2026-12-26T10:43:02.778882Z","duration":"PT0.000502S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('unknown', 1, 'user', 0, NULL, '"wire small-3"');
INSERT INTO interlock.transcript VALUES ('unknown', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"wire","args":{"order_id":"small-3"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T10:43:02.985010Z","request_timestamp":"2026-12-26T10:43:02.984675Z","duration":"PT0.000408S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-approval', 1, 'user', 0, NULL, '"pay large-1"');
INSERT INTO interlock.transcript VALUES ('awaiting-approval', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"large-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T10:43:03.146204Z","request_timestamp":"2026-12-26T10:43:03.145800Z","duration":"PT0.000497S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child', 1, 'user', 0, NULL, '"go"');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"payer","args":{"input":"pay large-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":6,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T10:43:03.271401Z","request_timestamp":"2026-12-26T10:43:03.271164Z","duration":"PT0.00034S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child/1-6572ebad6f8a', 1, 'feedback', 0, NULL, '"pay large-2"');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child/1-6572ebad6f8a', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"large-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-26T10:43:03.396008Z","request_timestamp":"2026-12-26T10:43:03.395685Z","duration":"PT0.000395S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.workflow_events VALUES ('83dce4c7d6bc497b88b30aa081598980', 'completed', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay small-1", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 9, false, '2026-12-26 10:43:02.245721+00', 'f0a22b4defeb81540411372852df32ffb65dd8bd750c245bb2b2088e7a767a46', 729);
INSERT INTO interlock.workflow_events VALUES ('255bc4bae3ac4251a6bec4d4151573af', 'completed', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "29731@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 10:43:02.284038+00', '9d7de89b1fa060a6e6af9005db41a6554711b1fb873882798ca8eee5f13bcb74', 730);
INSERT INTO interlock.workflow_events VALUES ('d3eef856d6e2405b9e4e1afb8b9446e5', 'completed', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"small-1\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 161, false, '2026-12-26 10:43:02.444646+00', '9ed7f181b6061e828dc779ee61b5c408d3983c386b56c89d9e223e0df61a15c7', 731);
INSERT INTO interlock.workflow_events VALUES ('c06bb2d31f6a49ff9b8eec379b3a1553', 'completed', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 199, false, '2026-12-26 10:43:02.444646+00', 'bf40178ad36085896837c412f71c922dac747fba92e9dcaeaa9f88289032229b', 731);
INSERT INTO interlock.workflow_events VALUES ('1327448d821c4814a9616c566c63a373', 'completed', 5, 1, 'verdict', 'pay', '{"order_id": "small-1"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 10:43:02.453642+00', '348a8e8110de66d692455cea3ad46e2fa270479c7e74094f707aa4d8b0cbc6f8', 732);
INSERT INTO interlock.workflow_events VALUES ('6148b52a7e5041c4a7237c41b38d60bf', 'completed', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["pay"], "writes": true, "timeout": 30.0}, "phase": "executing", "position": 3}}', 9, false, '2026-12-26 10:43:02.453642+00', 'cd42c0c588841f2d6c04d19ed8b141d00ece3f7b3c5941a30aefa586e3b8e68e', 732);
INSERT INTO interlock.workflow_events VALUES ('21220b5de0a9473da76513a2976d53c7', 'completed', 7, 1, 'tool_attempt', 'pay', '{"order_id": "small-1"}', '{"effect": "idempotent", "worker": "29731@recorder", "attempt": 1, "idempotency_key": "26665916c77fed6b59f25797fb505e694b696a3aad0902b0e7dc27466c5eb4e4"}', NULL, false, '2026-12-26 10:43:02.488658+00', '05886d06d724b44459975b90bcf77cb13246e2bd92dd9411bdcc519f1372172f', 733);
INSERT INTO interlock.workflow_events VALUES ('90509f64abf14afb9721de08dcc987f4', 'completed', 8, 1, 'tool_result', 'pay', NULL, '{"result": {"number": 1}, "attempt": 1, "outcome": "ok"}', 24, false, '2026-12-26 10:43:02.512645+00', '8b7011ed752e389ba5ba09169c5e1c2defffc6e4cbb5ab4109fe3781167e1cea', 734);
INSERT INTO interlock.workflow_events VALUES ('e512ed8ce03e483ebbedd1eb34c6145b', 'completed', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "returned"}', '{"to": "validating", "delta": {"batch": null, "phase": "validating", "position": 4}}', 59, false, '2026-12-26 10:43:02.512645+00', 'cd2da872f25efa30ebfa507e67dc721f043a9fc683f3b684c94adc405335b96b', 734);
INSERT INTO interlock.workflow_events VALUES ('ee79cb5353cb4ad395679d8cf2abe2ef', 'completed', 10, 1, 'verification', 'pay', '{"order_id": "small-1"}', '{"number": 1}', 1, true, '2026-12-26 10:43:02.519169+00', 'aeb7c38f1f11374a84e53865410ad2f0db1c0eb66c927c9cfa8ecff67c0ae631', 735);
INSERT INTO interlock.workflow_events VALUES ('b10cc2eacd894fa3ba294cb7c6d91f93', 'completed', 11, 1, 'transition', NULL, '{"from": "validating", "changed": 1, "trigger": "verified"}', '{"to": "reasoning", "delta": {"calls": null, "phase": "reasoning", "position": 5}}', 7, false, '2026-12-26 10:43:02.519169+00', 'cad23af338ac19e59cafc0be34278f456567e16a9e032a8761574b9374957a09', 735);
INSERT INTO interlock.workflow_events VALUES ('72d1c26306b94be0b6fc9591dd5ef41c', 'completed', 12, 2, 'model_attempt', NULL, NULL, '{"worker": "29731@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 10:43:02.55327+00', '399fef2c4fd08fdf495113883517f9e5035b3cf38cc1e3b5996e65e0235f7ee7', 736);
INSERT INTO interlock.workflow_events VALUES ('53073fba54cd4391a82f33c7cb1a3b19', 'completed', 13, 2, 'model_reply', NULL, NULL, '{"cost": null, "text": "Paid.", "attempt": 1, "outcome": "ok", "input_tokens": 55, "output_tokens": 7}', 6, false, '2026-12-26 10:43:02.559562+00', '12f2f8a7651c8c58ce6fe57eb82c942d9fca215d9c47943d40b51a04c885e2ed', 737);
INSERT INTO interlock.workflow_events VALUES ('ab7db733d4e6428aaceaff322b931143', 'completed', 14, 2, 'transition', NULL, '{"from": "reasoning", "trigger": "answered"}', '{"to": "validating", "delta": {"step": 2, "calls": ["final_result"], "phase": "validating", "position": 6, "turn_steps": 2, "input_tokens": 107, "output_tokens": 12}}', 40, false, '2026-12-26 10:43:02.559562+00', '227e68a465c8ed54cccc384cdc83a80f2101788f6555e5b7fec76a259583dbfb', 737);
INSERT INTO interlock.workflow_events VALUES ('e282faaa82e146799e53a3b6dc718ec1', 'completed', 15, 2, 'verification', NULL, NULL, '"Paid."', NULL, true, '2026-12-26 10:43:02.580199+00', 'fe8987bd3d25bdab55dd2a9bfbdc7f0736bb6bc9e227ce1801d17116e15a07ed', 738);
INSERT INTO interlock.workflow_events VALUES ('e89f06c2a4424b34a58d30acfd35327e', 'completed', 16, 2, 'transition', NULL, '{"from": "validating", "trigger": "finished"}', '{"to": "completed", "delta": {"calls": null, "phase": "completed", "position": 7}}', 21, false, '2026-12-26 10:43:02.580199+00', 'c3116fc0b16c1c91bcd4ab2b4e377aaee195d0c4fc71021fce448a912a22ce31', 738);
INSERT INTO interlock.workflow_events VALUES ('f4477d90a10d4eee9e58dad63d343c2f', 'awaiting-input', 1, 0, 'transition', NULL, '{"from": "pending", "input": "Hi", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "chat", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "conversational": true, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-26 10:43:02.650577+00', 'b1d98ca1a7ffe9d4f9e553127be179b34086c5e47c2ea57da49dc49e59a9b684', 740);
INSERT INTO interlock.workflow_events VALUES ('3ea306e5349f485a81635ce6af539c81', 'awaiting-input', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "29731@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 10:43:02.667604+00', '3d373838cc16a3f6b9191b1d8140c2a7cbaa13d7b3b3afe2d754511c81b79e1c', 741);
INSERT INTO interlock.workflow_events VALUES ('32ef37b1aaac4edcb67378bf3fbc77ff', 'awaiting-input', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "text": "Hello.", "attempt": 1, "outcome": "ok", "input_tokens": 51, "output_tokens": 2}', 8, false, '2026-12-26 10:43:02.675619+00', '7fe3664a401b6cb18cf507e583953d5aa3b833292c3dadf35b2ccef7327614c9', 742);
INSERT INTO interlock.workflow_events VALUES ('a93c1f13c19548c8993e1c4fccfe67eb', 'awaiting-input', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "answered"}', '{"to": "validating", "delta": {"step": 1, "calls": ["final_result"], "phase": "validating", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 2}}', 25, false, '2026-12-26 10:43:02.675619+00', 'b9bedd8f4c381f38ba1e0fb5f7b58c3f9b88e89e20dc4cac4b60e879a90ca9a7', 742);
INSERT INTO interlock.workflow_events VALUES ('f836c6955ec548e2a8ce4c9ecac64cae', 'awaiting-input', 5, 1, 'verification', NULL, NULL, '"Hello."', NULL, true, '2026-12-26 10:43:02.695569+00', '8d407f0a61fc1dc835071de27d865d85795cdf15b110f401c80cc2f57c8d5985', 743);
INSERT INTO interlock.workflow_events VALUES ('e249b203561c49868119fc8d77c1ee79', 'awaiting-input', 6, 1, 'transition', NULL, '{"from": "validating", "trigger": "replied"}', '{"to": "awaiting_input", "delta": {"calls": null, "phase": "awaiting_input", "position": 3}}', 20, false, '2026-12-26 10:43:02.695569+00', 'ba152324fc7ac93a95c5dec76f54a8529dd884119b8e0e5b549c361b90b3642b', 743);
INSERT INTO interlock.workflow_events VALUES ('4b985cf5c4cb4031b3456d97a2fb3660', 'exhausted', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "29731@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 10:43:02.767652+00', '49a8d065a5f2804f5e1a657565e2328a47e17d2b5f6f1d16a5908cc7389c45ff', 746);
INSERT INTO interlock.workflow_events VALUES ('ba49fd62eec547e8bbc7e23612973e1c', 'exhausted', 5, 1, 'verdict', 'pay', '{"order_id": "small-2"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 10:43:02.784861+00', 'ab5cb0d9a9209488c4a9ed57abf576c880eb1b0dabb8ca00bbbbe9f87e30b2c0', 748);
INSERT INTO interlock.workflow_events VALUES ('e3aaa184aaee49b09381d46710766cc7', 'exhausted', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["pay"], "writes": true, "timeout": 30.0}, "phase": "executing", "position": 3}}', 6, false, '2026-12-26 10:43:02.784861+00', '0d267e91070b0a8f6579d63388f3964cfe7fb0712bbd5ee2704aa585ad48d3b5', 748);
INSERT INTO interlock.workflow_events VALUES ('f1ccd519936d456ba9b784de166d4214', 'exhausted', 8, 1, 'tool_error', 'pay', NULL, '{"type": "RemoteDisconnected", "attempt": 1, "message": "Remote end closed connection without response", "outcome": "transient"}', 28, false, '2026-12-26 10:43:02.840286+00', 'f319dbcedf16bbd8c5b8a29b3696a3dd1eacba177107798680de2d4c892e8ba4', 751);
INSERT INTO interlock.workflow_events VALUES ('13438aa4ed694207809735f388c3b165', 'unknown', 1, 0, 'transition', NULL, '{"from": "pending", "input": "wire small-3", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 8, false, '2026-12-26 10:43:02.932898+00', '1d7371ce0b5398346af34fd300366794ebf8dcc84b70f9ebe1a49ab55db8cf0a', 754);
INSERT INTO interlock.workflow_events VALUES ('cccfa314524b4039b4d1021139f7a635', 'unknown', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "wire", "arguments": "{\"order_id\": \"small-3\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 10, false, '2026-12-26 10:43:02.984721+00', '1fbf4884c36c5ccd8246a93ca54ba75b1a2f981cc18b5ea2e07e8e5c635f78bc', 756);
INSERT INTO interlock.workflow_events VALUES ('23a460baf7ec4075b428fb15ec0f03ea', 'unknown', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["wire"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 52, false, '2026-12-26 10:43:02.984721+00', '163bc0157cf74c7488776cc7bdf69f081d2f1e688b3cdb7feb309fabb8b724e2', 756);
INSERT INTO interlock.workflow_events VALUES ('5c2099856e284e568aad0a85dd62a899', 'unknown', 7, 1, 'tool_attempt', 'wire', '{"order_id": "small-3"}', '{"effect": "write", "worker": "29731@recorder", "attempt": 1, "idempotency_key": "592755a21f2bd02fd48c9749133379accc05cc41a9c2ce79144e1e0a497acefd"}', NULL, false, '2026-12-26 10:43:03.019002+00', 'dfc08356655fbc51681676eb2a023ac34eb44762314c8ba02c4e9b0d259206bd', 758);
INSERT INTO interlock.workflow_events VALUES ('3492526d4cba4afdbc061369b45d3a9e', 'unknown', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "parked"}', '{"to": "dead_lettered", "delta": {"left": "executing", "batch": null, "phase": "dead_lettered", "reason": "outcome_unknown", "position": 4}}', 65, false, '2026-12-26 10:43:03.05526+00', '0691b0349c9a900eee45ea31e382f6bea1e837b4a25df28c349cc87374d6233e', 761);
INSERT INTO interlock.workflow_events VALUES ('19440c7752cc4f71922dcaba44221c21', 'unknown', 10, 1, 'dead_letter', 'wire', NULL, '{"detail": "The call of wire may or may not have been applied.", "reason": "outcome_unknown"}', NULL, false, '2026-12-26 10:43:03.05526+00', 'ed0f36683b1562b2720929064c4638428eb963ea643f2f383d493cdf1321decd', 761);
INSERT INTO interlock.workflow_events VALUES ('0ea250f209354bc3b707c4181029520e', 'awaiting-approval', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "29731@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 10:43:03.136121+00', '4c20047b02e2d5f664b65abdf76a4e90ffc5b92930e838d522c63873814a0591', 764);
INSERT INTO interlock.workflow_events VALUES ('e4efe006c0b34ce699eb830bdcbc09c2', 'awaiting-approval', 5, 1, 'verdict', 'pay', '{"order_id": "large-1"}', '{"seen": 2, "slot": 0, "reasons": [{"rule": "large", "message": "A large order", "not_by_requester": false}], "verdict": "ask", "approval": "07fd23ce9889dbd3"}', NULL, false, '2026-12-26 10:43:03.153877+00', '6f90a67d59dcb08d322954273e7ddf8e85ea8959224d9d5f78b38401959d1221', 766);
INSERT INTO interlock.workflow_events VALUES ('3bb4f3a499b74e0d991b38d2994fbbe0', 'awaiting-approval', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "asked"}', '{"to": "awaiting_approval", "delta": {"phase": "awaiting_approval", "position": 3}}', 8, false, '2026-12-26 10:43:03.153877+00', 'c584ad278025c163672904ad49c85b3815933a67014dc3835addcddce7229fce', 766);
INSERT INTO interlock.workflow_events VALUES ('1ca80b2a742d43ada9490096b1e99d07', 'awaiting-a-child', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "29731@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 10:43:03.262746+00', '9feab6b073857fe09a90b891863fe220386a7feb2d58388a77dfdad6d0d9b26f', 769);
INSERT INTO interlock.workflow_events VALUES ('c865945c9fa14db288435582bbf0fd28', 'awaiting-a-child', 5, 1, 'verdict', 'payer', '{"input": "pay large-2"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 10:43:03.276915+00', '2334f8989c0ce63cafe0450429effe5f364175ec3fae8d37c046668fe1811d0d', 771);
INSERT INTO interlock.workflow_events VALUES ('f4f3c43d2bf64e708e20106074356076', 'awaiting-a-child', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["payer"], "writes": true, "timeout": 30.0, "attempts": 5}, "phase": "executing", "position": 3}}', 6, false, '2026-12-26 10:43:03.276915+00', '7da816695d1277a093986165b981d1b762827a715dab168542ba8bdc0cf16a10', 771);
INSERT INTO interlock.workflow_events VALUES ('062b26e1718f43b997894ced7274d5e8', 'awaiting-a-child/1-6572ebad6f8a', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay large-2", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 7, false, '2026-12-26 10:43:03.373285+00', 'cea2447e43d8818b8378831fe3bf773ef03df2585308711415cf3a121bdab7c2', 774);
INSERT INTO interlock.workflow_events VALUES ('dc40b7b63add42d88b4aeef04f67c022', 'awaiting-a-child/1-6572ebad6f8a', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"large-2\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 10, false, '2026-12-26 10:43:03.395568+00', 'c4b548f9de43fdb74f773cd41eebe9d2df250ee9f376733cdd5fad7cd42f5163', 776);
INSERT INTO interlock.workflow_events VALUES ('536287eeca2b456db3e468e654451951', 'awaiting-a-child/1-6572ebad6f8a', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 22, false, '2026-12-26 10:43:03.395568+00', 'a859db1786c33bc5f82b62ff698081643fc02e7dc657439af69f41b82ce19c40', 776);
INSERT INTO interlock.workflow_events VALUES ('41cdfbabdb6f42e082ed3ac7cf0e37e2', 'exhausted', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay small-2", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-26 10:43:02.752887+00', '945a45785675d0d9831f7d1cb36a50208b6214529548813dbdbbf9e2cbe16103', 745);
INSERT INTO interlock.workflow_events VALUES ('bce995785e9c40588611796ba5d1adfc', 'exhausted', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"small-2\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 11, false, '2026-12-26 10:43:02.779145+00', '6291af5994a1da9508e403cfff51a4b03f54315690678ab0f4973a918c3b3e63', 747);
INSERT INTO interlock.workflow_events VALUES ('3db6f109353549c59bacf5af8d5a3a2b', 'exhausted', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 26, false, '2026-12-26 10:43:02.779145+00', '4434843cbe5cc3b06c8a19f4d9c04d8be7e80736f3b2a332d73275491571e19b', 747);
INSERT INTO interlock.workflow_events VALUES ('b3199e1761da4560b531c33c7f1ac3cf', 'exhausted', 7, 1, 'tool_attempt', 'pay', '{"order_id": "small-2"}', '{"effect": "idempotent", "worker": "29731@recorder", "attempt": 1, "idempotency_key": "35b6b7abf149c0280a6b1c95de3627a55f5c9cfe9289575b2015513f9c4f576e"}', NULL, false, '2026-12-26 10:43:02.812511+00', '17eb0bbeec454697a3a84cff5e2af3eb6eac51f1a8958cef1a8e5907bdd02862', 749);
INSERT INTO interlock.workflow_events VALUES ('922b37f42f864c84b2a9634e3682c232', 'exhausted', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "parked"}', '{"to": "dead_lettered", "delta": {"left": "executing", "batch": null, "phase": "dead_lettered", "reason": "retries_exhausted", "position": 4}}', 74, false, '2026-12-26 10:43:02.858612+00', '7908962c5910f213c496ae918488359a8b54460d23ca3b2004676a083d24d854', 752);
INSERT INTO interlock.workflow_events VALUES ('4cb96857f65a407a867fb04ff178c590', 'exhausted', 10, 1, 'dead_letter', 'pay', NULL, '{"detail": "The call of pay got no further than attempt 1: transient.", "reason": "retries_exhausted"}', NULL, false, '2026-12-26 10:43:02.858612+00', 'c20367754026477e22bdfc9f5b4a55c73c2f32cb33fe5bce9811a4634f70b388', 752);
INSERT INTO interlock.workflow_events VALUES ('dd803e9cf32745de9f090fd7da5951b0', 'unknown', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "29731@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 10:43:02.974829+00', 'bc56b85efcb7176fde01d462014d655d48ac647b380412902efdae249eadfc99', 755);
INSERT INTO interlock.workflow_events VALUES ('ae5f3c7e91c649f0abdd4b0d81fe8686', 'unknown', 5, 1, 'verdict', 'wire', '{"order_id": "small-3"}', '{"seen": 2, "slot": 0, "verdict": "allow"}', NULL, false, '2026-12-26 10:43:02.990598+00', '1175151eea4cd3a9ba41467977e89e23a4034b1c22c07ba0bc65f1670132f8e6', 757);
INSERT INTO interlock.workflow_events VALUES ('8196f9250ba242cb9d5e7a95de3b4e38', 'unknown', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["wire"], "writes": true, "timeout": 30.0, "attempts": 5}, "phase": "executing", "position": 3}}', 6, false, '2026-12-26 10:43:02.990598+00', '2f5512500a1e7d1980030bdb661e2af7fdea98898eceb7f14574509f05ff3a48', 757);
INSERT INTO interlock.workflow_events VALUES ('e2e76b751fe04bd695b96635e06ffade', 'unknown', 8, 1, 'tool_error', 'wire', NULL, '{"type": "RemoteDisconnected", "attempt": 1, "message": "Remote end closed connection without response", "outcome": "transient"}', 24, false, '2026-12-26 10:43:03.04324+00', '93c5a04277e67b98c5f2818869944a7e11989e72b79b8b8273d3e10748d585cf', 760);
INSERT INTO interlock.workflow_events VALUES ('8cb893a63998409ba2e0759fe5ad5b11', 'awaiting-approval', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay large-1", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 4, false, '2026-12-26 10:43:03.112191+00', '87cee5154f41431c6c33dc49387a8c53cef3c9a01b282d504063f75f3702bf1d', 763);
INSERT INTO interlock.workflow_events VALUES ('c41c1b24035f485190dc44effeffed6e', 'awaiting-approval', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"large-1\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 52, "output_tokens": 5}', 9, false, '2026-12-26 10:43:03.14543+00', '881b038a0598e389a5e9fbcc635c3dae69f47a9d34a2b726c1b641011c282ad6', 765);
INSERT INTO interlock.workflow_events VALUES ('8f4c4d3b86e644d4899763bbf4ebebde', 'awaiting-approval', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 33, false, '2026-12-26 10:43:03.14543+00', '5d0017bdf17237a212f56850d0b7346f2fedcdb1863904a00de84ec9070133db', 765);
INSERT INTO interlock.workflow_events VALUES ('1b39e470970f4843a1f104ec88fec50c', 'awaiting-a-child', 1, 0, 'transition', NULL, '{"from": "pending", "input": "go", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "manager", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-26 10:43:03.238264+00', '66af952f168b90a644b0a965e488bb1105992cc54676522965c8e3563379b1c6', 768);
INSERT INTO interlock.workflow_events VALUES ('195a6e2300634308b364f9f2a02ed1d0', 'awaiting-a-child', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "payer", "arguments": "{\"input\": \"pay large-2\"}"}], "attempt": 1, "outcome": "ok", "input_tokens": 51, "output_tokens": 6}', 8, false, '2026-12-26 10:43:03.270974+00', 'f562f12c07bfaf4e37eb713c0163086105eedc7263b7e577f578d1fc7570655b', 770);
INSERT INTO interlock.workflow_events VALUES ('86f4af2a42a848579d1b9f2456c28a2c', 'awaiting-a-child', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["payer"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 6}}', 33, false, '2026-12-26 10:43:03.270974+00', '0c95c57c607ab5e123d822c5b87f5d80b446393f1e90046f826cb185c037f979', 770);
INSERT INTO interlock.workflow_events VALUES ('896faaa5b8404ffea44ba9d10a6db955', 'awaiting-a-child', 7, 1, 'tool_attempt', 'payer', '{"input": "pay large-2"}', '{"child": "awaiting-a-child/1-6572ebad6f8a", "effect": "write", "worker": "29731@recorder", "attempt": 1, "idempotency_key": "1fb69328c7cf762454ca7ded499902bb368d915c42328c03820f9f671b2d3aa0"}', NULL, false, '2026-12-26 10:43:03.303367+00', 'a0573c00f34148a1c748c59922a505f24fa1ee4151bf184adb0e8b95ae2b4ddb', 772);
INSERT INTO interlock.workflow_events VALUES ('f97c0a12bcc047a5ae8ae688abf03f3a', 'awaiting-a-child/1-6572ebad6f8a', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "29731@recorder", "attempt": 1, "dependency": "model:function:scripted"}', NULL, false, '2026-12-26 10:43:03.385319+00', '414c39d8d0e7d7db479496f7648032ffd3cf6f6aa23eb3af6d7d9df4c940f180', 775);
INSERT INTO interlock.workflow_events VALUES ('b6900830ea994617b8b3c447dfb64cd5', 'awaiting-a-child/1-6572ebad6f8a', 5, 1, 'verdict', 'pay', '{"order_id": "large-2"}', '{"seen": 2, "slot": 0, "reasons": [{"rule": "large", "message": "A large order", "not_by_requester": false}], "verdict": "ask", "approval": "cbe9017bf6be286d"}', NULL, false, '2026-12-26 10:43:03.402093+00', '66274598182aea41aa4a7065a2491f6a72581c04b8041851cc296743d1fee8f0', 777);
INSERT INTO interlock.workflow_events VALUES ('80e80050c9b9482b9a4dbac67fa7148e', 'awaiting-a-child/1-6572ebad6f8a', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "asked"}', '{"to": "awaiting_approval", "delta": {"phase": "awaiting_approval", "position": 3}}', 7, false, '2026-12-26 10:43:03.402093+00', '16b2e4f7f3667036b1e0f5a06599fc73f315eef045676a4f1f0fb763aef80f3c', 777);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-input', 'chat', 'running', 'awaiting_input', '6d5a4bf0b24576832bdb6bc5af00adb7ff0b2fa59edc30073d7602ce7c6f6167', 1, 25, '{"step": 1, "phase": "awaiting_input", "terms": {"agent": "chat", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "conversational": true, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 51, "output_tokens": 2}', '{"id": "", "scopes": [], "tenant": ""}', '"Hi"', '"Hello."', 'c13831ea7ca7ff69bef1fd4b5b2869cc40550e5eb15c737c501f3e46ff0cc931', '01a2b1f2-5b91-7291-8e35-dd55e5b0e29f', 'interlock', '01a2b1f2-6555-73d0-b796-0a0e47c5bce5', '70e0bad746d9', 'function:scripted', 6, 'ba152324fc7ac93a95c5dec76f54a8529dd884119b8e0e5b549c361b90b3642b', 2, 0, NULL, false, 53, NULL, 0.044992, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 10:43:02.695569+00', '2026-12-26 10:43:02.695569+00', '2026-12-26 10:43:02.647792+00', '2026-12-26 10:43:02.647792+00', '2026-12-26 10:43:02.695569+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('exhausted', 'payer', 'running', 'dead_lettered', '10799521fadc217b584f04d433f4234e11477493f46a1b08fea64ebfdf7c4a66', 1, 25, '{"left": "executing", "step": 1, "calls": ["pay"], "phase": "dead_lettered", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "reason": "retries_exhausted", "position": 4, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay small-2"', NULL, 'cab7eb0aa19745e522cbf13deac9d5a8897ef858c9a247314b1009e65f926c50', '01a2b1f2-5b91-7291-8e35-dd55e5b0e29f', 'interlock', '01a2b1f2-65c7-7aa4-b217-f74f510505f8', '16daef97ed8b', 'function:scripted', 10, 'c20367754026477e22bdfc9f5b4a55c73c2f32cb33fe5bce9811a4634f70b388', 2, 0, NULL, false, 57, NULL, 0.105725, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 10:43:02.858612+00', '2026-12-26 10:43:02.858612+00', '2026-12-26 10:43:02.749904+00', '2026-12-26 10:43:02.749904+00', '2026-12-26 10:43:02.858612+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('completed', 'payer', 'completed', 'completed', '875e26e8f0e66c0a806441e28d91c6cf56813852acf9bc1de65327b6f5314389', 2, 25, '{"step": 2, "phase": "completed", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 7, "turn_steps": 2, "input_tokens": 107, "output_tokens": 12}', '{"id": "", "scopes": [], "tenant": ""}', '"pay small-1"', '"Paid."', 'b00dd224512ec8b5803043eb28d2b7ed39f87b4f30ebd9de7fa6f4f5603c2bb0', '01a2b1f2-5b91-7291-8e35-dd55e5b0e29f', 'interlock', '01a2b1f2-62c3-7f29-92a2-df7a41a6f1ee', '16daef97ed8b', 'function:scripted', 16, 'c3116fc0b16c1c91bcd4ab2b4e377aaee195d0c4fc71021fce448a912a22ce31', 4, 0, NULL, false, 62, NULL, 0.334478, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-26 10:43:02.580199+00', '2026-12-26 10:43:02.580199+00', '2026-12-26 10:43:02.236676+00', '2026-12-26 10:43:02.236676+00', '2026-12-26 10:43:02.580199+00', '2026-12-26 10:43:02.580199+00');
INSERT INTO interlock.workflow_runs VALUES ('awaiting-a-child/1-6572ebad6f8a', 'payer', 'running', 'awaiting_approval', '61145b3ade29b723b28eace3cf9436a0483fe02361ff09f3ba7341aa00b9b474', 1, 25, '{"step": 1, "calls": ["pay"], "phase": "awaiting_approval", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay large-2"', NULL, 'b6511ddf674a831461f1db9a6daf53d28d51b9684d52b0dace7f7f090e83233e', '01a2b1f2-5b91-7291-8e35-dd55e5b0e29f', 'interlock', '01a2b1f2-6821-71be-a674-d97e6893957c', '16daef97ed8b', 'function:scripted', 6, '16b2e4f7f3667036b1e0f5a06599fc73f315eef045676a4f1f0fb763aef80f3c', 2, 0, NULL, true, 57, NULL, 0.028808, 0, 'awaiting-a-child', '[["awaiting-a-child", "manager"]]', NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 10:43:03.402093+00', '2026-12-26 10:43:03.402093+00', '2026-12-26 10:43:03.366418+00', '2026-12-26 10:43:03.366418+00', '2026-12-26 10:43:03.402093+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('unknown', 'payer', 'running', 'dead_lettered', 'e66909b32423192ec2d861ae22975e7f7975cefe9e81c57530a9bcae899b5598', 1, 25, '{"left": "executing", "step": 1, "calls": ["wire"], "phase": "dead_lettered", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "reason": "outcome_unknown", "position": 4, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"wire small-3"', NULL, 'a56fb254b95ce688d4ba12329ba7ba2be2f4b064b328bd76220989b64ea3a112', '01a2b1f2-5b91-7291-8e35-dd55e5b0e29f', 'interlock', '01a2b1f2-6668-79ce-a4cd-0dc4426c0fc3', '16daef97ed8b', 'function:scripted', 10, 'ed0f36683b1562b2720929064c4638428eb963ea643f2f383d493cdf1321decd', 2, 0, NULL, false, 57, NULL, 0.122362, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 10:43:03.05526+00', '2026-12-26 10:43:03.05526+00', '2026-12-26 10:43:02.925009+00', '2026-12-26 10:43:02.925009+00', '2026-12-26 10:43:03.05526+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-a-child', 'manager', 'running', 'executing', '59462115a048911937bfbd390830202dd4704cd1d1638fffb2712270ee80231e', 1, 25, '{"step": 1, "batch": {"slots": [0], "tools": ["payer"], "writes": true, "timeout": 30.0, "attempts": 5}, "calls": ["payer"], "phase": "executing", "terms": {"agent": "manager", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 51, "output_tokens": 6}', '{"id": "", "scopes": [], "tenant": ""}', '"go"', NULL, '28341b69e8e45b0a343df0cd6aa3bbb10ffd2acbc6723b7c0c9d9959aef60c74', '01a2b1f2-5b91-7291-8e35-dd55e5b0e29f', 'interlock', '01a2b1f2-67a5-7b54-b9f7-3e89b66fa7c9', 'cbc75925f1a9', 'function:scripted', 7, 'a0573c00f34148a1c748c59922a505f24fa1ee4151bf184adb0e8b95ae2b4ddb', 2, 0, NULL, false, 57, NULL, 0.038651000000000005, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 10:43:03.276915+00', '2026-12-26 10:43:03.270974+00', '2026-12-26 10:43:03.235697+00', '2026-12-26 10:43:03.235697+00', '2026-12-26 10:43:03.303367+00', NULL);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-approval', 'payer', 'running', 'awaiting_approval', '88e9e13c1b68dd2e62c59c9855c08a02a6f7b28d0fd3b23503f5b2c9953e8c6a', 1, 25, '{"step": 1, "calls": ["pay"], "phase": "awaiting_approval", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay large-1"', NULL, '18b74e4fe6d8cc14f287799ecde79071c03056a20fc6e964da53233dc3a370d1', '01a2b1f2-5b91-7291-8e35-dd55e5b0e29f', 'interlock', '01a2b1f2-6725-76af-a770-824f792fa32b', '16daef97ed8b', 'function:scripted', 6, 'c584ad278025c163672904ad49c85b3815933a67014dc3835addcddce7229fce', 2, 0, NULL, true, 57, NULL, 0.041686, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-26 10:43:03.153877+00', '2026-12-26 10:43:03.153877+00', '2026-12-26 10:43:03.108123+00', '2026-12-26 10:43:03.108123+00', '2026-12-26 10:43:03.153877+00', NULL);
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
