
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
CREATE FUNCTION interlock.count_votes() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF EXISTS (
        SELECT FROM interlock.with_terms(NEW.reasons) question
        WHERE coalesce((question->>'approvers')::integer, 1) > (
            SELECT count(DISTINCT vote->>'by') FROM jsonb_array_elements(NEW.votes) vote
            WHERE NOT question ? 'role' OR vote->'roles' ? (question->>'role'))
    ) THEN
        RAISE check_violation USING MESSAGE =
            'This approval lacks the votes that it takes. Upgrade Interlock to vote on it.';
    END IF;
    RETURN NEW;
END $$;
CREATE FUNCTION interlock.fits_quota(charge jsonb) RETURNS boolean
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN coalesce(sum(amount), 0) <= (charge ->> 'room')::numeric
    FROM interlock.charges
    WHERE quota = charge ->> 'quota' AND scope = charge ->> 'scope' AND key <> charge ->> 'key'
        AND (applied_at IS NULL OR applied_at > (charge ->> 'since')::timestamptz);
END
$$;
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
CREATE FUNCTION interlock.leave_uncounted() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    NEW.tallied := true;
    RETURN NEW;
END
$$;
CREATE FUNCTION interlock.pauses_of(run text, called text) RETURNS SETOF bigint
    LANGUAGE sql STABLE
    AS $$
    SELECT p.id
    FROM interlock.workflow_runs r
    JOIN interlock.calls c ON (c.run_id, c.step, c.tool) = (r.id, r.step_count, called)
    LEFT JOIN interlock.effects undone
        ON r.context_snapshot -> 'terms' ? 'undo_of' AND undone.key = c.provider_id
    JOIN interlock.workflow_runs caller ON caller.id = coalesce(undone.run_id, r.id)
    JOIN interlock.pauses p ON p.resumed_at IS NULL
    WHERE r.id = run AND r.recorded_run IS NULL AND c.effect IS DISTINCT FROM 'simulated'
        AND (p.agent IS NULL OR p.agent = caller.workflow_name OR p.agent IN (
            SELECT ancestor ->> 1 FROM jsonb_array_elements(caller.ancestors) ancestor))
        AND (p.tool IS NULL OR p.tool = called OR p.tool = undone.tool)
        AND (p.tenant IS NULL OR p.tenant = coalesce(r.principal ->> 'tenant', ''))
        AND (NOT p.writes OR c.effect <> 'read')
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
CREATE FUNCTION interlock.refuse_if_dry() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF (SELECT dry_run FROM interlock.workflow_runs WHERE id = NEW.run_id) THEN
        RAISE check_violation USING MESSAGE = 'a dry run cannot claim a write';
    END IF;
    RETURN NEW;
END
$$;
CREATE FUNCTION interlock.refuse_if_paused() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    -- A stricter level would not see a pause that it had waited for. Workers then try again.
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE serialization_failure;
    END IF;
    -- Whoever pauses takes this lock alone, so an attempt is either seen by them or sees them.
    PERFORM pg_advisory_xact_lock_shared('interlock.pauses'::regclass::oid::bigint);
    IF EXISTS (SELECT FROM interlock.pauses WHERE resumed_at IS NULL) THEN
        IF EXISTS (SELECT FROM interlock.pauses_of(NEW.run_id, NEW.tool)) THEN
            -- Workers take this class of error for an outage: they load the run anew and retry.
            RAISE object_not_in_prerequisite_state USING MESSAGE = 'the call is paused';
        END IF;
    END IF;
    RETURN NULL;
END
$$;
CREATE FUNCTION interlock.refuse_old_verdict() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF EXISTS (
        SELECT FROM interlock.approvals asked, interlock.with_terms(asked.reasons)
        WHERE (asked.run_id, asked.step, asked.slot)
            = (NEW.run_id, NEW.step, (NEW.output_payload->>'slot')::integer)
    ) THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE =
            'Only a newer Interlock can count the votes for this call. Upgrade this worker.';
    END IF;
    RETURN NEW;
END $$;
CREATE FUNCTION interlock.refuse_older_worker() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE 'This message has attachments. It waits for a newer worker.';
END $$;
CREATE FUNCTION interlock.refuse_real_fork() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    IF (SELECT dry_run FROM interlock.workflow_runs WHERE id = NEW.forked_from ->> -1) THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE = 'the fork of a dry run must be one';
    END IF;
    RETURN NEW;
END
$$;
CREATE FUNCTION interlock.save(run text, seen text, document text) RETURNS text
    LANGUAGE plpgsql
    SET enable_seqscan TO 'off'
    SET plan_cache_mode TO 'force_generic_plan'
    AS $$
DECLARE
    changes jsonb := document::jsonb;
    change  jsonb;
    hold    interlock.holds;
BEGIN
    PERFORM FROM interlock.workflow_runs WHERE id = run AND xmin::text = seen FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;
    IF changes ? 'assumed' THEN
        IF NOT interlock.still_true(changes -> 'assumed') THEN
            RETURN NULL;
        END IF;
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
    IF changes ? 'charges' THEN
        INSERT INTO interlock.charges
        SELECT * FROM jsonb_populate_recordset(NULL::interlock.charges, changes -> 'charges')
        ON CONFLICT DO NOTHING;
    END IF;
    FOR n IN 0 .. coalesce(jsonb_array_length(changes -> 'charge_dates'), 0) - 1 LOOP
        change := changes -> 'charge_dates' -> n;
        UPDATE interlock.charges SET applied_at = CASE WHEN change ->> 'at' IS NOT NULL
            THEN coalesce(applied_at, (change ->> 'at')::timestamptz) END
        WHERE key = change ->> 'key';
    END LOOP;
    FOR n IN 0 .. coalesce(jsonb_array_length(changes -> 'billed'), 0) - 1 LOOP
        change := changes -> 'billed' -> n;
        INSERT INTO interlock.budgets AS b (scope, run_id, seconds)
        VALUES (change ->> 'scope', change ->> 'owner', (change ->> 'seconds')::numeric)
        ON CONFLICT (scope) DO UPDATE SET seconds = b.seconds + excluded.seconds;
    END LOOP;
    IF changes ? 'holds' THEN
        INSERT INTO interlock.holds
        SELECT * FROM jsonb_populate_recordset(NULL::interlock.holds, changes -> 'holds');
    END IF;
    FOR n IN 0 .. coalesce(jsonb_array_length(changes -> 'settled'), 0) - 1 LOOP
        change := changes -> 'settled' -> n;
        DELETE FROM interlock.holds WHERE token = change ->> 'token' AND scope = change ->> 'scope'
        RETURNING * INTO hold;
        UPDATE interlock.budgets SET
            tokens = tokens + coalesce((change ->> 'tokens')::numeric, hold.tokens),
            cost = cost + coalesce((change ->> 'cost')::numeric, hold.cost),
            seconds = seconds + (change ->> 'seconds')::numeric
        WHERE scope = hold.scope;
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
            digest = CASE WHEN change ? 'digest' THEN given.digest ELSE c.digest END,
            key = CASE WHEN change ? 'key' THEN given.key ELSE c.key END,
            identity = CASE WHEN change ? 'identity' THEN given.identity ELSE c.identity END,
            effect = CASE WHEN change ? 'effect' THEN given.effect ELSE c.effect END,
            charges = CASE WHEN change ? 'charges' THEN given.charges ELSE c.charges END,
            result = CASE WHEN change ? 'result' THEN given.result ELSE c.result END,
            result_at = CASE WHEN change ? 'result_at' THEN given.result_at ELSE c.result_at END,
            repeat_of = CASE WHEN change ? 'repeat_of' THEN given.repeat_of ELSE c.repeat_of END,
            edited = CASE WHEN change ? 'edited' THEN given.edited ELSE c.edited END,
            verified = CASE WHEN change ? 'verified' THEN given.verified ELSE c.verified END,
            answered = CASE WHEN change ? 'answered' THEN given.answered ELSE c.answered END,
            hearsay = CASE WHEN change ? 'hearsay' THEN given.hearsay ELSE c.hearsay END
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
        change := changes -> 'run';
        UPDATE interlock.workflow_runs r SET
            tallied = r.tallied AND r.events = coalesce(given.events, r.events),
            current_state =
                CASE WHEN change ? 'current_state' THEN given.current_state ELSE r.current_state END,
            phase = CASE WHEN change ? 'phase' THEN given.phase ELSE r.phase END,
            step_count =
                CASE WHEN change ? 'step_count' THEN given.step_count ELSE r.step_count END,
            max_steps = CASE WHEN change ? 'max_steps' THEN given.max_steps ELSE r.max_steps END,
            context_snapshot =
                CASE WHEN change ? 'context_snapshot' THEN given.context_snapshot ELSE r.context_snapshot END,
            agent_version =
                CASE WHEN change ? 'agent_version' THEN given.agent_version ELSE r.agent_version END,
            model = CASE WHEN change ? 'model' THEN given.model ELSE r.model END,
            events = CASE WHEN change ? 'events' THEN given.events ELSE r.events END,
            head = CASE WHEN change ? 'head' THEN given.head ELSE r.head END,
            entries = CASE WHEN change ? 'entries' THEN given.entries ELSE r.entries END,
            chunks = CASE WHEN change ? 'chunks' THEN given.chunks ELSE r.chunks END,
            mask = CASE WHEN change ? 'mask' THEN given.mask ELSE r.mask END,
            asked = CASE WHEN change ? 'asked' THEN given.asked ELSE r.asked END,
            context_tokens =
                CASE WHEN change ? 'context_tokens' THEN given.context_tokens ELSE r.context_tokens END,
            cost = CASE WHEN change ? 'cost' THEN given.cost ELSE r.cost END,
            worked = CASE WHEN change ? 'worked' THEN given.worked ELSE r.worked END,
            billed = CASE WHEN change ? 'billed' THEN given.billed ELSE r.billed END,
            traceparent =
                CASE WHEN change ? 'traceparent' THEN given.traceparent ELSE r.traceparent END,
            unobserved =
                CASE WHEN change ? 'unobserved' THEN given.unobserved ELSE r.unobserved END,
            wake_at = CASE WHEN change ? 'wake_at' THEN given.wake_at ELSE r.wake_at END,
            phase_at = CASE WHEN change ? 'phase_at' THEN given.phase_at ELSE r.phase_at END,
            progress_at =
                CASE WHEN change ? 'progress_at' THEN given.progress_at ELSE r.progress_at END,
            checked_at =
                CASE WHEN change ? 'checked_at' THEN given.checked_at ELSE r.checked_at END,
            updated_at =
                CASE WHEN change ? 'updated_at' THEN given.updated_at ELSE r.updated_at END,
            ended_at = CASE WHEN change ? 'ended_at' THEN given.ended_at ELSE r.ended_at END,
            output = CASE WHEN change ? 'output' THEN given.output ELSE r.output END
        FROM jsonb_populate_record(NULL::interlock.workflow_runs, change) given
        WHERE r.id = run
        RETURNING r.xmin::text INTO seen;
    END IF;
    RETURN seen;
END
$$;
CREATE FUNCTION interlock.still_true(assumed jsonb) RETURNS boolean
    LANGUAGE plpgsql
    AS $$
DECLARE
    fact jsonb;
BEGIN
    IF clock_timestamp()
            NOT BETWEEN (assumed ->> 'from')::timestamptz AND (assumed ->> 'until')::timestamptz
        OR to_jsonb(interlock.unhealthy((assumed ->> 'recovery')::interval)) <> assumed -> 'unhealthy'
        -- A stricter level would not see what was committed while it waited for a lock.
        OR assumed ?| '{quota_locks, budgets}'
            AND current_setting('transaction_isolation') <> 'read committed'
    THEN
        RETURN false;
    END IF;
    FOR n IN 0 .. coalesce(jsonb_array_length(assumed -> 'unclaimed'), 0) - 1 LOOP
        PERFORM FROM interlock.effects WHERE identity = assumed -> 'unclaimed' ->> n;
        IF FOUND THEN
            RETURN false;
        END IF;
    END LOOP;
    FOR n IN 0 .. coalesce(jsonb_array_length(assumed -> 'none_near'), 0) - 1 LOOP
        fact := assumed -> 'none_near' -> n;
        PERFORM FROM interlock.effects
        WHERE near_identity >= fact ->> 'first' AND near_identity < fact ->> 'beyond';
        IF FOUND THEN
            RETURN false;
        END IF;
    END LOOP;
    FOR n IN 0 .. coalesce(jsonb_array_length(assumed -> 'quota_locks'), 0) - 1 LOOP
        PERFORM pg_advisory_xact_lock(hashtextextended(assumed -> 'quota_locks' ->> n, 0));
    END LOOP;
    FOR n IN 0 .. coalesce(jsonb_array_length(assumed -> 'fitting'), 0) - 1 LOOP
        IF NOT interlock.fits_quota(assumed -> 'fitting' -> n) THEN
            RETURN false;
        END IF;
    END LOOP;
    -- Each measure that is named is the most that may be spent or held. A budget's first use is false.
    FOR n IN 0 .. coalesce(jsonb_array_length(assumed -> 'budgets'), 0) - 1 LOOP
        fact := assumed -> 'budgets' -> n;
        PERFORM FROM interlock.budgets WHERE scope = fact ->> 'scope' FOR NO KEY UPDATE;
        IF NOT FOUND THEN
            RETURN false;
        END IF;
        PERFORM FROM interlock.budgets b, (
            SELECT coalesce(sum(tokens), 0) AS tokens, coalesce(sum(cost), 0) AS cost
            FROM interlock.holds WHERE scope = fact ->> 'scope') held
        WHERE b.scope = fact ->> 'scope' AND (
            b.tokens + held.tokens - b.extra_tokens > (fact ->> 'tokens')::numeric
            OR b.cost + held.cost - b.extra_cost > (fact ->> 'cost')::numeric
            OR b.seconds - b.extra_seconds > (fact ->> 'seconds')::numeric);
        IF FOUND THEN
            RETURN false;
        END IF;
    END LOOP;
    RETURN true;
END
$$;
CREATE FUNCTION interlock.unhealthy(recovery interval) RETURNS text[]
    LANGUAGE plpgsql STABLE
    AS $$
BEGIN
    RETURN ARRAY(
        SELECT name FROM interlock.breakers
        WHERE opened_at IS NOT NULL OR failing <> '[]' OR closed_at > now() - recovery
        ORDER BY name);
