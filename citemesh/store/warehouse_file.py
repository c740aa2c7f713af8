"""Creating, opening and upgrading the warehouse."""

import contextlib
import re
import time
from collections.abc import Iterator
from pathlib import Path

import duckdb

from citemesh.errors import WarehouseError
from citemesh.store import sql_files
from citemesh.store.database import Database, one_line

FORMAT_VERSION = 1
LOCK_PATIENCE_SECONDS = 5.0


@contextlib.contextmanager
def reading(path: Path) -> Iterator[Database]:
    missing = WarehouseError(f"there is no warehouse at {path}; make one with `citemesh ingest`")
    if not path.exists():
        raise missing
    with _connect(path, read_only=True) as database:
        if not _info(database, path):
            raise missing
        yield database


@contextlib.contextmanager
def writing(path: Path) -> Iterator[Database]:
    """Open for ingest. A file that this call made, and that stays empty, is not left behind."""
    is_new = not path.exists()
    path.parent.mkdir(parents=True, exist_ok=True)
    database = _connect(path, read_only=False)
    is_unused = False
    try:
        if _info(database, path).get("sql_digest") != _sql_digest():
            install(database)
        try:
            yield database
        finally:
            is_unused = is_new and not database.value("select count(*) from loads")
    finally:
        database.close()
        if is_unused:
            path.unlink()


def in_memory() -> Database:
    """An empty warehouse for files that are scored but not kept."""
    database = Database()
    install(database)
    return database


def install(database: Database) -> None:
    """Create missing tables and renew every view. What a user added is left alone."""
    definitions = sql_files.layers(*sql_files.WAREHOUSE_LAYERS)
    with database.transaction():
        for name in sql_files.creation_order(definitions, definitions):
            database.execute(definitions[name])
        database.execute("delete from warehouse_info")
        database.execute(
            "insert into warehouse_info values ('format_version', ?), ('sql_digest', ?)",
            [str(FORMAT_VERSION), _sql_digest()],
        )


def _sql_digest() -> str:
    return sql_files.digest(sql_files.layers(*sql_files.WAREHOUSE_LAYERS))


def _info(database: Database, path: Path) -> dict[str, str]:
    tables = {name for (name,) in database.rows("select table_name from duckdb_tables()")}
    if "warehouse_info" not in tables:
        if tables:
            raise WarehouseError(f"{path} is not a citemesh warehouse; choose another --warehouse")
        return {}
    info: dict[str, str] = dict(database.rows("select key, value from warehouse_info"))
    if int(info["format_version"]) > FORMAT_VERSION:
        raise WarehouseError(f"{path} was written by a newer citemesh; upgrade citemesh to open it")
    return info


def _connect(path: Path, read_only: bool) -> Database:
    if path.is_dir():
        raise WarehouseError(f"{path} is a folder; give --warehouse a file, such as my.duckdb")
    deadline = time.monotonic() + LOCK_PATIENCE_SECONDS
    while True:
        try:
            return Database(path, read_only)
        except duckdb.Error as error:
            message = one_line(error)
            if not re.search("lock|another process|different configuration", message):
                raise WarehouseError(
                    f"{path} cannot be opened as a warehouse ({message}); check --warehouse"
                ) from None
            if time.monotonic() > deadline:
                holder = re.search(r"\S+ \(PID \d+\)", message)
                raise WarehouseError(
                    f"{path} is in use by {holder[0] if holder else 'another connection'}; "
                    "close that or let it finish, then run this again"
                ) from None
            time.sleep(0.1)
