"""Add the indexes that the lists of runs, approvals and dead letters page along."""

from alembic import op

revision = "0005"
down_revision = "0004"

SQL = """
-- None names `phase`: each transition would then write to every index of the table.
CREATE INDEX runs_of_an_agent ON interlock.workflow_runs (workflow_name, created_at);
CREATE INDEX runs_of_a_tenant ON interlock.workflow_runs ((principal ->> 'tenant'), created_at);
CREATE INDEX runs_not_ended ON interlock.workflow_runs (created_at) WHERE ended_at IS NULL;
CREATE INDEX runs_by_prefix ON interlock.workflow_runs (id text_pattern_ops);

CREATE INDEX approvals_waiting ON interlock.approvals (created_at, slot, id)
    WHERE status = 'pending';
CREATE INDEX letters_open ON interlock.dead_letters (id) WHERE resolved_at IS NULL;
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SQL)
