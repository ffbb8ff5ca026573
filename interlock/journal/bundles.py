"""Several statements in one round trip, for the transactions that every step makes.

Sent one by one, they cost a worker more than all the rest of a step. Postgres takes several in a
message only with their values inline, so psycopg quotes those.
"""

import json
from collections import namedtuple
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import psycopg
from psycopg.adapt import Transformer
from sqlalchemy import ClauseElement, Connection, Select, exc, text
from sqlalchemy.dialects.postgresql import JSONB
from sqlalchemy.dialects.postgresql.psycopg import dialect
from sqlalchemy.types import TypeEngine

from interlock.core.text import dumps
from interlock.journal.tables import Exact

# The statement must be a module's constant: it is compiled once for each set of parameters.
Statement = tuple[ClauseElement, Mapping[str, Any]]

BEGIN: Statement = text("BEGIN ISOLATION LEVEL READ COMMITTED"), {}
COMMIT: Statement = text("COMMIT"), {}


@dataclass(frozen=True)
class _Compiled:
    template: bytes
    binds: list[tuple[str, bytes, Any, bool]]  # name, placeholder, default, whether it is JSON
    row: Callable[[tuple[Any, ...]], Any] | None


def send(db: Connection, *statements: Statement) -> list[list[Any]]:
    """Return the rows of each SELECT."""
    if "quote" not in db.info:
        db.info["quote"] = Transformer(db.connection.driver_connection).as_literal
    quote = db.info["quote"]
    texts: list[bytes] = []
    shapes: list[Callable[[tuple[Any, ...]], Any] | None] = []

    async def exchange(connection: psycopg.AsyncConnection[Any]) -> list[list[Any]]:
        cursor, found = await connection.execute(b";".join(texts)), []
        for shape in shapes:
            if shape:
                found.append([shape(row) for row in await cursor.fetchall()])
            cursor.nextset()
        return found

    try:
        for statement, parameters in statements:
            compiled, literals = _compile(statement, tuple(parameters)), {}
            for name, placeholder, default, is_json in compiled.binds:
                value = parameters.get(name, default)
                literals[placeholder] = quote(
                    dumps(value) if is_json and value is not None else value
                )
            texts.append(compiled.template % literals)
            shapes.append(compiled.row)
        rows: list[list[Any]] = db.connection.run_async(exchange)
    except psycopg.Error as error:
        if broken := db.connection.driver_connection.closed:  # type: ignore[union-attr]
            db.invalidate()
        raise exc.DBAPIError.instance(
            None, None, error, psycopg.Error, connection_invalidated=broken
        ) from None
    return rows


@lru_cache(maxsize=1000)
def _compile(statement: ClauseElement, names: tuple[str, ...]) -> _Compiled:
    compiled: Any = statement.compile(dialect=dialect(), column_keys=list(names))  # type: ignore[no-untyped-call]
    binds = [
        (name, name.encode(), bind.value, _is_json(bind.type))
        for bind, name in compiled.bind_names.items()
    ]
    row = _shape(statement) if isinstance(statement, Select) else None
    return _Compiled(str(compiled).encode(), binds, row)


def _is_json(type: TypeEngine[Any]) -> bool:
    return isinstance(type, JSONB | Exact)


def _shape(query: Select[Any]) -> Callable[[tuple[Any, ...]], Any]:
    columns = query.selected_columns
    named: Any = namedtuple("Row", columns.keys(), rename=True)  # type: ignore[misc]
    exact = [index for index, column in enumerate(columns) if isinstance(column.type, Exact)]

    def shape(row: tuple[Any, ...]) -> Any:
        values = list(row)
        for index in exact:
            values[index] = values[index] and json.loads(values[index])
        return named._make(values)

    return shape
