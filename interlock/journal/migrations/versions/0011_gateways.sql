-- What the calls of one outside agent share. `owner` stands for the gateway, the principal and the
-- name. Only the session with no name has several generations, of which the last is in use.
CREATE TABLE interlock.sessions (
    id         text PRIMARY KEY,
    owner      text NOT NULL,
    generation integer NOT NULL,
    name       text,
    entries    integer NOT NULL DEFAULT 0,
    last_write integer NOT NULL DEFAULT 0,  -- the entry of the latest write that was made
    writer     text,                        -- the run whose write was allowed last
    writer_due boolean NOT NULL DEFAULT false,  -- and has not yet been tried
    changes    integer NOT NULL DEFAULT 0,  -- how often a write was sent, ended or undone
    gap        text CHECK (gap IN ('pruned', 'restored')),  -- why it lacks some of its calls
    refusals   jsonb NOT NULL DEFAULT '{}', -- in a row, by tool
    mask       text,
    used_at    timestamptz NOT NULL,
    UNIQUE (owner, generation)
);
CREATE INDEX ON interlock.sessions (name);

-- A message of the user's, or the run whose verified result is a fact. Pruning leaves the row.
CREATE TABLE interlock.session_entries (
    session_id text REFERENCES interlock.sessions,
    seq        integer,
    message_id text,
    digest     text,
    body       text,
    run_id     text UNIQUE,
    source     text,  -- the key of the write whose result it is
    undone     boolean NOT NULL DEFAULT false,
    -- Changes whenever any entry up to this one does, so that a worker can trust its cache.
    token      uuid NOT NULL DEFAULT gen_random_uuid(),
    PRIMARY KEY (session_id, seq),
    UNIQUE (session_id, message_id),
    CHECK ((message_id IS NULL) <> (run_id IS NULL))
);
CREATE INDEX ON interlock.session_entries (source) WHERE source IS NOT NULL;
CREATE INDEX ON interlock.session_entries (session_id) WHERE undone;

-- Each call is a run. This row comes first, so it cannot refer to the run's.
CREATE TABLE interlock.gateway_calls (
    run_id     text PRIMARY KEY,
    session_id text NOT NULL REFERENCES interlock.sessions,
    owner      text NOT NULL,
    gateway    text NOT NULL,
    task_queue text NOT NULL,
    principal  jsonb NOT NULL,
    caller     text NOT NULL,  -- stands for the gateway and the principal
    digest     text NOT NULL,  -- of what was asked
    tool       text NOT NULL,
    arguments  text,           -- until the run has them
    writes     boolean NOT NULL,
    answer_due timestamptz NOT NULL,  -- by then its first caller has been answered, or has gone
    told       text CHECK (told IN ('waiting', 'final')),
    settled    boolean NOT NULL DEFAULT false,  -- it has ended, with a fact or with no write
    created_at timestamptz NOT NULL,
    tried_at   timestamptz NOT NULL  -- to start its workflow
);
CREATE INDEX ON interlock.gateway_calls (session_id, digest);
CREATE INDEX unsettled_calls ON interlock.gateway_calls (caller) WHERE NOT settled;
CREATE INDEX ON interlock.gateway_calls (session_id) WHERE NOT settled;
CREATE INDEX ON interlock.gateway_calls (tried_at) WHERE arguments IS NOT NULL;

-- Several requests lead to one call, if it was asked for again while it waited.
CREATE TABLE interlock.gateway_requests (
    id     text PRIMARY KEY,
    run_id text NOT NULL REFERENCES interlock.gateway_calls ON DELETE CASCADE,
    repeat boolean NOT NULL  -- the write is another request's
);
CREATE INDEX ON interlock.gateway_requests (run_id);

CREATE INDEX approvals_denied ON interlock.approvals (tool, run_id) WHERE status = 'denied';
