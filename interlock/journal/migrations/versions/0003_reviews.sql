-- A person's edit or result, from when a client asks a worker to check it until it has the answer.
CREATE TABLE interlock.reviews (
    id         text PRIMARY KEY,
    run_id     text NOT NULL,
    change     text NOT NULL,
    refusal    text,
    created_at timestamptz NOT NULL,
    taken_at   timestamptz
);

CREATE INDEX no_near_identity ON interlock.effects (tool, key) WHERE near_identity IS NULL;
