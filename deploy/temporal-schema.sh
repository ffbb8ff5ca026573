#!/bin/sh
# Creates Temporal's two databases and upgrades their tables to this image's version.
# Each command skips what is already done. The SQL_* variables say where Postgres is.
set -eu

migrate() {
    export SQL_DATABASE="$1"
    temporal-sql-tool create-database
    temporal-sql-tool setup-schema --version 0.0
    temporal-sql-tool update-schema --schema-dir "/etc/temporal/schema/postgresql/v12/$2/versioned"
}

migrate temporal temporal
migrate temporal_visibility visibility
