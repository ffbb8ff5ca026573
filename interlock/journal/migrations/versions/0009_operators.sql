-- Older workers keep running through this, and lock a run before anything else. So does it.
LOCK TABLE interlock.workflow_runs IN ACCESS EXCLUSIVE MODE;

-- Runs that were asked to stop. A sweeper removes the row once its run has ended.
CREATE TABLE interlock.cancels (
    run_id   text PRIMARY KEY REFERENCES interlock.workflow_runs,
    by       text NOT NULL,
    why      text NOT NULL,
    asked_at timestamptz NOT NULL
);

CREATE INDEX runs_of_a_requester ON interlock.workflow_runs ((principal ->> 'id'), created_at);
CREATE INDEX approvals_decided ON interlock.approvals (decided_at, slot, id)
    WHERE status <> 'pending';
CREATE INDEX ON interlock.effects (created_at);
