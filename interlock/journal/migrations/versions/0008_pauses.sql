-- Older workers keep running through this, and lock a run before anything else. So does it.
LOCK TABLE interlock.workflow_runs IN ACCESS EXCLUSIVE MODE;

-- A NULL agent, tool or tenant is any. Rows are kept, as the record of who paused and resumed.
CREATE TABLE interlock.pauses (
    id          bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    agent       text,
    tool        text,
    tenant      text,
    writes      boolean NOT NULL,
    by          text NOT NULL,
    why         text NOT NULL,
    paused_at   timestamptz NOT NULL DEFAULT now(),
    resumed_at  timestamptz,
    resumed_by  text,
    resumed_why text
);
CREATE INDEX pauses_in_force ON interlock.pauses (id) WHERE resumed_at IS NULL;

-- A run's `turn` is when it may go on, once its pause has been lifted.
CREATE TABLE interlock.paused_runs (
    run_id   text PRIMARY KEY REFERENCES interlock.workflow_runs,
    pause_id bigint NOT NULL REFERENCES interlock.pauses,
    since    timestamptz NOT NULL,
    turn     timestamptz,
    woken_at timestamptz
);

-- The pauses that cover a call of the run's present step. An undo counts as a call of the tool and
-- the agent that made the write, whose key is its provider_id.
CREATE FUNCTION interlock.pauses_of(run text, called text) RETURNS SETOF bigint
LANGUAGE sql STABLE AS $$
    SELECT p.id
    FROM interlock.workflow_runs r
    JOIN interlock.calls c ON (c.run_id, c.step, c.tool) = (r.id, r.step_count, called)
    LEFT JOIN interlock.effects undone
        ON r.context_snapshot -> 'terms' ? 'undo_of' AND undone.key = c.provider_id
    JOIN interlock.workflow_runs caller ON caller.id = coalesce(undone.run_id, r.id)
    JOIN interlock.pauses p ON p.resumed_at IS NULL
    WHERE r.id = run
        AND (p.agent IS NULL OR p.agent = caller.workflow_name OR p.agent IN (
            SELECT ancestor ->> 1 FROM jsonb_array_elements(caller.ancestors) ancestor))
        AND (p.tool IS NULL OR p.tool = called OR p.tool = undone.tool)
        AND (p.tenant IS NULL OR p.tenant = coalesce(r.principal ->> 'tenant', ''))
        AND (NOT p.writes OR c.effect <> 'read')
$$;

-- No tool is called before its attempt is committed, so this holds for a worker of any version.
CREATE FUNCTION interlock.refuse_if_paused() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    -- A stricter level would not see a pause that it had waited for. Workers then try again.
    IF current_setting('transaction_isolation') <> 'read committed' THEN
        RAISE serialization_failure;
    END IF;
    -- Whoever pauses takes this lock alone, so an attempt is either seen by them or sees them.
    PERFORM pg_advisory_xact_lock_shared('interlock.pauses'::regclass::oid::bigint);
    IF EXISTS (SELECT FROM interlock.pauses WHERE resumed_at IS NULL) THEN
        IF EXISTS (SELECT FROM interlock.pauses_of(NEW.run_id, NEW.tool)) THEN
            -- Workers take this class of error for an outage: they load the run anew and retry.
            RAISE object_not_in_prerequisite_state USING MESSAGE = 'the call is paused';
        END IF;
    END IF;
    RETURN NULL;
END
$$;

CREATE TRIGGER not_while_paused AFTER INSERT ON interlock.attempts
    FOR EACH ROW WHEN (NEW.tool IS NOT NULL AND NEW.ending IS NULL)
    EXECUTE FUNCTION interlock.refuse_if_paused();
