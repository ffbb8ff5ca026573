-- Older workers keep running through this, and lock a run before anything else. So does it.
-- `recorded_run` is the run whose record answers the calls of an evaluation.
ALTER TABLE interlock.workflow_runs ADD dry_run boolean, ADD recorded_run text;
CREATE INDEX ON interlock.workflow_runs (recorded_run) WHERE recorded_run IS NOT NULL;
CREATE INDEX open_evaluations ON interlock.workflow_runs (task_queue)
    WHERE recorded_run IS NOT NULL AND ended_at IS NULL;

-- Every row fits already, so none is read.
ALTER TABLE interlock.calls DROP CONSTRAINT calls_effect_check,
    ADD CHECK (effect IN ('read', 'idempotent', 'write', 'simulated')) NOT VALID;

-- No write is sent before its claim is committed, so this holds for a worker of any version.
CREATE FUNCTION interlock.refuse_if_dry() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT dry_run FROM interlock.workflow_runs WHERE id = NEW.run_id) THEN
        RAISE check_violation USING MESSAGE = 'a dry run cannot claim a write';
    END IF;
    RETURN NEW;
END
$$;

CREATE TRIGGER not_in_a_dry_run BEFORE INSERT ON interlock.effects
    FOR EACH ROW EXECUTE FUNCTION interlock.refuse_if_dry();

-- An older worker would take the fork of a dry run for a real run, with simulated results as facts.
CREATE FUNCTION interlock.refuse_real_fork() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF (SELECT dry_run FROM interlock.workflow_runs WHERE id = NEW.forked_from ->> -1) THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE = 'the fork of a dry run must be one';
    END IF;
    RETURN NEW;
END
$$;

CREATE TRIGGER forks_stay_dry BEFORE INSERT ON interlock.workflow_runs
    FOR EACH ROW WHEN (NEW.forked_from IS NOT NULL AND NEW.dry_run IS NOT TRUE)
    EXECUTE FUNCTION interlock.refuse_real_fork();

-- Workers of every version count only the runs that are not yet `tallied`.
CREATE FUNCTION interlock.leave_uncounted() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    NEW.tallied := true;
    RETURN NEW;
END
$$;

CREATE TRIGGER dry_runs_are_not_counted BEFORE INSERT OR UPDATE ON interlock.workflow_runs
    FOR EACH ROW WHEN (NEW.dry_run) EXECUTE FUNCTION interlock.leave_uncounted();

-- As before, but a pause leaves alone the calls that reach no target.
CREATE OR REPLACE FUNCTION interlock.pauses_of(run text, called text) RETURNS SETOF bigint
LANGUAGE sql STABLE AS $$
    SELECT p.id
    FROM interlock.workflow_runs r
    JOIN interlock.calls c ON (c.run_id, c.step, c.tool) = (r.id, r.step_count, called)
    LEFT JOIN interlock.effects undone
        ON r.context_snapshot -> 'terms' ? 'undo_of' AND undone.key = c.provider_id
    JOIN interlock.workflow_runs caller ON caller.id = coalesce(undone.run_id, r.id)
    JOIN interlock.pauses p ON p.resumed_at IS NULL
    WHERE r.id = run AND r.recorded_run IS NULL AND c.effect IS DISTINCT FROM 'simulated'
        AND (p.agent IS NULL OR p.agent = caller.workflow_name OR p.agent IN (
            SELECT ancestor ->> 1 FROM jsonb_array_elements(caller.ancestors) ancestor))
        AND (p.tool IS NULL OR p.tool = called OR p.tool = undone.tool)
        AND (p.tenant IS NULL OR p.tenant = coalesce(r.principal ->> 'tenant', ''))
        AND (NOT p.writes OR c.effect <> 'read')
$$;

ALTER TABLE interlock.agents ADD variant text;

-- An agent's latest row is in force. The others are kept, as the record of who changed what.
CREATE TABLE interlock.rollouts (
    id        bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    agent     text NOT NULL,
    shares    jsonb NOT NULL,  -- the percentage of new runs that each variant gets
    auto_stop boolean NOT NULL,
    by        text NOT NULL,
    why       text NOT NULL,
    set_at    timestamptz NOT NULL DEFAULT clock_timestamp(),
    tested    jsonb NOT NULL DEFAULT '{}',  -- how many runs each variant had at its last test
    alert     jsonb,                        -- until it is delivered
    alert_at  timestamptz                   -- when to try that next
);
CREATE INDEX ON interlock.rollouts (agent, id);
CREATE INDEX ON interlock.rollouts (alert_at) WHERE alert IS NOT NULL;
