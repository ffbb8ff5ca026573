"""Create the journal."""

from alembic import op

revision = "0001"
down_revision = None

SQL = """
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
    mask             text,
    asked            boolean NOT NULL DEFAULT false,
    context_tokens   bigint NOT NULL DEFAULT 0,
    cost             numeric DEFAULT 0,
    worked           double precision NOT NULL DEFAULT 0,
    billed           double precision NOT NULL DEFAULT 0,
    traceparent      text,
    unobserved       integer,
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
CREATE INDEX ON interlock.workflow_runs (created_at);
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
    body   text NOT NULL,
    PRIMARY KEY (run_id, seq)
);
CREATE UNIQUE INDEX one_answer_to_a_call ON interlock.transcript (run_id, step, slot)
    WHERE slot IS NOT NULL;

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
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SQL)