END
$$;
CREATE FUNCTION interlock.with_terms(reasons jsonb) RETURNS SETOF jsonb
    LANGUAGE sql IMMUTABLE
    AS $$
    SELECT question FROM jsonb_array_elements(reasons) question
    WHERE question ?| ARRAY['approvers', 'role', 'editable']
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
    seen_at timestamp with time zone NOT NULL,
    definitions jsonb,
    description jsonb,
    variant text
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
    votes jsonb,
    declined boolean,
    CONSTRAINT approvals_check CHECK (((status = 'pending'::text) = (decided_by IS NULL)))
);
CREATE TABLE interlock.attachments (
    run_id text NOT NULL,
    number integer NOT NULL,
    step integer NOT NULL,
    digest text NOT NULL,
    name text NOT NULL,
    media_type text NOT NULL,
    size integer NOT NULL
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
    probe text,
    tenant text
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
    proposed_at timestamp with time zone,
    CONSTRAINT calls_check CHECK (((result IS NULL) OR (key IS NOT NULL))),
    CONSTRAINT calls_check1 CHECK (((result IS NOT NULL) OR (NOT verified)))
);
CREATE TABLE interlock.cancels (
    run_id text NOT NULL,
    by text NOT NULL,
    why text NOT NULL,
    asked_at timestamp with time zone NOT NULL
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
    near_identity text,
    undone_at timestamp with time zone,
    undone_by text,
    CONSTRAINT effects_effect_check CHECK ((effect = ANY (ARRAY['idempotent'::text, 'write'::text]))),
    CONSTRAINT effects_status_check CHECK ((status = ANY (ARRAY['in_flight'::text, 'unknown'::text, 'applied'::text])))
);
CREATE TABLE interlock.files (
    digest text NOT NULL,
    data bytea NOT NULL
);
CREATE TABLE interlock.gateway_calls (
    run_id text NOT NULL,
    session_id text NOT NULL,
    owner text NOT NULL,
    gateway text NOT NULL,
    task_queue text NOT NULL,
    principal jsonb NOT NULL,
    caller text NOT NULL,
    digest text NOT NULL,
    tool text NOT NULL,
    arguments text,
    writes boolean NOT NULL,
    answer_due timestamp with time zone NOT NULL,
    told text,
    settled boolean DEFAULT false NOT NULL,
    created_at timestamp with time zone NOT NULL,
    tried_at timestamp with time zone NOT NULL,
    CONSTRAINT gateway_calls_told_check CHECK ((told = ANY (ARRAY['waiting'::text, 'final'::text])))
);
CREATE TABLE interlock.gateway_requests (
    id text NOT NULL,
    run_id text NOT NULL,
    repeat boolean NOT NULL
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
CREATE TABLE interlock.leases (
    worker text NOT NULL,
    run_ids jsonb NOT NULL,
    expires_at timestamp with time zone NOT NULL
);
CREATE TABLE interlock.messages (
    run_id text NOT NULL,
    id text NOT NULL,
    seq integer NOT NULL,
    closes boolean NOT NULL,
    text text,
    refusal text,
    taken_at_position integer,
    files_waiting boolean,
    CONSTRAINT messages_check CHECK (((refusal IS NULL) OR (taken_at_position IS NULL)))
);
CREATE TABLE interlock.paused_runs (
    run_id text NOT NULL,
    pause_id bigint NOT NULL,
    since timestamp with time zone NOT NULL,
    turn timestamp with time zone,
    woken_at timestamp with time zone
);
CREATE TABLE interlock.pauses (
    id bigint NOT NULL,
    agent text,
    tool text,
    tenant text,
    writes boolean NOT NULL,
    by text NOT NULL,
    why text NOT NULL,
    paused_at timestamp with time zone DEFAULT now() NOT NULL,
    resumed_at timestamp with time zone,
    resumed_by text,
    resumed_why text
);
ALTER TABLE interlock.pauses ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME interlock.pauses_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE interlock.pending_calls (
    id bigint NOT NULL,
    tenant text NOT NULL,
    tool text NOT NULL,
    reference text NOT NULL,
    run_id text,
    step integer,
    slot integer,
    key text,
    token text,
    early text DEFAULT '[]'::text NOT NULL,
    heard jsonb DEFAULT '[]'::jsonb NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
);
ALTER TABLE interlock.pending_calls ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME interlock.pending_calls_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);
CREATE TABLE interlock.reviews (
    id text NOT NULL,
    run_id text NOT NULL,
    change text NOT NULL,
    refusal text,
    created_at timestamp with time zone NOT NULL,
    taken_at timestamp with time zone,
    questions jsonb
);
CREATE TABLE interlock.rollouts (
    id bigint NOT NULL,
    agent text NOT NULL,
    shares jsonb NOT NULL,
    auto_stop boolean NOT NULL,
    by text NOT NULL,
    why text NOT NULL,
    set_at timestamp with time zone DEFAULT clock_timestamp() NOT NULL,
    tested jsonb DEFAULT '{}'::jsonb NOT NULL,
    alert jsonb,
    alert_at timestamp with time zone
);
ALTER TABLE interlock.rollouts ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME interlock.rollouts_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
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
CREATE TABLE interlock.session_entries (
    session_id text NOT NULL,
    seq integer NOT NULL,
    message_id text,
    digest text,
    body text,
    run_id text,
    source text,
    undone boolean DEFAULT false NOT NULL,
    token uuid DEFAULT gen_random_uuid() NOT NULL,
    CONSTRAINT session_entries_check CHECK (((message_id IS NULL) <> (run_id IS NULL)))
);
CREATE TABLE interlock.sessions (
    id text NOT NULL,
    owner text NOT NULL,
    generation integer NOT NULL,
    name text,
    entries integer DEFAULT 0 NOT NULL,
    last_write integer DEFAULT 0 NOT NULL,
    writer text,
    writer_due boolean DEFAULT false NOT NULL,
    changes integer DEFAULT 0 NOT NULL,
    gap text,
    refusals jsonb DEFAULT '{}'::jsonb NOT NULL,
    mask text,
    used_at timestamp with time zone NOT NULL,
    principal text,
    tenant text,
    CONSTRAINT sessions_gap_check CHECK ((gap = ANY (ARRAY['pruned'::text, 'restored'::text])))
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
CREATE TABLE interlock.undos (
    id text NOT NULL,
    run_id text NOT NULL,
    number integer NOT NULL,
    admitted boolean DEFAULT false NOT NULL,
    tried_at timestamp with time zone NOT NULL
);
CREATE TABLE interlock.unfinished_phases (
    run_id text NOT NULL,
    "position" integer NOT NULL,
    starts integer NOT NULL,
    started_at timestamp with time zone NOT NULL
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
CREATE TABLE interlock.uploads (
    digest text NOT NULL,
    tenant text NOT NULL,
    principal text NOT NULL,
    created_at timestamp with time zone DEFAULT now() NOT NULL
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
    started_by text,
    erased_at timestamp with time zone,
    dry_run boolean,
    recorded_run text,
    CONSTRAINT workflow_runs_check CHECK (((ended_at IS NOT NULL) = (phase = ANY (ARRAY['completed'::text, 'failed'::text, 'cancelled'::text])))),
    CONSTRAINT workflow_runs_current_state_check CHECK ((current_state = ANY (ARRAY['pending'::text, 'running'::text, 'validated'::text, 'failed'::text, 'completed'::text])))
)
WITH (fillfactor='80');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'payer', 'ab38ea9e8bf3', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.4709999999999999, 0.213, 0.236, 0.038, 0, 0, 0, '\x060000000f00000010000000a00000000b0000000e000000', '\xdf010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-31 23:00:00+00', 'payer', 'ab38ea9e8bf3', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.4709999999999999, 0.213, 0.236, 0.038, 0, 0, 0, '\x060000000f00000010000000a00000000b0000000e000000', '\xdf010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-31 23:30:00+00', 'payer', 'ab38ea9e8bf3', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.4709999999999999, 0.213, 0.236, 0.038, 0, 0, 0, '\x060000000f00000010000000a00000000b0000000e000000', '\xdf010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-31 23:30:00+00', 'payer', 'ab38ea9e8bf3', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.4709999999999999, 0.213, 0.236, 0.038, 0, 0, 0, '\x060000000f00000010000000a00000000b0000000e000000', '\xdf010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-31 23:30:50+00', 'payer', 'ab38ea9e8bf3', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.4709999999999999, 0.213, 0.236, 0.038, 0, 0, 0, '\x060000000f00000010000000a00000000b0000000e000000', '\xdf010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-31 23:30:50+00', 'payer', 'ab38ea9e8bf3', '', 5, 1, 0, 2, 6, 3, 0, 2, 2, 6, 0, 347, 119, 0, 0, 0, 0.4709999999999999, 0.213, 0.236, 0.038, 0, 0, 0, '\x060000000f00000010000000a00000000b0000000e000000', '\xdf010000', '\x02000000', '\x77000000');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'manager', '82c010ea3f7f', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.052, 0.076, 0, 0, 0, 0, 0, '\x0b000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-31 23:00:00+00', 'manager', '82c010ea3f7f', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.052, 0.076, 0, 0, 0, 0, 0, '\x0b000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-31 23:30:00+00', 'manager', '82c010ea3f7f', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.052, 0.076, 0, 0, 0, 0, 0, '\x0b000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-31 23:30:00+00', 'manager', '82c010ea3f7f', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.052, 0.076, 0, 0, 0, 0, 0, '\x0b000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-31 23:30:50+00', 'manager', '82c010ea3f7f', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.052, 0.076, 0, 0, 0, 0, 0, '\x0b000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-31 23:30:50+00', 'manager', '82c010ea3f7f', '', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 57, 0, 0, 0, 0, 0.052, 0.076, 0, 0, 0, 0, 0, '\x0b000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'chat', 'a2c5abaf2f34', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.021, 0, 0, 0.018, 0, 0, 0, '\x07000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-31 23:00:00+00', 'chat', 'a2c5abaf2f34', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.021, 0, 0, 0.018, 0, 0, 0, '\x07000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-31 23:30:00+00', 'chat', 'a2c5abaf2f34', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.021, 0, 0, 0.018, 0, 0, 0, '\x07000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-31 23:30:00+00', 'chat', 'a2c5abaf2f34', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.021, 0, 0, 0.018, 0, 0, 0, '\x07000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-31 23:30:50+00', 'chat', 'a2c5abaf2f34', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.021, 0, 0, 0.018, 0, 0, 0, '\x07000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-31 23:30:50+00', 'chat', 'a2c5abaf2f34', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 53, 53, 0, 0, 0, 0.021, 0, 0, 0.018, 0, 0, 0, '\x07000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-31 23:30:00+00', 'sender', '3b19541d0431', '', 3, 0, 0, 0, 3, 2, 0, 0, 0, 3, 0, 168, 0, 0, 0, 0, 0.088, 0.083, 0.047, 0, 0, 0, 0, '\x090000000900000006000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-31 23:30:00+00', 'sender', '3b19541d0431', '', 4, 0, 0, 0, 4, 3, 0, 0, 0, 4, 0, 224, 0, 0, 0, 0, 0.118, 0.114, 0.086, 0, 0, 0, 0, '\x0900000009000000060000000a000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-31 23:30:55+00', 'sender', '3b19541d0431', '', 3, 0, 0, 0, 3, 2, 0, 0, 0, 3, 0, 168, 0, 0, 0, 0, 0.088, 0.083, 0.047, 0, 0, 0, 0, '\x090000000900000006000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-31 23:30:55+00', 'sender', '3b19541d0431', '', 4, 0, 0, 0, 4, 3, 0, 0, 0, 4, 0, 224, 0, 0, 0, 0, 0.118, 0.114, 0.086, 0, 0, 0, 0, '\x0900000009000000060000000a000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'talker', 'eae90d31a27a', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 66, 66, 0, 0, 0, 0.101, 0, 0, 0.051, 0, 0, 0, '\x16000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-31 23:00:00+00', 'talker', 'eae90d31a27a', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 66, 66, 0, 0, 0, 0.101, 0, 0, 0.051, 0, 0, 0, '\x16000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-31 23:31:00+00', 'talker', 'eae90d31a27a', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 66, 66, 0, 0, 0, 0.101, 0, 0, 0.051, 0, 0, 0, '\x16000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-31 23:31:00+00', 'talker', 'eae90d31a27a', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 66, 66, 0, 0, 0, 0.101, 0, 0, 0.051, 0, 0, 0, '\x16000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-31 23:31:00+00', 'talker', 'eae90d31a27a', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 66, 66, 0, 0, 0, 0.101, 0, 0, 0.051, 0, 0, 0, '\x16000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-31 23:31:00+00', 'talker', 'eae90d31a27a', '', 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 66, 66, 0, 0, 0, 0.101, 0, 0, 0.051, 0, 0, 0, '\x16000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'team', 'a5e993fa3e19', '', 1, 0, 0, 0, 1, 2, 0, 0, 0, 1, 0, 61, 0, 0, 0, 0, 0.057, 0.09, 0, 0, 0, 0, 0, '\x15000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-31 23:00:00+00', 'team', 'a5e993fa3e19', '', 1, 0, 0, 0, 1, 2, 0, 0, 0, 1, 0, 61, 0, 0, 0, 0, 0.057, 0.09, 0, 0, 0, 0, 0, '\x15000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-31 23:31:00+00', 'team', 'a5e993fa3e19', '', 1, 0, 0, 0, 1, 2, 0, 0, 0, 1, 0, 61, 0, 0, 0, 0, 0.057, 0.09, 0, 0, 0, 0, 0, '\x15000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-31 23:31:00+00', 'team', 'a5e993fa3e19', '', 1, 0, 0, 0, 1, 2, 0, 0, 0, 1, 0, 61, 0, 0, 0, 0, 0.057, 0.09, 0, 0, 0, 0, 0, '\x15000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-31 23:31:00+00', 'team', 'a5e993fa3e19', '', 1, 0, 0, 0, 1, 2, 0, 0, 0, 1, 0, 61, 0, 0, 0, 0, 0.057, 0.09, 0, 0, 0, 0, 0, '\x15000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-31 23:31:00+00', 'team', 'a5e993fa3e19', '', 1, 0, 0, 0, 1, 2, 0, 0, 0, 1, 0, 61, 0, 0, 0, 0, 0.057, 0.09, 0, 0, 0, 0, 0, '\x15000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'desk', 'd2e6d759cb09', '', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.075, 0, 0, 0, 0, 0, '\x', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-31 23:00:00+00', 'desk', 'd2e6d759cb09', '', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.075, 0, 0, 0, 0, 0, '\x', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-31 23:31:00+00', 'desk', 'd2e6d759cb09', '', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.075, 0, 0, 0, 0, 0, '\x', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-31 23:31:00+00', 'desk', 'd2e6d759cb09', '', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.075, 0, 0, 0, 0, 0, '\x', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-31 23:31:00+00', 'desk', 'd2e6d759cb09', '', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.075, 0, 0, 0, 0, 0, '\x', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-31 23:31:00+00', 'desk', 'd2e6d759cb09', '', 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.075, 0, 0, 0, 0, 0, '\x', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'sender', '3b19541d0431', 'paused', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 56, 0, 0, 0, 0, 0.03, 0.031, 0.039, 0, 0, 0, 0, '\x0a000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-31 23:30:00+00', 'sender', '3b19541d0431', 'paused', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 56, 0, 0, 0, 0, 0.03, 0.031, 0.039, 0, 0, 0, 0, '\x0a000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-31 23:30:55+00', 'sender', '3b19541d0431', 'paused', 1, 0, 0, 0, 1, 1, 0, 0, 0, 1, 0, 56, 0, 0, 0, 0, 0.03, 0.031, 0.039, 0, 0, 0, 0, '\x0a000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'sender', '3b19541d0431', '', 9, 0, 1, 0, 9, 5, 0, 0, 0, 9, 0, 504, 0, 56, 0, 0, 0.43100000000000005, 0.372, 0.526, 0, 0, 0, 0, '\x070000001c0000001f000000190000001300000009000000090000000600000009000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (3600, true, '2026-12-31 23:00:00+00', 'sender', '3b19541d0431', '', 10, 0, 1, 0, 10, 6, 0, 0, 0, 10, 0, 560, 0, 56, 0, 0, 0.4610000000000001, 0.403, 0.5650000000000001, 0, 0, 0, 0, '\x070000001c0000001f00000019000000130000000900000009000000060000000a00000009000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, false, '2026-12-31 23:31:00+00', 'sender', '3b19541d0431', '', 6, 0, 1, 0, 6, 3, 0, 0, 0, 6, 0, 336, 0, 56, 0, 0, 0.34299999999999997, 0.289, 0.479, 0, 0, 0, 0, '\x070000001c0000001f000000190000001300000009000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (60, true, '2026-12-31 23:31:00+00', 'sender', '3b19541d0431', '', 6, 0, 1, 0, 6, 3, 0, 0, 0, 6, 0, 336, 0, 56, 0, 0, 0.34299999999999997, 0.289, 0.479, 0, 0, 0, 0, '\x070000001c0000001f000000190000001300000009000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-31 23:31:00+00', 'sender', '3b19541d0431', '', 6, 0, 1, 0, 5, 3, 0, 0, 0, 5, 0, 280, 0, 56, 0, 0, 0.308, 0.26099999999999995, 0.479, 0, 0, 0, 0, '\x070000001c0000001f0000001900000013000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-31 23:31:00+00', 'sender', '3b19541d0431', '', 6, 0, 1, 0, 5, 3, 0, 0, 0, 5, 0, 280, 0, 56, 0, 0, 0.308, 0.26099999999999995, 0.479, 0, 0, 0, 0, '\x070000001c0000001f0000001900000013000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, false, '2026-12-31 23:31:05+00', 'sender', '3b19541d0431', '', 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 56, 0, 0, 0, 0, 0.035, 0.028, 0, 0, 0, 0, 0, '\x09000000', '\x', '\x', '\x');
INSERT INTO interlock.agent_tallies VALUES (5, true, '2026-12-31 23:31:05+00', 'sender', '3b19541d0431', '', 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 56, 0, 0, 0, 0, 0.035, 0.028, 0, 0, 0, 0, 0, '\x09000000', '\x', '\x', '\x');
INSERT INTO interlock.agents VALUES ('interlock', 'chat', 'a2c5abaf2f34', '[]', '2026-12-31 23:30:57.829982+00', '{}', '{"retry": {}, "tools": {}, "guards": [], "limits": {"parked_for": 315360000.0, "approval_ttl": 315360000.0}, "models": [{"name": "function:scripted"}], "output": {"format": {}, "schema": {"type": "object", "title": "Result", "required": ["response"], "properties": {"response": {"type": "string", "title": "Response"}}}}, "modules": {"tests": "e3b0c44298fc", "tests.support": "e3b0c44298fc", "tests.support.http": "30c938605302", "tests.support.audit": "00f03a68154a", "tests.support.world": "90c709d75e72", "tests.record_release": "4aa4716e9009", "tests.support.ledger": "f6dda2662457", "tests.support.processes": "269d3478c613"}, "schemas": "{\"offered\": null, \"input\": {\"type\": \"string\"}, \"tools\": {}}", "targets": {}, "timeout": 300, "sub_agents": {}, "instructions": "", "conversational": true}', NULL);
INSERT INTO interlock.agents VALUES ('interlock', 'payer', 'ab38ea9e8bf3', '["pay", "wire"]', '2026-12-31 23:30:57.829982+00', '{"4fb891ee6f05": ["2026-12-31T23:30:57.829982+00:00", "pay", "idempotent", ["order_id"]], "84643ae9bc87": ["2026-12-31T23:30:57.829982+00:00", "wire", "write", ["order_id"]]}', '{"retry": {}, "tools": {"pay": {"retry": {"max_attempts": 1}, "effect": "idempotent", "guards": [{"name": "large", "digest": "d3d506d20ac1"}], "key_ttl": 315360000.0, "function": {"name": "pay", "digest": "646a2645b08f"}, "once_per": "order_id", "arguments": {"type": "object", "title": "pay", "required": ["order_id"], "properties": {"order_id": {"type": "string", "title": "Order Id"}}, "additionalProperties": false}, "description": ""}, "wire": {"effect": "write", "guards": [], "function": {"name": "wire", "digest": "dcdff991e7d3"}, "arguments": {"type": "object", "title": "wire", "required": ["order_id"], "properties": {"order_id": {"type": "string", "title": "Order Id"}}, "additionalProperties": false}, "description": ""}}, "guards": [], "limits": {"parked_for": 315360000.0, "approval_ttl": 315360000.0}, "models": [{"name": "function:scripted"}], "output": {"format": {}, "schema": {"type": "object", "title": "Result", "required": ["response"], "properties": {"response": {"type": "string", "title": "Response"}}}}, "modules": {"tests": "e3b0c44298fc", "tests.support": "e3b0c44298fc", "tests.support.http": "30c938605302", "tests.support.audit": "00f03a68154a", "tests.support.world": "90c709d75e72", "tests.record_release": "4aa4716e9009", "tests.support.ledger": "f6dda2662457", "tests.support.processes": "269d3478c613"}, "schemas": "{\"offered\": null, \"input\": {\"type\": \"string\"}, \"tools\": {\"pay\": {\"arguments\": {\"additionalProperties\": false, \"properties\": {\"order_id\": {\"title\": \"Order Id\", \"type\": \"string\"}}, \"required\": [\"order_id\"], \"title\": \"pay\", \"type\": \"object\"}, \"result\": {\"additionalProperties\": true, \"type\": \"object\"}}, \"wire\": {\"arguments\": {\"additionalProperties\": false, \"properties\": {\"order_id\": {\"title\": \"Order Id\", \"type\": \"string\"}}, \"required\": [\"order_id\"], \"title\": \"wire\", \"type\": \"object\"}, \"result\": {\"additionalProperties\": true, \"type\": \"object\"}}, \"read_more\": {\"arguments\": {\"additionalProperties\": false, \"properties\": {\"reference\": {\"title\": \"Reference\", \"type\": \"string\"}, \"offset\": {\"minimum\": 0, \"title\": \"Offset\", \"type\": \"integer\"}}, \"required\": [\"reference\", \"offset\"], \"title\": \"read_more\", \"type\": \"object\"}, \"result\": {}}}}", "targets": {"pay": "target:pay", "wire": "target:wire", "read_more": "target:read_more"}, "timeout": 300, "sub_agents": {}, "instructions": "", "conversational": false}', NULL);
INSERT INTO interlock.agents VALUES ('newer', 'talker', 'eae90d31a27a', '[]', '2026-12-31 23:31:09.14099+00', '{}', '{"retry": {}, "tools": {}, "guards": [], "limits": {"parked_for": 315360000.0, "approval_ttl": 315360000.0}, "models": [{"name": "function:scripted"}], "output": {"format": {}, "schema": {"type": "object", "title": "Result", "required": ["response"], "properties": {"response": {"type": "string", "title": "Response"}}}}, "modules": {"tests": "e3b0c44298fc", "tests.support": "e3b0c44298fc", "tests.support.http": "30c938605302", "tests.support.audit": "00f03a68154a", "tests.support.world": "90c709d75e72", "tests.record_release": "4aa4716e9009", "tests.support.ledger": "f6dda2662457", "tests.support.processes": "269d3478c613"}, "schemas": "{\"offered\": null, \"input\": {\"type\": \"string\"}, \"tools\": {}}", "targets": {}, "timeout": 300, "variant": "b", "sub_agents": {}, "instructions": "", "conversational": true}', 'b');
INSERT INTO interlock.agents VALUES ('newer', 'desk', 'd2e6d759cb09', '["send"]', '2026-12-31 23:31:09.14099+00', '{"ba5ea1aa2651": ["2026-12-31T23:31:09.140990+00:00", "send", "idempotent", ["order_id"]]}', '{"retry": {}, "tools": {"send": {"undo": {"effect": "idempotent", "target": "send", "key_ttl": 315360000.0, "function": {"name": "take_back", "digest": "97958bc3f8bf"}}, "effect": "idempotent", "guards": [{"name": "waits", "digest": "21ebbe0975eb"}], "key_ttl": 315360000.0, "function": {"name": "send", "digest": "57a8982516f2"}, "once_per": "order_id", "simulate": {"name": "pretend", "digest": "0401fb11da4c"}, "arguments": {"type": "object", "title": "send", "required": ["order_id"], "properties": {"order_id": {"type": "string", "title": "Order Id"}}, "additionalProperties": false}, "description": "", "pending_for": 315360000.0}}, "guards": [], "limits": {"parked_for": 315360000.0, "approval_ttl": 315360000.0}, "models": [], "output": {"format": {}, "schema": {"type": "object", "title": "Result", "required": ["response"], "properties": {"response": {"type": "string", "title": "Response"}}}}, "modules": {"tests": "e3b0c44298fc", "tests.support": "e3b0c44298fc", "tests.support.http": "30c938605302", "tests.support.audit": "00f03a68154a", "tests.support.world": "90c709d75e72", "tests.record_release": "4aa4716e9009", "tests.support.ledger": "f6dda2662457", "tests.support.processes": "269d3478c613"}, "schemas": "{\"offered\": [{\"name\": \"send\", \"description\": \"\", \"parameters\": {\"additionalProperties\": false, \"properties\": {\"order_id\": {\"title\": \"Order Id\", \"type\": \"string\"}}, \"required\": [\"order_id\"], \"title\": \"send\", \"type\": \"object\"}, \"effect\": \"idempotent\", \"repeatable\": false, \"once_per\": [\"order_id\"], \"scopes\": []}], \"input\": {\"type\": \"null\"}, \"tools\": {\"undo_send\": {\"arguments\": {\"additionalProperties\": false, \"properties\": {\"run\": {\"title\": \"Run\", \"type\": \"string\"}, \"step\": {\"title\": \"Step\", \"type\": \"integer\"}, \"slot\": {\"title\": \"Slot\", \"type\": \"integer\"}, \"key\": {\"title\": \"Key\", \"type\": \"string\"}, \"arguments\": {\"title\": \"Arguments\"}}, \"required\": [\"run\", \"step\", \"slot\", \"key\", \"arguments\"], \"title\": \"undo_send\", \"type\": \"object\"}, \"result\": {\"additionalProperties\": true, \"type\": \"object\"}}, \"send\": {\"arguments\": {\"additionalProperties\": false, \"properties\": {\"order_id\": {\"title\": \"Order Id\", \"type\": \"string\"}}, \"required\": [\"order_id\"], \"title\": \"send\", \"type\": \"object\"}, \"result\": {\"additionalProperties\": true, \"type\": \"object\"}}}}", "targets": {"send": "target:send", "undo_send": "target:send"}, "timeout": 300, "sub_agents": {}, "instructions": "", "conversational": false, "max_open_calls": 100}', NULL);
INSERT INTO interlock.agents VALUES ('interlock', 'manager', '82c010ea3f7f', '["payer"]', '2026-12-31 23:30:57.829982+00', '{"901b15a74a9c": ["2026-12-31T23:30:57.829982+00:00", "payer", "write", ["input"]]}', '{"retry": {}, "tools": {"payer": {"name": "payer", "effect": "write", "guards": [], "function": {}, "arguments": {"type": "object", "title": "payer", "required": ["input"], "properties": {"input": {"type": "string", "title": "Input", "pattern": "\\S"}}, "additionalProperties": false}, "description": "Pays."}}, "guards": [], "limits": {"parked_for": 315360000.0, "approval_ttl": 315360000.0}, "models": [{"name": "function:scripted"}], "output": {"format": {}, "schema": {"type": "object", "title": "Result", "required": ["response"], "properties": {"response": {"type": "string", "title": "Response"}}}}, "modules": {"tests": "e3b0c44298fc", "tests.support": "e3b0c44298fc", "tests.support.http": "30c938605302", "tests.support.audit": "00f03a68154a", "tests.support.world": "90c709d75e72", "tests.record_release": "4aa4716e9009", "tests.support.ledger": "f6dda2662457", "tests.support.processes": "269d3478c613"}, "schemas": "{\"offered\": null, \"input\": {\"type\": \"string\"}, \"tools\": {\"payer\": {\"arguments\": {\"additionalProperties\": false, \"properties\": {\"input\": {\"pattern\": \"\\\\S\", \"title\": \"Input\", \"type\": \"string\"}}, \"required\": [\"input\"], \"title\": \"payer\", \"type\": \"object\"}, \"result\": {}}, \"read_more\": {\"arguments\": {\"additionalProperties\": false, \"properties\": {\"reference\": {\"title\": \"Reference\", \"type\": \"string\"}, \"offset\": {\"minimum\": 0, \"title\": \"Offset\", \"type\": \"integer\"}}, \"required\": [\"reference\", \"offset\"], \"title\": \"read_more\", \"type\": \"object\"}, \"result\": {}}}}", "targets": {"payer": "target:payer", "read_more": "target:read_more"}, "timeout": 300, "sub_agents": {"payer": "ab38ea9e8bf3"}, "instructions": "", "conversational": false}', NULL);
INSERT INTO interlock.agents VALUES ('newer', 'sender', '3b19541d0431', '["send"]', '2026-12-31 23:31:09.14099+00', '{"ba5ea1aa2651": ["2026-12-31T23:31:09.140990+00:00", "send", "idempotent", ["order_id"]]}', '{"retry": {}, "tools": {"send": {"undo": {"effect": "idempotent", "target": "send", "key_ttl": 315360000.0, "function": {"name": "take_back", "digest": "97958bc3f8bf"}}, "effect": "idempotent", "guards": [{"name": "waits", "digest": "21ebbe0975eb"}], "key_ttl": 315360000.0, "function": {"name": "send", "digest": "57a8982516f2"}, "once_per": "order_id", "simulate": {"name": "pretend", "digest": "0401fb11da4c"}, "arguments": {"type": "object", "title": "send", "required": ["order_id"], "properties": {"order_id": {"type": "string", "title": "Order Id"}}, "additionalProperties": false}, "description": "", "pending_for": 315360000.0}}, "guards": [], "limits": {"parked_for": 315360000.0, "approval_ttl": 315360000.0}, "models": [{"name": "function:scripted"}], "output": {"format": {}, "schema": {"type": "object", "title": "Result", "required": ["response"], "properties": {"response": {"type": "string", "title": "Response"}}}}, "modules": {"tests": "e3b0c44298fc", "tests.support": "e3b0c44298fc", "tests.support.http": "30c938605302", "tests.support.audit": "00f03a68154a", "tests.support.world": "90c709d75e72", "tests.record_release": "4aa4716e9009", "tests.support.ledger": "f6dda2662457", "tests.support.processes": "269d3478c613"}, "schemas": "{\"offered\": null, \"input\": {\"type\": \"string\"}, \"tools\": {\"undo_send\": {\"arguments\": {\"additionalProperties\": false, \"properties\": {\"run\": {\"title\": \"Run\", \"type\": \"string\"}, \"step\": {\"title\": \"Step\", \"type\": \"integer\"}, \"slot\": {\"title\": \"Slot\", \"type\": \"integer\"}, \"key\": {\"title\": \"Key\", \"type\": \"string\"}, \"arguments\": {\"title\": \"Arguments\"}}, \"required\": [\"run\", \"step\", \"slot\", \"key\", \"arguments\"], \"title\": \"undo_send\", \"type\": \"object\"}, \"result\": {\"additionalProperties\": true, \"type\": \"object\"}}, \"send\": {\"arguments\": {\"additionalProperties\": false, \"properties\": {\"order_id\": {\"title\": \"Order Id\", \"type\": \"string\"}}, \"required\": [\"order_id\"], \"title\": \"send\", \"type\": \"object\"}, \"result\": {\"additionalProperties\": true, \"type\": \"object\"}}, \"read_more\": {\"arguments\": {\"additionalProperties\": false, \"properties\": {\"reference\": {\"title\": \"Reference\", \"type\": \"string\"}, \"offset\": {\"minimum\": 0, \"title\": \"Offset\", \"type\": \"integer\"}}, \"required\": [\"reference\", \"offset\"], \"title\": \"read_more\", \"type\": \"object\"}, \"result\": {}}}}", "targets": {"send": "target:send", "read_more": "target:read_more", "undo_send": "target:send"}, "timeout": 300, "sub_agents": {}, "credentials": {"name": "credentials", "digest": "a9a8466536d6"}, "instructions": "", "conversational": false}', NULL);
INSERT INTO interlock.agents VALUES ('newer', 'talker', 'a2c5abaf2f34', '[]', '2026-12-31 23:31:09.14099+00', '{}', '{"retry": {}, "tools": {}, "guards": [], "limits": {"parked_for": 315360000.0, "approval_ttl": 315360000.0}, "models": [{"name": "function:scripted"}], "output": {"format": {}, "schema": {"type": "object", "title": "Result", "required": ["response"], "properties": {"response": {"type": "string", "title": "Response"}}}}, "modules": {"tests": "e3b0c44298fc", "tests.support": "e3b0c44298fc", "tests.support.http": "30c938605302", "tests.support.audit": "00f03a68154a", "tests.support.world": "90c709d75e72", "tests.record_release": "4aa4716e9009", "tests.support.ledger": "f6dda2662457", "tests.support.processes": "269d3478c613"}, "schemas": "{\"offered\": null, \"input\": {\"type\": \"string\"}, \"tools\": {}}", "targets": {}, "timeout": 300, "sub_agents": {}, "instructions": "", "conversational": true}', NULL);
INSERT INTO interlock.agents VALUES ('newer', 'team', 'a5e993fa3e19', '["sender"]', '2026-12-31 23:31:09.14099+00', '{"6c7a0b1c9ef9": ["2026-12-31T23:31:09.140990+00:00", "sender", "write", ["input"]]}', '{"retry": {}, "tools": {"sender": {"name": "sender", "effect": "write", "guards": [], "function": {}, "parallel": 2, "arguments": {"type": "object", "title": "sender", "required": ["input"], "properties": {"input": {"type": "string", "title": "Input", "pattern": "\\S"}}, "additionalProperties": false}, "description": "Sends."}}, "guards": [], "limits": {"parked_for": 315360000.0, "approval_ttl": 315360000.0}, "models": [{"name": "function:scripted"}], "output": {"format": {}, "schema": {"type": "object", "title": "Result", "required": ["response"], "properties": {"response": {"type": "string", "title": "Response"}}}}, "modules": {"tests": "e3b0c44298fc", "tests.support": "e3b0c44298fc", "tests.support.http": "30c938605302", "tests.support.audit": "00f03a68154a", "tests.support.world": "90c709d75e72", "tests.record_release": "4aa4716e9009", "tests.support.ledger": "f6dda2662457", "tests.support.processes": "269d3478c613"}, "schemas": "{\"offered\": null, \"input\": {\"type\": \"string\"}, \"tools\": {\"undo_sender_send\": {\"arguments\": {\"additionalProperties\": false, \"properties\": {\"run\": {\"title\": \"Run\", \"type\": \"string\"}, \"step\": {\"title\": \"Step\", \"type\": \"integer\"}, \"slot\": {\"title\": \"Slot\", \"type\": \"integer\"}, \"key\": {\"title\": \"Key\", \"type\": \"string\"}, \"arguments\": {\"title\": \"Arguments\"}}, \"required\": [\"run\", \"step\", \"slot\", \"key\", \"arguments\"], \"title\": \"undo_sender_send\", \"type\": \"object\"}, \"result\": {\"additionalProperties\": true, \"type\": \"object\"}}, \"sender\": {\"arguments\": {\"additionalProperties\": false, \"properties\": {\"input\": {\"pattern\": \"\\\\S\", \"title\": \"Input\", \"type\": \"string\"}}, \"required\": [\"input\"], \"title\": \"sender\", \"type\": \"object\"}, \"result\": {}}, \"read_more\": {\"arguments\": {\"additionalProperties\": false, \"properties\": {\"reference\": {\"title\": \"Reference\", \"type\": \"string\"}, \"offset\": {\"minimum\": 0, \"title\": \"Offset\", \"type\": \"integer\"}}, \"required\": [\"reference\", \"offset\"], \"title\": \"read_more\", \"type\": \"object\"}, \"result\": {}}}}", "targets": {"sender": "target:sender", "read_more": "target:read_more", "undo_sender_send": "target:send"}, "timeout": 300, "sub_agents": {"sender": "3b19541d0431"}, "instructions": "", "conversational": false}', NULL);
INSERT INTO interlock.alembic_version VALUES ('0013');
INSERT INTO interlock.approvals VALUES ('4744055bd9b9896a', 'awaiting-approval', 1, 0, 'pay', '{"order_id": "large-1"}', '8cc8e00f69bbd52b352cf92dbacd80a714444b5d27059daed177202162562b9f', '74221eccad53f9741e55f4cf9c0c72fe2411a67cd45f7ace9eb6841492d33b93', '[{"rule": "large", "message": "A large order", "not_by_requester": false}]', 'pending', false, NULL, NULL, '2026-12-31 23:30:53.215785+00', '2036-12-28 23:30:53.215785+00', NULL, NULL, NULL, '[]', NULL);
INSERT INTO interlock.approvals VALUES ('4f6e9d865cd7a823', 'awaiting-a-child/1-6e6b771516e3', 1, 0, 'pay', '{"order_id": "large-2"}', 'c3375499c29fdd00d06904dee7b0894fbca3f2e413b5464ca2e9e1a99e76eaae', 'ac48cd830b13a5fbd07b907594732176ade691e3e7dfff0fcb67bb91d2ae8e2a', '[{"rule": "large", "message": "A large order", "not_by_requester": false}]', 'pending', false, NULL, NULL, '2026-12-31 23:30:53.676496+00', '2036-12-28 23:30:53.676496+00', NULL, NULL, NULL, '[]', NULL);
INSERT INTO interlock.approvals VALUES ('e27e3a3b571f4b3e', 'newer-confirmation', 1, 0, 'send', '{"order_id": "unsure-1"}', 'f3617bc71188a2be76d695dc1095ed0f72913b8110d9178fbbe826aa05b25f7d', '3bd0745cf7d82e312315d9e47b7070c0002edc992b0616c599a0e75152474215', '[{"role": "(user)", "rule": "waits", "message": "Is this right?", "not_by_requester": false}]', 'pending', false, NULL, NULL, '2026-12-31 23:31:00.252309+00', '2036-12-28 23:31:00.252309+00', NULL, NULL, NULL, '[]', NULL);
INSERT INTO interlock.approvals VALUES ('a5f077dfc3d3f468', 'newer-votes', 1, 0, 'send', '{"order_id": "large-3"}', '7c14c8d204d78ceeba4120b2e51e1c2dbbe04cf2746462fd54ad4dded82cd961', '09c1c3c9cbd77bff3185e60195f23c7c497312200f385548e428a23ff2d8b14a', '[{"rule": "waits", "message": "A large order", "approvers": 2, "not_by_requester": false}]', 'pending', false, NULL, NULL, '2026-12-31 23:31:00.451016+00', '2036-12-28 23:31:00.451016+00', NULL, NULL, NULL, '[{"at": "2026-12-31T23:31:00.517364+00:00", "by": "first", "why": "", "roles": [], "edited": false}]', NULL);
INSERT INTO interlock.approvals VALUES ('07e0adc17d4ed030', 'desk-bfad3901-29ca839aab542a5bf29d', 1, 0, 'send', '{"order_id": "large-4"}', 'e6be411cd67604e1f5ef9bc33d885ae3803a6f778c2753733097ce44484aa1f7', '91aadebc604ca088e38d7542796756582c1ee323834a3c11e5036b48e5046df2', '[{"rule": "waits", "message": "A large order", "approvers": 2, "not_by_requester": false}]', 'pending', false, NULL, NULL, '2026-12-31 23:31:02.071483+00', '2036-12-28 23:31:02.071483+00', NULL, NULL, NULL, '[]', NULL);
INSERT INTO interlock.attachments VALUES ('newer-variant', 1, 0, '74bb54faa1e3bd1cb3eea17f0d8f2d5e8a5bb912a9ee6734aff3ba86811fd187', '', 'text/plain', 5);
INSERT INTO interlock.attempts VALUES ('2da893015cee4d5b948b46c0b3ce8981', 'completed', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:51.88135+00', '2026-12-31 23:30:51.893975+00', '2026-12-31 23:35:51.893975+00', '2026-12-31 23:30:52.053772+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('a46e4c7f24734954aeb819ba0704d450', 'completed', 'be32aab8b290168531b8ca0c8f888fe8b0389f6928967204e09dca22f83c82b3', 1, 0, 'pay', 'target:pay', '6642@recorder', '2026-12-31 23:30:52.148665+00', '2026-12-31 23:30:52.1621+00', '2026-12-31 23:31:22.1621+00', '2026-12-31 23:30:52.184804+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('d5f73d0abe92495183ccc7b67071c602', 'completed', 'model:2', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:52.261991+00', '2026-12-31 23:30:52.267574+00', '2026-12-31 23:35:52.267574+00', '2026-12-31 23:30:52.278924+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('5024a7757da24206ad1444dfa75ba927', 'awaiting-input', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:52.427427+00', '2026-12-31 23:30:52.434456+00', '2026-12-31 23:35:52.434456+00', '2026-12-31 23:30:52.441075+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('38bd014f1f6c46f9b7d0b3b1946b127e', 'exhausted', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:52.554205+00', '2026-12-31 23:30:52.568461+00', '2026-12-31 23:35:52.568461+00', '2026-12-31 23:30:52.574334+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('5dfdfa08372b4c34b9d1f1a5640bc95d', 'exhausted', '9a17514f5f62a98da484f435d09a16cdba8ced35829f8bc8c6bc3d1661b87aba', 1, 0, 'pay', 'target:pay', '6642@recorder', '2026-12-31 23:30:52.603142+00', '2026-12-31 23:30:52.612602+00', '2026-12-31 23:31:22.612602+00', '2026-12-31 23:30:52.662415+00', '2026-12-31 23:30:52.955647+00', 'transient', '{"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.2.0/app.py\", line 34, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.2.0/app.py\", line 29, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}', true, false);
INSERT INTO interlock.attempts VALUES ('5b24df4fbaf04c5f9cde20faacf4ff7f', 'unknown', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:52.868907+00', '2026-12-31 23:30:52.899396+00', '2026-12-31 23:35:52.899396+00', '2026-12-31 23:30:52.914267+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('cbdb3ea99b4442e6ad3ea60f7bfe3464', 'unknown', 'ef9cd6e2ee0e977c159bbb0c9184d8c713f164ff0a3ea6a174ab037a0a24e0ec', 1, 0, 'wire', 'target:wire', '6642@recorder', '2026-12-31 23:30:53.003595+00', '2026-12-31 23:30:53.01064+00', '2026-12-31 23:31:23.01064+00', '2026-12-31 23:30:53.042411+00', '2026-12-31 23:30:53.269371+00', 'transient', '{"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.2.0/app.py\", line 42, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.2.0/app.py\", line 29, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}', true, false);
INSERT INTO interlock.attempts VALUES ('79656afe85824600ac4e615f141c2027', 'awaiting-approval', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:53.169756+00', '2026-12-31 23:30:53.171767+00', '2026-12-31 23:35:53.171767+00', '2026-12-31 23:30:53.185544+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('6b55555b8fae40f195831a081debdff7', 'awaiting-a-child', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:53.338413+00', '2026-12-31 23:30:53.358039+00', '2026-12-31 23:35:53.358039+00', '2026-12-31 23:30:53.369315+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('child:50e2dc52c12b4e69b59f514da2e2e70c', 'awaiting-a-child', '2ae91dca7c52f67f632f06febfdb16bf138d1ec518ca3d331e92877d8b608728', 1, 0, 'payer', 'target:payer', '6642@recorder', '2026-12-31 23:30:53.463435+00', '2026-12-31 23:30:53.477091+00', '2026-12-31 23:31:23.477091+00', NULL, NULL, NULL, NULL, true, false);
INSERT INTO interlock.attempts VALUES ('68d7b01663f1432797df1ad30143ede2', 'awaiting-a-child/1-6e6b771516e3', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:53.620536+00', '2026-12-31 23:30:53.629911+00', '2026-12-31 23:35:53.629911+00', '2026-12-31 23:30:53.646253+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('7fe47e0712394e15afd6698f4d51cd62', 'newer-dry', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:59.132613+00', '2026-12-31 23:30:59.137924+00', '2026-12-31 23:35:59.137924+00', '2026-12-31 23:30:59.15636+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('d0f3d15a669f4bb49b8bc3f52d2304e7', 'newer-dry', 'cf65124a2ed77e83be5bb6758cfba477204094ce58f089ac68ac7ef9756fe4cd', 1, 0, 'send', 'simulation', '6642@recorder', '2026-12-31 23:30:59.227764+00', '2026-12-31 23:30:59.233138+00', '2026-12-31 23:31:29.233138+00', '2026-12-31 23:30:59.252273+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('c4c8d4cc04a34432a74c2f4e96d94298', 'newer-dry', 'model:2', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:59.280259+00', '2026-12-31 23:30:59.28485+00', '2026-12-31 23:35:59.28485+00', '2026-12-31 23:30:59.28891+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('002f2fdcfa384d8493fcec0b5ba6d8d9', 'newer-pause', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:59.479102+00', '2026-12-31 23:30:59.487725+00', '2026-12-31 23:35:59.487725+00', '2026-12-31 23:30:59.497475+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('00e36f6afa73437096366d1e8b78bddf', 'newer-result', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:59.634509+00', '2026-12-31 23:30:59.649781+00', '2026-12-31 23:35:59.649781+00', '2026-12-31 23:30:59.655735+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('2a26b7459c044891a90ebe9b1937bd0b', 'newer-result', '2399102ad26110675dbaa0ebac8d9f93cbc8528f6496d669e58cc0e8eec1f875', 1, 0, 'send', 'target:send', '6642@recorder', '2026-12-31 23:30:59.688669+00', '2026-12-31 23:30:59.699268+00', '2026-12-31 23:31:29.699268+00', '2026-12-31 23:30:59.716424+00', '2036-12-28 23:30:59.716424+00', 'pending', '{"message": "accepted as slow-1", "poll_every": null}', true, false);
INSERT INTO interlock.attempts VALUES ('5e41378830a3471b8649d1c334432e7c', 'newer-write', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:59.796413+00', '2026-12-31 23:30:59.805566+00', '2026-12-31 23:35:59.805566+00', '2026-12-31 23:30:59.814822+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('390f16e996f74e1b9b5dd53dc6fe1fab', 'newer-authorization', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:30:59.931725+00', '2026-12-31 23:30:59.94073+00', '2026-12-31 23:35:59.94073+00', '2026-12-31 23:30:59.94982+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('a38131d70a0e4609a5118156815ca51f', 'newer-authorization', '3c1a5e44ccf07d4fcb3c5cd03c1a8936f5e1de3d31086ab8d7886c6f3cf220ce', 1, 0, 'send', 'target:send', '6642@recorder', '2026-12-31 23:30:59.989314+00', '2026-12-31 23:31:00.00336+00', '2026-12-31 23:31:30.00336+00', '2026-12-31 23:31:00.015442+00', NULL, 'unsent', '{"type": "NeedsAuthorization", "message": "The user must sign in.", "sign_in": "https://example.com/sign-in", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.2.0/app.py\", line 93, in credentials\n    raise NeedsAuthorization(\"https://example.com/sign-in\")\ninterlock.errors.NeedsAuthorization: The user must sign in.\n"}', false, false);
INSERT INTO interlock.attempts VALUES ('7110fd5f98d14404881557ea67c83997', 'newer-confirmation', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:31:00.180718+00', '2026-12-31 23:31:00.195071+00', '2026-12-31 23:36:00.195071+00', '2026-12-31 23:31:00.201788+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('9272ea8a58bc4c2fa2e63f90a51f4657', 'newer-votes', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:31:00.378831+00', '2026-12-31 23:31:00.393384+00', '2026-12-31 23:36:00.393384+00', '2026-12-31 23:31:00.412418+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('6e936f1dd3f7410b8c92201fcb6e57a3', 'newer-cancelled', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:31:00.71976+00', '2026-12-31 23:31:00.727343+00', '2026-12-31 23:36:00.727343+00', '2026-12-31 23:31:00.757935+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('2de7637524a642b8ae36b2c6f553e305', 'newer-cancelled', '25797bca8970aab2878955412f2593c5fd565abac63642baea5392bfb2cf0049', 1, 0, 'send', 'target:send', '6642@recorder', '2026-12-31 23:31:00.831774+00', '2026-12-31 23:31:00.869951+00', '2026-12-31 23:31:30.869951+00', '2026-12-31 23:31:00.901989+00', '2036-12-28 23:31:00.901989+00', 'pending', '{"message": "accepted as slow-2", "poll_every": null}', true, false);
INSERT INTO interlock.attempts VALUES ('575c8fa6c0cb47f2b6b8f67dfece022e', 'newer-team', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:31:01.54012+00', '2026-12-31 23:31:01.551517+00', '2026-12-31 23:36:01.551517+00', '2026-12-31 23:31:01.572485+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('ceddc0b36ba3449a94d107107384b736', 'newer-variant', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:31:01.686825+00', '2026-12-31 23:31:01.69536+00', '2026-12-31 23:36:01.69536+00', '2026-12-31 23:31:01.717538+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('child:3d47ebefee6348e3a165159ee761caf1', 'newer-team', 'de968cf715e7e5c8542c99598accfdafc60ba5d1eca2c143122aba12a1764b57', 1, 0, 'sender', 'target:sender', '6642@recorder', '2026-12-31 23:31:01.687269+00', '2026-12-31 23:31:01.714787+00', '2026-12-31 23:31:31.714787+00', NULL, NULL, NULL, NULL, true, false);
INSERT INTO interlock.attempts VALUES ('child:d9a7a388fd0e4532b7acb6aa4d9c99d2', 'newer-team', '8b5aaf6e13b700b6747e34eb61cdcde5b0e07c8554ee19ebb2d7ae9e355d89d7', 1, 0, 'sender', 'target:sender', '6642@recorder', '2026-12-31 23:31:01.687269+00', '2026-12-31 23:31:01.714787+00', '2026-12-31 23:31:31.714787+00', NULL, NULL, NULL, NULL, true, false);
INSERT INTO interlock.attempts VALUES ('f7cd865392b84aa190ff5499de3d0616', 'newer-team/1-cd7934a4f250', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:31:01.952427+00', '2026-12-31 23:31:01.965411+00', '2026-12-31 23:36:01.965411+00', '2026-12-31 23:31:01.990016+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('05a67d98b62f4d40b8a106ddd879123d', 'newer-team/1-765cfe3f71ab', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:31:01.977433+00', '2026-12-31 23:31:01.980823+00', '2026-12-31 23:36:01.980823+00', '2026-12-31 23:31:02.008603+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.attempts VALUES ('d823bc60e1704a9abb14399e85629937', 'newer-team/1-cd7934a4f250', '5ead49ea03f0df0156d5f11d93940608f736567e7309cab67fd4c7daa5d41bf4', 1, 0, 'send', 'target:send', '6642@recorder', '2026-12-31 23:31:02.065282+00', '2026-12-31 23:31:02.106307+00', '2026-12-31 23:31:32.106307+00', '2026-12-31 23:31:02.15662+00', '2036-12-28 23:31:02.15662+00', 'pending', '{"message": "accepted as slow-5", "poll_every": null}', true, false);
INSERT INTO interlock.attempts VALUES ('3eb616d8091e4b15baf5e9c6864d8a35', 'newer-team/1-765cfe3f71ab', 'f38a1740ace508c738c6e86f9ae822e5e4694e3d38bd887c6a5d738d2389858f', 1, 0, 'send', 'target:send', '6642@recorder', '2026-12-31 23:31:02.113497+00', '2026-12-31 23:31:02.144154+00', '2026-12-31 23:31:32.144154+00', '2026-12-31 23:31:02.19044+00', '2036-12-28 23:31:02.19044+00', 'pending', '{"message": "accepted as slow-4", "poll_every": null}', true, false);
INSERT INTO interlock.attempts VALUES ('97df7ab56f494986a8cf7e80e1f5c02d', 'newer-hold', 'model:1', 1, 0, NULL, 'model:function:scripted', '6642@recorder', '2026-12-31 23:31:05.000557+00', '2026-12-31 23:31:05.011119+00', '2026-12-31 23:36:05.011119+00', '2026-12-31 23:31:05.020552+00', NULL, 'ok', NULL, true, false);
INSERT INTO interlock.breakers VALUES ('target:pay', 'interlock', 'payer', '["exhausted 9a17514f5f62a98da484f435d09a16cdba8ced35829f8bc8c6bc3d1661b87aba"]', '2026-12-31 23:30:52.662415+00', NULL, NULL, NULL, NULL, NULL, '');
INSERT INTO interlock.breakers VALUES ('target:wire', 'interlock', 'payer', '["unknown ef9cd6e2ee0e977c159bbb0c9184d8c713f164ff0a3ea6a174ab037a0a24e0ec"]', '2026-12-31 23:30:53.042411+00', NULL, NULL, NULL, NULL, NULL, '');
INSERT INTO interlock.calls VALUES ('newer-team', 1, 0, 'sender', '"{\"input\": \"slow-4\"}"', 'call_1_0', '{"input":"slow-4"}', '6930dbdf4df2c91d3813855625c08bf4e306a3aed0bd2ac77acc83808ca17f09', 'de968cf715e7e5c8542c99598accfdafc60ba5d1eca2c143122aba12a1764b57', 'be2d3faed425f71aa31329f1f85a3d06598f8b9c338955f930ac63be9a941757', 'write', NULL, NULL, NULL, NULL, false, false, false, true, '2026-12-31 23:31:01.572485+00');
INSERT INTO interlock.calls VALUES ('completed', 1, 0, 'pay', '"{\"order_id\": \"small-1\"}"', 'call_1_0', '{"order_id":"small-1"}', '760c8fd7d80e05d011f73eeb9cce069d3385303ddbbc5532c4b1a6ab057ea653', 'be32aab8b290168531b8ca0c8f888fe8b0389f6928967204e09dca22f83c82b3', '6808b68982737342cdbdc9a769fda03693a9abb1f3ef592e9e00589d5e62fa9f', 'idempotent', NULL, '{"number":1}', '2026-12-31 23:30:52.184804+00', NULL, false, true, true, false, '2026-12-31 23:30:52.053772+00');
INSERT INTO interlock.calls VALUES ('completed', 2, 0, 'final_result', '"Paid."', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, true, false, '2026-12-31 23:30:52.278924+00');
INSERT INTO interlock.calls VALUES ('awaiting-input', 1, 0, 'final_result', '"Hello."', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, true, false, '2026-12-31 23:30:52.441075+00');
INSERT INTO interlock.calls VALUES ('exhausted', 1, 0, 'pay', '"{\"order_id\": \"small-2\"}"', 'call_1_0', '{"order_id":"small-2"}', '57751d5ec37d49769163fa44dccf8ad6a9bea61d03b0f0b0656bef6c58a87975', '9a17514f5f62a98da484f435d09a16cdba8ced35829f8bc8c6bc3d1661b87aba', 'd6947087617e938ecaf8e83aa33b3c03742ca2ceda2de4b04ce6d6e6e655f26a', 'idempotent', NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:30:52.574334+00');
INSERT INTO interlock.calls VALUES ('unknown', 1, 0, 'wire', '"{\"order_id\": \"small-3\"}"', 'call_1_0', '{"order_id":"small-3"}', 'de1f13283673e81007b9121f48b21f19408561b5c2026f16bc65422333746d3a', 'ef9cd6e2ee0e977c159bbb0c9184d8c713f164ff0a3ea6a174ab037a0a24e0ec', 'c354cf492a3105b2d7d6139e88398ac4e49d498a135628db0393b32bbe870e2a', 'write', NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:30:52.914267+00');
INSERT INTO interlock.calls VALUES ('awaiting-approval', 1, 0, 'pay', '"{\"order_id\": \"large-1\"}"', 'call_1_0', '{"order_id":"large-1"}', '74221eccad53f9741e55f4cf9c0c72fe2411a67cd45f7ace9eb6841492d33b93', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:30:53.185544+00');
INSERT INTO interlock.calls VALUES ('awaiting-a-child', 1, 0, 'payer', '"{\"input\": \"pay large-2\"}"', 'call_1_0', '{"input":"pay large-2"}', '1746d4826620da0035fda66f5d7ad5e29488109d8941b41370c2f86a33da29cf', '2ae91dca7c52f67f632f06febfdb16bf138d1ec518ca3d331e92877d8b608728', '81ad4fc50bb693f216f48ab7525e96fd921d405960be33e7fddde73df3f0f753', 'write', NULL, NULL, NULL, NULL, false, false, false, true, '2026-12-31 23:30:53.369315+00');
INSERT INTO interlock.calls VALUES ('awaiting-a-child/1-6e6b771516e3', 1, 0, 'pay', '"{\"order_id\": \"large-2\"}"', 'call_1_0', '{"order_id":"large-2"}', 'ac48cd830b13a5fbd07b907594732176ade691e3e7dfff0fcb67bb91d2ae8e2a', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:30:53.646253+00');
INSERT INTO interlock.calls VALUES ('newer-team', 1, 1, 'sender', '"{\"input\": \"slow-5\"}"', 'call_1_1', '{"input":"slow-5"}', '8af26e2002148cb08a3538321bd845d92e06f1734c74f63b8a829669ab991e60', '8b5aaf6e13b700b6747e34eb61cdcde5b0e07c8554ee19ebb2d7ae9e355d89d7', '628bc1e0a239b1057e00218f47519f0ae260bc1d28afa457a773710f1f9845d1', 'write', NULL, NULL, NULL, NULL, false, false, false, true, '2026-12-31 23:31:01.572485+00');
INSERT INTO interlock.calls VALUES ('newer-dry', 1, 0, 'send', '"{\"order_id\": \"large-0\"}"', 'call_1_0', '{"order_id":"large-0"}', '295c86821530a0e7531d2f4f265775f255c90c38391c1b13d41b8b82013d494d', 'cf65124a2ed77e83be5bb6758cfba477204094ce58f089ac68ac7ef9756fe4cd', 'b8efa4bb41b7bd2567370ef01b9b912da5548fa56ad4fec4807ca82e1ed6da14', 'simulated', NULL, '{"number":0}', '2026-12-31 23:30:59.252273+00', NULL, false, true, true, false, '2026-12-31 23:30:59.15636+00');
INSERT INTO interlock.calls VALUES ('newer-dry', 2, 0, 'final_result', '"Sent."', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, true, false, '2026-12-31 23:30:59.28891+00');
INSERT INTO interlock.calls VALUES ('newer-pause', 1, 0, 'send', '"{\"order_id\": \"paused-1\"}"', 'call_1_0', '{"order_id":"paused-1"}', '30a92f9fff622369793a2a31e596c1f97093cf52af633b61e85c00c9f47f6c27', '0d2b8e56755d64f8bf6df8732f87562726ca1a597a4a9bd362cce29e9b436cc9', 'ec172cfbcbdf7e90fe6b89372d8a982b2a0519180ac7c06c031c4a165790f1f7', 'idempotent', NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:30:59.497475+00');
INSERT INTO interlock.calls VALUES ('newer-result', 1, 0, 'send', '"{\"order_id\": \"slow-1\"}"', 'call_1_0', '{"order_id":"slow-1"}', '5ddd6b1a41fe1919708be7a749a717cd895911475c139b9650d2b1733d6f20af', '2399102ad26110675dbaa0ebac8d9f93cbc8528f6496d669e58cc0e8eec1f875', '25f3bcaa60c14ae3b3efc7dad3895ee7a206ce99dfc858f843f61e87fe1d96b0', 'idempotent', NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:30:59.655735+00');
INSERT INTO interlock.calls VALUES ('newer-write', 1, 0, 'send', '"{\"order_id\": \"slow-1\"}"', 'call_1_0', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:30:59.814822+00');
INSERT INTO interlock.calls VALUES ('newer-authorization', 1, 0, 'send', '"{\"order_id\": \"plain-1\"}"', 'call_1_0', '{"order_id":"plain-1"}', 'b77e5b510062b066cc9d32d19bbf9ec56ebe9806a7cf4fcd1995dd8091703c52', '3c1a5e44ccf07d4fcb3c5cd03c1a8936f5e1de3d31086ab8d7886c6f3cf220ce', '850f85d7c0f22f1255de37b09feb6521665ec8ed96b74dc85f278c4a856a6f20', 'idempotent', NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:30:59.94982+00');
INSERT INTO interlock.calls VALUES ('newer-confirmation', 1, 0, 'send', '"{\"order_id\": \"unsure-1\"}"', 'call_1_0', '{"order_id":"unsure-1"}', '3bd0745cf7d82e312315d9e47b7070c0002edc992b0616c599a0e75152474215', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:31:00.201788+00');
INSERT INTO interlock.calls VALUES ('newer-votes', 1, 0, 'send', '"{\"order_id\": \"large-3\"}"', 'call_1_0', '{"order_id":"large-3"}', '09c1c3c9cbd77bff3185e60195f23c7c497312200f385548e428a23ff2d8b14a', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:31:00.412418+00');
INSERT INTO interlock.calls VALUES ('newer-cancelled', 1, 0, 'send', '"{\"order_id\": \"slow-2\"}"', 'call_1_0', '{"order_id":"slow-2"}', 'd521ddabdabb605f60cdb5d911bf0738835c0ff48117e459b1775a6db0850c55', '25797bca8970aab2878955412f2593c5fd565abac63642baea5392bfb2cf0049', '51e117b9e87b78784378a46708b84df7fe02645a53291d4a9d1d70ede8a5bef0', 'idempotent', NULL, NULL, NULL, NULL, false, false, true, false, '2026-12-31 23:31:00.757935+00');
INSERT INTO interlock.calls VALUES ('newer-variant', 1, 0, 'final_result', '"Hello."', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, true, false, '2026-12-31 23:31:01.717538+00');
INSERT INTO interlock.calls VALUES ('newer-team/1-cd7934a4f250', 1, 0, 'send', '"{\"order_id\": \"slow-5\"}"', 'call_1_0', '{"order_id":"slow-5"}', '666b77beff6d4b7f03cdd9862483bd4288bde968055741035969c88277b234db', '5ead49ea03f0df0156d5f11d93940608f736567e7309cab67fd4c7daa5d41bf4', 'a04c0478b7c568d7f261e11374db4dee85f2996182c1a004cb0179e571a04517', 'idempotent', NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:31:01.990016+00');
INSERT INTO interlock.calls VALUES ('newer-team/1-765cfe3f71ab', 1, 0, 'send', '"{\"order_id\": \"slow-4\"}"', 'call_1_0', '{"order_id":"slow-4"}', 'e1c8bac8cc1d8d96df25dff3b340aeb3e0aef1ced42f0e068889773a34b4b55e', 'f38a1740ace508c738c6e86f9ae822e5e4694e3d38bd887c6a5d738d2389858f', '8b21a0712e4b3eed6e2eb0f8fd9fbf5111781b24a6632f118fca5e25f1bae913', 'idempotent', NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:31:02.008603+00');
INSERT INTO interlock.calls VALUES ('desk-bfad3901-29ca839aab542a5bf29d', 1, 0, 'send', '"{\"order_id\":\"large-4\"}"', 'desk-bfad3901-29ca839aab542a5bf29d', '{"order_id":"large-4"}', '91aadebc604ca088e38d7542796756582c1ee323834a3c11e5036b48e5046df2', NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:31:01.996429+00');
INSERT INTO interlock.calls VALUES ('newer-hold', 1, 0, 'send', '"{\"order_id\": \"held-1\"}"', 'call_1_0', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, false, false, false, false, '2026-12-31 23:31:05.020552+00');
INSERT INTO interlock.dead_letters OVERRIDING SYSTEM VALUE VALUES (1, 'exhausted', 'retries_exhausted', 'target:pay', 'pay', 1, 0, '{"call": {"tool": "pay", "effect": "idempotent", "result": null, "arguments": {"order_id": "small-2"}, "idempotency_key": "9a17514f5f62a98da484f435d09a16cdba8ced35829f8bc8c6bc3d1661b87aba", "may_have_landed": true}, "step": 1, "agent": "payer", "error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.2.0/app.py\", line 34, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.2.0/app.py\", line 29, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "model": "function:scripted", "phase": "executing", "usage": {"input_tokens": 52, "output_tokens": 5}, "budget": null, "detail": "The call to pay may or may not have been applied. The tool pay raised RemoteDisconnected. Retry the run when the cause is gone.", "worker": "6642@recorder", "attempts": [{"error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.2.0/app.py\", line 34, in pay\n    return post(order_id, {\"idempotency-key\": ctx.idempotency_key})\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.2.0/app.py\", line 29, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "ending": "transient", "number": 1, "worker": "6642@recorder", "deadline": "2026-12-31T23:31:22.612602Z", "ended_at": "2026-12-31T23:30:52.662415Z", "generation": 0, "started_at": "2026-12-31T23:30:52.612602Z"}], "trace_id": null, "principal": {"id": "", "scopes": [], "tenant": ""}, "agent_version": "ab38ea9e8bf3"}', true, NULL, '2026-12-31 23:30:52.692248+00', NULL);
INSERT INTO interlock.dead_letters OVERRIDING SYSTEM VALUE VALUES (2, 'unknown', 'outcome_unknown', 'outcome_unknown:wire', 'wire', 1, 0, '{"call": {"tool": "wire", "effect": "write", "result": null, "arguments": {"order_id": "small-3"}, "idempotency_key": "ef9cd6e2ee0e977c159bbb0c9184d8c713f164ff0a3ea6a174ab037a0a24e0ec", "may_have_landed": true}, "step": 1, "agent": "payer", "error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.2.0/app.py\", line 42, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.2.0/app.py\", line 29, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "model": "function:scripted", "phase": "executing", "usage": {"input_tokens": 52, "output_tokens": 5}, "budget": null, "detail": "The call to wire may or may not have been applied. The tool wire raised RemoteDisconnected. That does not show whether the target applied it. Check the target, then say whether the call was applied.", "worker": "6642@recorder", "attempts": [{"error": {"type": "RemoteDisconnected", "message": "Remote end closed connection without response", "traceback": "Traceback (most recent call last):\n  File \"/tests/releases/0.2.0/app.py\", line 42, in wire\n    return post(order_id, {})\n           ^^^^^^^^^^^^^^^^^^\n  File \"/tests/releases/0.2.0/app.py\", line 29, in post\n    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:\n         ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 519, in open\n    response = self._open(req, data)\n               ^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 536, in _open\n    result = self._call_chain(self.handle_open, protocol, protocol +\n             ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 496, in _call_chain\n    result = func(*args)\n             ^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1377, in http_open\n    return self.do_open(http.client.HTTPConnection, req)\n           ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n  File \"/urllib/request.py\", line 1352, in do_open\n    r = h.getresponse()\n        ^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 1386, in getresponse\n    response.begin()\n  File \"/http/client.py\", line 325, in begin\n    version, status, reason = self._read_status()\n                              ^^^^^^^^^^^^^^^^^^^\n  File \"/http/client.py\", line 294, in _read_status\n    raise RemoteDisconnected(\"Remote end closed connection without\"\nhttp.client.RemoteDisconnected: Remote end closed connection without response\n"}, "ending": "transient", "number": 1, "worker": "6642@recorder", "deadline": "2026-12-31T23:31:23.010640Z", "ended_at": "2026-12-31T23:30:53.042411Z", "generation": 0, "started_at": "2026-12-31T23:30:53.010640Z"}], "trace_id": null, "principal": {"id": "", "scopes": [], "tenant": ""}, "agent_version": "ab38ea9e8bf3"}', false, NULL, '2026-12-31 23:30:53.054074+00', NULL);
INSERT INTO interlock.dead_letters OVERRIDING SYSTEM VALUE VALUES (3, 'newer-cancelled', 'outcome_unknown', 'outcome_unknown:send', 'send', 1, 0, '{"call": {"tool": "send", "effect": "idempotent", "result": null, "arguments": {"order_id": "slow-2"}, "idempotency_key": "25797bca8970aab2878955412f2593c5fd565abac63642baea5392bfb2cf0049", "may_have_landed": true}, "step": 1, "agent": "sender", "error": {"message": "accepted as slow-2", "poll_every": null}, "model": "function:scripted", "phase": "cancelled", "usage": {"input_tokens": 51, "output_tokens": 5}, "budget": null, "detail": "The run was cancelled. A call of send is pending. Its result is recorded when it arrives.", "worker": "6642@recorder", "attempts": [{"error": {"message": "accepted as slow-2", "poll_every": null}, "ending": "pending", "number": 1, "worker": "6642@recorder", "deadline": "2026-12-31T23:31:30.869951Z", "ended_at": "2026-12-31T23:31:00.901989Z", "generation": 0, "started_at": "2026-12-31T23:31:00.869951Z"}], "trace_id": null, "principal": {"id": "u7", "scopes": [], "tenant": ""}, "agent_version": "3b19541d0431"}', false, NULL, '2026-12-31 23:31:01.04482+00', NULL);
INSERT INTO interlock.effects VALUES ('be32aab8b290168531b8ca0c8f888fe8b0389f6928967204e09dca22f83c82b3', '6808b68982737342cdbdc9a769fda03693a9abb1f3ef592e9e00589d5e62fa9f', 'completed', 1, 0, 'pay', 'idempotent', '{"order_id":"small-1"}', 'applied', '2026-12-31 23:30:52.1621+00', '2026-12-31 23:30:52.184804+00', 'afc0fa496c0a18d58631baf9663ba83c018c622881fe747a648df0a818822ec0', NULL, NULL);
INSERT INTO interlock.effects VALUES ('9a17514f5f62a98da484f435d09a16cdba8ced35829f8bc8c6bc3d1661b87aba', 'd6947087617e938ecaf8e83aa33b3c03742ca2ceda2de4b04ce6d6e6e655f26a', 'exhausted', 1, 0, 'pay', 'idempotent', '{"order_id":"small-2"}', 'unknown', '2026-12-31 23:30:52.612602+00', '2026-12-31 23:30:52.662415+00', '6e4271e9ddbaa29c53546c66176134220cccb73a2a9a15d47ccabc2ad2cf37af', NULL, NULL);
INSERT INTO interlock.effects VALUES ('ef9cd6e2ee0e977c159bbb0c9184d8c713f164ff0a3ea6a174ab037a0a24e0ec', 'c354cf492a3105b2d7d6139e88398ac4e49d498a135628db0393b32bbe870e2a', 'unknown', 1, 0, 'wire', 'write', '{"order_id":"small-3"}', 'unknown', '2026-12-31 23:30:53.01064+00', '2026-12-31 23:30:53.042411+00', '0f5be4f1296fb662444195be0d76d6bbac7904fee3898f3f0accadb9231102db', NULL, NULL);
INSERT INTO interlock.effects VALUES ('2ae91dca7c52f67f632f06febfdb16bf138d1ec518ca3d331e92877d8b608728', '81ad4fc50bb693f216f48ab7525e96fd921d405960be33e7fddde73df3f0f753', 'awaiting-a-child', 1, 0, 'payer', 'write', '{"input":"pay large-2"}', 'in_flight', '2026-12-31 23:30:53.477091+00', '2026-12-31 23:30:53.477091+00', '1a59cd18dc25b0a3cb520631e6884949c1d828bc4191a85d6d0bc17a233f6435', NULL, NULL);
INSERT INTO interlock.effects VALUES ('2399102ad26110675dbaa0ebac8d9f93cbc8528f6496d669e58cc0e8eec1f875', '25f3bcaa60c14ae3b3efc7dad3895ee7a206ce99dfc858f843f61e87fe1d96b0', 'newer-result', 1, 0, 'send', 'idempotent', '{"order_id":"slow-1"}', 'in_flight', '2026-12-31 23:30:59.699268+00', '2026-12-31 23:30:59.716424+00', '60ffcac9e855948fdd6d411eddf241d1a57daff889ea942046c74a99eff7f467', NULL, NULL);
INSERT INTO interlock.effects VALUES ('25797bca8970aab2878955412f2593c5fd565abac63642baea5392bfb2cf0049', '51e117b9e87b78784378a46708b84df7fe02645a53291d4a9d1d70ede8a5bef0', 'newer-cancelled', 1, 0, 'send', 'idempotent', '{"order_id":"slow-2"}', 'unknown', '2026-12-31 23:31:00.869951+00', '2026-12-31 23:31:01.04482+00', '3e76bc044ae47c269bd20cac30b6bc78d654e6feb98156296fc551434b55d87e', NULL, NULL);
INSERT INTO interlock.effects VALUES ('de968cf715e7e5c8542c99598accfdafc60ba5d1eca2c143122aba12a1764b57', 'be2d3faed425f71aa31329f1f85a3d06598f8b9c338955f930ac63be9a941757', 'newer-team', 1, 0, 'sender', 'write', '{"input":"slow-4"}', 'in_flight', '2026-12-31 23:31:01.714787+00', '2026-12-31 23:31:01.714787+00', '011b58789f1a8f7cedd2dd64a38a44169dfce4e103c0c404db35cec3015e0764', NULL, NULL);
INSERT INTO interlock.effects VALUES ('8b5aaf6e13b700b6747e34eb61cdcde5b0e07c8554ee19ebb2d7ae9e355d89d7', '628bc1e0a239b1057e00218f47519f0ae260bc1d28afa457a773710f1f9845d1', 'newer-team', 1, 1, 'sender', 'write', '{"input":"slow-5"}', 'in_flight', '2026-12-31 23:31:01.714787+00', '2026-12-31 23:31:01.714787+00', 'a759572b551118d7d9b448d7c8b591c029901dbd71ff8c022a12ea4df50098a2', NULL, NULL);
INSERT INTO interlock.effects VALUES ('5ead49ea03f0df0156d5f11d93940608f736567e7309cab67fd4c7daa5d41bf4', 'a04c0478b7c568d7f261e11374db4dee85f2996182c1a004cb0179e571a04517', 'newer-team/1-cd7934a4f250', 1, 0, 'send', 'idempotent', '{"order_id":"slow-5"}', 'in_flight', '2026-12-31 23:31:02.106307+00', '2026-12-31 23:31:02.15662+00', '35ea9b9ad3333899d8f2266b420f94d1c4872349d37132fd4f7412de2b1e2196', NULL, NULL);
INSERT INTO interlock.effects VALUES ('f38a1740ace508c738c6e86f9ae822e5e4694e3d38bd887c6a5d738d2389858f', '8b21a0712e4b3eed6e2eb0f8fd9fbf5111781b24a6632f118fca5e25f1bae913', 'newer-team/1-765cfe3f71ab', 1, 0, 'send', 'idempotent', '{"order_id":"slow-4"}', 'in_flight', '2026-12-31 23:31:02.144154+00', '2026-12-31 23:31:02.19044+00', 'db3080d3ab21047820fd397b151c3be743154178a4f20f4355bbfe592c810992', NULL, NULL);
INSERT INTO interlock.files VALUES ('74bb54faa1e3bd1cb3eea17f0d8f2d5e8a5bb912a9ee6734aff3ba86811fd187', '\x53656e742e');
INSERT INTO interlock.gateway_calls VALUES ('desk-bfad3901-29ca839aab542a5bf29d', 'b8b80131ca4868d3639b4da93fe5b2e833a7b13253457a84b4a39089b4465dc9', 'bfad39016dfd6ac66723e3e32e8547f9ef646ed2459e6c31531c2296dcf5602a', 'desk', 'newer', '{"id": "", "scopes": [], "tenant": ""}', '80c59a2425ea2e5ab2887f8e69a551727fcc7a5177ee2189b95c98215b341df9', '7ff3547262ee450f1f05a5fc7252d2fb016b308162de6fbd1135625f4fbf50ab', 'send', NULL, true, '2026-12-31 23:31:04.838694+00', 'waiting', false, '2026-12-31 23:31:01.838694+00', '2026-12-31 23:31:01.838694+00');
INSERT INTO interlock.gateway_requests VALUES ('29ca839aab542a5bf29d1bc005f0f77e3678b7db077130045f87408a6f34af58', 'desk-bfad3901-29ca839aab542a5bf29d', false);
INSERT INTO interlock.installation VALUES ('6ec9e5ee-c327-43bb-b564-beccf999f90b', '2026-12-31 23:31:09.152421+00', '2026-12-31 23:31:09.152421+00');
INSERT INTO interlock.paused_runs VALUES ('newer-pause', 1, '2026-12-31 23:30:59.567393+00', NULL, NULL);
INSERT INTO interlock.pauses OVERRIDING SYSTEM VALUE VALUES (1, NULL, NULL, 'paused', false, 'recorder', 'A drill', '2026-12-31 23:30:58.801323+00', NULL, NULL, NULL);
INSERT INTO interlock.pending_calls OVERRIDING SYSTEM VALUE VALUES (1, '', 'send', 'slow-1', 'newer-result', 1, 0, '2399102ad26110675dbaa0ebac8d9f93cbc8528f6496d669e58cc0e8eec1f875', '2a26b7459c044891a90ebe9b1937bd0b', '[]', '[]', '2026-12-31 23:30:59.71543+00');
INSERT INTO interlock.pending_calls OVERRIDING SYSTEM VALUE VALUES (2, '', 'send', 'slow-2', 'newer-cancelled', 1, 0, '25797bca8970aab2878955412f2593c5fd565abac63642baea5392bfb2cf0049', '2de7637524a642b8ae36b2c6f553e305', '[]', '[]', '2026-12-31 23:31:00.896372+00');
INSERT INTO interlock.pending_calls OVERRIDING SYSTEM VALUE VALUES (3, '', 'send', 'slow-5', 'newer-team/1-cd7934a4f250', 1, 0, '5ead49ea03f0df0156d5f11d93940608f736567e7309cab67fd4c7daa5d41bf4', 'd823bc60e1704a9abb14399e85629937', '[]', '[]', '2026-12-31 23:31:02.148811+00');
INSERT INTO interlock.pending_calls OVERRIDING SYSTEM VALUE VALUES (4, '', 'send', 'slow-4', 'newer-team/1-765cfe3f71ab', 1, 0, 'f38a1740ace508c738c6e86f9ae822e5e4694e3d38bd887c6a5d738d2389858f', '3eb616d8091e4b15baf5e9c6864d8a35', '[]', '[]', '2026-12-31 23:31:02.187205+00');
INSERT INTO interlock.rollouts OVERRIDING SYSTEM VALUE VALUES (1, 'talker', '{"b": 100}', true, 'recorder', '', '2026-12-31 23:31:01.494476+00', '{}', NULL, '2026-12-31 23:31:01.469486+00');
INSERT INTO interlock.run_tallies VALUES ('exhausted', 'payer', 'ab38ea9e8bf3', '', 10, 57, '["0:False"]', '{"steps": 1, "tools": {"pay": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', '2026-12-31 23:30:52.692248+00', 0.8291249605696416);
INSERT INTO interlock.run_tallies VALUES ('awaiting-a-child', 'manager', '82c010ea3f7f', '', 7, 57, '["0:False"]', '{"steps": 1, "tools": {"payer": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.29808517410946944);
INSERT INTO interlock.run_tallies VALUES ('unknown', 'payer', 'ab38ea9e8bf3', '', 10, 57, '["0:False"]', '{"steps": 1, "tools": {"wire": 1}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', '2026-12-31 23:30:53.054074+00', 0.1820329476346636);
INSERT INTO interlock.run_tallies VALUES ('awaiting-input', 'chat', 'a2c5abaf2f34', '', 6, 0, '[]', '{"steps": 1, "tools": {}, "checks": 1, "tokens": 53, "denials": 0, "verified": 1}', NULL, 0.8992745985593005);
INSERT INTO interlock.run_tallies VALUES ('awaiting-a-child/1-6e6b771516e3', 'payer', 'ab38ea9e8bf3', '', 6, 57, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.4663003652619018);
INSERT INTO interlock.run_tallies VALUES ('completed', 'payer', 'ab38ea9e8bf3', '', 16, 0, '[]', '{"steps": 2, "tools": {"pay": 1}, "checks": 2, "tokens": 119, "denials": 0, "verified": 2}', '2026-12-31 23:30:52.316921+00', 0.4769663346981625);
INSERT INTO interlock.run_tallies VALUES ('awaiting-approval', 'payer', 'ab38ea9e8bf3', '', 6, 57, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 57, "denials": 0, "verified": 0}', NULL, 0.5845506687834079);
INSERT INTO interlock.run_tallies VALUES ('newer-confirmation', 'sender', '3b19541d0431', '', 6, 56, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 56, "denials": 0, "verified": 0}', NULL, 0.2864910176167168);
INSERT INTO interlock.run_tallies VALUES ('newer-cancelled/undo-f319e71840a4', 'sender', '3b19541d0431', '', 2, 0, '[]', '{"steps": 0, "tools": {}, "checks": 0, "tokens": 0, "denials": 0, "verified": 0}', NULL, 0.7693166598207521);
INSERT INTO interlock.run_tallies VALUES ('newer-authorization', 'sender', '3b19541d0431', '', 9, 56, '["0:False"]', '{"steps": 1, "tools": {"send": 1}, "checks": 0, "tokens": 56, "denials": 0, "verified": 0}', NULL, 0.9533635210124756);
INSERT INTO interlock.run_tallies VALUES ('newer-variant', 'talker', 'eae90d31a27a', '', 6, 0, '[]', '{"steps": 1, "tools": {}, "checks": 1, "tokens": 66, "denials": 0, "verified": 1}', NULL, 0.40035963546904574);
INSERT INTO interlock.run_tallies VALUES ('newer-team', 'team', 'a5e993fa3e19', '', 9, 61, '["0:False", "1:False"]', '{"steps": 1, "tools": {"sender": 2}, "checks": 0, "tokens": 61, "denials": 0, "verified": 0}', NULL, 0.9996155023564188);
INSERT INTO interlock.run_tallies VALUES ('desk-bfad3901-29ca839aab542a5bf29d', 'desk', 'd2e6d759cb09', '', 4, 0, '[]', '{"steps": 0, "tools": {}, "checks": 0, "tokens": 0, "denials": 0, "verified": 0}', NULL, 0.9971616111974289);
INSERT INTO interlock.run_tallies VALUES ('newer-team/1-765cfe3f71ab', 'sender', '3b19541d0431', '', 9, 56, '["0:False"]', '{"steps": 1, "tools": {"send": 1}, "checks": 0, "tokens": 56, "denials": 0, "verified": 0}', NULL, 0.14475087005285192);
INSERT INTO interlock.run_tallies VALUES ('newer-write', 'sender', '3b19541d0431', '', 5, 56, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 56, "denials": 0, "verified": 0}', NULL, 0.41447410583260513);
INSERT INTO interlock.run_tallies VALUES ('newer-cancelled', 'sender', '3b19541d0431', '', 13, 0, '["0:False"]', '{"steps": 1, "tools": {"send": 1}, "checks": 0, "tokens": 56, "denials": 0, "verified": 0}', '2026-12-31 23:31:01.04482+00', 0.8898630109540171);
INSERT INTO interlock.run_tallies VALUES ('newer-result', 'sender', '3b19541d0431', '', 9, 56, '["0:False"]', '{"steps": 1, "tools": {"send": 1}, "checks": 0, "tokens": 56, "denials": 0, "verified": 0}', NULL, 0.09915219052769109);
INSERT INTO interlock.run_tallies VALUES ('newer-team/1-cd7934a4f250', 'sender', '3b19541d0431', '', 9, 56, '["0:False"]', '{"steps": 1, "tools": {"send": 1}, "checks": 0, "tokens": 56, "denials": 0, "verified": 0}', NULL, 0.7970699031351844);
INSERT INTO interlock.run_tallies VALUES ('newer-votes', 'sender', '3b19541d0431', '', 7, 56, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 56, "denials": 0, "verified": 0}', NULL, 0.27927983653234434);
INSERT INTO interlock.run_tallies VALUES ('newer-pause', 'sender', '3b19541d0431', 'paused', 7, 56, '["0:False"]', '{"steps": 1, "tools": {"send": 1}, "checks": 0, "tokens": 56, "denials": 0, "verified": 0}', NULL, 0.6215738253030021);
INSERT INTO interlock.run_tallies VALUES ('newer-hold', 'sender', '3b19541d0431', '', 6, 56, '[]', '{"steps": 1, "tools": {}, "checks": 0, "tokens": 56, "denials": 0, "verified": 0}', NULL, 0.8746580045627586);
INSERT INTO interlock.sessions VALUES ('b8b80131ca4868d3639b4da93fe5b2e833a7b13253457a84b4a39089b4465dc9', 'bfad39016dfd6ac66723e3e32e8547f9ef646ed2459e6c31531c2296dcf5602a', 1, 's', 0, 0, NULL, false, 0, NULL, '{}', NULL, '2026-12-31 23:31:01.838694+00', '', '');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'payer', 'ab38ea9e8bf3', '', 'pay', 2, 0, 1, 1, 1, '\x3200000017000000');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-31 23:00:00+00', 'payer', 'ab38ea9e8bf3', '', 'pay', 2, 0, 1, 1, 1, '\x3200000017000000');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-31 23:30:00+00', 'payer', 'ab38ea9e8bf3', '', 'pay', 2, 0, 1, 1, 1, '\x3200000017000000');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-31 23:30:00+00', 'payer', 'ab38ea9e8bf3', '', 'pay', 2, 0, 1, 1, 1, '\x3200000017000000');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-31 23:30:50+00', 'payer', 'ab38ea9e8bf3', '', 'pay', 2, 0, 1, 1, 1, '\x3200000017000000');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-31 23:30:50+00', 'payer', 'ab38ea9e8bf3', '', 'pay', 2, 0, 1, 1, 1, '\x3200000017000000');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'manager', '82c010ea3f7f', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-31 23:00:00+00', 'manager', '82c010ea3f7f', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-31 23:30:00+00', 'manager', '82c010ea3f7f', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-31 23:30:00+00', 'manager', '82c010ea3f7f', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-31 23:30:50+00', 'manager', '82c010ea3f7f', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-31 23:30:50+00', 'manager', '82c010ea3f7f', '', 'payer', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'payer', 'ab38ea9e8bf3', '', 'wire', 1, 0, 0, 0, 1, '\x20000000');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-31 23:00:00+00', 'payer', 'ab38ea9e8bf3', '', 'wire', 1, 0, 0, 0, 1, '\x20000000');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-31 23:30:00+00', 'payer', 'ab38ea9e8bf3', '', 'wire', 1, 0, 0, 0, 1, '\x20000000');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-31 23:30:00+00', 'payer', 'ab38ea9e8bf3', '', 'wire', 1, 0, 0, 0, 1, '\x20000000');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-31 23:30:50+00', 'payer', 'ab38ea9e8bf3', '', 'wire', 1, 0, 0, 0, 1, '\x20000000');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-31 23:30:50+00', 'payer', 'ab38ea9e8bf3', '', 'wire', 1, 0, 0, 0, 1, '\x20000000');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'sender', '3b19541d0431', '', 'send', 5, 0, 0, 0, 1, '\x110000000c0000002e0000002000000032000000');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-31 23:00:00+00', 'sender', '3b19541d0431', '', 'send', 6, 0, 0, 0, 1, '\x110000000c0000002e0000002000000032000000');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-31 23:30:00+00', 'sender', '3b19541d0431', '', 'send', 2, 0, 0, 0, 0, '\x11000000');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-31 23:30:00+00', 'sender', '3b19541d0431', '', 'send', 3, 0, 0, 0, 0, '\x11000000');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-31 23:30:55+00', 'sender', '3b19541d0431', '', 'send', 2, 0, 0, 0, 0, '\x11000000');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-31 23:30:55+00', 'sender', '3b19541d0431', '', 'send', 3, 0, 0, 0, 0, '\x11000000');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-31 23:31:00+00', 'sender', '3b19541d0431', '', 'send', 3, 0, 0, 0, 1, '\x0c0000002e0000002000000032000000');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-31 23:31:00+00', 'sender', '3b19541d0431', '', 'send', 3, 0, 0, 0, 1, '\x0c0000002e0000002000000032000000');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-31 23:31:00+00', 'sender', '3b19541d0431', '', 'send', 3, 0, 0, 0, 1, '\x0c0000002e0000002000000032000000');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-31 23:31:00+00', 'sender', '3b19541d0431', '', 'send', 3, 0, 0, 0, 1, '\x0c0000002e0000002000000032000000');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'team', 'a5e993fa3e19', '', 'sender', 2, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (3600, true, '2026-12-31 23:00:00+00', 'team', 'a5e993fa3e19', '', 'sender', 2, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-31 23:31:00+00', 'team', 'a5e993fa3e19', '', 'sender', 2, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (60, true, '2026-12-31 23:31:00+00', 'team', 'a5e993fa3e19', '', 'sender', 2, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-31 23:31:00+00', 'team', 'a5e993fa3e19', '', 'sender', 2, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (5, true, '2026-12-31 23:31:00+00', 'team', 'a5e993fa3e19', '', 'sender', 2, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (3600, false, '2026-12-31 23:00:00+00', 'sender', '3b19541d0431', 'paused', 'send', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (60, false, '2026-12-31 23:30:00+00', 'sender', '3b19541d0431', 'paused', 'send', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.tool_tallies VALUES (5, false, '2026-12-31 23:30:55+00', 'sender', '3b19541d0431', 'paused', 'send', 1, 0, 0, 0, 0, '\x');
INSERT INTO interlock.transcript VALUES ('completed', 1, 'user', 0, NULL, '"pay small-1"');
INSERT INTO interlock.transcript VALUES ('completed', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"small-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:51.932058Z","request_timestamp":"2026-12-31T23:30:51.931806Z","duration":"PT0.000312S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('completed', 3, 'tool', 1, 0, NULL);
INSERT INTO interlock.transcript VALUES ('completed', 4, 'model', 1, NULL, '[{"parts":[{"content":"Paid.","id":null,"provider_name":null,"provider_details":null,"citations":null,"part_kind":"text"}],"usage":{"input_tokens":55,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":7,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:52.281749Z","request_timestamp":"2026-12-31T23:30:52.281524Z","duration":"PT0.000295S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-input', 1, 'user', 0, NULL, '"Hi"');
INSERT INTO interlock.transcript VALUES ('awaiting-input', 2, 'model', 0, NULL, '[{"parts":[{"content":"Hello.","id":null,"provider_name":null,"provider_details":null,"citations":null,"part_kind":"text"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":2,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:52.441686Z","request_timestamp":"2026-12-31T23:30:52.441550Z","duration":"PT0.000171S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('exhausted', 1, 'user', 0, NULL, '"pay small-2"');
INSERT INTO interlock.transcript VALUES ('exhausted', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"small-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:52.574344Z","request_timestamp":"2026-12-31T23:30:52.574127Z","duration":"PT0.000273S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('unknown', 1, 'user', 0, NULL, '"wire small-3"');
INSERT INTO interlock.transcript VALUES ('unknown', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"wire","args":{"order_id":"small-3"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:52.910320Z","request_timestamp":"2026-12-31T23:30:52.910069Z","duration":"PT0.000377S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-approval', 1, 'user', 0, NULL, '"pay large-1"');
INSERT INTO interlock.transcript VALUES ('awaiting-approval', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"large-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:53.186299Z","request_timestamp":"2026-12-31T23:30:53.186092Z","duration":"PT0.000254S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child', 1, 'user', 0, NULL, '"go"');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"payer","args":{"input":"pay large-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":6,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:53.378307Z","request_timestamp":"2026-12-31T23:30:53.378066Z","duration":"PT0.000314S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child/1-6e6b771516e3', 1, 'feedback', 0, NULL, '"pay large-2"');
INSERT INTO interlock.transcript VALUES ('awaiting-a-child/1-6e6b771516e3', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"pay","args":{"order_id":"large-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":52,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:53.645443Z","request_timestamp":"2026-12-31T23:30:53.644995Z","duration":"PT0.000526S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-dry', 1, 'user', 0, NULL, '"large-0"');
INSERT INTO interlock.transcript VALUES ('newer-dry', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"send","args":{"order_id":"large-0"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:59.156466Z","request_timestamp":"2026-12-31T23:30:59.156219Z","duration":"PT0.000301S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-dry', 3, 'tool', 1, 0, NULL);
INSERT INTO interlock.transcript VALUES ('newer-dry', 4, 'model', 1, NULL, '[{"parts":[{"content":"Sent.","id":null,"provider_name":null,"provider_details":null,"citations":null,"part_kind":"text"}],"usage":{"input_tokens":54,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":7,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:59.289553Z","request_timestamp":"2026-12-31T23:30:59.289344Z","duration":"PT0.000267S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-pause', 1, 'user', 0, NULL, '"paused-1"');
INSERT INTO interlock.transcript VALUES ('newer-pause', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"send","args":{"order_id":"paused-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:59.497460Z","request_timestamp":"2026-12-31T23:30:59.497146Z","duration":"PT0.000377S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-result', 1, 'user', 0, NULL, '"slow-1"');
INSERT INTO interlock.transcript VALUES ('newer-result', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"send","args":{"order_id":"slow-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:59.655830Z","request_timestamp":"2026-12-31T23:30:59.655673Z","duration":"PT0.000193S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-write', 1, 'user', 0, NULL, '"slow-1"');
INSERT INTO interlock.transcript VALUES ('newer-write', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"send","args":{"order_id":"slow-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:59.815573Z","request_timestamp":"2026-12-31T23:30:59.815345Z","duration":"PT0.000277S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-authorization', 1, 'user', 0, NULL, '"plain-1"');
INSERT INTO interlock.transcript VALUES ('newer-authorization', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"send","args":{"order_id":"plain-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:30:59.949485Z","request_timestamp":"2026-12-31T23:30:59.949214Z","duration":"PT0.000335S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-confirmation', 1, 'user', 0, NULL, '"unsure-1"');
INSERT INTO interlock.transcript VALUES ('newer-cancelled', 1, 'user', 0, NULL, '"slow-2"');
INSERT INTO interlock.transcript VALUES ('newer-team', 1, 'user', 0, NULL, '"go"');
INSERT INTO interlock.transcript VALUES ('newer-confirmation', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"send","args":{"order_id":"unsure-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:31:00.206106Z","request_timestamp":"2026-12-31T23:31:00.205910Z","duration":"PT0.000237S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-votes', 1, 'user', 0, NULL, '"large-3"');
INSERT INTO interlock.transcript VALUES ('newer-cancelled', 3, 'tool', 1, 0, '{"tool":"send","id":"call_1_0","content":{"status":"unknown","message":"The run was stopped."}}');
INSERT INTO interlock.transcript VALUES ('newer-votes', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"send","args":{"order_id":"large-3"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:31:00.407628Z","request_timestamp":"2026-12-31T23:31:00.407387Z","duration":"PT0.000294S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-cancelled', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"send","args":{"order_id":"slow-2"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:31:00.749881Z","request_timestamp":"2026-12-31T23:31:00.749591Z","duration":"PT0.000352S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-team', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"sender","args":{"input":"slow-4"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"},{"tool_name":"sender","args":{"input":"slow-5"},"tool_call_id":"call_1_1","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":10,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:31:01.572529Z","request_timestamp":"2026-12-31T23:31:01.572299Z","duration":"PT0.000288S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-variant', 1, 'user', 0, NULL, '["Hi",{"interlock_attachment":"74bb54faa1e3bd1cb3eea17f0d8f2d5e8a5bb912a9ee6734aff3ba86811fd187","media_type":"text/plain","name":"","size":5}]');
INSERT INTO interlock.transcript VALUES ('newer-team/1-765cfe3f71ab', 1, 'feedback', 0, NULL, '"slow-4"');
INSERT INTO interlock.transcript VALUES ('newer-team/1-cd7934a4f250', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"send","args":{"order_id":"slow-5"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:31:01.993037Z","request_timestamp":"2026-12-31T23:31:01.992481Z","duration":"PT0.000642S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-variant', 2, 'model', 0, NULL, '[{"parts":[{"content":"Hello.","id":null,"provider_name":null,"provider_details":null,"citations":null,"part_kind":"text"}],"usage":{"input_tokens":64,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":2,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:31:01.721757Z","request_timestamp":"2026-12-31T23:31:01.721597Z","duration":"PT0.000195S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-team/1-cd7934a4f250', 1, 'feedback', 0, NULL, '"slow-5"');
INSERT INTO interlock.transcript VALUES ('newer-team/1-765cfe3f71ab', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"send","args":{"order_id":"slow-4"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:31:02.009597Z","request_timestamp":"2026-12-31T23:31:02.009194Z","duration":"PT0.000475S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.transcript VALUES ('newer-hold', 1, 'user', 0, NULL, '"held-1"');
INSERT INTO interlock.transcript VALUES ('newer-hold', 2, 'model', 0, NULL, '[{"parts":[{"tool_name":"send","args":{"order_id":"held-1"},"tool_call_id":"call_1_0","tool_kind":null,"ui_visibility":null,"id":null,"provider_name":null,"provider_details":null,"part_kind":"tool-call"}],"usage":{"input_tokens":51,"cache_write_tokens":0,"cache_write_1h_tokens":0,"cache_read_tokens":0,"output_tokens":5,"output_reasoning_tokens":0,"input_audio_tokens":0,"cache_audio_read_tokens":0,"output_audio_tokens":0,"audio_seconds":0.0,"details":{},"cost":null},"model_name":"scripted","model_id":null,"timestamp":"2026-12-31T23:31:05.021872Z","request_timestamp":"2026-12-31T23:31:05.021669Z","duration":"PT0.000249S","kind":"response","provider_name":null,"provider_url":null,"pricing_provider":null,"canonical_system":null,"provider_details":null,"provider_response_id":null,"finish_reason":null,"run_id":null,"conversation_id":null,"metadata":null,"workspace_ref":null,"history_digest":null,"failed_attempts":null,"state":"complete"}]');
INSERT INTO interlock.undos VALUES ('newer-cancelled/undo-f319e71840a4', 'newer-cancelled', 1, true, '2026-12-31 23:31:00.994401+00');
INSERT INTO interlock.uploads VALUES ('74bb54faa1e3bd1cb3eea17f0d8f2d5e8a5bb912a9ee6734aff3ba86811fd187', '', 'u7', '2026-12-31 23:31:01.505963+00');
INSERT INTO interlock.workflow_events VALUES ('2a30a30f01fc402795118da4e8a2fa86', 'completed', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay small-1", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 8, false, '2026-12-31 23:30:51.846186+00', 'f471a997c9b1402599c8b89605a1a039a674723e457d94f05e4f839b950e0a51', 732);
INSERT INTO interlock.workflow_events VALUES ('6e89b57c49d74e3bbd8b3c791d4a0316', 'completed', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "ab38ea9e8bf3", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:51.893975+00', '7e7377344f0727dc6aa2c6f1bf0954bc674e61a6242ffe3d45066e98178f2ba8', 733);
INSERT INTO interlock.workflow_events VALUES ('2d0ddb14d7b54f9697f8a4e49ba18c36', 'completed', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"small-1\"}"}], "attempt": 1, "outcome": "ok", "version": "ab38ea9e8bf3", "input_tokens": 52, "output_tokens": 5}', 160, false, '2026-12-31 23:30:52.053772+00', '981164021d3c4546e04f8e51b01eac15a588370e8b102cf8636beb27c600ac4e', 734);
INSERT INTO interlock.workflow_events VALUES ('a7f0225fbb4342bd9e94d9c94f8c2f41', 'completed', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 208, false, '2026-12-31 23:30:52.053772+00', '0112350c28bed5efd17419eca82061233df381f17c70c65b4cb60eb8ebb86e1a', 734);
INSERT INTO interlock.workflow_events VALUES ('b3b77d34def54863ab91fc2d282549df', 'completed', 5, 1, 'verdict', 'pay', '{"order_id": "small-1"}', '{"seen": 2, "slot": 0, "rules": ["(schema)", "large"], "release": null, "verdict": "allow", "version": "ab38ea9e8bf3"}', NULL, false, '2026-12-31 23:30:52.121674+00', '253d11529e3c56f3fbe717ec5dbec70f6a4eea1b9a46867e6943a5cc4d1e93a0', 735);
INSERT INTO interlock.workflow_events VALUES ('de45c9dd9f0a400995f38c2c796842ff', 'completed', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"blind": true, "slots": [0], "tools": ["pay"], "writes": true, "timeout": 30.0}, "phase": "executing", "position": 3}}', 68, false, '2026-12-31 23:30:52.121674+00', 'cfa3a52cd3d9206af8c8218085777f1d873b4966f99bc6a6a00d6c1b260131bf', 735);
INSERT INTO interlock.workflow_events VALUES ('2ab7c77a5fb0431ea7214a5621b83879', 'completed', 7, 1, 'tool_attempt', 'pay', '{"order_id": "small-1"}', '{"effect": "idempotent", "worker": "6642@recorder", "attempt": 1, "version": "ab38ea9e8bf3", "idempotency_key": "be32aab8b290168531b8ca0c8f888fe8b0389f6928967204e09dca22f83c82b3"}', NULL, false, '2026-12-31 23:30:52.1621+00', '40384bf82d4394a110f9e7ec9eb39ee634d08e07a1dd9bf4fb81e698b34f8562', 736);
INSERT INTO interlock.workflow_events VALUES ('a6eedeed696a49c18e315cdfeccd3268', 'completed', 8, 1, 'tool_result', 'pay', NULL, '{"result": {"number": 1}, "attempt": 1, "outcome": "ok"}', 23, false, '2026-12-31 23:30:52.184804+00', '473fa989a40e6df301fdb121c20ba4271f017615f02cea48abd6538463c7043d', 737);
INSERT INTO interlock.workflow_events VALUES ('06807cbfc67447c39fabca4c377cf892', 'completed', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "returned"}', '{"to": "validating", "delta": {"batch": null, "phase": "validating", "position": 4}}', 63, false, '2026-12-31 23:30:52.184804+00', 'e8be05a694cc0fb4c9d4477cce998cf4caa180f7039c02f5b4b872576a604172', 737);
INSERT INTO interlock.workflow_events VALUES ('3f64bc1d11224802858d4b14dcc9132d', 'completed', 10, 1, 'verification', 'pay', '{"order_id": "small-1"}', '{"number": 1}', 0, true, '2026-12-31 23:30:52.184804+00', '3284b9f47e662b0252659ed9bb990c34f4922719a221df22d54feb3a28032247', 737);
INSERT INTO interlock.workflow_events VALUES ('ccd9753024504dddb7df5fa337fc672e', 'completed', 11, 1, 'transition', NULL, '{"from": "validating", "changed": 1, "trigger": "verified"}', '{"to": "reasoning", "delta": {"calls": null, "phase": "reasoning", "position": 5}}', 0, false, '2026-12-31 23:30:52.184804+00', '297a5b3403e337bf670dffe8665aad5ca866d931c3f1c6f1fe39cd64ed8f2993', 737);
INSERT INTO interlock.workflow_events VALUES ('605a66047bd049d7bdd104f03fcbe8e9', 'completed', 12, 2, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "ab38ea9e8bf3", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:52.267574+00', 'e749dfd780f85e00f2fa43569c72ca2587f86d9f607325cb17b72665fcd88700', 738);
INSERT INTO interlock.workflow_events VALUES ('e4f813cb1ac240c19e82ee71a6264a2f', 'completed', 13, 2, 'model_reply', NULL, NULL, '{"cost": null, "text": "Paid.", "attempt": 1, "outcome": "ok", "version": "ab38ea9e8bf3", "input_tokens": 55, "output_tokens": 7}', 11, false, '2026-12-31 23:30:52.278924+00', '3f1fdffad141dd5e5d697aee16d17d8a2f44887ec137f4299167d9971069fa8a', 739);
INSERT INTO interlock.workflow_events VALUES ('633dfc0be2c74aca9c88d09961b45adf', 'completed', 14, 2, 'transition', NULL, '{"from": "reasoning", "trigger": "answered"}', '{"to": "validating", "delta": {"step": 2, "calls": ["final_result"], "phase": "validating", "position": 6, "turn_steps": 2, "input_tokens": 107, "output_tokens": 12}}', 94, false, '2026-12-31 23:30:52.278924+00', '7cef65ce41b2c0fc84eedc7f1797d0c3546b7b637cac65a6b9f4e5c6cb4594b8', 739);
INSERT INTO interlock.workflow_events VALUES ('575d572baf7f46a6b8cb0c9051d9af7b', 'completed', 15, 2, 'verification', NULL, NULL, '"Paid."', NULL, true, '2026-12-31 23:30:52.316921+00', 'ad2b4064864a1f4d03f29b80bc25c66fe141b074e36dddd6d2358036bbe542d9', 740);
INSERT INTO interlock.workflow_events VALUES ('e44aed1ccc084d03aa2f671c05a8b3e1', 'completed', 16, 2, 'transition', NULL, '{"from": "validating", "trigger": "finished"}', '{"to": "completed", "delta": {"calls": null, "phase": "completed", "position": 7}}', 38, false, '2026-12-31 23:30:52.316921+00', 'a50a1282054959f8a0661f996774242ee84752e7d4350b41a08e52d5cb7d0380', 740);
INSERT INTO interlock.workflow_events VALUES ('ffa54af931f2429ca9e933b621005282', 'awaiting-input', 1, 0, 'transition', NULL, '{"from": "pending", "input": "Hi", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "chat", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "conversational": true, "model_attempts": 5}, "position": 1}}', 2, false, '2026-12-31 23:30:52.420251+00', '2008b273f480a3d3665f11ea61524a9bfaa306751e6c5cd09cb4a471eee8cf31', 742);
INSERT INTO interlock.workflow_events VALUES ('6201ca6365c24f6f9f7548a0953612cc', 'awaiting-input', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "a2c5abaf2f34", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:52.434456+00', '6716694e1ca3a9056cd8ebd6f50f4f1cdfb81526cf738115c217b5f63ed1f436', 743);
INSERT INTO interlock.workflow_events VALUES ('b2013353aa2e4ceb81f19a4a99748999', 'awaiting-input', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "text": "Hello.", "attempt": 1, "outcome": "ok", "version": "a2c5abaf2f34", "input_tokens": 51, "output_tokens": 2}', 7, false, '2026-12-31 23:30:52.441075+00', 'd2fc310c568d69e5184c6dd70040129d946cc5784ecac89b219f24ced9ddf9fb', 744);
INSERT INTO interlock.workflow_events VALUES ('466915efa9c041fdaf0fc24f53f341f7', 'awaiting-input', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "answered"}', '{"to": "validating", "delta": {"step": 1, "calls": ["final_result"], "phase": "validating", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 2}}', 21, false, '2026-12-31 23:30:52.441075+00', 'd87f2fa2de0743c3af2e0ee2df1ae283c108ccc8c8c3eeee45dfbec0d2b821f4', 744);
INSERT INTO interlock.workflow_events VALUES ('20e46f00a50a4ceab1dd64a75ba5c42d', 'awaiting-input', 5, 1, 'verification', NULL, NULL, '"Hello."', NULL, true, '2026-12-31 23:30:52.458771+00', '3c528a16dcce1aa5b11713dc9d9a278921dd70f995a3beb35f321748d6a9b803', 745);
INSERT INTO interlock.workflow_events VALUES ('348bbf4afd5547e5bbeb0252c8c0151a', 'awaiting-input', 6, 1, 'transition', NULL, '{"from": "validating", "trigger": "replied"}', '{"to": "awaiting_input", "delta": {"calls": null, "phase": "awaiting_input", "position": 3}}', 18, false, '2026-12-31 23:30:52.458771+00', '4fb390a32cf412ed3c6dd85a39128fb2380702fa11d5ecdd1c7b010ea808e868', 745);
INSERT INTO interlock.workflow_events VALUES ('ed24c1d3ff6a453cb9132b3e43e0add3', 'exhausted', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay small-2", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 2, false, '2026-12-31 23:30:52.545988+00', '54e51d36518b3c289991f77785603224ba7867a180badcb4e45836176c09ffc9', 747);
INSERT INTO interlock.workflow_events VALUES ('68002111cd46481ea0b0990471499820', 'exhausted', 8, 1, 'tool_error', 'pay', NULL, '{"type": "RemoteDisconnected", "attempt": 1, "message": "Remote end closed connection without response", "outcome": "transient"}', 50, false, '2026-12-31 23:30:52.662415+00', 'fd957fdc1c67c14294c8e6916fc089fe2783d20357755215a9487fdbd8ceaf9e', 753);
INSERT INTO interlock.workflow_events VALUES ('684a7760f6a7408c8a4b9a36ea3b8dd3', 'unknown', 1, 0, 'transition', NULL, '{"from": "pending", "input": "wire small-3", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 11, false, '2026-12-31 23:30:52.849489+00', '6c38e035552cefec8adeaf1c589521500563b54795b882b40f52ce4151854324', 757);
INSERT INTO interlock.workflow_events VALUES ('96a3ca85182648158129eab2e8360b60', 'unknown', 5, 1, 'verdict', 'wire', '{"order_id": "small-3"}', '{"seen": 2, "slot": 0, "rules": ["(schema)"], "release": null, "verdict": "allow", "version": "ab38ea9e8bf3"}', NULL, false, '2026-12-31 23:30:52.98101+00', 'd26bd37b594eb437d39d0b76b40093580148e9fbf73ff8fadabc52b91136eded', 760);
INSERT INTO interlock.workflow_events VALUES ('28fce94e205b47f4bafd464db81299d8', 'unknown', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"blind": true, "slots": [0], "tools": ["wire"], "writes": true, "timeout": 30.0, "attempts": 5}, "phase": "executing", "position": 3}}', 67, false, '2026-12-31 23:30:52.98101+00', 'ee0393b4e5296b99f55db8954ac35f1e0280af9b5f9e98bc16cd78a62a9f614b', 760);
INSERT INTO interlock.workflow_events VALUES ('b518a9919e2f425a940675a0cc3f3a3e', 'unknown', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "parked"}', '{"to": "dead_lettered", "delta": {"left": "executing", "batch": null, "phase": "dead_lettered", "reason": "outcome_unknown", "position": 4}}', 73, false, '2026-12-31 23:30:53.054074+00', '7ad19a93b2c1f8e608056391d5eadf22f8de51af1f9ccb8203dc1a6c076745a0', 765);
INSERT INTO interlock.workflow_events VALUES ('0cb1e3aba5bd439eaa22e2a2e221c984', 'unknown', 10, 1, 'dead_letter', 'wire', NULL, '{"detail": "The call to wire may or may not have been applied. The tool wire raised RemoteDisconnected. That does not show whether the target applied it. Check the target, then say whether the call was applied.", "reason": "outcome_unknown"}', NULL, false, '2026-12-31 23:30:53.054074+00', '20f7e244f0598f3023ced1592660006a0b7761a97552d2d6fc2efdb949c909c1', 765);
INSERT INTO interlock.workflow_events VALUES ('5dd8d8fe16cb49e48cd49d592c27471f', 'awaiting-approval', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay large-1", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 8, false, '2026-12-31 23:30:53.147925+00', '816cfb65b61c32bb9c72b36fe0962bbb2b8af95a0d6bafd13ccb06b0bd0abe77', 767);
INSERT INTO interlock.workflow_events VALUES ('bfd7a188e8314d758af771eb7e15f39b', 'awaiting-a-child', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "82c010ea3f7f", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:53.358039+00', 'ea41338bb23d1bb15f7f1276b51564a7da10301d4b6e6378215cd831f2360d0b', 773);
INSERT INTO interlock.workflow_events VALUES ('fa43b46b8e9e4689868c84bd816a92d8', 'awaiting-a-child', 7, 1, 'tool_attempt', 'payer', '{"input": "pay large-2"}', '{"child": "awaiting-a-child/1-6e6b771516e3", "effect": "write", "worker": "6642@recorder", "attempt": 1, "version": "82c010ea3f7f", "idempotency_key": "2ae91dca7c52f67f632f06febfdb16bf138d1ec518ca3d331e92877d8b608728"}', NULL, false, '2026-12-31 23:30:53.477091+00', '3d450ded060f0521c9ecf6878978c7344e897a4d3918f894932606240defa044', 776);
INSERT INTO interlock.workflow_events VALUES ('bbd21d27616147a88a537ccc6f2fdf5f', 'awaiting-a-child/1-6e6b771516e3', 1, 0, 'transition', NULL, '{"from": "pending", "input": "pay large-2", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 7, false, '2026-12-31 23:30:53.608377+00', '373dbac0bb6d36178fd43a5b21140d3db74348705f3adc50e642083e36706811', 778);
INSERT INTO interlock.workflow_events VALUES ('17fbae31367e4ae79258361422fb88a5', 'exhausted', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "ab38ea9e8bf3", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:52.568461+00', 'bd8313217cef7b9370cf98dcff9f6949186a38597b5c0ac8f1c5ea6c954b2a95', 748);
INSERT INTO interlock.workflow_events VALUES ('0a3bfb2b345b4c898c3b09a0ec2271a3', 'exhausted', 5, 1, 'verdict', 'pay', '{"order_id": "small-2"}', '{"seen": 2, "slot": 0, "rules": ["(schema)", "large"], "release": null, "verdict": "allow", "version": "ab38ea9e8bf3"}', NULL, false, '2026-12-31 23:30:52.592435+00', '14d735fdc622165a0236c7564f4145e57fd15dcbc036b042eed78b12c838076d', 750);
INSERT INTO interlock.workflow_events VALUES ('b2053582042f48298a7037884038b6b4', 'exhausted', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"blind": true, "slots": [0], "tools": ["pay"], "writes": true, "timeout": 30.0}, "phase": "executing", "position": 3}}', 18, false, '2026-12-31 23:30:52.592435+00', '897f7ca5d65b8a1fdee980cfe120b8eef0163b70c71b73ec9fc10e9e1f8daa0f', 750);
INSERT INTO interlock.workflow_events VALUES ('83ef0f7bab7145f88f8c4d891ef7983f', 'exhausted', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "parked"}', '{"to": "dead_lettered", "delta": {"left": "executing", "batch": null, "phase": "dead_lettered", "reason": "retries_exhausted", "position": 4}}', 100, false, '2026-12-31 23:30:52.692248+00', '1126d0783fcfd42f63a94dad2fc5cf19265d1e0809c7df92226ece856f5b8812', 755);
INSERT INTO interlock.workflow_events VALUES ('112a9f98c0ce4487b28f482d21bcc5ae', 'exhausted', 10, 1, 'dead_letter', 'pay', NULL, '{"detail": "The call to pay may or may not have been applied. The tool pay raised RemoteDisconnected. Retry the run when the cause is gone.", "reason": "retries_exhausted"}', NULL, false, '2026-12-31 23:30:52.692248+00', 'bd0a69a254c87af477e588c641945d90c2a532e005e9d7646d54bbd4f94d4112', 755);
INSERT INTO interlock.workflow_events VALUES ('a472706ecee347deae7b37a33cd7ff3d', 'unknown', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "wire", "arguments": "{\"order_id\": \"small-3\"}"}], "attempt": 1, "outcome": "ok", "version": "ab38ea9e8bf3", "input_tokens": 52, "output_tokens": 5}', 15, false, '2026-12-31 23:30:52.914267+00', 'c5d1a042c38678976ab13604a7109d201acb9b69505254949ccf4fd3cb3d26ec', 759);
INSERT INTO interlock.workflow_events VALUES ('bd78e0a31e9c4a23a8a66bd6fa8a3049', 'unknown', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["wire"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 65, false, '2026-12-31 23:30:52.914267+00', 'f3a194b3350a560bf55ff075fa40c5b35b93d128d4e20acc008c182ea8efd731', 759);
INSERT INTO interlock.workflow_events VALUES ('161bbaba856942478166c96ad6a3eca7', 'unknown', 8, 1, 'tool_error', 'wire', NULL, '{"type": "RemoteDisconnected", "attempt": 1, "message": "Remote end closed connection without response", "outcome": "transient"}', 32, false, '2026-12-31 23:30:53.042411+00', '333918bbd336f89736cca40965a17bd22dc8febe23b49b2246dffc212aa4dff0', 763);
INSERT INTO interlock.workflow_events VALUES ('16a4a2fbe0914bdaa74df86cac3df3b4', 'awaiting-approval', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"large-1\"}"}], "attempt": 1, "outcome": "ok", "version": "ab38ea9e8bf3", "input_tokens": 52, "output_tokens": 5}', 14, false, '2026-12-31 23:30:53.185544+00', 'd4b6f0897bb936d996234c7b0108a605351f63ba8baf79867821ede58666c482', 769);
INSERT INTO interlock.workflow_events VALUES ('0137768190dd4603af883b3acf10d945', 'awaiting-approval', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 38, false, '2026-12-31 23:30:53.185544+00', 'd3e23692832b688d9b6eaf9be096d2110c43be30393814d83ae91009bda36e72', 769);
INSERT INTO interlock.workflow_events VALUES ('6d41bf67c99f44c7b88e99a85f6df6fa', 'awaiting-a-child', 1, 0, 'transition', NULL, '{"from": "pending", "input": "go", "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "manager", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-31 23:30:53.317257+00', '1df7d737b27efde48b0279f938c5e751f5912eec6f2ad14cab16232a78935e9d', 772);
INSERT INTO interlock.workflow_events VALUES ('d8fe2b4bde864b37a2c37e3af168f040', 'awaiting-a-child', 5, 1, 'verdict', 'payer', '{"input": "pay large-2"}', '{"seen": 2, "slot": 0, "rules": ["(schema)"], "release": null, "verdict": "allow", "version": "82c010ea3f7f"}', NULL, false, '2026-12-31 23:30:53.445726+00', '83fc527051bd24b6caf496872a307f1192f243ed306a90fa49a288fd3c1b8d94', 775);
INSERT INTO interlock.workflow_events VALUES ('2445bf2009804b588cdcf09da4bc8867', 'awaiting-a-child', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"blind": true, "slots": [0], "tools": ["payer"], "writes": true, "timeout": 30.0, "attempts": 5}, "phase": "executing", "position": 3}}', 76, false, '2026-12-31 23:30:53.445726+00', '477fcaca6b1d6f7940f34581b0255f3378277e7c6b7c43d27260214a4d932efc', 775);
INSERT INTO interlock.workflow_events VALUES ('db82c9d5f48e48e58d8e099b49def626', 'awaiting-a-child/1-6e6b771516e3', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"large-2\"}"}], "attempt": 1, "outcome": "ok", "version": "ab38ea9e8bf3", "input_tokens": 52, "output_tokens": 5}', 16, false, '2026-12-31 23:30:53.646253+00', 'f4f9a4f4b6eb6c5749bfbc01fa8d4a503d53d155302bc58fead9693873477db2', 780);
INSERT INTO interlock.workflow_events VALUES ('ee0dfd0c6f0e40ab9a61d87c81a2574f', 'awaiting-a-child/1-6e6b771516e3', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 38, false, '2026-12-31 23:30:53.646253+00', 'd2353cbcb8638a5cdfdd2c9b505f061af3ef249befaec47835e268d7a61420e7', 780);
INSERT INTO interlock.workflow_events VALUES ('6ab93fbecff441118a340ba7e58167af', 'awaiting-a-child/1-6e6b771516e3', 5, 1, 'verdict', 'pay', '{"order_id": "large-2"}', '{"seen": 2, "slot": 0, "rules": ["(schema)", "large"], "reasons": [{"rule": "large", "message": "A large order", "not_by_requester": false}], "release": null, "verdict": "ask", "version": "ab38ea9e8bf3", "approval": "4f6e9d865cd7a823"}', NULL, false, '2026-12-31 23:30:53.676496+00', '989d96b01a94af63e27c9ffab43bda0c6b731b8642ee0dc8ba712f0fa422d8f1', 781);
INSERT INTO interlock.workflow_events VALUES ('93a5d97ed63c4c2da6de518fda33f088', 'awaiting-a-child/1-6e6b771516e3', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "asked"}', '{"to": "awaiting_approval", "delta": {"phase": "awaiting_approval", "position": 3}}', 30, false, '2026-12-31 23:30:53.676496+00', '3a279b197fea59f81ba3738de8df4ec23ce509b46256975c04f2dc459bf97190', 781);
INSERT INTO interlock.workflow_events VALUES ('8cf647ea67144bd58d0b50b8f408e47c', 'exhausted', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "pay", "arguments": "{\"order_id\": \"small-2\"}"}], "attempt": 1, "outcome": "ok", "version": "ab38ea9e8bf3", "input_tokens": 52, "output_tokens": 5}', 6, false, '2026-12-31 23:30:52.574334+00', '0b9d920d8351bc674b108ddf4468f2d9b39e15aa9c7db522af60863ad62ac108', 749);
INSERT INTO interlock.workflow_events VALUES ('6281cc0b0a67424bacd0f4036bdec457', 'exhausted', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["pay"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}}', 28, false, '2026-12-31 23:30:52.574334+00', '7954edf476659e590bb641fed220b82fd8b9aefdf6c702a5e16886b4973b7a8c', 749);
INSERT INTO interlock.workflow_events VALUES ('bd97afed59f340a491b4a0e6d8838c3f', 'exhausted', 7, 1, 'tool_attempt', 'pay', '{"order_id": "small-2"}', '{"effect": "idempotent", "worker": "6642@recorder", "attempt": 1, "version": "ab38ea9e8bf3", "idempotency_key": "9a17514f5f62a98da484f435d09a16cdba8ced35829f8bc8c6bc3d1661b87aba"}', NULL, false, '2026-12-31 23:30:52.612602+00', '3caa023270fe6b145336586e53397eaec1678e4c797efc47e40d63646fff36cc', 751);
INSERT INTO interlock.workflow_events VALUES ('79a9c979b10b4bb2ab58f6788cde9b5f', 'unknown', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "ab38ea9e8bf3", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:52.899396+00', 'abc40f04b6649990d64e36a61095d28407413bffc18faa73fcf236da6a66bbc7', 758);
INSERT INTO interlock.workflow_events VALUES ('5547e61a29cd46f8b286fcd0d61d1810', 'unknown', 7, 1, 'tool_attempt', 'wire', '{"order_id": "small-3"}', '{"effect": "write", "worker": "6642@recorder", "attempt": 1, "version": "ab38ea9e8bf3", "idempotency_key": "ef9cd6e2ee0e977c159bbb0c9184d8c713f164ff0a3ea6a174ab037a0a24e0ec"}', NULL, false, '2026-12-31 23:30:53.01064+00', '2d0c13bb6b8b63386c92584b24db08a21f79152ca69094cb3b4a70c21c43cdc7', 761);
INSERT INTO interlock.workflow_events VALUES ('9cd0f347b2e048a9bd2f650bb255b68d', 'awaiting-approval', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "ab38ea9e8bf3", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:53.171767+00', 'f7a2825df72ccd293caf5c20f161493ac67332cbfebb16b2713bfc35ac43ec39', 768);
INSERT INTO interlock.workflow_events VALUES ('0dc5eb443d95469682b3ede8caa4125c', 'awaiting-approval', 5, 1, 'verdict', 'pay', '{"order_id": "large-1"}', '{"seen": 2, "slot": 0, "rules": ["(schema)", "large"], "reasons": [{"rule": "large", "message": "A large order", "not_by_requester": false}], "release": null, "verdict": "ask", "version": "ab38ea9e8bf3", "approval": "4744055bd9b9896a"}', NULL, false, '2026-12-31 23:30:53.215785+00', '6b8d667495f83e7386f9854e24073cab4758d763ef2a907e3a6830d8e4e0a431', 770);
INSERT INTO interlock.workflow_events VALUES ('677da72126964f83b23d2ccb76884c48', 'awaiting-approval', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "asked"}', '{"to": "awaiting_approval", "delta": {"phase": "awaiting_approval", "position": 3}}', 30, false, '2026-12-31 23:30:53.215785+00', 'a9a6db6ba62fef2251e4f6d92229501ab95507dfb0b13a698ee14a7c6bc0a9a7', 770);
INSERT INTO interlock.workflow_events VALUES ('a85c8b5f5df64b2ba7bb9d1fe7cf3f85', 'awaiting-a-child', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "payer", "arguments": "{\"input\": \"pay large-2\"}"}], "attempt": 1, "outcome": "ok", "version": "82c010ea3f7f", "input_tokens": 51, "output_tokens": 6}', 11, false, '2026-12-31 23:30:53.369315+00', 'cc0f0249f1da3bcb1e9ef66020b1f84119ce69afd991713df0f8359d4c03a098', 774);
INSERT INTO interlock.workflow_events VALUES ('a786e6103e8941e5a7557b6b3038b576', 'awaiting-a-child', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["payer"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 6}}', 52, false, '2026-12-31 23:30:53.369315+00', 'f5438fb9adef8c5e2129bde81830bd1af1e32c4550f0f3e8bbec7711b65003da', 774);
INSERT INTO interlock.workflow_events VALUES ('e44005688d8443fb963cbb52a5d18fd8', 'awaiting-a-child/1-6e6b771516e3', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "ab38ea9e8bf3", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:53.629911+00', 'bfbfbdc3e0d6c8c774fb15cf5b034f100bc0e26c0660a4aa7c599df453e16e65', 779);
INSERT INTO interlock.workflow_events VALUES ('bcbea2ae59a44d9696e3f50c71b1b441', 'newer-dry', 1, 0, 'transition', NULL, '{"from": "pending", "input": "large-0", "trigger": "started", "principal": {"id": "u7", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "sender", "dry_run": true, "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 7, false, '2026-12-31 23:30:59.106432+00', 'e1b4b6ec5c565ed4fd19b18ba9f89c7bb862ba205a52ad8ae3fa4337dd5d2da9', 801);
INSERT INTO interlock.workflow_events VALUES ('cc8457cc49c048f09de06f56d0bf8a20', 'newer-dry', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:59.137924+00', '7a40360ab6dc64e4daf0e6a8cf78dcb3eb0290045c5ab53538ce77528ac1e9aa', 802);
INSERT INTO interlock.workflow_events VALUES ('e28ebc9339dc4d29a599279e9acd5349', 'newer-dry', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "send", "arguments": "{\"order_id\": \"large-0\"}"}], "attempt": 1, "outcome": "ok", "version": "3b19541d0431", "input_tokens": 51, "output_tokens": 5}', 18, false, '2026-12-31 23:30:59.15636+00', 'e730c9a8febd7bd5d667a1cbd883c03bb16dde3c70d92ef7ff10289ed9c477ce', 803);
INSERT INTO interlock.workflow_events VALUES ('f9bd9c4d6e7043dda3edb9d6ef78e68a', 'newer-dry', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["send"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}}', 50, false, '2026-12-31 23:30:59.15636+00', 'f376c23a7af3d41521a9b272c79ee588bde0f6906f54ae389c80ab7381bd1626', 803);
INSERT INTO interlock.workflow_events VALUES ('ca4f492d727a440d92d02e053a0060e1', 'newer-dry', 5, 1, 'verdict', 'send', '{"order_id": "large-0"}', '{"seen": 2, "slot": 0, "rules": ["(schema)", "waits"], "would": ["ask"], "reasons": [{"rule": "waits", "message": "A large order", "approvers": 2, "not_by_requester": false}], "release": null, "verdict": "allow", "version": "3b19541d0431"}', NULL, false, '2026-12-31 23:30:59.180656+00', '0c12850235b861bc01cc03a1a2b49a9d3deb0153db49774bea66dac0de6914d0', 804);
INSERT INTO interlock.workflow_events VALUES ('211391309c7b468e82f5775206e44add', 'newer-dry', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"slots": [0], "tools": ["send"], "timeout": 30.0, "attempts": 5, "stays_open": true}, "phase": "executing", "position": 3}}', 24, false, '2026-12-31 23:30:59.180656+00', '4c1fe24b80d7df03316e6665af09170e93092c0f75043b1930dec7ce36ccae37', 804);
INSERT INTO interlock.workflow_events VALUES ('691229e8063f4c76aed3bacd91c49077', 'newer-dry', 7, 1, 'tool_attempt', 'send', '{"order_id": "large-0"}', '{"effect": "simulated", "worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "simulated": true, "idempotency_key": "cf65124a2ed77e83be5bb6758cfba477204094ce58f089ac68ac7ef9756fe4cd"}', NULL, false, '2026-12-31 23:30:59.233138+00', '8d9d37ba4103c2fdc67118655188fd6d35ae93ffbaedb3f003c2320c250cad5d', 805);
INSERT INTO interlock.workflow_events VALUES ('8a9c599085464631a08295bffc5dd6fe', 'newer-dry', 8, 1, 'tool_result', 'send', NULL, '{"result": {"number": 0}, "attempt": 1, "outcome": "ok"}', 19, false, '2026-12-31 23:30:59.252273+00', '0b95fcad377065161aa022a547134dfc982e297bd8e748b4cdef37d73dd3816e', 806);
INSERT INTO interlock.workflow_events VALUES ('c3c06080c78b4fb79c325ee0b86f61e0', 'newer-dry', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "returned"}', '{"to": "validating", "delta": {"batch": null, "phase": "validating", "position": 4}}', 72, false, '2026-12-31 23:30:59.252273+00', '34e787a265b30740c8bca3263baeeb87b10bc0c5e6a2ac5b52c16e2ad022c90f', 806);
INSERT INTO interlock.workflow_events VALUES ('e2654e59166a40a9a9d882cbb96dea4e', 'newer-dry', 10, 1, 'verification', 'send', '{"order_id": "large-0"}', '{"number": 0}', 0, true, '2026-12-31 23:30:59.252273+00', 'cddc199e86c55657758e575a07de33e2bda44835bc80d57912f2ec18366ba828', 806);
INSERT INTO interlock.workflow_events VALUES ('b6416768b52a45378efef3fb9352c308', 'newer-dry', 11, 1, 'transition', NULL, '{"from": "validating", "changed": 1, "trigger": "verified"}', '{"to": "reasoning", "delta": {"calls": null, "phase": "reasoning", "position": 5}}', 0, false, '2026-12-31 23:30:59.252273+00', 'fe9aba30c4bb4440eaeaf73f599164e4b723e2c9c5a82b52981fca947fbcf40e', 806);
INSERT INTO interlock.workflow_events VALUES ('756361e6b57742c68a05287973d66142', 'newer-result', 1, 0, 'transition', NULL, '{"from": "pending", "input": "slow-1", "trigger": "started", "principal": {"id": "u7", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 1, false, '2026-12-31 23:30:59.627798+00', 'e8cebf8fd5ef470375005269460918185bfc985d79b2c1815999e915032f6054', 817);
INSERT INTO interlock.workflow_events VALUES ('e6f88b7609914d6fbba8bf180a84e3fc', 'newer-result', 7, 1, 'tool_attempt', 'send', '{"order_id": "slow-1"}', '{"effect": "idempotent", "worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "idempotency_key": "2399102ad26110675dbaa0ebac8d9f93cbc8528f6496d669e58cc0e8eec1f875"}', NULL, false, '2026-12-31 23:30:59.699268+00', 'd924099b186b5e0a4a55fa9d036c9ec384ce56250083508e079b176d3cdc5626', 821);
INSERT INTO interlock.workflow_events VALUES ('b47d34c547214f9da71ba53a34855444', 'newer-write', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:59.805566+00', '4d18a0f6c4362aa6fa91796360601bd7ce528f4d210abb133283996a5ed9a5a2', 825);
INSERT INTO interlock.workflow_events VALUES ('a5352c123d9641429c3c7a99fea60920', 'newer-authorization', 1, 0, 'transition', NULL, '{"from": "pending", "input": "plain-1", "trigger": "started", "principal": {"id": "signed-out", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 4, false, '2026-12-31 23:30:59.916379+00', '3aadb6dda10176cd825010390f2049433e34c85010db689ae5d6ab1ad8356b6b', 829);
INSERT INTO interlock.workflow_events VALUES ('d24ab17b8efb4cca87c00dedc462fedb', 'newer-authorization', 7, 1, 'tool_attempt', 'send', '{"order_id": "plain-1"}', '{"effect": "idempotent", "worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "idempotency_key": "3c1a5e44ccf07d4fcb3c5cd03c1a8936f5e1de3d31086ab8d7886c6f3cf220ce"}', NULL, false, '2026-12-31 23:31:00.00336+00', '5df95fae415ccd29108d5988fb167338a8e6c1763e236a2a317b890f9d90e809', 833);
INSERT INTO interlock.workflow_events VALUES ('c88545ea776845418ec1fe66b8afdd8d', 'newer-confirmation', 1, 0, 'transition', NULL, '{"from": "pending", "input": "unsure-1", "trigger": "started", "principal": {"id": "u7", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 2, false, '2026-12-31 23:31:00.15301+00', 'b8c760e1aeffaa357f1cfb8bca41e109b12b3a9efdda1b623b49bb5152c6b0a3', 836);
INSERT INTO interlock.workflow_events VALUES ('48e853f36f2b4ab2bb4e3c31a3a5adeb', 'newer-confirmation', 5, 1, 'verdict', 'send', '{"order_id": "unsure-1"}', '{"seen": 2, "slot": 0, "rules": ["(schema)", "waits"], "reasons": [{"role": "(user)", "rule": "waits", "message": "Is this right?", "not_by_requester": false}], "release": null, "verdict": "ask", "version": "3b19541d0431", "approval": "e27e3a3b571f4b3e"}', NULL, false, '2026-12-31 23:31:00.252309+00', 'd6b4fed787863e499ea5476e53131e60ce705e030cac01cdcfd2900b392f5b47', 840);
INSERT INTO interlock.workflow_events VALUES ('3feac4139cbe43afbf479fde2916e9e8', 'newer-confirmation', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "asked"}', '{"to": "awaiting_approval", "delta": {"phase": "awaiting_approval", "position": 3}}', 51, false, '2026-12-31 23:31:00.252309+00', '06d96f7f0910d6552c177f77e9cb82bed5037eba7dd961c14a75355ad6b451f0', 840);
INSERT INTO interlock.workflow_events VALUES ('9925083a1bbc489a8bf76fcbc1d09f79', 'newer-votes', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "send", "arguments": "{\"order_id\": \"large-3\"}"}], "attempt": 1, "outcome": "ok", "version": "3b19541d0431", "input_tokens": 51, "output_tokens": 5}', 19, false, '2026-12-31 23:31:00.412418+00', 'd2c3ac6ad1cea7a8cd00b60ec1d95ceaed02a2b75b1eb706533bd19c4b414651', 844);
INSERT INTO interlock.workflow_events VALUES ('4f60762f21384b51aac5e51a71d1c49d', 'newer-votes', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["send"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}}', 59, false, '2026-12-31 23:31:00.412418+00', '0a52da05a0649ede2248a8415606166a4b8c1dddeeff2e860d543a5b18892fe8', 844);
INSERT INTO interlock.workflow_events VALUES ('090e508bf5914ad78a30af0d352cad25', 'newer-cancelled', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "send", "arguments": "{\"order_id\": \"slow-2\"}"}], "attempt": 1, "outcome": "ok", "version": "3b19541d0431", "input_tokens": 51, "output_tokens": 5}', 31, false, '2026-12-31 23:31:00.757935+00', '8067aac6abbece2439f28a0f663fd45c238b0eaf5ee24e1910b91df316bd2187', 852);
INSERT INTO interlock.workflow_events VALUES ('bcf2ad87765c47fdac3e7ab5b9f1c45d', 'newer-cancelled', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["send"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}}', 77, false, '2026-12-31 23:31:00.757935+00', '41e1277bed9d663995956a0ba6693fbf08b838d0b9df304a099afb1fb664d2dd', 852);
INSERT INTO interlock.workflow_events VALUES ('d583439d8b6c4b98b0e70ea29a53149b', 'newer-team', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "a5e993fa3e19", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:31:01.551517+00', 'b64e475c4f7a554112e21c78321a236cba3e25b7ec07547ff0c0bce807c4d697', 874);
INSERT INTO interlock.workflow_events VALUES ('6430e81cd6d64c6a8994fa89d2c3af85', 'newer-variant', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "eae90d31a27a", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:31:01.69536+00', '247739db726d21a04e138a7ae3725ce8f4068cf11f8012c761a49183abb6a815', 879);
INSERT INTO interlock.workflow_events VALUES ('f2c8710add72480da9e126537c5d0315', 'newer-team/1-765cfe3f71ab', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:31:01.980823+00', '91260f4e82eeeb6691f259772d1a3fee5986306b3d521ea89afe866e6339f629', 893);
INSERT INTO interlock.workflow_events VALUES ('09fb19f0265b4716816b7b28b7652d85', 'newer-dry', 12, 2, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:59.28485+00', '326339f215e155b48e8bf79dc2de014676810be576c2bddca15d20e3fe9ef350', 807);
INSERT INTO interlock.workflow_events VALUES ('878e9becaaaa4b8cbf089e6791cbd094', 'newer-dry', 13, 2, 'model_reply', NULL, NULL, '{"cost": null, "text": "Sent.", "attempt": 1, "outcome": "ok", "version": "3b19541d0431", "input_tokens": 54, "output_tokens": 7}', 4, false, '2026-12-31 23:30:59.28891+00', 'aaad981c26945fb0fa1aa1ebc8d1c65dafd0e7a1ab621379085790d3cf327d7d', 808);
INSERT INTO interlock.workflow_events VALUES ('7b86499d7c0446aa96ca4c9161d775da', 'newer-dry', 14, 2, 'transition', NULL, '{"from": "reasoning", "trigger": "answered"}', '{"to": "validating", "delta": {"step": 2, "calls": ["final_result"], "phase": "validating", "position": 6, "turn_steps": 2, "input_tokens": 105, "output_tokens": 12}}', 37, false, '2026-12-31 23:30:59.28891+00', 'e2e2505dc2e006caf7c8ee446e08cbdd7cfb27200a1c6d9d17f90af469baed85', 808);
INSERT INTO interlock.workflow_events VALUES ('b7f6bc0540494c549fa5cd53941d44e8', 'newer-pause', 1, 0, 'transition', NULL, '{"from": "pending", "input": "paused-1", "trigger": "started", "principal": {"id": "u7", "scopes": [], "tenant": "paused"}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-31 23:30:59.467476+00', 'b1b3644ac40c97e96bd370ad1d45f9c700e5fc54b8fc91f7b93b298b2b679372', 811);
INSERT INTO interlock.workflow_events VALUES ('6af7d2a4c7864481a97309a637baabe4', 'newer-pause', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:59.487725+00', 'f635707cfb5ea7c8fe0e549bdd0a966e7e5491e8a1913d151189b371aa24d94f', 812);
INSERT INTO interlock.workflow_events VALUES ('3f4ac6f8a0dc4cc58faa2827b9064ac8', 'newer-pause', 5, 1, 'verdict', 'send', '{"order_id": "paused-1"}', '{"seen": 2, "slot": 0, "rules": ["(schema)", "waits"], "release": null, "verdict": "allow", "version": "3b19541d0431"}', NULL, false, '2026-12-31 23:30:59.528535+00', '0a5ed63739552796be2a8ddb551ccce865f964ceb908ea408a641f51c8aa2325', 814);
INSERT INTO interlock.workflow_events VALUES ('eaaa52deadf54357b22ed40f289b9bb8', 'newer-pause', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"blind": true, "slots": [0], "tools": ["send"], "writes": true, "timeout": 30.0, "attempts": 5, "stays_open": true}, "phase": "executing", "position": 3}}', 31, false, '2026-12-31 23:30:59.528535+00', '61906a06e649acedee45f571b0a29dd49601b8975c120ac68013237fc69e9a85', 814);
INSERT INTO interlock.workflow_events VALUES ('5fcf827e0d22411aa24750c2a8d87a9b', 'newer-result', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:59.649781+00', '843576b909ddaba9d5b8e8f0d4ea18f05313bd4e0269368def973b388f6a0ba3', 818);
INSERT INTO interlock.workflow_events VALUES ('2ba570a898e547eebcbb46f0dbd610b5', 'newer-result', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "send", "arguments": "{\"order_id\": \"slow-1\"}"}], "attempt": 1, "outcome": "ok", "version": "3b19541d0431", "input_tokens": 51, "output_tokens": 5}', 6, false, '2026-12-31 23:30:59.655735+00', '78bcd1787ba9d5ef0415544957043ac8e524550629d0c4b1cffde229dfc1ba51', 819);
INSERT INTO interlock.workflow_events VALUES ('70ab485b1a5045019cf9fbe27c88b790', 'newer-result', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["send"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}}', 28, false, '2026-12-31 23:30:59.655735+00', 'e1c5fdd1b097d0c600c6df37a9204f1ab6d89bb4431f7aef399862ed03e1d4c6', 819);
INSERT INTO interlock.workflow_events VALUES ('a3fd4fc25b554828951d5bc768fcab3b', 'newer-result', 8, 1, 'tool_result', 'send', NULL, '{"until": "2036-12-28T23:30:59.716424+00:00", "attempt": 1, "outcome": "pending", "reference": "slow-1"}', 17, false, '2026-12-31 23:30:59.716424+00', 'c9ab5afbdc111c93cc1bb4c58bdf76d28c40a2cee334e460c4cc6250137b927d', 822);
INSERT INTO interlock.workflow_events VALUES ('56714baa17cf4d35a601c1fcd9c555f3', 'newer-result', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "deferred"}', '{"to": "executing", "delta": {"waiting": {"why": "the result of send", "kind": "result", "until": "2036-12-28T23:30:59.716424Z"}, "position": 4, "has_waited": true}}', 47, false, '2026-12-31 23:30:59.726915+00', 'aa291ad6efd98a10f0845cadfc4e47408356d3f8595e682bacd6745ca40853d2', 823);
INSERT INTO interlock.workflow_events VALUES ('0141dc315d2247ae81831487ffd71253', 'newer-write', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "send", "arguments": "{\"order_id\": \"slow-1\"}"}], "attempt": 1, "outcome": "ok", "version": "3b19541d0431", "input_tokens": 51, "output_tokens": 5}', 9, false, '2026-12-31 23:30:59.814822+00', '5de7ad111657387db1d84228ea05d7eec4e907a639ddc3b4fecb6d4e5cceef94', 826);
INSERT INTO interlock.workflow_events VALUES ('affb49934a7148e59a14e948ffdb3b4e', 'newer-write', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["send"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}}', 27, false, '2026-12-31 23:30:59.814822+00', 'd16a801b6e87d8a9ad3077ed6bc36934f9a2081c94751ad04becfbef85896be1', 826);
INSERT INTO interlock.workflow_events VALUES ('f3bcfa396b10445c87473459e89489fd', 'newer-authorization', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:30:59.94073+00', '1af7468017bce0f31571a4bd0ca03f7cea37c73cb305f0ef487782d3b688beac', 830);
INSERT INTO interlock.workflow_events VALUES ('6f8b0f4f3bb944788226f7e0923302ff', 'newer-authorization', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "send", "arguments": "{\"order_id\": \"plain-1\"}"}], "attempt": 1, "outcome": "ok", "version": "3b19541d0431", "input_tokens": 51, "output_tokens": 5}', 9, false, '2026-12-31 23:30:59.94982+00', '4a2fca79864ae4ab373c3b17604774ff69d4a5e02e76d3ac84ee0c40e23ff6a5', 831);
INSERT INTO interlock.workflow_events VALUES ('459291e6db0448aa88022260a4381c40', 'newer-authorization', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["send"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}}', 33, false, '2026-12-31 23:30:59.94982+00', '5257f8a8693dbe0d4d667df0cf653163a87bb23a68bc2759df7786930f73ccce', 831);
INSERT INTO interlock.workflow_events VALUES ('bf4ff03ab2034f71843ab23d9f7e923d', 'newer-authorization', 8, 1, 'tool_error', 'send', NULL, '{"type": "NeedsAuthorization", "attempt": 1, "message": "The user must sign in.", "outcome": "unsent"}', 12, false, '2026-12-31 23:31:00.015442+00', 'a361b6790459c7c1eb75723924b2e8ce4f8825159a616e092f773e9555759472', 834);
INSERT INTO interlock.workflow_events VALUES ('2b5e28831d4946cca28239c00b1af905', 'newer-confirmation', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:31:00.195071+00', 'd45bc01152554e0538e02401a7942a07cdfe3df6bb22e7b6fb287df7e885af76', 838);
INSERT INTO interlock.workflow_events VALUES ('67dd182bb9d84c028fa3ad48a0ad444a', 'newer-cancelled', 8, 1, 'tool_result', 'send', NULL, '{"until": "2036-12-28T23:31:00.901989+00:00", "attempt": 1, "outcome": "pending", "reference": "slow-2"}', 32, false, '2026-12-31 23:31:00.901989+00', '5da3f2f5acaa4fecf47dea46cbb0d14e428a317a51056938be646f13c279d8c1', 856);
INSERT INTO interlock.workflow_events VALUES ('7de42da5ea5d44a092a0cba42b1b605e', 'newer-dry', 15, 2, 'verification', NULL, NULL, '"Sent."', NULL, true, '2026-12-31 23:30:59.326367+00', 'ab199e518edf4411ed475a21604f5b6ce3e5610b1ceed217730705f273ba17c4', 809);
INSERT INTO interlock.workflow_events VALUES ('d4460c7f051a43b2a7277aa0232f5d1e', 'newer-dry', 16, 2, 'transition', NULL, '{"from": "validating", "trigger": "finished"}', '{"to": "completed", "delta": {"calls": null, "phase": "completed", "position": 7}}', 37, false, '2026-12-31 23:30:59.326367+00', 'c33df8829df3eb40a1429aa9f88a711b3640dd648a6670d450497bb6fee0edc4', 809);
INSERT INTO interlock.workflow_events VALUES ('63e3bd13f4b0479790d1174092aa3c03', 'newer-pause', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "send", "arguments": "{\"order_id\": \"paused-1\"}"}], "attempt": 1, "outcome": "ok", "version": "3b19541d0431", "input_tokens": 51, "output_tokens": 5}', 10, false, '2026-12-31 23:30:59.497475+00', '3e50112238c702f2e465c9a4419864429ca92946f23f0ca893c1f260ae761368', 813);
INSERT INTO interlock.workflow_events VALUES ('c8a48c87b6cd469ca2bfdb9f441534db', 'newer-pause', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["send"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}}', 30, false, '2026-12-31 23:30:59.497475+00', 'c88b9c599507dedaaca6656ac2a96311ec369baa2c3d43839941d3c33421a00b', 813);
INSERT INTO interlock.workflow_events VALUES ('0ca3b0bb7b7f400d92816a53e55d9674', 'newer-pause', 7, 1, 'transition', NULL, '{"from": "executing", "trigger": "deferred"}', '{"to": "executing", "delta": {"waiting": {"why": "A drill (recorder)", "kind": "pause"}, "position": 4, "has_waited": true}}', 39, false, '2026-12-31 23:30:59.567393+00', '6011104b22e9a68935fd9207052dcd554b14442c3e122ccabf0973181241c0a3', 816);
INSERT INTO interlock.workflow_events VALUES ('237fc7eb26004587b4c147f3ca78ca08', 'newer-write', 5, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "deferred"}', '{"to": "guardrail", "delta": {"waiting": {"key": "2399102ad26110675dbaa0ebac8d9f93cbc8528f6496d669e58cc0e8eec1f875", "why": "run newer-result has sent this write, and waits", "kind": "write"}, "position": 3, "has_waited": true}}', 34, false, '2026-12-31 23:30:59.849158+00', '0a4b733967503b709699493e995fb4259e528ec5b42c50d08d8063566afbe152', 828);
INSERT INTO interlock.workflow_events VALUES ('4adcc8c70c454c68b7a562d5757e0dcf', 'newer-authorization', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "deferred"}', '{"to": "executing", "delta": {"waiting": {"why": "send needs it", "kind": "authorization", "until": "2036-12-28T23:31:00.003360Z"}, "position": 4, "has_waited": true}}', 55, false, '2026-12-31 23:31:00.029835+00', '93fd6389eae97fa7ca401fb7903091d4770364f590ea58d990424973625f2fd2', 835);
INSERT INTO interlock.workflow_events VALUES ('cd32b49333394aaba6656926afb3bca2', 'newer-confirmation', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "send", "arguments": "{\"order_id\": \"unsure-1\"}"}], "attempt": 1, "outcome": "ok", "version": "3b19541d0431", "input_tokens": 51, "output_tokens": 5}', 7, false, '2026-12-31 23:31:00.201788+00', '2aef2c9443dc7c096d550ab982cad0d65f9bd63907ffc314c7b279e50c559dab', 839);
INSERT INTO interlock.workflow_events VALUES ('b887628bf241498f9c3ec600671f07c5', 'newer-confirmation', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["send"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}}', 49, false, '2026-12-31 23:31:00.201788+00', 'feb959535a9fb4b0ac10f087f8b294161fb9a1c75ba73255e8b5402ea2f87901', 839);
INSERT INTO interlock.workflow_events VALUES ('2310ef492f5944bea1b686a3ce96c5ce', 'newer-votes', 1, 0, 'transition', NULL, '{"from": "pending", "input": "large-3", "trigger": "started", "principal": {"id": "u7", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 8, false, '2026-12-31 23:31:00.353908+00', '0b93e2debb072eb3eb7c8233849be90af2133c6a8729979dda8281ecf2bdeb2b', 842);
INSERT INTO interlock.workflow_events VALUES ('94a29a2d0e524ac282afa90c4b0ce632', 'newer-cancelled', 12, 1, 'transition', NULL, '{"from": "executing", "waited": "result", "trigger": "cancelled"}', '{"to": "cancelled", "delta": {"batch": null, "calls": null, "phase": "cancelled", "failure": {"type": "OutcomeUnknown", "message": "The run was cancelled. A call of send is pending. Its result is recorded when it arrives."}, "waiting": null, "position": 5}}', 105, false, '2026-12-31 23:31:01.04482+00', 'c7df18d3f3af6258a4464d53359ed0702cc2e9439dc24eb2ef263d22939ea838', 859);
INSERT INTO interlock.workflow_events VALUES ('47a79b4ef2d049c3a0ef3b53e90a207d', 'newer-cancelled', 13, 1, 'dead_letter', 'send', NULL, '{"detail": "The run was cancelled. A call of send is pending. Its result is recorded when it arrives.", "reason": "outcome_unknown"}', NULL, false, '2026-12-31 23:31:01.04482+00', '8f149c830ce0d37fc1ffb92f471aa2a638eed83742e5ab0faf37b0d34d4b92e3', 859);
INSERT INTO interlock.workflow_events VALUES ('0fcde95f14134e5791ca474e074a5335', 'newer-team', 5, 1, 'verdict', 'sender', '{"input": "slow-4"}', '{"seen": 2, "slot": 0, "rules": ["(schema)"], "release": null, "verdict": "allow", "version": "a5e993fa3e19"}', NULL, false, '2026-12-31 23:31:01.662118+00', 'f449f98179cdb3da944ce536604fde124a4ed4cc867668bd878845bddee16e08', 877);
INSERT INTO interlock.workflow_events VALUES ('d2cbbd6c565543adb3053755b0e86b74', 'newer-team', 6, 1, 'verdict', 'sender', '{"input": "slow-5"}', '{"seen": 2, "slot": 1, "rules": ["(schema)"], "release": null, "verdict": "allow", "version": "a5e993fa3e19"}', NULL, false, '2026-12-31 23:31:01.662118+00', 'cf9fef6f3a4b821ae117f654ba4d6c9a14fd606b69a7a406ed099cc73226f4a9', 877);
INSERT INTO interlock.workflow_events VALUES ('9c1a211624494ff6bfce7655d873c932', 'newer-team', 7, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"blind": true, "slots": [0, 1], "tools": ["sender", "sender"], "writes": true, "timeout": 30.0, "attempts": 5, "stays_open": true}, "phase": "executing", "position": 3}}', 90, false, '2026-12-31 23:31:01.662118+00', '2bdc09f1005765260a9c1fce84144d7121d95f9824ac3fbb45f5b1520b94c927', 877);
INSERT INTO interlock.workflow_events VALUES ('40f4bc5b34844c76802c0f2a5c101ba8', 'newer-team/1-cd7934a4f250', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:31:01.965411+00', '8afcfd0e990c6651995f6a905283e3d0182ff2c1a5758d041d44686859bb1a63', 890);
INSERT INTO interlock.workflow_events VALUES ('c62da8850f1240399d1c58e9d3236788', 'newer-team/1-cd7934a4f250', 5, 1, 'verdict', 'send', '{"order_id": "slow-5"}', '{"seen": 2, "slot": 0, "rules": ["(schema)", "waits"], "release": null, "verdict": "allow", "version": "3b19541d0431"}', NULL, false, '2026-12-31 23:31:02.045081+00', '5662a046d0ba1204773416981ed425d099cd92fed1d9757f884db874176ddf50', 895);
INSERT INTO interlock.workflow_events VALUES ('e5d0c78b444c4c4f882baeb7309ae14b', 'newer-team/1-cd7934a4f250', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"blind": true, "slots": [0], "tools": ["send"], "writes": true, "timeout": 30.0, "attempts": 5, "stays_open": true}, "phase": "executing", "position": 3}}', 55, false, '2026-12-31 23:31:02.045081+00', '98968a624933ff5bb45c5e167027618c81707bdc30ff73f4ca60e68f72f9edff', 895);
INSERT INTO interlock.workflow_events VALUES ('7b612d90496c4a7981db3136b81997d3', 'newer-team/1-765cfe3f71ab', 8, 1, 'tool_result', 'send', NULL, '{"until": "2036-12-28T23:31:02.190440+00:00", "attempt": 1, "outcome": "pending", "reference": "slow-4"}', 46, false, '2026-12-31 23:31:02.19044+00', '07e6c2dab8047793fc2ec214f73e146699849004b55502f680a82cdd6ff5a81e', 903);
INSERT INTO interlock.workflow_events VALUES ('823da8aff5b24ad786e464ee281850e3', 'newer-result', 5, 1, 'verdict', 'send', '{"order_id": "slow-1"}', '{"seen": 2, "slot": 0, "rules": ["(schema)", "waits"], "release": null, "verdict": "allow", "version": "3b19541d0431"}', NULL, false, '2026-12-31 23:30:59.680143+00', '3d4a4544f4c21654e431125eae22b107936f0be92a6e24163c1184ac4c72cf0f', 820);
INSERT INTO interlock.workflow_events VALUES ('64a355533d684410804e1854b39f8b0e', 'newer-result', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"blind": true, "slots": [0], "tools": ["send"], "writes": true, "timeout": 30.0, "attempts": 5, "stays_open": true}, "phase": "executing", "position": 3}}', 24, false, '2026-12-31 23:30:59.680143+00', '1340f48698093479821cf0d2dade32a66ae2aa22c65a3b01388ffb31d0eaa609', 820);
INSERT INTO interlock.workflow_events VALUES ('d48bf77937704ef4b88dcd6285e93586', 'newer-write', 1, 0, 'transition', NULL, '{"from": "pending", "input": "slow-1", "trigger": "started", "principal": {"id": "u7", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 2, false, '2026-12-31 23:30:59.787615+00', '4ffec5a602fbe4492ff36f1b230fb72c410ac1b8092a2ad403741c90c8112318', 824);
INSERT INTO interlock.workflow_events VALUES ('dea90b3a99e745a885af2e125271fc9a', 'newer-authorization', 5, 1, 'verdict', 'send', '{"order_id": "plain-1"}', '{"seen": 2, "slot": 0, "rules": ["(schema)", "waits"], "release": null, "verdict": "allow", "version": "3b19541d0431"}', NULL, false, '2026-12-31 23:30:59.974443+00', '07388c835f1f1096898cfd324059e1ca36cbd1b3adbc5e707954298666638338', 832);
INSERT INTO interlock.workflow_events VALUES ('96cc357d59ce42e1900d1ae55bcf9d2c', 'newer-authorization', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"blind": true, "slots": [0], "tools": ["send"], "writes": true, "timeout": 30.0, "attempts": 5, "stays_open": true}, "phase": "executing", "position": 3}}', 25, false, '2026-12-31 23:30:59.974443+00', 'c19a00832d8ed4085fc24292b15e161f2a17e8e05addc3b3655fc525de16f086', 832);
INSERT INTO interlock.workflow_events VALUES ('6ac0c084117d45e9ae3d2dfffb8536fd', 'newer-votes', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:31:00.393384+00', '76e5695c4b9d0fd934f5293faa7f9b956009524e3d97f22d53d91f6815880364', 843);
INSERT INTO interlock.workflow_events VALUES ('f0d5eeb9660c46fe8e95bc9e881bdb9f', 'newer-cancelled', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:31:00.727343+00', '959da72afeb5d0c884e32ff74d699d2929df17bf61b46837669c578f9ae53101', 851);
INSERT INTO interlock.workflow_events VALUES ('9558dff6056047d0bdd78654b0f4dd62', 'newer-cancelled', 7, 1, 'tool_attempt', 'send', '{"order_id": "slow-2"}', '{"effect": "idempotent", "worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "idempotency_key": "25797bca8970aab2878955412f2593c5fd565abac63642baea5392bfb2cf0049"}', NULL, false, '2026-12-31 23:31:00.869951+00', '2dff33b273274025d286a0f312a6639f00f35356bee70191458eb9bc167f5f4a', 855);
INSERT INTO interlock.workflow_events VALUES ('dbe4fa71d1de4f4c8f6e84c913300aa0', 'newer-team', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "sender", "arguments": "{\"input\": \"slow-4\"}"}, {"tool": "sender", "arguments": "{\"input\": \"slow-5\"}"}], "attempt": 1, "outcome": "ok", "version": "a5e993fa3e19", "input_tokens": 51, "output_tokens": 10}', 21, false, '2026-12-31 23:31:01.572485+00', '292651e22ddea6fce247153ae0ea118d02a5ed9c478d6d307a76b2cc92bfba46', 875);
INSERT INTO interlock.workflow_events VALUES ('dfb6b8c56d29478fa67daecf621b1185', 'newer-team', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["sender", "sender"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 10}}', 57, false, '2026-12-31 23:31:01.572485+00', '2bcb959b0868e030f64e390d7e5458ac237b8233cae3f670a69194e42a68ca0c', 875);
INSERT INTO interlock.workflow_events VALUES ('6d9dce8430884868aca150eebdce9e41', 'newer-team', 8, 1, 'tool_attempt', 'sender', '{"input": "slow-4"}', '{"child": "newer-team/1-765cfe3f71ab", "effect": "write", "worker": "6642@recorder", "attempt": 1, "version": "a5e993fa3e19", "idempotency_key": "de968cf715e7e5c8542c99598accfdafc60ba5d1eca2c143122aba12a1764b57"}', NULL, false, '2026-12-31 23:31:01.714787+00', '6205d8c05bc12eee8cd25df87af4d6b6352c81754bb49a881197f3250a7ac855', 880);
INSERT INTO interlock.workflow_events VALUES ('455f56bf78774bba8b0f77fccd1b026d', 'newer-team', 9, 1, 'tool_attempt', 'sender', '{"input": "slow-5"}', '{"child": "newer-team/1-cd7934a4f250", "effect": "write", "worker": "6642@recorder", "attempt": 1, "version": "a5e993fa3e19", "idempotency_key": "8b5aaf6e13b700b6747e34eb61cdcde5b0e07c8554ee19ebb2d7ae9e355d89d7"}', NULL, false, '2026-12-31 23:31:01.714787+00', '61c17eb8c984c5d725375580ae1a321cd6e159f711e20b49ccfb70915209374b', 880);
INSERT INTO interlock.workflow_events VALUES ('3cd40846a7fb40e688358a7ce1a46a11', 'newer-team/1-cd7934a4f250', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "send", "arguments": "{\"order_id\": \"slow-5\"}"}], "attempt": 1, "outcome": "ok", "version": "3b19541d0431", "input_tokens": 51, "output_tokens": 5}', 25, false, '2026-12-31 23:31:01.990016+00', 'bd32c0fc20e3ac97b9abab3da3a76f9c53e1d2a2dff95f0c73ac7796d15c329e', 892);
INSERT INTO interlock.workflow_events VALUES ('0fb8a1427d084777a89bdd4c3a0d1ee2', 'newer-team/1-cd7934a4f250', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["send"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}}', 64, false, '2026-12-31 23:31:01.990016+00', 'd1df8f525380b6dd33265acb01cac80e8c8bad305a4d58f2d37c3628011c2c49', 892);
INSERT INTO interlock.workflow_events VALUES ('c3f2069585224b9b84742481a849a8f7', 'newer-team/1-cd7934a4f250', 8, 1, 'tool_result', 'send', NULL, '{"until": "2036-12-28T23:31:02.156620+00:00", "attempt": 1, "outcome": "pending", "reference": "slow-5"}', 50, false, '2026-12-31 23:31:02.15662+00', '59680ab18dec5f12a78210ed39e11780fa2cad6093fab93ee052eb2ce632be25', 900);
INSERT INTO interlock.workflow_events VALUES ('d9a05fe1249247d99be57ce6fb8a06c8', 'newer-hold', 5, 1, 'verdict', 'send', '{"order_id": "held-1"}', '{"rule": "waits", "seen": 2, "slot": 0, "rules": ["(schema)", "waits"], "until": "2026-12-31T23:32:05.020552+00:00", "message": "Not due", "release": null, "verdict": "hold", "version": "3b19541d0431"}', NULL, false, '2026-12-31 23:31:05.048762+00', '1674acd9b1501c315514c90b471ee15d5ffbe303e6cdaedfa267d1e51db2215f', 932);
INSERT INTO interlock.workflow_events VALUES ('dd69da8f92914609993603d632d6626e', 'newer-hold', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "deferred"}', '{"to": "guardrail", "delta": {"holds": 1, "waiting": {"why": "Not due", "kind": "hold", "until": "2026-12-31T23:32:05.020552Z"}, "position": 3, "has_waited": true}}', 28, false, '2026-12-31 23:31:05.048762+00', '1b66034561c5b4b4b8d48c0c6fed198909c4803bfc12659e9e0d78f51cab4cf0', 932);
INSERT INTO interlock.workflow_events VALUES ('e6f9f65bda5b40b9a35a7229f5bc9d2a', 'newer-votes', 5, 1, 'verdict', 'send', '{"order_id": "large-3"}', '{"seen": 2, "slot": 0, "rules": ["(schema)", "waits"], "reasons": [{"rule": "waits", "message": "A large order", "approvers": 2, "not_by_requester": false}], "release": null, "verdict": "ask", "version": "3b19541d0431", "approval": "a5f077dfc3d3f468"}', NULL, false, '2026-12-31 23:31:00.451016+00', '8c857317b1fe0ffdc490cfd1aa0cc508394193be8df88ec37a962afdaf5a08ed', 845);
INSERT INTO interlock.workflow_events VALUES ('83e3a39e8cf54de59d837a2907eb7efc', 'newer-votes', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "asked"}', '{"to": "awaiting_approval", "delta": {"phase": "awaiting_approval", "position": 3}}', 39, false, '2026-12-31 23:31:00.451016+00', 'd8a8f5fdeb3677a56844e841a218566a5bff0598231553b5704f401db85ee957', 845);
INSERT INTO interlock.workflow_events VALUES ('8719574d8c664289a3461f740fcd29cd', 'newer-votes', 7, 1, 'approval', 'send', '{"order_id": "large-3"}', '{"by": "first", "why": "", "votes": ["first"], "status": "voted", "approval": "a5f077dfc3d3f468"}', 66, false, '2026-12-31 23:31:00.517364+00', 'c238b2c17f175725e57e47269f2e6e5ce3365088f4f5f6d0fcc9e3a8f1766a49', 848);
INSERT INTO interlock.workflow_events VALUES ('7cbc9d558d844c45a5f02c501d4fdaf1', 'newer-cancelled', 1, 0, 'transition', NULL, '{"from": "pending", "input": "slow-2", "trigger": "started", "principal": {"id": "u7", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-31 23:31:00.680699+00', '5d72693f9b98d6157ba1af74db1fde8601578b6965c9b3bbc7749d93925e1213', 849);
INSERT INTO interlock.workflow_events VALUES ('85d13517b4af48dcb3e81b97f79da05c', 'newer-cancelled', 5, 1, 'verdict', 'send', '{"order_id": "slow-2"}', '{"seen": 2, "slot": 0, "rules": ["(schema)", "waits"], "release": null, "verdict": "allow", "version": "3b19541d0431"}', NULL, false, '2026-12-31 23:31:00.809712+00', 'fb20c435d5150c09d98f3b21461c7ea193d2e1f93569623e75e2401045bb8acf', 853);
INSERT INTO interlock.workflow_events VALUES ('ec124b9d108544d6bf4b0ba103b1f630', 'newer-cancelled', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"blind": true, "slots": [0], "tools": ["send"], "writes": true, "timeout": 30.0, "attempts": 5, "stays_open": true}, "phase": "executing", "position": 3}}', 52, false, '2026-12-31 23:31:00.809712+00', '4a871fa00e573132e5daeea9abebb89c7df36bd1cd9184c28b440bdb6b513fc7', 853);
INSERT INTO interlock.workflow_events VALUES ('95685d699a484dafbc7afdd580ffbac9', 'newer-cancelled', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "deferred"}', '{"to": "executing", "delta": {"waiting": {"why": "the result of send", "kind": "result", "until": "2036-12-28T23:31:00.901989Z"}, "position": 4, "has_waited": true}}', 130, false, '2026-12-31 23:31:00.939718+00', '33144f37c978e702e16c56fe5f4ade589712a3dc9c1eb8c35d9c7c4e1788f41b', 857);
INSERT INTO interlock.workflow_events VALUES ('9f06c506b358420b970b62aac9c66aa9', 'newer-cancelled', 10, 1, 'operator', NULL, NULL, '{"by": "recorder", "why": "", "action": "cancel"}', NULL, false, '2026-12-31 23:31:00.994401+00', 'f055502c8e3fa346bc7022f3ad268a2e6071ebed3b1365297a93cadbfb4a4c2a', 858);
INSERT INTO interlock.workflow_events VALUES ('5f4274b82cc748e18a77ae27cdece6c4', 'newer-cancelled', 11, 1, 'operator', NULL, '{"undo": "newer-cancelled/undo-f319e71840a4"}', '{"by": "recorder", "why": "", "action": "undo"}', NULL, false, '2026-12-31 23:31:00.994401+00', '29225f2d61fc68c0bb511a2ef8d40d2e5f7a99ce5304e3cff9d7f766e1d79fec', 858);
INSERT INTO interlock.workflow_events VALUES ('b1473dfa2e2443078c4980c20d70f6bf', 'newer-cancelled/undo-f319e71840a4', 1, 0, 'transition', NULL, '{"from": "pending", "input": null, "trigger": "started", "principal": {"id": "u7", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "sender", "undo_of": "newer-cancelled", "max_steps": 1000000000, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 17, false, '2026-12-31 23:31:01.341161+00', 'f11af7ece4e964d1771f57c9e984a1656f41e3e7d23006e23febe5f1e639c01a', 869);
INSERT INTO interlock.workflow_events VALUES ('12c495b8778d4be28904624b523dc7cb', 'newer-cancelled/undo-f319e71840a4', 2, 0, 'transition', NULL, '{"from": "reasoning", "trigger": "deferred"}', '{"to": "reasoning", "delta": {"waiting": {"why": "a write of send by run newer-cancelled is pending", "kind": "write"}, "position": 2, "has_waited": true}}', 28, false, '2026-12-31 23:31:01.368809+00', '6ce9cc110ca2a576ed7386288365f6a130734d1b4fae927e6896f2988c190986', 870);
INSERT INTO interlock.workflow_events VALUES ('97531b69491d4cd3916c8173a6ada342', 'newer-variant', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "text": "Hello.", "attempt": 1, "outcome": "ok", "version": "eae90d31a27a", "input_tokens": 64, "output_tokens": 2}', 22, false, '2026-12-31 23:31:01.717538+00', '939923ea9fc6d57b75f9259acd1aa22365a4aac20340295fc9bf2440ad1cee04', 881);
INSERT INTO interlock.workflow_events VALUES ('488c162ddc3e47ae83d4602bfd28f991', 'newer-variant', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "answered"}', '{"to": "validating", "delta": {"step": 1, "calls": ["final_result"], "phase": "validating", "position": 2, "turn_steps": 1, "input_tokens": 64, "output_tokens": 2}}', 101, false, '2026-12-31 23:31:01.717538+00', '657da66788285e86269203738c2bafcf0e5b88cc0b18388976143ffd2b8937a2', 881);
INSERT INTO interlock.workflow_events VALUES ('f724bc8683954286806177385f439615', 'newer-team/1-cd7934a4f250', 1, 0, 'transition', NULL, '{"from": "pending", "input": "slow-5", "trigger": "started", "principal": {"id": "u7", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 14, false, '2026-12-31 23:31:01.926108+00', '102bc6a7a65936e14ffb7a68c49333eaf9a2d7d8b265a10782a6f0f785901cc8', 888);
INSERT INTO interlock.workflow_events VALUES ('499600c216c146979df3898c5e83e084', 'desk-bfad3901-29ca839aab542a5bf29d', 1, 0, 'transition', NULL, '{"from": "pending", "input": {"tool": "send", "session": "s", "arguments": "{\"order_id\":\"large-4\"}"}, "trigger": "started", "principal": {"id": "", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "desk", "gateway": true, "session": "b8b80131ca4868d3639b4da93fe5b2e833a7b13253457a84b4a39089b4465dc9", "max_steps": 2, "parked_for": 315360000.0, "max_repairs": 1000000000, "max_refusals": 3, "session_name": "s", "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 16, false, '2026-12-31 23:31:01.996429+00', 'f80484a209d1fe182b33d09c6f353f4f03a39d47569c56ddaa1959c83d86d796', 891);
INSERT INTO interlock.workflow_events VALUES ('73ef986e31b54489b63e772c53e6fb11', 'desk-bfad3901-29ca839aab542a5bf29d', 2, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["send"], "phase": "guardrail", "position": 2, "turn_steps": 1}}', 0, false, '2026-12-31 23:31:01.996429+00', '77f70877e7a37e103f6fe36c2b496b9edb92f6680a43d8bec8100e0536b23fca', 891);
INSERT INTO interlock.workflow_events VALUES ('37dc5e0183d349759ff7d36ceb326b81', 'newer-team/1-765cfe3f71ab', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "send", "arguments": "{\"order_id\": \"slow-4\"}"}], "attempt": 1, "outcome": "ok", "version": "3b19541d0431", "input_tokens": 51, "output_tokens": 5}', 28, false, '2026-12-31 23:31:02.008603+00', '0e7b876894b2a4b795f6963016113090dd91f3d37921e51c7c47d568406dc1f9', 894);
INSERT INTO interlock.workflow_events VALUES ('56be23c1668c4104956f714aa1a3a5e0', 'newer-team', 1, 0, 'transition', NULL, '{"from": "pending", "input": "go", "trigger": "started", "principal": {"id": "u7", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "team", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 3, false, '2026-12-31 23:31:01.515892+00', '63e520364630ddb8cd959dde58b490b476f6985776831697136a16a1c8735602', 873);
INSERT INTO interlock.workflow_events VALUES ('523b9a17215b43b18ca988c0f6d4025a', 'newer-variant', 1, 0, 'transition', NULL, '{"from": "pending", "input": ["Hi", {"name": "", "size": 5, "media_type": "text/plain", "interlock_attachment": "74bb54faa1e3bd1cb3eea17f0d8f2d5e8a5bb912a9ee6734aff3ba86811fd187"}], "trigger": "started", "principal": {"id": "u7", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "talker", "variant": "b", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "conversational": true, "model_attempts": 5}, "position": 1}}', 8, false, '2026-12-31 23:31:01.61669+00', '4220772e1b2e5ce8f6c448462611e068ffd5a8e6fb9155444a87c5a3a218767e', 876);
INSERT INTO interlock.workflow_events VALUES ('90cdc25d213743e1957829de247503e6', 'newer-variant', 5, 1, 'verification', NULL, NULL, '"Hello."', NULL, true, '2026-12-31 23:31:01.768677+00', '5a4f5590bcf9ead200c9def698efc183d42d6d329bee86cb4c3bef69ac6f5235', 883);
INSERT INTO interlock.workflow_events VALUES ('2c9f340e925c4e3fbfd9a29a20aacab7', 'newer-variant', 6, 1, 'transition', NULL, '{"from": "validating", "trigger": "replied"}', '{"to": "awaiting_input", "delta": {"calls": null, "phase": "awaiting_input", "position": 3}}', 51, false, '2026-12-31 23:31:01.768677+00', 'c5da8af02b54f36ee3c4c00548f9da774c70eccc6844a840c7db7cd77f0a13f6', 883);
INSERT INTO interlock.workflow_events VALUES ('f67cc5a85b4d494498363ade33b5ace4', 'newer-team/1-765cfe3f71ab', 1, 0, 'transition', NULL, '{"from": "pending", "input": "slow-4", "trigger": "started", "principal": {"id": "u7", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 33, false, '2026-12-31 23:31:01.950078+00', 'e9e8a22488efa5fa4ac4f4223a6e5e58c04820676ae8a43b9eea3898f4c4f981', 889);
INSERT INTO interlock.workflow_events VALUES ('be8a6ac7d83b43cb808b03e69458142b', 'desk-bfad3901-29ca839aab542a5bf29d', 3, 1, 'verdict', 'send', '{"order_id": "large-4"}', '{"seen": 0, "slot": 0, "rules": ["(schema)", "waits"], "reasons": [{"rule": "waits", "message": "A large order", "approvers": 2, "not_by_requester": false}], "release": null, "verdict": "ask", "version": "d2e6d759cb09", "approval": "07e0adc17d4ed030"}', NULL, false, '2026-12-31 23:31:02.071483+00', '13ed8588a5088b904f9d0ca0cd66140ee83bb7078319baaf39c079f15ebcc69d', 898);
INSERT INTO interlock.workflow_events VALUES ('20a518de5b7f441d910064e5b56f81e9', 'desk-bfad3901-29ca839aab542a5bf29d', 4, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "asked"}', '{"to": "awaiting_approval", "delta": {"phase": "awaiting_approval", "position": 3}}', 75, false, '2026-12-31 23:31:02.071483+00', 'd3f24c1a611b0ccb97d9f723711d439780f19298f9e670d0e812b9ed2a48db69', 898);
INSERT INTO interlock.workflow_events VALUES ('08b1bcc4da1e4e4a961a603d1185b29a', 'newer-team/1-765cfe3f71ab', 7, 1, 'tool_attempt', 'send', '{"order_id": "slow-4"}', '{"effect": "idempotent", "worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "idempotency_key": "f38a1740ace508c738c6e86f9ae822e5e4694e3d38bd887c6a5d738d2389858f"}', NULL, false, '2026-12-31 23:31:02.144154+00', '800d3bf6f6482880a3b76828fdfc47e7da3b65aa1a613d77ec796ef9170f62dc', 901);
INSERT INTO interlock.workflow_events VALUES ('186f4a3c1f8648d287522841cb57c200', 'newer-team/1-765cfe3f71ab', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "deferred"}', '{"to": "executing", "delta": {"waiting": {"why": "the result of send", "kind": "result", "until": "2036-12-28T23:31:02.190440Z"}, "position": 4, "has_waited": true}}', 144, false, '2026-12-31 23:31:02.21672+00', '4cb5eac85c32bcf82549876384d0d7823ead63144b242622665dfb4526e42b01', 905);
INSERT INTO interlock.workflow_events VALUES ('8264550af5f0477584c43c22311aea91', 'newer-hold', 2, 1, 'model_attempt', NULL, NULL, '{"worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "dependency": "model:function:scripted"}', NULL, false, '2026-12-31 23:31:05.011119+00', 'ebcb6a1db7cb67e851d997e3000f910c4694bc468cc7dc3487d9232207be856a', 930);
INSERT INTO interlock.workflow_events VALUES ('b86e88023c444004b64b25783ed3ab3a', 'newer-team/1-765cfe3f71ab', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["send"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}}', 59, false, '2026-12-31 23:31:02.008603+00', '0f538d0ff92a80183dd5ffd0caba0e8a891b2080936fca9c09c01aefd3b7428e', 894);
INSERT INTO interlock.workflow_events VALUES ('a9a5d39a7f7c44a49eaa17387df2bf83', 'newer-team/1-765cfe3f71ab', 5, 1, 'verdict', 'send', '{"order_id": "slow-4"}', '{"seen": 2, "slot": 0, "rules": ["(schema)", "waits"], "release": null, "verdict": "allow", "version": "3b19541d0431"}', NULL, false, '2026-12-31 23:31:02.072546+00', 'ac391ff29346f2e1c9c741819529f51221e7dd35169f9d8df21bebf2b268669b', 897);
INSERT INTO interlock.workflow_events VALUES ('8e30f93c637340aa82c7e86ec699be1a', 'newer-team/1-765cfe3f71ab', 6, 1, 'transition', NULL, '{"from": "guardrail", "trigger": "allowed"}', '{"to": "executing", "delta": {"batch": {"blind": true, "slots": [0], "tools": ["send"], "writes": true, "timeout": 30.0, "attempts": 5, "stays_open": true}, "phase": "executing", "position": 3}}', 64, false, '2026-12-31 23:31:02.072546+00', '90669c8511c377891d400e5828af734cb7addef88445bfaa105f6e1bdcebec3d', 897);
INSERT INTO interlock.workflow_events VALUES ('612b7a018ab34737ad56741a9d995b59', 'newer-team/1-cd7934a4f250', 9, 1, 'transition', NULL, '{"from": "executing", "trigger": "deferred"}', '{"to": "executing", "delta": {"waiting": {"why": "the result of send", "kind": "result", "until": "2036-12-28T23:31:02.156620Z"}, "position": 4, "has_waited": true}}', 150, false, '2026-12-31 23:31:02.194719+00', '8bfe2fb4fac50ce3316eb7c0e49acb6504cc783d48a61ac6a6cf90bf1a5706e6', 904);
INSERT INTO interlock.workflow_events VALUES ('24da4b2054054b3da0902d33789c1756', 'newer-hold', 1, 0, 'transition', NULL, '{"from": "pending", "input": "held-1", "trigger": "started", "principal": {"id": "u7", "scopes": [], "tenant": ""}}', '{"to": "reasoning", "delta": {"phase": "reasoning", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 1}}', 2, false, '2026-12-31 23:31:04.98585+00', '14cb1e477b0b26c6237f361358d4915b9f9ea8a1da659e98bd8efb0abbb3d809', 929);
INSERT INTO interlock.workflow_events VALUES ('19b3c432e9134f69a9132a306538f60d', 'newer-team/1-cd7934a4f250', 7, 1, 'tool_attempt', 'send', '{"order_id": "slow-5"}', '{"effect": "idempotent", "worker": "6642@recorder", "attempt": 1, "version": "3b19541d0431", "idempotency_key": "5ead49ea03f0df0156d5f11d93940608f736567e7309cab67fd4c7daa5d41bf4"}', NULL, false, '2026-12-31 23:31:02.106307+00', '024cdc91db191cb5aa1a8f2030be7959322129f9d8f85cbdf71cc069dc9b8521', 899);
INSERT INTO interlock.workflow_events VALUES ('c142e08bb90b46c6882409b874feea25', 'newer-hold', 3, 1, 'model_reply', NULL, NULL, '{"cost": null, "calls": [{"tool": "send", "arguments": "{\"order_id\": \"held-1\"}"}], "attempt": 1, "outcome": "ok", "version": "3b19541d0431", "input_tokens": 51, "output_tokens": 5}', 9, false, '2026-12-31 23:31:05.020552+00', '971eca5a2300f2a268ff76037bed45b053174e99d5d1fb3c30f11f808bb37c2e', 931);
INSERT INTO interlock.workflow_events VALUES ('8914d1db8f154350a53fb3f176bc5f38', 'newer-hold', 4, 1, 'transition', NULL, '{"from": "reasoning", "trigger": "proposed"}', '{"to": "guardrail", "delta": {"step": 1, "calls": ["send"], "phase": "guardrail", "position": 2, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}}', 35, false, '2026-12-31 23:31:05.020552+00', '4c64d246b3f5d3da6df969568d644c2522abdd7b09271c42b2b6964ff733b320', 931);
INSERT INTO interlock.workflow_runs VALUES ('completed', 'payer', 'completed', 'completed', '1bf8d740c4085e7f32a863b61a379e055b0030bb0b4a142d44d1e0449c363108', 2, 25, '{"step": 2, "phase": "completed", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 7, "turn_steps": 2, "input_tokens": 107, "output_tokens": 12}', '{"id": "", "scopes": [], "tenant": ""}', '"pay small-1"', '"Paid."', 'b00dd224512ec8b5803043eb28d2b7ed39f87b4f30ebd9de7fa6f4f5603c2bb0', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'interlock', '01a2ce71-24b3-7b88-a540-25d9d48e8cc0', 'ab38ea9e8bf3', 'function:scripted', 16, 'a50a1282054959f8a0661f996774242ee84752e7d4350b41a08e52d5cb7d0380', 4, 0, NULL, false, 62, NULL, 0.470735, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:30:52.316921+00', '2026-12-31 23:30:52.316921+00', '2026-12-31 23:30:51.838188+00', '2026-12-31 23:30:51.838188+00', '2026-12-31 23:30:52.316921+00', '2026-12-31 23:30:52.316921+00', NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('unknown', 'payer', 'running', 'dead_lettered', '0a546461e40683baa541f3c19822521f575b431148c622ec12792dc3916aa703', 1, 25, '{"left": "executing", "step": 1, "calls": ["wire"], "phase": "dead_lettered", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "reason": "outcome_unknown", "position": 4, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"wire small-3"', NULL, 'a56fb254b95ce688d4ba12329ba7ba2be2f4b064b328bd76220989b64ea3a112', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'interlock', '01a2ce71-2ae2-7538-8db3-b6ead42d429a', 'ab38ea9e8bf3', 'function:scripted', 10, '20f7e244f0598f3023ced1592660006a0b7761a97552d2d6fc2efdb949c909c1', 2, 0, NULL, false, 57, NULL, 0.20458500000000002, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:30:53.054074+00', '2026-12-31 23:30:53.054074+00', '2026-12-31 23:30:52.838851+00', '2026-12-31 23:30:52.838851+00', '2026-12-31 23:30:53.054074+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-a-child', 'manager', 'running', 'executing', '04ffb5ed6c2c1af170567a4f2b43fbdc8387003cbe0b27d6067660abc92aca19', 1, 25, '{"step": 1, "batch": {"blind": true, "slots": [0], "tools": ["payer"], "writes": true, "timeout": 30.0, "attempts": 5}, "calls": ["payer"], "phase": "executing", "terms": {"agent": "manager", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 51, "output_tokens": 6}', '{"id": "", "scopes": [], "tenant": ""}', '"go"', NULL, '28341b69e8e45b0a343df0cd6aa3bbb10ffd2acbc6723b7c0c9d9959aef60c74', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'interlock', '01a2ce71-2cdb-79e7-acf5-1640076d8dc7', '82c010ea3f7f', 'function:scripted', 7, '3d450ded060f0521c9ecf6878978c7344e897a4d3918f894932606240defa044', 2, 0, NULL, false, 57, NULL, 0.128469, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-31 23:30:53.445726+00', '2026-12-31 23:30:53.369315+00', '2026-12-31 23:30:53.314622+00', '2026-12-31 23:30:53.314622+00', '2026-12-31 23:30:53.477091+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-approval', 'payer', 'running', 'awaiting_approval', '2e241c6cbadcee2fd3706e0057d84d46518342190d0c08b4c0c7b282c390953f', 1, 25, '{"step": 1, "calls": ["pay"], "phase": "awaiting_approval", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay large-1"', NULL, '18b74e4fe6d8cc14f287799ecde79071c03056a20fc6e964da53233dc3a370d1', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'interlock', '01a2ce71-2c23-789e-87f5-9efa7b1ec67c', 'ab38ea9e8bf3', 'function:scripted', 6, 'a9a6db6ba62fef2251e4f6d92229501ab95507dfb0b13a698ee14a7c6bc0a9a7', 2, 0, NULL, true, 57, NULL, 0.06786, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:30:53.215785+00', '2026-12-31 23:30:53.215785+00', '2026-12-31 23:30:53.139507+00', '2026-12-31 23:30:53.139507+00', '2026-12-31 23:30:53.215785+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-a-child/1-6e6b771516e3', 'payer', 'running', 'awaiting_approval', 'dee931a7efee754ed8af8e0b76b44b9f9579c51860acfb11f00c1f14247e7ab8', 1, 25, '{"step": 1, "calls": ["pay"], "phase": "awaiting_approval", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay large-2"', NULL, 'b6511ddf674a831461f1db9a6daf53d28d51b9684d52b0dace7f7f090e83233e', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'interlock', '01a2ce71-2dcc-7818-95fa-3a9bec4ca170', 'ab38ea9e8bf3', 'function:scripted', 6, '3a279b197fea59f81ba3738de8df4ec23ce509b46256975c04f2dc459bf97190', 2, 0, NULL, true, 57, NULL, 0.068119, 0, 'awaiting-a-child', '[["awaiting-a-child", "manager"]]', NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:30:53.676496+00', '2026-12-31 23:30:53.676496+00', '2026-12-31 23:30:53.60178+00', '2026-12-31 23:30:53.60178+00', '2026-12-31 23:30:53.676496+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('awaiting-input', 'chat', 'running', 'awaiting_input', '845ad4adcacca770cba027dc78147bc2f6794517d84061e6c56eda1c39af30ec', 1, 25, '{"step": 1, "phase": "awaiting_input", "terms": {"agent": "chat", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "conversational": true, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 51, "output_tokens": 2}', '{"id": "", "scopes": [], "tenant": ""}', '"Hi"', '"Hello."', 'c13831ea7ca7ff69bef1fd4b5b2869cc40550e5eb15c737c501f3e46ff0cc931', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'interlock', '01a2ce71-296c-7830-a8f8-5036c5f6b317', 'a2c5abaf2f34', 'function:scripted', 6, '4fb390a32cf412ed3c6dd85a39128fb2380702fa11d5ecdd1c7b010ea808e868', 2, 0, NULL, false, 53, NULL, 0.03852, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:30:52.458771+00', '2026-12-31 23:30:52.458771+00', '2026-12-31 23:30:52.418413+00', '2026-12-31 23:30:52.418413+00', '2026-12-31 23:30:52.458771+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('exhausted', 'payer', 'running', 'dead_lettered', 'c6db4a6894306694e95d0ec7355f7e409e7df13dd9c7b96758e23c0530e147e2', 1, 25, '{"left": "executing", "step": 1, "calls": ["pay"], "phase": "dead_lettered", "terms": {"agent": "payer", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "reason": "retries_exhausted", "position": 4, "turn_steps": 1, "input_tokens": 52, "output_tokens": 5}', '{"id": "", "scopes": [], "tenant": ""}', '"pay small-2"', NULL, 'cab7eb0aa19745e522cbf13deac9d5a8897ef858c9a247314b1009e65f926c50', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'interlock', '01a2ce71-29d8-7021-8e59-2b22d71ec4c5', 'ab38ea9e8bf3', 'function:scripted', 10, 'bd0a69a254c87af477e588c641945d90c2a532e005e9d7646d54bbd4f94d4112', 2, 0, NULL, false, 57, NULL, 0.14626, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:30:52.692248+00', '2026-12-31 23:30:52.692248+00', '2026-12-31 23:30:52.544354+00', '2026-12-31 23:30:52.544354+00', '2026-12-31 23:30:52.692248+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-dry', 'sender', 'completed', 'completed', '3d49cf2e249e6a19abc6c05d26c4587eb1be9da94a8025c9de7e2b0bdd995dfe', 2, 25, '{"step": 2, "phase": "completed", "terms": {"agent": "sender", "dry_run": true, "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 7, "turn_steps": 2, "input_tokens": 105, "output_tokens": 12}', '{"id": "u7", "scopes": [], "tenant": ""}', '"large-0"', '"Sent."', 'e3fd9ae7e445626e694d5de72ca66a476c1071a9781b507a5466edf89663ca30', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-42af-787f-be9e-f9e346b7dee3', '3b19541d0431', 'function:scripted', 16, 'c33df8829df3eb40a1429aa9f88a711b3640dd648a6670d450497bb6fee0edc4', 4, 0, NULL, false, 61, NULL, 0.219935, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:30:59.326367+00', '2026-12-31 23:30:59.326367+00', '2026-12-31 23:30:59.099294+00', '2026-12-31 23:30:59.099294+00', '2026-12-31 23:30:59.326367+00', '2026-12-31 23:30:59.326367+00', NULL, NULL, true, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-pause', 'sender', 'running', 'executing', 'eb690e3d60c121944a7ea1762dee2d25b67d586fae16f4a12c732ac6237fc247', 1, 25, '{"step": 1, "batch": {"blind": true, "slots": [0], "tools": ["send"], "writes": true, "timeout": 30.0, "attempts": 5, "stays_open": true}, "calls": ["send"], "phase": "executing", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "waiting": {"why": "A drill (recorder)", "kind": "pause"}, "position": 4, "has_waited": true, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}', '{"id": "u7", "scopes": [], "tenant": "paused"}', '"paused-1"', NULL, '2804f95b8a85ede459cbdb91ac71c34b57a00e51b1a32af97bc1dc15595f39d9', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-44db-7579-8e76-ab5f5f944de6', '3b19541d0431', 'function:scripted', 7, '6011104b22e9a68935fd9207052dcd554b14442c3e122ccabf0973181241c0a3', 2, 0, NULL, false, 56, NULL, 0.099917, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:30:59.567393+00', '2026-12-31 23:30:59.567393+00', '2026-12-31 23:30:59.464877+00', '2026-12-31 23:30:59.464877+00', '2026-12-31 23:30:59.567393+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-cancelled', 'sender', 'failed', 'cancelled', '4e829f2a39c85a8c8ed6eda6cceadc3a5f5a8095b2f727dd8142f5a8f6234b07', 1, 25, '{"step": 1, "phase": "cancelled", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "failure": {"type": "OutcomeUnknown", "message": "The run was cancelled. A call of send is pending. Its result is recorded when it arrives."}, "position": 5, "has_waited": true, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}', '{"id": "u7", "scopes": [], "tenant": ""}', '"slow-2"', NULL, '2e7cbcf7035a3e4452cc0881d47fcb1de57c0d40450fc300922982e508a6e7df', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-4983-784d-904f-48f79f00b631', '3b19541d0431', 'function:scripted', 13, '8f149c830ce0d37fc1ffb92f471aa2a638eed83742e5ab0faf37b0d34d4b92e3', 3, 0, NULL, false, 56, NULL, 0.259019, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:31:01.04482+00', '2026-12-31 23:31:01.04482+00', '2026-12-31 23:31:00.677631+00', '2026-12-31 23:31:00.677631+00', '2026-12-31 23:31:01.04482+00', '2026-12-31 23:31:01.04482+00', NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-votes', 'sender', 'running', 'awaiting_approval', 'e4ad309c1980dbbf71dee91765fd8a277b0214e748d87a677782475d0e550149', 1, 25, '{"step": 1, "calls": ["send"], "phase": "awaiting_approval", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}', '{"id": "u7", "scopes": [], "tenant": ""}', '"large-3"', NULL, '6abc015b676de493a0528eec45cda822d8bc8ce661fb4471e7f6ab06262cc363', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-4845-730a-98de-676c60597c4f', '3b19541d0431', 'function:scripted', 7, 'c238b2c17f175725e57e47269f2e6e5ce3365088f4f5f6d0fcc9e3a8f1766a49', 2, 0, NULL, true, 56, NULL, 0.097108, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:31:00.451016+00', '2026-12-31 23:31:00.451016+00', '2026-12-31 23:31:00.345657+00', '2026-12-31 23:31:00.345657+00', '2026-12-31 23:31:00.517364+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-team', 'team', 'running', 'executing', '80d0011630c553e58c6eb8da630cf3e2e347def2f06a4903f4248ab868a1cd34', 1, 25, '{"step": 1, "batch": {"blind": true, "slots": [0, 1], "tools": ["sender", "sender"], "writes": true, "timeout": 30.0, "attempts": 5, "stays_open": true}, "calls": ["sender", "sender"], "phase": "executing", "terms": {"agent": "team", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 51, "output_tokens": 10}', '{"id": "u7", "scopes": [], "tenant": ""}', '"go"', NULL, '38046af5581099acfeef5bc01f2783b4d27c660b6334723fa65e4b7ffd2aacb7', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-4ccd-7848-8334-396979ec633c', 'a5e993fa3e19', 'function:scripted', 9, '61c17eb8c984c5d725375580ae1a321cd6e159f711e20b49ccfb70915209374b', 2, 0, NULL, false, 61, NULL, 0.146226, 0, NULL, NULL, NULL, NULL, NULL, false, 0, '', NULL, NULL, '2026-12-31 23:31:01.662118+00', '2026-12-31 23:31:01.572485+00', '2026-12-31 23:31:01.512689+00', '2026-12-31 23:31:01.512689+00', '2026-12-31 23:31:01.714787+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-hold', 'sender', 'running', 'guardrail', '9253b77118945c802bcfc1da992bd3417e08248933b215e46879ff6fd0fb9001', 1, 25, '{"step": 1, "calls": ["send"], "holds": 1, "phase": "guardrail", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "waiting": {"why": "Not due", "kind": "hold", "until": "2026-12-31T23:32:05.020552Z"}, "position": 3, "has_waited": true, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}', '{"id": "u7", "scopes": [], "tenant": ""}', '"held-1"', NULL, '0ceafbc31b45e23a356d01ab015d230c7f10de437dd7958122dfa977be4cce57', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-5a73-7465-8726-363b5d28cbce', '3b19541d0431', 'function:scripted', 6, '1b66034561c5b4b4b8d48c0c6fed198909c4803bfc12659e9e0d78f51cab4cf0', 2, 0, NULL, false, 56, NULL, 0.062912, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:31:05.048762+00', '2026-12-31 23:31:05.048762+00', '2026-12-31 23:31:04.983803+00', '2026-12-31 23:31:04.983803+00', '2026-12-31 23:31:05.048762+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-team/1-cd7934a4f250', 'sender', 'running', 'executing', '3f068cbbcd21b45afff1a1f1fbd77ee6c7ce84eb8891a42b27a38282ffb1a1a2', 1, 25, '{"step": 1, "batch": {"blind": true, "slots": [0], "tools": ["send"], "writes": true, "timeout": 30.0, "attempts": 5, "stays_open": true}, "calls": ["send"], "phase": "executing", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "waiting": {"why": "the result of send", "kind": "result", "until": "2036-12-28T23:31:02.156620Z"}, "position": 4, "has_waited": true, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}', '{"id": "u7", "scopes": [], "tenant": ""}', '"slow-5"', NULL, '0bf038766c91d3c8259215155798bd1c4f7ff99743b470ff6019a11a6c53df5d', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-4e2a-7b41-97bf-c2bb4d341e50', '3b19541d0431', 'function:scripted', 9, '8bfe2fb4fac50ce3316eb7c0e49acb6504cc783d48a61ac6a6cf90bf1a5706e6', 2, 0, NULL, false, 56, NULL, 0.268611, 0, 'newer-team', '[["newer-team", "team"]]', NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:31:02.194719+00', '2026-12-31 23:31:02.194719+00', '2026-12-31 23:31:01.912439+00', '2026-12-31 23:31:01.912439+00', '2026-12-31 23:31:02.194719+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-variant', 'talker', 'running', 'awaiting_input', '90f8efa56bcb0386405090e352964e8618b6599953bb72c0abf26287c77223cf', 1, 25, '{"step": 1, "phase": "awaiting_input", "terms": {"agent": "talker", "variant": "b", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "conversational": true, "model_attempts": 5}, "position": 3, "turn_steps": 1, "attachments": 1, "input_tokens": 64, "output_tokens": 2}', '{"id": "u7", "scopes": [], "tenant": ""}', '"Hi"', '"Hello."', '656dffa5deb41509d5c6d1edb5e4ac8cd7c89eee61d8704e6b7833345e9f3b81', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-4d21-7a56-935a-aba927eb6c60', 'eae90d31a27a', 'function:scripted', 6, 'c5da8af02b54f36ee3c4c00548f9da774c70eccc6844a840c7db7cd77f0a13f6', 2, 0, NULL, false, 66, NULL, 0.15198699999999998, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:31:01.768677+00', '2026-12-31 23:31:01.768677+00', '2026-12-31 23:31:01.608869+00', '2026-12-31 23:31:01.608869+00', '2026-12-31 23:31:01.768677+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-team/1-765cfe3f71ab', 'sender', 'running', 'executing', '5c426a59267b7889856b92ce70d5400d4aaa5e9b9a5fd621c7b584adf4c2bd35', 1, 25, '{"step": 1, "batch": {"blind": true, "slots": [0], "tools": ["send"], "writes": true, "timeout": 30.0, "attempts": 5, "stays_open": true}, "calls": ["send"], "phase": "executing", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "waiting": {"why": "the result of send", "kind": "result", "until": "2036-12-28T23:31:02.190440Z"}, "position": 4, "has_waited": true, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}', '{"id": "u7", "scopes": [], "tenant": ""}', '"slow-4"', NULL, '0bf038766c91d3c8259215155798bd1c4f7ff99743b470ff6019a11a6c53df5d', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-4e39-79ba-aa64-ae666e99963d', '3b19541d0431', 'function:scripted', 9, '4cb5eac85c32bcf82549876384d0d7823ead63144b242622665dfb4526e42b01', 2, 0, NULL, false, 56, NULL, 0.266642, 0, 'newer-team', '[["newer-team", "team"]]', NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:31:02.21672+00', '2026-12-31 23:31:02.21672+00', '2026-12-31 23:31:01.917447+00', '2026-12-31 23:31:01.917447+00', '2026-12-31 23:31:02.21672+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('desk-bfad3901-29ca839aab542a5bf29d', 'desk', 'running', 'awaiting_approval', '03c33d05d320845a5fd57bbab7e27a4b12b84793483d10bce8fcb8d9fe27e354', 1, 2, '{"step": 1, "calls": ["send"], "phase": "awaiting_approval", "terms": {"agent": "desk", "gateway": true, "session": "b8b80131ca4868d3639b4da93fe5b2e833a7b13253457a84b4a39089b4465dc9", "max_steps": 2, "parked_for": 315360000.0, "max_repairs": 1000000000, "max_refusals": 3, "session_name": "s", "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1}', '{"id": "", "scopes": [], "tenant": ""}', NULL, NULL, 'b40193a544807b93885d3dff768da298900db50953f6775e7d417806fe8c69bc', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-4e99-7c05-97c6-403cc6b7040d', 'd2e6d759cb09', '', 4, 'd3f24c1a611b0ccb97d9f723711d439780f19298f9e670d0e812b9ed2a48db69', 0, 0, NULL, true, 0, 0, 0.075054, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:31:02.071483+00', '2026-12-31 23:31:02.071483+00', '2026-12-31 23:31:01.980689+00', '2026-12-31 23:31:01.980689+00', '2026-12-31 23:31:02.071483+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-cancelled/undo-f319e71840a4', 'sender', 'running', 'reasoning', '2e5d6f92bb6dbb599d79c3206fde1315e56398acfa25e59a2563672247878c30', 0, 1000000000, '{"phase": "reasoning", "terms": {"agent": "sender", "undo_of": "newer-cancelled", "max_steps": 1000000000, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "waiting": {"why": "a write of send by run newer-cancelled is pending", "kind": "write"}, "position": 2, "has_waited": true}', '{"id": "u7", "scopes": [], "tenant": ""}', '"slow-2"', NULL, '2fa6c11439d3d8692b0e57e0c42195dd11f07019f569c385490ec7c9cb935ceb', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-4c20-7c21-a340-96b1782d508c', '3b19541d0431', 'function:scripted', 2, '6ce9cc110ca2a576ed7386288365f6a130734d1b4fae927e6896f2988c190986', 0, 0, NULL, false, 0, 0, 0.027648, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:31:01.368809+00', '2026-12-31 23:31:01.368809+00', '2026-12-31 23:31:01.323762+00', '2026-12-31 23:31:01.323762+00', '2026-12-31 23:31:01.368809+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-write', 'sender', 'running', 'guardrail', '61d915daa015da0a947b008e70bd94ce020340fc895517b556dd5b6237dc1804', 1, 25, '{"step": 1, "calls": ["send"], "phase": "guardrail", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "waiting": {"key": "2399102ad26110675dbaa0ebac8d9f93cbc8528f6496d669e58cc0e8eec1f875", "why": "run newer-result has sent this write, and waits", "kind": "write"}, "position": 3, "has_waited": true, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}', '{"id": "u7", "scopes": [], "tenant": ""}', '"slow-1"', NULL, '647b7c2c5a97df275e2399fb1a5033bbace492268ac95a15ea5c1317d6873925', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-462b-7da5-b1c6-5a0b3e423e26', '3b19541d0431', 'function:scripted', 5, '0a4b733967503b709699493e995fb4259e528ec5b42c50d08d8063566afbe152', 2, 0, NULL, false, 56, NULL, 0.061543, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:30:59.849158+00', '2026-12-31 23:30:59.849158+00', '2026-12-31 23:30:59.785995+00', '2026-12-31 23:30:59.785995+00', '2026-12-31 23:30:59.849158+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-result', 'sender', 'running', 'executing', '985dab1ed73212ae87721d9fd2b472d52495083fe2b90939841e6e5133baa496', 1, 25, '{"step": 1, "batch": {"blind": true, "slots": [0], "tools": ["send"], "writes": true, "timeout": 30.0, "attempts": 5, "stays_open": true}, "calls": ["send"], "phase": "executing", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "waiting": {"why": "the result of send", "kind": "result", "until": "2036-12-28T23:30:59.716424Z"}, "position": 4, "has_waited": true, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}', '{"id": "u7", "scopes": [], "tenant": ""}', '"slow-1"', NULL, '647b7c2c5a97df275e2399fb1a5033bbace492268ac95a15ea5c1317d6873925', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-458d-7a17-9b40-496fd7047759', '3b19541d0431', 'function:scripted', 9, 'aa291ad6efd98a10f0845cadfc4e47408356d3f8595e682bacd6745ca40853d2', 2, 0, NULL, false, 56, NULL, 0.09911700000000001, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:30:59.726915+00', '2026-12-31 23:30:59.726915+00', '2026-12-31 23:30:59.626416+00', '2026-12-31 23:30:59.626416+00', '2026-12-31 23:30:59.726915+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-confirmation', 'sender', 'running', 'awaiting_approval', '962eb4dc4da91c52b7cd776dad38ac1250252dd82cf1c38856d951bec2738ecc', 1, 25, '{"step": 1, "calls": ["send"], "phase": "awaiting_approval", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "position": 3, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}', '{"id": "u7", "scopes": [], "tenant": ""}', '"unsure-1"', NULL, '3110f1b9ae12aeabf6c5e60036b478e0ea873a5b97e7b83b462d91b45dcf0054', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-4782-760f-919f-29a08562500d', '3b19541d0431', 'function:scripted', 6, '06d96f7f0910d6552c177f77e9cb82bed5037eba7dd961c14a75355ad6b451f0', 2, 0, NULL, true, 56, NULL, 0.099299, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:31:00.252309+00', '2026-12-31 23:31:00.252309+00', '2026-12-31 23:31:00.150832+00', '2026-12-31 23:31:00.150832+00', '2026-12-31 23:31:00.252309+00', NULL, NULL, NULL, NULL, NULL);
INSERT INTO interlock.workflow_runs VALUES ('newer-authorization', 'sender', 'running', 'executing', '7f652a7bd203529b2a568fc3f2cd85e6161cc40498d01749b980afefc27786eb', 1, 25, '{"step": 1, "batch": {"blind": true, "slots": [0], "tools": ["send"], "writes": true, "timeout": 30.0, "attempts": 5, "stays_open": true}, "calls": ["send"], "phase": "executing", "terms": {"agent": "sender", "max_steps": 25, "max_stalls": 4, "parked_for": 315360000.0, "max_repairs": 3, "model_timeout": 300.0, "model_attempts": 5}, "waiting": {"why": "send needs it", "kind": "authorization", "until": "2036-12-28T23:31:00.003360Z"}, "position": 4, "has_waited": true, "turn_steps": 1, "input_tokens": 51, "output_tokens": 5}', '{"id": "signed-out", "scopes": [], "tenant": ""}', '"plain-1"', NULL, '374fff26260f33f0ce234e94a1842cbf3802335d284299fc021f009a368f1506', '01a2ce71-1a10-7204-ae42-476fd7d8e190', 'newer', '01a2ce71-46a7-75e8-8114-4b04af7a85d0', '3b19541d0431', 'function:scripted', 9, '93fd6389eae97fa7ca401fb7903091d4770364f590ea58d990424973625f2fd2', 2, 0, NULL, false, 56, NULL, 0.113456, 0, NULL, NULL, NULL, NULL, NULL, true, 0, '', NULL, NULL, '2026-12-31 23:31:00.029835+00', '2026-12-31 23:31:00.029835+00', '2026-12-31 23:30:59.912824+00', '2026-12-31 23:30:59.912824+00', '2026-12-31 23:31:00.029835+00', NULL, NULL, NULL, NULL, NULL);
SELECT pg_catalog.setval('interlock.dead_letters_id_seq', 3, true);
SELECT pg_catalog.setval('interlock.pauses_id_seq', 1, true);
SELECT pg_catalog.setval('interlock.pending_calls_id_seq', 4, true);
SELECT pg_catalog.setval('interlock.rollouts_id_seq', 1, true);
SELECT pg_catalog.setval('interlock.unsent_spans_id_seq', 1, false);
ALTER TABLE ONLY interlock.agent_tallies
    ADD CONSTRAINT agent_tallies_pkey PRIMARY KEY (grain, pooled, at, agent, version, tenant);
ALTER TABLE ONLY interlock.agents
    ADD CONSTRAINT agents_pkey PRIMARY KEY (task_queue, name, version);
ALTER TABLE ONLY interlock.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY interlock.approvals
    ADD CONSTRAINT approvals_pkey PRIMARY KEY (id);
ALTER TABLE interlock.approvals
    ADD CONSTRAINT approvals_status_check CHECK ((status = ANY (ARRAY['pending'::text, 'approved'::text, 'denied'::text, 'expired'::text, 'withdrawn'::text, 'superseded'::text]))) NOT VALID;
ALTER TABLE ONLY interlock.attachments
    ADD CONSTRAINT attachments_pkey PRIMARY KEY (run_id, number);
ALTER TABLE ONLY interlock.attempts
    ADD CONSTRAINT attempts_pkey PRIMARY KEY (token);
ALTER TABLE ONLY interlock.attempts
    ADD CONSTRAINT attempts_run_id_key_number_key UNIQUE (run_id, key, number);
ALTER TABLE ONLY interlock.breakers
    ADD CONSTRAINT breakers_pkey PRIMARY KEY (name);
ALTER TABLE ONLY interlock.budgets
    ADD CONSTRAINT budgets_pkey PRIMARY KEY (scope);
ALTER TABLE interlock.calls
    ADD CONSTRAINT calls_effect_check CHECK ((effect = ANY (ARRAY['read'::text, 'idempotent'::text, 'write'::text, 'simulated'::text]))) NOT VALID;
ALTER TABLE ONLY interlock.calls
    ADD CONSTRAINT calls_pkey PRIMARY KEY (run_id, step, slot);
ALTER TABLE ONLY interlock.cancels
    ADD CONSTRAINT cancels_pkey PRIMARY KEY (run_id);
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
ALTER TABLE ONLY interlock.files
    ADD CONSTRAINT files_pkey PRIMARY KEY (digest);
ALTER TABLE ONLY interlock.gateway_calls
    ADD CONSTRAINT gateway_calls_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY interlock.gateway_requests
    ADD CONSTRAINT gateway_requests_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.holds
    ADD CONSTRAINT holds_pkey PRIMARY KEY (token, scope);
ALTER TABLE ONLY interlock.installation
    ADD CONSTRAINT installation_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.leases
    ADD CONSTRAINT leases_pkey PRIMARY KEY (worker);
ALTER TABLE ONLY interlock.messages
    ADD CONSTRAINT messages_pkey PRIMARY KEY (run_id, id);
ALTER TABLE ONLY interlock.paused_runs
    ADD CONSTRAINT paused_runs_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY interlock.pauses
    ADD CONSTRAINT pauses_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.pending_calls
    ADD CONSTRAINT pending_calls_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.pending_calls
    ADD CONSTRAINT pending_calls_tenant_tool_reference_key UNIQUE (tenant, tool, reference);
ALTER TABLE ONLY interlock.reviews
    ADD CONSTRAINT reviews_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.rollouts
    ADD CONSTRAINT rollouts_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.run_tallies
    ADD CONSTRAINT run_tallies_pkey PRIMARY KEY (run_id);
ALTER TABLE ONLY interlock.session_entries
    ADD CONSTRAINT session_entries_pkey PRIMARY KEY (session_id, seq);
ALTER TABLE ONLY interlock.session_entries
    ADD CONSTRAINT session_entries_run_id_key UNIQUE (run_id);
ALTER TABLE ONLY interlock.session_entries
    ADD CONSTRAINT session_entries_session_id_message_id_key UNIQUE (session_id, message_id);
ALTER TABLE ONLY interlock.sessions
    ADD CONSTRAINT sessions_owner_generation_key UNIQUE (owner, generation);
ALTER TABLE ONLY interlock.sessions
    ADD CONSTRAINT sessions_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.throttles
    ADD CONSTRAINT throttles_pkey PRIMARY KEY (tool);
ALTER TABLE ONLY interlock.tool_tallies
    ADD CONSTRAINT tool_tallies_pkey PRIMARY KEY (grain, pooled, at, agent, version, tenant, tool);
ALTER TABLE ONLY interlock.transcript
    ADD CONSTRAINT transcript_pkey PRIMARY KEY (run_id, seq);
ALTER TABLE ONLY interlock.undos
    ADD CONSTRAINT undos_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.undos
    ADD CONSTRAINT undos_run_id_number_key UNIQUE (run_id, number);
ALTER TABLE ONLY interlock.unfinished_phases
    ADD CONSTRAINT unfinished_phases_pkey PRIMARY KEY (run_id, "position");
ALTER TABLE ONLY interlock.unsent_spans
    ADD CONSTRAINT unsent_spans_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.uploads
    ADD CONSTRAINT uploads_pkey PRIMARY KEY (digest, tenant, principal);
ALTER TABLE ONLY interlock.workflow_events
    ADD CONSTRAINT workflow_events_pkey PRIMARY KEY (id);
ALTER TABLE ONLY interlock.workflow_events
    ADD CONSTRAINT workflow_events_run_id_seq_key UNIQUE (run_id, seq);
ALTER TABLE ONLY interlock.workflow_runs
    ADD CONSTRAINT workflow_runs_idempotency_key_key UNIQUE (idempotency_key);
ALTER TABLE ONLY interlock.workflow_runs
    ADD CONSTRAINT workflow_runs_pkey PRIMARY KEY (id);
CREATE INDEX approvals_decided ON interlock.approvals USING btree (decided_at, slot, id) WHERE (status <> 'pending'::text);
CREATE INDEX approvals_denied ON interlock.approvals USING btree (tool, run_id) WHERE (status = 'denied'::text);
CREATE INDEX approvals_run_id_idx ON interlock.approvals USING btree (run_id);
CREATE INDEX approvals_waiting ON interlock.approvals USING btree (created_at, slot, id) WHERE (status = 'pending'::text);
CREATE INDEX attachments_digest_idx ON interlock.attachments USING btree (digest);
CREATE INDEX attempts_pending ON interlock.attempts USING btree (run_id, key) WHERE (ending = 'pending'::text);
CREATE INDEX attempts_still_running ON interlock.attempts USING btree (tool) WHERE (error ? 'still_running'::text);
CREATE INDEX charges_quota_scope_applied_at_idx ON interlock.charges USING btree (quota, scope, applied_at);
CREATE INDEX dead_letters_cause_idx ON interlock.dead_letters USING btree (cause) WHERE (resolved_at IS NULL);
CREATE INDEX dead_letters_run_id_idx ON interlock.dead_letters USING btree (run_id);
CREATE INDEX effects_created_at_idx ON interlock.effects USING btree (created_at);
CREATE INDEX effects_run_id_idx ON interlock.effects USING btree (run_id);
CREATE INDEX gateway_calls_session_id_digest_idx ON interlock.gateway_calls USING btree (session_id, digest);
CREATE INDEX gateway_calls_session_id_idx ON interlock.gateway_calls USING btree (session_id) WHERE (NOT settled);
CREATE INDEX gateway_calls_tried_at_idx ON interlock.gateway_calls USING btree (tried_at) WHERE (arguments IS NOT NULL);
CREATE INDEX gateway_requests_run_id_idx ON interlock.gateway_requests USING btree (run_id);
CREATE INDEX holds_scope_idx ON interlock.holds USING btree (scope);
CREATE UNIQUE INDEX installation_is_one ON interlock.installation USING btree ((true));
CREATE INDEX letters_open ON interlock.dead_letters USING btree (id) WHERE (resolved_at IS NULL);
CREATE INDEX no_near_identity ON interlock.effects USING btree (tool, key) WHERE (near_identity IS NULL);
CREATE UNIQUE INDEX one_answer_to_a_call ON interlock.transcript USING btree (run_id, step, slot) WHERE (slot IS NOT NULL);
CREATE UNIQUE INDEX one_attempt_in_flight ON interlock.attempts USING btree (run_id, key) WHERE (ending IS NULL);
CREATE UNIQUE INDEX one_near_identity ON interlock.effects USING btree (near_identity) WHERE (near_identity IS NOT NULL);
CREATE UNIQUE INDEX one_open_letter ON interlock.dead_letters USING btree (run_id) WHERE ((resolved_at IS NULL) AND (reason <> ALL (ARRAY['duplicate_effect'::text, 'conflicting_outcome'::text])));
CREATE UNIQUE INDEX one_pending_approval ON interlock.approvals USING btree (run_id, step, slot) WHERE (status = 'pending'::text);
CREATE INDEX open_children ON interlock.workflow_runs USING btree (task_queue) WHERE ((parent_id IS NOT NULL) AND (ended_at IS NULL));
CREATE INDEX open_evaluations ON interlock.workflow_runs USING btree (task_queue) WHERE ((recorded_run IS NOT NULL) AND (ended_at IS NULL));
CREATE INDEX pauses_in_force ON interlock.pauses USING btree (id) WHERE (resumed_at IS NULL);
CREATE INDEX pending_calls_run_id_idx ON interlock.pending_calls USING btree (run_id);
CREATE INDEX pending_calls_token_idx ON interlock.pending_calls USING btree (token);
CREATE INDEX rollouts_agent_id_idx ON interlock.rollouts USING btree (agent, id);
CREATE INDEX rollouts_alert_at_idx ON interlock.rollouts USING btree (alert_at) WHERE (alert IS NOT NULL);
CREATE INDEX run_tallies_agent_sampled_at_idx ON interlock.run_tallies USING btree (agent, sampled_at);
CREATE INDEX runs_by_prefix ON interlock.workflow_runs USING btree (id text_pattern_ops);
CREATE INDEX runs_not_ended ON interlock.workflow_runs USING btree (created_at) WHERE (ended_at IS NULL);
CREATE INDEX runs_of_a_requester ON interlock.workflow_runs USING btree (((principal ->> 'id'::text)), created_at);
CREATE INDEX runs_of_a_tenant ON interlock.workflow_runs USING btree (((principal ->> 'tenant'::text)), created_at);
CREATE INDEX runs_of_an_agent ON interlock.workflow_runs USING btree (workflow_name, created_at);
CREATE INDEX session_entries_session_id_idx ON interlock.session_entries USING btree (session_id) WHERE undone;
CREATE INDEX session_entries_source_idx ON interlock.session_entries USING btree (source) WHERE (source IS NOT NULL);
CREATE INDEX sessions_name_idx ON interlock.sessions USING btree (name);
CREATE INDEX undos_not_admitted ON interlock.undos USING btree (tried_at) WHERE (NOT admitted);
CREATE INDEX unsettled_calls ON interlock.gateway_calls USING btree (caller) WHERE (NOT settled);
CREATE INDEX unsettled_effects ON interlock.effects USING btree (tool) WHERE (status <> 'applied'::text);
CREATE INDEX untallied_runs ON interlock.workflow_runs USING btree (id) WHERE (NOT tallied);
CREATE INDEX workflow_events_xid_idx ON interlock.workflow_events USING btree (xid);
CREATE INDEX workflow_runs_checked_at_idx ON interlock.workflow_runs USING btree (checked_at) WHERE (ended_at IS NULL);
CREATE INDEX workflow_runs_created_at_idx ON interlock.workflow_runs USING btree (created_at);
CREATE INDEX workflow_runs_parent_id_idx ON interlock.workflow_runs USING btree (parent_id) WHERE (parent_id IS NOT NULL);
CREATE INDEX workflow_runs_recorded_run_idx ON interlock.workflow_runs USING btree (recorded_run) WHERE (recorded_run IS NOT NULL);
CREATE INDEX workflow_runs_task_queue_idx ON interlock.workflow_runs USING btree (task_queue) WHERE (unobserved IS NOT NULL);
CREATE INDEX workflow_runs_wake_at_idx ON interlock.workflow_runs USING btree (wake_at) WHERE (wake_at IS NOT NULL);
CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON interlock.workflow_events FOR EACH STATEMENT EXECUTE FUNCTION interlock.refuse_change();
CREATE TRIGGER count_votes BEFORE INSERT OR UPDATE ON interlock.approvals FOR EACH ROW WHEN ((new.status = 'approved'::text)) EXECUTE FUNCTION interlock.count_votes();
CREATE TRIGGER dry_runs_are_not_counted BEFORE INSERT OR UPDATE ON interlock.workflow_runs FOR EACH ROW WHEN (new.dry_run) EXECUTE FUNCTION interlock.leave_uncounted();
CREATE TRIGGER forks_stay_dry BEFORE INSERT ON interlock.workflow_runs FOR EACH ROW WHEN (((new.forked_from IS NOT NULL) AND (new.dry_run IS NOT TRUE))) EXECUTE FUNCTION interlock.refuse_real_fork();
CREATE TRIGGER has_files BEFORE UPDATE OF taken_at_position ON interlock.messages FOR EACH ROW WHEN (new.files_waiting) EXECUTE FUNCTION interlock.refuse_older_worker();
CREATE TRIGGER keep_span AFTER UPDATE OF phase_at ON interlock.workflow_runs FOR EACH ROW WHEN (("right"(new.traceparent, 2) = '01'::text)) EXECUTE FUNCTION interlock.keep_span();
CREATE TRIGGER not_in_a_dry_run BEFORE INSERT ON interlock.effects FOR EACH ROW EXECUTE FUNCTION interlock.refuse_if_dry();
CREATE TRIGGER not_while_paused AFTER INSERT ON interlock.attempts FOR EACH ROW WHEN (((new.tool IS NOT NULL) AND (new.ending IS NULL))) EXECUTE FUNCTION interlock.refuse_if_paused();
CREATE TRIGGER refuse_old_verdict BEFORE INSERT ON interlock.workflow_events FOR EACH ROW WHEN (((new.event_type = 'verdict'::text) AND (NOT (new.output_payload ? 'version'::text)))) EXECUTE FUNCTION interlock.refuse_old_verdict();
ALTER TABLE ONLY interlock.approvals
    ADD CONSTRAINT approvals_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.attachments
    ADD CONSTRAINT attachments_digest_fkey FOREIGN KEY (digest) REFERENCES interlock.files(digest);
ALTER TABLE ONLY interlock.attachments
    ADD CONSTRAINT attachments_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.attempts
    ADD CONSTRAINT attempts_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.budgets
    ADD CONSTRAINT budgets_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.calls
    ADD CONSTRAINT calls_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.cancels
    ADD CONSTRAINT cancels_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.charges
    ADD CONSTRAINT charges_key_fkey FOREIGN KEY (key) REFERENCES interlock.effects(key) ON DELETE CASCADE;
ALTER TABLE ONLY interlock.chunks
    ADD CONSTRAINT chunks_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.dead_letters
    ADD CONSTRAINT dead_letters_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.effects
    ADD CONSTRAINT effects_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.gateway_calls
    ADD CONSTRAINT gateway_calls_session_id_fkey FOREIGN KEY (session_id) REFERENCES interlock.sessions(id);
ALTER TABLE ONLY interlock.gateway_requests
    ADD CONSTRAINT gateway_requests_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.gateway_calls(run_id) ON DELETE CASCADE;
ALTER TABLE ONLY interlock.holds
    ADD CONSTRAINT holds_scope_fkey FOREIGN KEY (scope) REFERENCES interlock.budgets(scope) ON DELETE CASCADE;
ALTER TABLE ONLY interlock.messages
    ADD CONSTRAINT messages_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.paused_runs
    ADD CONSTRAINT paused_runs_pause_id_fkey FOREIGN KEY (pause_id) REFERENCES interlock.pauses(id);
ALTER TABLE ONLY interlock.paused_runs
    ADD CONSTRAINT paused_runs_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.pending_calls
    ADD CONSTRAINT pending_calls_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.session_entries
    ADD CONSTRAINT session_entries_session_id_fkey FOREIGN KEY (session_id) REFERENCES interlock.sessions(id);
ALTER TABLE ONLY interlock.transcript
    ADD CONSTRAINT transcript_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.undos
    ADD CONSTRAINT undos_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.unsent_spans
    ADD CONSTRAINT unsent_spans_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id) ON DELETE CASCADE;
ALTER TABLE ONLY interlock.uploads
    ADD CONSTRAINT uploads_digest_fkey FOREIGN KEY (digest) REFERENCES interlock.files(digest);
ALTER TABLE ONLY interlock.workflow_events
    ADD CONSTRAINT workflow_events_run_id_fkey FOREIGN KEY (run_id) REFERENCES interlock.workflow_runs(id);
ALTER TABLE ONLY interlock.workflow_runs
    ADD CONSTRAINT workflow_runs_parent_id_fkey FOREIGN KEY (parent_id) REFERENCES interlock.workflow_runs(id);
