"""Sub-agents, forks, fallback models and streamed text."""

from alembic import op

revision = "0006"
down_revision = "0005"

SQL = """
ALTER TABLE interlock.workflow_runs
    ADD parent_id   text REFERENCES interlock.workflow_runs,
    ADD ancestors   jsonb,
    ADD forked_from jsonb,
    ADD chunks      integer NOT NULL DEFAULT 0;
CREATE INDEX ON interlock.workflow_runs (parent_id) WHERE parent_id IS NOT NULL;

ALTER TABLE interlock.calls ADD hearsay boolean NOT NULL DEFAULT false;
ALTER TABLE interlock.attempts ADD dependency text;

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
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SQL)
