"""What must be true of any journal, checked in plain SQL."""

import psycopg
from psycopg.rows import namedtuple_row

# Each query finds rows that must not exist.
FLAWS = {
    "events are not numbered 1, 2, 3...": """
        SELECT r.id FROM workflow_runs r LEFT JOIN workflow_events e ON e.run_id = r.id
        GROUP BY r.id
        HAVING count(e.seq) <> coalesce(max(e.seq), -1) OR count(e.seq) <> r.events""",
    "transitions do not form one chain": """
        SELECT run_id FROM (
            SELECT run_id, input_payload->>'from' AS origin,
                (output_payload#>>'{delta,position}')::int AS position,
                lag(output_payload->>'to', 1, 'pending') OVER w AS previous,
                row_number() OVER w AS n
            FROM workflow_events WHERE event_type = 'transition'
            WINDOW w AS (PARTITION BY run_id ORDER BY seq)) t
        WHERE origin <> previous OR position <> n""",
    "the last transition is not to the run's phase": """
        SELECT id FROM workflow_runs r WHERE phase IS DISTINCT FROM (
            SELECT output_payload->>'to' FROM workflow_events
            WHERE run_id = r.id AND event_type = 'transition' ORDER BY seq DESC LIMIT 1)""",
    "attempts and their events differ": """
        SELECT id FROM workflow_runs r, LATERAL (
            SELECT count(*) AS begun, count(ending) AS ended FROM attempts
            WHERE run_id = r.id AND key !~ '^(verify|reconcile):') a, LATERAL (
            SELECT count(*) FILTER (WHERE event_type ~ '_attempt$') AS begun,
                count(*) FILTER (WHERE event_type ~ '_(reply|result|error)$'
                    AND output_payload->>'waited' IS NULL) AS ended
            FROM workflow_events WHERE run_id = r.id) e
        WHERE (a.begun, a.ended) <> (e.begun, e.ended)""",
    "a tool was attempted with no allow before it": """
        SELECT run_id FROM workflow_events t WHERE event_type = 'tool_attempt' AND NOT EXISTS (
            SELECT FROM workflow_events v
            WHERE (v.run_id, v.step, v.tool_name, v.input_payload)
                = (t.run_id, t.step, t.tool_name, t.input_payload)
            AND v.seq < t.seq AND v.output_payload->>'verdict' = 'allow')""",
    "an ended run has an unanswered call or an attempt in flight": """
        SELECT id FROM workflow_runs r WHERE ended_at IS NOT NULL AND (
            EXISTS (SELECT FROM calls WHERE run_id = r.id AND NOT answered)
            OR EXISTS (SELECT FROM attempts WHERE run_id = r.id AND ending IS NULL))""",
    "a parked run, or an ended run's unknown write, has no open dead letter": """
        SELECT id FROM workflow_runs r WHERE (phase = 'dead_lettered' OR ended_at IS NOT NULL
            AND EXISTS (SELECT FROM effects WHERE run_id = r.id AND status <> 'applied'))
        AND NOT EXISTS (SELECT FROM dead_letters WHERE run_id = r.id AND resolved_at IS NULL)""",
}


def sql(database_url, query, *parameters):
    with psycopg.connect(database_url, row_factory=namedtuple_row, prepare_threshold=None) as db:
        db.execute("SET LOCAL search_path = interlock")
        cursor = db.execute(query, parameters or None)
        return cursor.fetchall() if cursor.description is not None else []


def flaws(database_url):
    """What is wrong with the journal: each flaw, and the runs that have it."""
    every = " UNION ALL ".join(f"SELECT %s, * FROM ({query}) f(run)" for query in FLAWS.values())
    # A pruned run has no events left to judge.
    every = f"""SELECT * FROM ({every}) found WHERE run NOT IN (
        SELECT id FROM workflow_runs WHERE pruned_at IS NOT NULL)"""
    found = {}
    with psycopg.connect(database_url, prepare_threshold=None) as db:
        db.execute("SET LOCAL search_path = interlock")
        for flaw, run_id in db.execute(every, list(FLAWS)):
            found.setdefault(flaw, []).append(run_id)
    return found
