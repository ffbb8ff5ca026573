"""Alembic's entry point. `interlock.journal.migrate` supplies the connection and the lock."""

from alembic import context

from interlock.journal.tables import SCHEMA

context.configure(connection=context.config.attributes["connection"], version_table_schema=SCHEMA)
context.run_migrations()
