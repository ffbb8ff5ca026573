-- Older workers keep running through this, and lock a run before anything else. So does it.
LOCK TABLE interlock.workflow_runs IN ACCESS EXCLUSIVE MODE;

CREATE TABLE interlock.files (
    digest text PRIMARY KEY,
    data   bytea NOT NULL
);

-- A run can open only the files that it has a row for.
CREATE TABLE interlock.attachments (
    run_id     text REFERENCES interlock.workflow_runs,
    number     integer,
    step       integer NOT NULL,
    digest     text NOT NULL REFERENCES interlock.files,
    name       text NOT NULL,
    media_type text NOT NULL,
    size       integer NOT NULL,
    PRIMARY KEY (run_id, number)
);
CREATE INDEX ON interlock.attachments (digest);

-- A file that waits for a run. Only a run of the same principal can take it.
CREATE TABLE interlock.uploads (
    digest     text REFERENCES interlock.files,
    tenant     text,
    principal  text,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (digest, tenant, principal)
);

-- An older worker would show the model references in place of the files. It does not know to
-- clear this, so it cannot take the message.
ALTER TABLE interlock.messages ADD files_waiting boolean;

-- Not a CHECK, whose error would put the message into that worker's log.
CREATE FUNCTION interlock.refuse_older_worker() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE 'This message has attachments. It waits for a newer worker.';
END $$;
CREATE TRIGGER has_files BEFORE UPDATE OF taken_at_position ON interlock.messages
    FOR EACH ROW WHEN (NEW.files_waiting) EXECUTE FUNCTION interlock.refuse_older_worker();
