"""Add the tallies that `interlock stats` reads."""

from alembic import op

revision = "0004"
down_revision = "0003"

SQL = """
-- No step changes `tallied` or `id`, so this index leaves a step's update of its run heap-only.
ALTER TABLE interlock.workflow_runs ADD tallied boolean NOT NULL DEFAULT false;
CREATE INDEX untallied_runs ON interlock.workflow_runs (id) WHERE NOT tallied;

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
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SQL)
