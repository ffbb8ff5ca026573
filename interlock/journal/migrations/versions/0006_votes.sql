-- Older workers keep running through this, and lock a run before anything else. So does it.
LOCK TABLE interlock.workflow_runs IN ACCESS EXCLUSIVE MODE;

-- An approval is superseded by an edit whose author's vote is not enough.
ALTER TABLE interlock.approvals
    ADD votes jsonb,
    DROP CONSTRAINT approvals_status_check,
    ADD CONSTRAINT approvals_status_check CHECK (
        status IN ('pending', 'approved', 'denied', 'expired', 'withdrawn', 'superseded')
    ) NOT VALID;

-- The questions of an approval that ask for something which 0.1.0 does not know.
CREATE FUNCTION interlock.with_terms(reasons jsonb) RETURNS SETOF jsonb LANGUAGE sql IMMUTABLE AS $$
    SELECT question FROM jsonb_array_elements(reasons) question
    WHERE question ?| ARRAY['approvers', 'role', 'editable']
$$;

-- A client of 0.1.0 would approve with one person's yes, and with any edit.
CREATE FUNCTION interlock.count_votes() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (
        SELECT FROM interlock.with_terms(NEW.reasons) question
        WHERE coalesce((question->>'approvers')::integer, 1) > (
            SELECT count(DISTINCT vote->>'by') FROM jsonb_array_elements(NEW.votes) vote
            WHERE NOT question ? 'role' OR vote->'roles' ? (question->>'role'))
    ) THEN
        RAISE check_violation USING MESSAGE =
            'This approval lacks the votes that it takes. Upgrade Interlock to vote on it.';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER count_votes BEFORE INSERT OR UPDATE ON interlock.approvals
    FOR EACH ROW WHEN (NEW.status = 'approved') EXECUTE FUNCTION interlock.count_votes();

-- A worker of 0.1.0 would judge such a call by its own rules, and let it run or ask one person.
-- Only its verdicts name no version. It takes this error for an outage, so another worker gets the run.
CREATE FUNCTION interlock.refuse_old_verdict() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (
        SELECT FROM interlock.approvals asked, interlock.with_terms(asked.reasons)
        WHERE (asked.run_id, asked.step, asked.slot)
            = (NEW.run_id, NEW.step, (NEW.output_payload->>'slot')::integer)
    ) THEN
        RAISE object_not_in_prerequisite_state USING MESSAGE =
            'Only a newer Interlock can count the votes for this call. Upgrade this worker.';
    END IF;
    RETURN NEW;
END $$;
CREATE TRIGGER refuse_old_verdict BEFORE INSERT ON interlock.workflow_events
    FOR EACH ROW WHEN (NEW.event_type = 'verdict' AND NOT NEW.output_payload ? 'version')
    EXECUTE FUNCTION interlock.refuse_old_verdict();

-- The questions that a worker found an edit to raise.
ALTER TABLE interlock.reviews ADD questions jsonb;
