-- Older workers keep running through this, and lock a run before anything else. So does it.
LOCK TABLE interlock.workflow_runs IN ACCESS EXCLUSIVE MODE;

ALTER TABLE interlock.calls ADD proposed_at timestamptz;

-- An undone write keeps its row and loses its identities. `undone_by` is the key of its undo, and
-- NULL if it was reversed elsewhere.
ALTER TABLE interlock.effects ADD undone_at timestamptz, ADD undone_by text;
CREATE INDEX unsettled_effects ON interlock.effects (tool) WHERE status <> 'applied';

-- A row with no run is a reference that a target has named before any tool returned it.
CREATE TABLE interlock.pending_calls (
    id         bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    tenant     text NOT NULL,
    tool       text NOT NULL,
    reference  text NOT NULL,
    run_id     text REFERENCES interlock.workflow_runs,
    step       integer,
    slot       integer,
    key        text,
    token      text,
    early      text NOT NULL DEFAULT '[]',
    heard      jsonb NOT NULL DEFAULT '[]',
    created_at timestamptz NOT NULL DEFAULT now(),
    UNIQUE (tenant, tool, reference)
);
CREATE INDEX ON interlock.pending_calls (run_id);
CREATE INDEX ON interlock.pending_calls (token);
CREATE INDEX attempts_pending ON interlock.attempts (run_id, key) WHERE ending = 'pending';

-- A request to undo a run's writes. `id` is that of the run that does it.
CREATE TABLE interlock.undos (
    id       text PRIMARY KEY,
    run_id   text NOT NULL REFERENCES interlock.workflow_runs,
    number   integer NOT NULL,
    admitted boolean NOT NULL DEFAULT false,
    tried_at timestamptz NOT NULL,
    UNIQUE (run_id, number)
);
CREATE INDEX undos_not_admitted ON interlock.undos (tried_at) WHERE NOT admitted;

DROP INDEX interlock.one_open_letter;
CREATE UNIQUE INDEX one_open_letter ON interlock.dead_letters (run_id)
    WHERE resolved_at IS NULL AND reason NOT IN ('duplicate_effect', 'conflicting_outcome');
