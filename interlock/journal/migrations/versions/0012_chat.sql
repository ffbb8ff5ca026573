-- Older workers keep running through this, and lock a run before anything else. So does it.
ALTER TABLE interlock.workflow_runs ADD erased_at timestamptz;

-- It was denied by the run's own user, who may ask for the call again.
ALTER TABLE interlock.approvals ADD declined boolean;

-- So that erasing finds a session in which a user has only spoken.
ALTER TABLE interlock.sessions ADD principal text, ADD tenant text;
