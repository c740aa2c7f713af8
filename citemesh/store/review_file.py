"""The SQLite file of reviews, which lies beside the warehouse and takes no part in its lock."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from citemesh.runtime.errors import WarehouseError

FORMAT_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"cmrv")
_PATIENCE_SECONDS = 30

# `record` is a `Record` as JSON, and `line` a line of `predict --format jsonl`. Large values have
# tables of their own, so that listing a batch does not read them.
_SCHEMA = """
create table batches (
    batch_id integer primary key autoincrement,
    source text not null check (source in ('review', 'learn')),
    name text not null,
    file_name text,
    options text,
    model_path text not null,
    vocabulary text not null,
    created_at text not null default (datetime()),
    failure text
) strict;

create table uploads (
    batch_id integer primary key references batches on delete cascade,
    content blob not null
) strict;

create table records (
    record_id integer primary key,
    batch_id integer not null references batches on delete cascade,
    position integer not null,
    id text not null,
    title text,
    is_indexed integer not null default false,
    is_done integer not null default false,
    version integer not null default 1,
    changed_at text not null default (datetime('now', 'subsec')),
    decisions text not null default '[]',
    unique (batch_id, position)
) strict;

create table texts (
    record_id integer primary key references records on delete cascade,
    record text not null
) strict;

create table suggestions (
    record_id integer primary key references records on delete cascade,
    line text not null
) strict;

create table history (
    record_id integer not null references records on delete cascade,
    version integer not null,
    is_done integer not null,
    decisions text not null,
    primary key (record_id, version)
) strict
"""


def review_path(warehouse: Path) -> Path:
    return warehouse.resolve().parent / "reviews.sqlite"


@contextlib.contextmanager
def transaction(path: Path, writes: bool = False) -> Iterator[sqlite3.Connection]:
    """What it writes is on the disk when the block ends. Reading never makes the file."""
    if writes:
        path.parent.mkdir(parents=True, exist_ok=True)
    try:
        with contextlib.closing(_connect(path if writes or path.exists() else None)) as connection:
            connection.execute("begin immediate" if writes else "begin")
            if _is_set_up(connection, path):
                yield connection
            elif writes:
                yield _set_up(connection)
            else:
                with contextlib.closing(_connect(None)) as empty:
                    yield _set_up(empty)
            connection.execute("commit")
    except sqlite3.DatabaseError as error:
        if type(error) not in (sqlite3.DatabaseError, sqlite3.OperationalError):
            raise
        raise WarehouseError(
            f"the reviews in {path} cannot be used ({error}); check that the disk has room, "
            "that you may write there, and that no other program holds or has changed the file"
        ) from None


def _connect(path: Path | None) -> sqlite3.Connection:
    connection = sqlite3.connect(path or ":memory:", timeout=_PATIENCE_SECONDS, autocommit=True)
    connection.row_factory = sqlite3.Row
    connection.execute("pragma foreign_keys = on")
    connection.execute("pragma synchronous = extra")
    connection.execute("pragma secure_delete = on")  # A deleted batch leaves no text behind.
    return connection


def _is_set_up(connection: sqlite3.Connection, path: Path) -> bool:
    application_id, version, count_tables = connection.execute(
        "select *, (select count(*) from sqlite_schema) "
        "from pragma_application_id, pragma_user_version"
    ).fetchone()
    if count_tables and application_id != _APPLICATION_ID:
        raise WarehouseError(f"{path} is not citemesh's file of reviews; move it elsewhere")
    if version > FORMAT_VERSION:
        raise WarehouseError(f"{path} was written by a newer citemesh; upgrade to open it")
    return bool(count_tables)


def _set_up(connection: sqlite3.Connection) -> sqlite3.Connection:
    connection.executescript(_SCHEMA)
    connection.execute(f"pragma application_id = {_APPLICATION_ID}")
    connection.execute(f"pragma user_version = {FORMAT_VERSION}")
    return connection
