"""Keep the spans that other spans depend on until a worker has sent them."""

from alembic import op

revision = "0003"
down_revision = "0002"

SQL = """
CREATE INDEX ON interlock.workflow_runs (task_queue) WHERE unobserved IS NOT NULL;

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
"""


def upgrade() -> None:
    op.get_bind().exec_driver_sql(SQL)
