ALTER TABLE interlock.agents ADD description jsonb;

-- Write what a transaction has changed in a run. Return the version of its row afterwards, or NULL,
-- having written nothing, if that is no longer `seen` or the write's identity is taken.
-- An update changes only the columns that it names, so an older worker erases none that it lacks.
-- It does not start from the whole current row, which would read a large input at every save.
CREATE OR REPLACE FUNCTION interlock.save(run text, seen text, document text) RETURNS text
LANGUAGE plpgsql
-- Its plans are kept, and may have been made while the tables were tiny.
SET enable_seqscan = off AS $$
DECLARE
    changes jsonb := document::jsonb;
    change  jsonb;
BEGIN
    PERFORM FROM interlock.workflow_runs WHERE id = run AND xmin::text = seen FOR NO KEY UPDATE;
    IF NOT FOUND THEN
        RETURN NULL;
    END IF;

    FOR n IN 0 .. coalesce(jsonb_array_length(changes -> 'claims'), 0) - 1 LOOP
        INSERT INTO interlock.effects
        SELECT * FROM jsonb_populate_record(NULL::interlock.effects, changes -> 'claims' -> n)
        ON CONFLICT DO NOTHING;
        IF NOT FOUND THEN
            ASSERT n = 0, 'an earlier claim would be committed alone';
            RETURN NULL;
        END IF;
    END LOOP;

    FOR n IN 0 .. coalesce(jsonb_array_length(changes -> 'marks'), 0) - 1 LOOP
        change := changes -> 'marks' -> n;
        UPDATE interlock.effects
        SET status = change ->> 'status', updated_at = (change ->> 'updated_at')::timestamptz
        WHERE key = change ->> 'key';
    END LOOP;

    IF changes ? 'attempts' THEN
        INSERT INTO interlock.attempts
        SELECT * FROM jsonb_populate_recordset(NULL::interlock.attempts, changes -> 'attempts')
        ON CONFLICT (token) DO UPDATE SET
            ended_at = excluded.ended_at, retry_at = excluded.retry_at, ending = excluded.ending,
            error = excluded.error, counted = excluded.counted, cleared = excluded.cleared;
    END IF;

    IF changes ? 'new_calls' THEN
        INSERT INTO interlock.calls
        SELECT * FROM jsonb_populate_recordset(NULL::interlock.calls, changes -> 'new_calls');
    END IF;

    FOR n IN 0 .. coalesce(jsonb_array_length(changes -> 'calls'), 0) - 1 LOOP
        change := changes -> 'calls' -> n;
        UPDATE interlock.calls c SET
            raw = CASE WHEN change ? 'raw' THEN given.raw ELSE c.raw END,
            arguments = CASE WHEN change ? 'arguments' THEN given.arguments ELSE c.arguments END,
            digest = CASE WHEN change ? 'digest' THEN given.digest ELSE c.digest END,
            key = CASE WHEN change ? 'key' THEN given.key ELSE c.key END,
            identity = CASE WHEN change ? 'identity' THEN given.identity ELSE c.identity END,
            effect = CASE WHEN change ? 'effect' THEN given.effect ELSE c.effect END,
            charges = CASE WHEN change ? 'charges' THEN given.charges ELSE c.charges END,
            result = CASE WHEN change ? 'result' THEN given.result ELSE c.result END,
            result_at = CASE WHEN change ? 'result_at' THEN given.result_at ELSE c.result_at END,
            repeat_of = CASE WHEN change ? 'repeat_of' THEN given.repeat_of ELSE c.repeat_of END,
            edited = CASE WHEN change ? 'edited' THEN given.edited ELSE c.edited END,
            verified = CASE WHEN change ? 'verified' THEN given.verified ELSE c.verified END,
            answered = CASE WHEN change ? 'answered' THEN given.answered ELSE c.answered END,
            hearsay = CASE WHEN change ? 'hearsay' THEN given.hearsay ELSE c.hearsay END
        FROM jsonb_populate_record(NULL::interlock.calls, change) given
        WHERE c.run_id = run
            AND c.step = (change ->> 'step')::integer AND c.slot = (change ->> 'slot')::integer;
    END LOOP;

    IF changes ? 'transcript' THEN
        INSERT INTO interlock.transcript
        SELECT * FROM jsonb_populate_recordset(NULL::interlock.transcript, changes -> 'transcript');
    END IF;

    IF changes ? 'chunks' THEN
        INSERT INTO interlock.chunks
        SELECT * FROM jsonb_populate_recordset(NULL::interlock.chunks, changes -> 'chunks');
    END IF;

    IF changes ? 'events' THEN
        INSERT INTO interlock.workflow_events (
            id, run_id, seq, step, event_type, tool_name, input_payload, output_payload,
            execution_duration_ms, verified, created_at, hash)
        SELECT id, run_id, seq, step, event_type, tool_name, input_payload, output_payload,
            execution_duration_ms, verified, created_at, hash
        FROM jsonb_populate_recordset(NULL::interlock.workflow_events, changes -> 'events');
    END IF;

    IF changes ? 'run' THEN
        change := changes -> 'run';
        UPDATE interlock.workflow_runs r SET
            tallied = r.tallied AND r.events = coalesce(given.events, r.events),
            current_state =
                CASE WHEN change ? 'current_state' THEN given.current_state ELSE r.current_state END,
            phase = CASE WHEN change ? 'phase' THEN given.phase ELSE r.phase END,
            step_count =
                CASE WHEN change ? 'step_count' THEN given.step_count ELSE r.step_count END,
            max_steps = CASE WHEN change ? 'max_steps' THEN given.max_steps ELSE r.max_steps END,
            context_snapshot =
                CASE WHEN change ? 'context_snapshot' THEN given.context_snapshot ELSE r.context_snapshot END,
            agent_version =
                CASE WHEN change ? 'agent_version' THEN given.agent_version ELSE r.agent_version END,
            model = CASE WHEN change ? 'model' THEN given.model ELSE r.model END,
            events = CASE WHEN change ? 'events' THEN given.events ELSE r.events END,
            head = CASE WHEN change ? 'head' THEN given.head ELSE r.head END,
            entries = CASE WHEN change ? 'entries' THEN given.entries ELSE r.entries END,
            chunks = CASE WHEN change ? 'chunks' THEN given.chunks ELSE r.chunks END,
            mask = CASE WHEN change ? 'mask' THEN given.mask ELSE r.mask END,
            asked = CASE WHEN change ? 'asked' THEN given.asked ELSE r.asked END,
            context_tokens =
                CASE WHEN change ? 'context_tokens' THEN given.context_tokens ELSE r.context_tokens END,
            cost = CASE WHEN change ? 'cost' THEN given.cost ELSE r.cost END,
            worked = CASE WHEN change ? 'worked' THEN given.worked ELSE r.worked END,
            billed = CASE WHEN change ? 'billed' THEN given.billed ELSE r.billed END,
            traceparent =
                CASE WHEN change ? 'traceparent' THEN given.traceparent ELSE r.traceparent END,
            unobserved =
                CASE WHEN change ? 'unobserved' THEN given.unobserved ELSE r.unobserved END,
            wake_at = CASE WHEN change ? 'wake_at' THEN given.wake_at ELSE r.wake_at END,
            phase_at = CASE WHEN change ? 'phase_at' THEN given.phase_at ELSE r.phase_at END,
            progress_at =
                CASE WHEN change ? 'progress_at' THEN given.progress_at ELSE r.progress_at END,
            checked_at =
                CASE WHEN change ? 'checked_at' THEN given.checked_at ELSE r.checked_at END,
            updated_at =
                CASE WHEN change ? 'updated_at' THEN given.updated_at ELSE r.updated_at END,
            ended_at = CASE WHEN change ? 'ended_at' THEN given.ended_at ELSE r.ended_at END,
            output = CASE WHEN change ? 'output' THEN given.output ELSE r.output END
        FROM jsonb_populate_record(NULL::interlock.workflow_runs, change) given
        WHERE r.id = run
        RETURNING r.xmin::text INTO seen;
    END IF;
    RETURN seen;
END
$$;
