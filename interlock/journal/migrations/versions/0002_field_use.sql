-- Older workers keep running through this, and lock a run before anything else. So does it.
ALTER TABLE interlock.workflow_runs ADD started_by text;

ALTER TABLE interlock.effects ADD near_identity text;
CREATE UNIQUE INDEX one_near_identity ON interlock.effects (near_identity)
    WHERE near_identity IS NOT NULL;

CREATE INDEX attempts_still_running ON interlock.attempts (tool) WHERE error ? 'still_running';

ALTER TABLE interlock.breakers ADD tenant text;

ALTER TABLE interlock.agents ADD definitions jsonb;

-- A row outlives its phase only if the worker died. It has no foreign key, because an input's
-- validator runs before its run has a row.
CREATE TABLE interlock.unfinished_phases (
    run_id     text,
    position   integer,
    starts     integer NOT NULL,
    started_at timestamptz NOT NULL,
    PRIMARY KEY (run_id, position)
);

-- The runs that each worker has a slow activity of, for when Temporal misses its heartbeats.
CREATE TABLE interlock.leases (
    worker     text PRIMARY KEY,
    run_ids    jsonb NOT NULL,
    expires_at timestamptz NOT NULL
);
