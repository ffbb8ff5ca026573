"""Remember where a pruned run's chain ended."""

from alembic import op

revision = "0002"
down_revision = "0001"

SQL = """
ALTER TABLE interlock.workflow_runs
    ADD pruned_events integer NOT NULL DEFAULT 0,
    ADD pruned_head   text NOT NULL DEFAULT '';
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SQL)
