CREATE TABLE interlock.installation (
    id       text PRIMARY KEY,
    sweep_at timestamptz NOT NULL DEFAULT now(),
    swept_to timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX installation_is_one ON interlock.installation ((true));
INSERT INTO interlock.installation (id) VALUES (gen_random_uuid());

CREATE TABLE interlock.agents (
    task_queue text,
    name       text,
    version    text,
    tools      jsonb NOT NULL,
    seen_at    timestamptz NOT NULL,
    PRIMARY KEY (task_queue, name, version)
);

CREATE TABLE interlock.workflow_runs (
    id               text PRIMARY KEY,
    workflow_name    text NOT NULL,
    current_state    text NOT NULL DEFAULT 'pending'
        CHECK (current_state IN ('pending', 'running', 'validated', 'failed', 'completed')),
    phase            text NOT NULL DEFAULT 'pending',
    idempotency_key  text NOT NULL UNIQUE,
    step_count       integer NOT NULL DEFAULT 0,
    max_steps        integer NOT NULL DEFAULT 25,
    context_snapshot jsonb NOT NULL DEFAULT '{}',
    principal        jsonb NOT NULL DEFAULT '{}',
    input            text,
    output           text,
    fingerprint      text,
    namespace_id     text,
    task_queue       text,
    execution        text,
    agent_version    text,
    model            text,
    events           integer NOT NULL DEFAULT 0,
    head             text NOT NULL DEFAULT '',
    entries          integer NOT NULL DEFAULT 0,
    chunks           integer NOT NULL DEFAULT 0,
    mask             text,
    asked            boolean NOT NULL DEFAULT false,
    context_tokens   bigint NOT NULL DEFAULT 0,
    cost             numeric DEFAULT 0,
    worked           double precision NOT NULL DEFAULT 0,
    billed           double precision NOT NULL DEFAULT 0,
    parent_id        text REFERENCES interlock.workflow_runs,
    ancestors        jsonb,
    forked_from      jsonb,
    traceparent      text,
    unobserved       integer,
    tallied          boolean NOT NULL DEFAULT false,
    pruned_events    integer NOT NULL DEFAULT 0,
    pruned_head      text NOT NULL DEFAULT '',
    pruned_at        timestamptz,
    wake_at          timestamptz,
    phase_at         timestamptz NOT NULL DEFAULT now(),
    progress_at      timestamptz NOT NULL DEFAULT now(),
    checked_at       timestamptz NOT NULL DEFAULT now(),
    created_at       timestamptz NOT NULL DEFAULT now(),
    updated_at       timestamptz NOT NULL DEFAULT now(),
    ended_at         timestamptz,
    CHECK ((ended_at IS NOT NULL) = (phase IN ('completed', 'failed', 'cancelled')))
) WITH (fillfactor = 80);
-- None names a column that a step changes, such as `phase`: each step would write to all of them.
CREATE INDEX ON interlock.workflow_runs (created_at);
CREATE INDEX runs_of_an_agent ON interlock.workflow_runs (workflow_name, created_at);
CREATE INDEX runs_of_a_tenant ON interlock.workflow_runs ((principal ->> 'tenant'), created_at);
CREATE INDEX runs_not_ended ON interlock.workflow_runs (created_at) WHERE ended_at IS NULL;
CREATE INDEX runs_by_prefix ON interlock.workflow_runs (id text_pattern_ops);
CREATE INDEX untallied_runs ON interlock.workflow_runs (id) WHERE NOT tallied;
CREATE INDEX ON interlock.workflow_runs (parent_id) WHERE parent_id IS NOT NULL;
CREATE INDEX open_children ON interlock.workflow_runs (task_queue)
    WHERE parent_id IS NOT NULL AND ended_at IS NULL;
CREATE INDEX ON interlock.workflow_runs (task_queue) WHERE unobserved IS NOT NULL;
CREATE INDEX ON interlock.workflow_runs (checked_at) WHERE ended_at IS NULL;
CREATE INDEX ON interlock.workflow_runs (wake_at) WHERE wake_at IS NOT NULL;

CREATE TABLE interlock.workflow_events (
    id                    text PRIMARY KEY,
    run_id                text NOT NULL REFERENCES interlock.workflow_runs,
    seq                   integer NOT NULL CHECK (seq > 0),
    step                  integer NOT NULL DEFAULT 0,
    event_type            text NOT NULL,
    tool_name             text,
    input_payload         jsonb,
    output_payload        jsonb,
    execution_duration_ms integer,
    verified              boolean NOT NULL DEFAULT false,
    created_at            timestamptz NOT NULL DEFAULT now(),
    hash                  text NOT NULL,
    xid                   bigint NOT NULL DEFAULT pg_current_xact_id()::text::bigint,
    UNIQUE (run_id, seq)
);
CREATE INDEX ON interlock.workflow_events (xid);
CREATE FUNCTION interlock.refuse_change() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'DELETE' AND current_setting('interlock.pruning', true) = 'on' THEN
        RETURN NULL;
    END IF;
    RAISE 'workflow_events is append-only. To remove old events, use `interlock prune`.';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON interlock.workflow_events
    FOR EACH STATEMENT EXECUTE FUNCTION interlock.refuse_change();

CREATE TABLE interlock.transcript (
    run_id text REFERENCES interlock.workflow_runs,
    seq    integer,
    role   text NOT NULL,
    step   integer NOT NULL,
    slot   integer,
    body   text,  -- NULL for an answer that is its call's verified result and nothing else
    PRIMARY KEY (run_id, seq),
    CHECK (body IS NOT NULL OR slot IS NOT NULL)
);
CREATE UNIQUE INDEX one_answer_to_a_call ON interlock.transcript (run_id, step, slot)
    WHERE slot IS NOT NULL;

CREATE TABLE interlock.chunks (
    run_id  text REFERENCES interlock.workflow_runs,
    seq     integer,
    step    integer NOT NULL,
    attempt integer NOT NULL,
    kind    text NOT NULL CHECK (kind IN ('text', 'done', 'abandoned')),
    text    text NOT NULL,
    upto    integer NOT NULL,
    PRIMARY KEY (run_id, seq)
);

CREATE TABLE interlock.messages (
    run_id            text REFERENCES interlock.workflow_runs,
    id                text,
    seq               integer NOT NULL,
    closes            boolean NOT NULL,
    text              text,
    refusal           text,
    taken_at_position integer,
    PRIMARY KEY (run_id, id),
    CHECK (refusal IS NULL OR taken_at_position IS NULL)
);

CREATE TABLE interlock.calls (
    run_id      text REFERENCES interlock.workflow_runs,
    step        integer,
    slot        integer,
    tool        text NOT NULL,
    raw         text NOT NULL,
    provider_id text,
    arguments   text,
    digest      text,
    key         text,
    identity    text,
    effect      text CHECK (effect IN ('read', 'idempotent', 'write')),
    charges     jsonb,
    result      text,
    result_at   timestamptz,
    repeat_of   text,
    edited      boolean NOT NULL,
    verified    boolean NOT NULL,
    answered    boolean NOT NULL,
    hearsay     boolean NOT NULL,
    PRIMARY KEY (run_id, step, slot),
    CHECK (result IS NULL OR key IS NOT NULL),
    CHECK (result IS NOT NULL OR NOT verified)
);

CREATE TABLE interlock.attempts (
    token         text PRIMARY KEY,
    run_id        text NOT NULL REFERENCES interlock.workflow_runs,
    key           text NOT NULL,
    number        integer NOT NULL,
    generation    integer NOT NULL,
    tool          text,
    dependency    text,
    worker        text NOT NULL,
    dispatched_at timestamptz NOT NULL,
    started_at    timestamptz NOT NULL,
    deadline      timestamptz NOT NULL,
    ended_at      timestamptz,
    retry_at      timestamptz,
    ending        text,
    error         jsonb,
    counted       boolean NOT NULL,
    cleared       boolean NOT NULL,
    UNIQUE (run_id, key, number),
    CHECK ((ending IS NULL) = (ended_at IS NULL))
);
CREATE UNIQUE INDEX one_attempt_in_flight ON interlock.attempts (run_id, key) WHERE ending IS NULL;

CREATE TABLE interlock.effects (
    key        text PRIMARY KEY,
    identity   text UNIQUE,
    run_id     text NOT NULL REFERENCES interlock.workflow_runs,
    step       integer NOT NULL,
    slot       integer NOT NULL,
    tool       text NOT NULL,
    effect     text NOT NULL CHECK (effect IN ('idempotent', 'write')),
    arguments  text,
    status     text NOT NULL CHECK (status IN ('in_flight', 'unknown', 'applied')),
    created_at timestamptz NOT NULL,
    updated_at timestamptz NOT NULL
);
CREATE INDEX ON interlock.effects (run_id);

CREATE TABLE interlock.charges (
    key        text REFERENCES interlock.effects ON DELETE CASCADE,
    quota      text,
    scope      text,
    amount     numeric NOT NULL CHECK (amount >= 0),
    applied_at timestamptz,
    PRIMARY KEY (key, quota, scope)
);
CREATE INDEX ON interlock.charges (quota, scope, applied_at);

CREATE TABLE interlock.approvals (
    id          text PRIMARY KEY,
    run_id      text NOT NULL REFERENCES interlock.workflow_runs,
    step        integer NOT NULL,
    slot        integer NOT NULL,
    tool        text NOT NULL,
    arguments   jsonb NOT NULL,
    binding     text NOT NULL,
    digest      text,
    reasons     jsonb NOT NULL,
    status      text NOT NULL
        CHECK (status IN ('pending', 'approved', 'denied', 'expired', 'withdrawn')),
    edited      boolean NOT NULL DEFAULT false,
    decided_by  text,
    why         text,
    created_at  timestamptz NOT NULL,
    expires_at  timestamptz NOT NULL,
    notified_at timestamptz,
    decided_at  timestamptz,
    used_at     timestamptz,
    CHECK ((status = 'pending') = (decided_by IS NULL))
);
CREATE INDEX ON interlock.approvals (run_id);
CREATE INDEX approvals_waiting ON interlock.approvals (created_at, slot, id)
    WHERE status = 'pending';
CREATE UNIQUE INDEX one_pending_approval ON interlock.approvals (run_id, step, slot)
    WHERE status = 'pending';

CREATE TABLE interlock.budgets (
    scope         text PRIMARY KEY,
    run_id        text REFERENCES interlock.workflow_runs,
    tokens        numeric NOT NULL DEFAULT 0,
    cost          numeric NOT NULL DEFAULT 0,
    seconds       numeric NOT NULL DEFAULT 0,
    extra_tokens  numeric NOT NULL DEFAULT 0,
    extra_cost    numeric NOT NULL DEFAULT 0,
    extra_seconds numeric NOT NULL DEFAULT 0,
    created_at    timestamptz NOT NULL DEFAULT now()
);

CREATE TABLE interlock.holds (
    token    text,
    scope    text REFERENCES interlock.budgets ON DELETE CASCADE,
    run_id   text NOT NULL,
    tokens   numeric NOT NULL,
    cost     numeric NOT NULL,
    deadline timestamptz NOT NULL,
    PRIMARY KEY (token, scope)
);
CREATE INDEX ON interlock.holds (scope);

CREATE TABLE interlock.dead_letters (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run_id      text NOT NULL REFERENCES interlock.workflow_runs,
    reason      text NOT NULL,
    cause       text NOT NULL,
    tool        text,
    step        integer NOT NULL,
    slot        integer,
    snapshot    jsonb NOT NULL,
    automatic   boolean NOT NULL,
    resolution  jsonb,
    created_at  timestamptz NOT NULL,
    resolved_at timestamptz,
    CHECK ((resolution IS NULL) = (resolved_at IS NULL))
);
CREATE INDEX ON interlock.dead_letters (run_id);
CREATE INDEX letters_open ON interlock.dead_letters (id) WHERE resolved_at IS NULL;
CREATE INDEX ON interlock.dead_letters (cause) WHERE resolved_at IS NULL;
CREATE UNIQUE INDEX one_open_letter ON interlock.dead_letters (run_id)
    WHERE resolved_at IS NULL AND reason <> 'duplicate_effect';

CREATE TABLE interlock.breakers (
    name       text PRIMARY KEY,
    task_queue text,
    agent      text,
    failing    jsonb NOT NULL DEFAULT '[]',
    failed_at  timestamptz,
    opened_at  timestamptz,
    began_at   timestamptz,
    closed_at  timestamptz,
    next_at    timestamptz,
    probe      text
);

CREATE TABLE interlock.throttles (
    tool    text PRIMARY KEY,
    next_at timestamptz
);

-- Spans that other spans depend on, until a worker has sent them.
CREATE TABLE interlock.unsent_spans (
    id       bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    run_id   text NOT NULL REFERENCES interlock.workflow_runs ON DELETE CASCADE,
    seq      integer NOT NULL,
    snapshot jsonb NOT NULL,
    ended_at timestamptz NOT NULL,
    due_at   timestamptz NOT NULL DEFAULT '-infinity'
);

CREATE FUNCTION interlock.keep_span() RETURNS trigger LANGUAGE plpgsql AS $$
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

-- A trigger, so that it holds whichever process moves the run. '01' is the flag "sampled".
CREATE TRIGGER keep_span AFTER UPDATE OF phase_at ON interlock.workflow_runs
    FOR EACH ROW WHEN (right(NEW.traceparent, 2) = '01') EXECUTE FUNCTION interlock.keep_span();

-- What `interlock stats` reads.
CREATE TABLE interlock.run_tallies (
    run_id     text PRIMARY KEY,
    agent      text NOT NULL,
    version    text NOT NULL,
    tenant     text NOT NULL,
    seq        integer NOT NULL,
    undecided  bigint NOT NULL,
    judged     jsonb NOT NULL,
    sample     jsonb NOT NULL,
    sampled_at timestamptz,
    lot        double precision NOT NULL DEFAULT random()
);
CREATE INDEX ON interlock.run_tallies (agent, sampled_at);

CREATE TABLE interlock.agent_tallies (
    grain             integer,
    pooled            boolean,
    at                timestamptz,
    agent             text COLLATE "C",
    version           text COLLATE "C",
    tenant            text COLLATE "C",
    started           integer NOT NULL,
    completed         integer NOT NULL,
    failed            integer NOT NULL,
    parked            integer NOT NULL,
    steps             integer NOT NULL,
    tool_calls        integer NOT NULL,
    denials           integer NOT NULL,
    checks            integer NOT NULL,
    verified          integer NOT NULL,
    unpriced          integer NOT NULL,
    priced_runs       integer NOT NULL,
    tokens            double precision NOT NULL,
    productive_tokens double precision NOT NULL,
    idle_tokens       double precision NOT NULL,
    cost              double precision NOT NULL,
    run_cost          double precision NOT NULL,
    reasoning         double precision NOT NULL,
    guardrail         double precision NOT NULL,
    executing         double precision NOT NULL,
    validating        double precision NOT NULL,
    awaiting_approval double precision NOT NULL,
    awaiting_input    double precision NOT NULL,
    dead_lettered     double precision NOT NULL,
    model_ms          bytea NOT NULL,
    run_ms            bytea NOT NULL,
    run_steps         bytea NOT NULL,
    run_tokens        bytea NOT NULL,
    PRIMARY KEY (grain, pooled, at, agent, version, tenant)
);

CREATE TABLE interlock.tool_tallies (
    grain      integer,
    pooled     boolean,
    at         timestamptz,
    agent      text COLLATE "C",
    version    text COLLATE "C",
    tenant     text COLLATE "C",
    tool       text COLLATE "C",
    tool_calls integer NOT NULL,
    denials    integer NOT NULL,
    checks     integer NOT NULL,
    verified   integer NOT NULL,
    errors     integer NOT NULL,
    latency_ms bytea NOT NULL,
    PRIMARY KEY (grain, pooled, at, agent, version, tenant, tool)
);

CREATE TABLE interlock.drift_checks (
    agent      text PRIMARY KEY,
    busy_until timestamptz NOT NULL,
    checked_at timestamptz,
    told       jsonb NOT NULL DEFAULT '{}',
    unsent     jsonb
);

-- Write what a transaction has changed in a run. Return the version of its row afterwards, or NULL,
-- having written nothing, if that is no longer `seen` or the write's identity is taken.
CREATE FUNCTION interlock.save(run text, seen text, document text) RETURNS text LANGUAGE plpgsql
-- Its plans are kept, and may have been made while the tables were tiny.
SET enable_seqscan = off AS $$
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
