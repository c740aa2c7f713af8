"""Creating, opening and upgrading the warehouse."""

import contextlib
import re
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import duckdb

from citemesh.runtime.errors import QueryError, WarehouseError
from citemesh.runtime.files import is_disk_full
from citemesh.runtime.locations import demo_hint
from citemesh.store import migrations, sql_files
from citemesh.store.database import Database, one_line, quoted
from citemesh.store.graph import in_creation_order, query_reads

FORMAT_VERSION = 2
LOCK_PATIENCE_SECONDS = 5.0

_IN_USE = re.compile("Could not set lock|another process|already open|different configuration")
_HAS_CONTENT = "select exists (from loads) or exists (from set_members)"
_CREATE = re.compile(r"^create (or replace )?(?=view|macro|table)", re.MULTILINE)


class NoWarehouseError(WarehouseError):
    """Nothing has been loaded at this path yet."""


@contextlib.contextmanager
def reading(path: Path, waits: bool = True, only: str | None = None) -> Iterator[Database]:
    """Unless it `waits`, a warehouse that is being written is refused at once.

    If `only` one query will run, another release's warehouse gets just the views that it reads.
    """
    missing = NoWarehouseError(
        f"there is no warehouse at {path}; make one with `citemesh ingest`{demo_hint(path)}"
    )
    if _is_absent(path):
        raise missing
    with _patiently(path, lambda: Database(path, read_only=True), waits) as database:
        if not (info := _info(database, path)):
            raise missing
        if info.get("sql_digest") != _sql_digest():
            _show_overlay(database, info, only)
        elif database.value("select exists (from stored_statistics)"):
            is_current = database.value("select is_current from statistics_state")
            database.set_variable("stored_statistics", is_current)
        yield database


def set_aside(database: Database, names: Iterable[str]) -> None:
    """Show a reader these relations under other names, so that temporary views can take theirs.

    A stored view reads stored tables alone, so every view is made again as a temporary one.
    """
    assert database.path
    if (info := _info(database, database.path)).get("sql_digest") == _sql_digest():
        _show_overlay(database, info)
    catalog = quoted(database.value("select current_database()"))
    kinds = dict(database.rows(sql_files.script("catalogue/temporary_relations")))
    for name in names:
        former, new = quoted(name), name_aside(name)
        if name in kinds:
            database.execute(f"alter {kinds[name]} temp.{former} rename to {new}")
        else:
            database.execute(f"create temp view {new} as from {catalog}.main.{former}")


def name_aside(name: str) -> str:
    return quoted(f"ingested_{name}")


def reviews_folder(database: Database) -> str | None:
    """Set on a connection that shows reviews in front of the stored relations."""
    folder: str | None = database.value("select getvariable('reviews_folder')")
    return folder


def _show_overlay(database: Database, info: dict[str, str], only: str | None = None) -> None:
    if _pending_steps(info):  # In DuckDB 2.0 it loses columns beside a preview's constant one.
        database.execute("set disabled_optimizers = 'projection_pullup'")
    for definition in _overlay(database, info, only):
        database.execute(_CREATE.sub(r"create \1temp ", definition))


@contextlib.contextmanager
def writing(path: Path) -> Iterator[Database]:
    """Open for ingest. A file that this call made, and that stays empty, is not left behind."""
    from filelock import FileLock  # Readers start sooner without it.

    path.parent.mkdir(parents=True, exist_ok=True)
    target = path.resolve()
    # DuckDB's lock guards an open file. This one guards the moments of making and removing it.
    gate = FileLock(target.with_name(f".{target.name}.lock"))
    is_new = is_unused = False

    def connect() -> Database:
        nonlocal is_new
        with gate:
            if is_new := _is_absent(target):
                _create(target)
            return Database(target)

    database = _patiently(path, connect)
    try:
        if (info := _info(database, path)).get("sql_digest") != _sql_digest():
            install(database, info)
        try:
            yield database
        finally:
            with contextlib.suppress(QueryError):  # After a failed write, DuckDB answers nothing.
                is_unused = is_new and not database.value(_HAS_CONTENT)
    except QueryError as error:
        if is_disk_full(error):
            raise _disk_full(path) from error
        raise
    finally:
        with gate if is_unused else contextlib.nullcontext():
            database.close()
            if is_unused:
                target.unlink()


def in_memory(names: Iterable[str] | None = None) -> Database:
    """An empty warehouse for what is not kept. It is quicker to make with only some relations."""
    database = Database()
    _define(database, names or sql_files.warehouse())
    return database


def install(database: Database, info: dict[str, str] | None = None) -> None:
    """Make a warehouse, or upgrade the one that `info` describes. What a user added stays."""
    definitions = sql_files.warehouse()
    with database.transaction():
        if info:
            _make_room(database, set(info["relations"].split()))
            # A stored table's definition describes columns that only the steps will add.
            tables = _stored_tables(database)
            renewable = {name: sql for name, sql in definitions.items() if name not in tables}
            migrations.apply(database, _pending_steps(info), renewable)
        _define(database, definitions)
        facts = {
            "format_version": str(FORMAT_VERSION),
            "migrations": " ".join(migrations.steps()),
            "sql_digest": _sql_digest(),
            "relations": " ".join(definitions),
        }
        database.execute("delete from warehouse_info")
        database.execute(
            "insert into warehouse_info select unnest(?), unnest(?)", [[*facts], [*facts.values()]]
        )


def _define(database: Database, names: Iterable[str]) -> None:
    """Create these relations, and all that they read."""
    for definition in in_creation_order(sql_files.warehouse(), names):
        database.execute(definition)


def _pending_steps(info: dict[str, str]) -> list[str]:
    return [name for name in migrations.steps() if name not in info.get("migrations", "").split()]


def _make_room(database: Database, installed: set[str]) -> None:
    """Drop the views that citemesh no longer defines, and never replace one of the user's."""
    definitions = sql_files.warehouse()
    for name, kind in _stored_relations(database):
        if name in definitions and name not in installed:
            cure = (
                "create it under another name and drop this one"
                if kind == "macro"
                else f"alter {kind} {name} rename to my_{name}"
            )
            raise WarehouseError(
                f"this citemesh needs the name `{name}`, which your own {kind} has; "
                f"rename yours in a DuckDB client ({cure})"
            )
        if name in installed and name not in definitions and kind == "view":
            database.execute(f"drop view {quoted(name)}")


def _overlay(database: Database, info: dict[str, str], only: str | None) -> list[str]:
    """What makes another release's warehouse look like this one's, in order."""
    tables = _stored_tables(database)
    shown = {name: sql for name, sql in sql_files.warehouse().items() if name not in tables}
    shown |= migrations.previews(database, _pending_steps(info), tables)
    return in_creation_order(shown, query_reads(shown, only) if only else shown)


def _stored_relations(database: Database) -> list[tuple[str, str]]:
    return database.rows(sql_files.script("catalogue/stored_relations"))


def _stored_tables(database: Database) -> set[str]:
    return {name for (name,) in database.rows(sql_files.script("catalogue/stored_tables"))}


def _sql_digest() -> str:
    return sql_files.digest({**sql_files.warehouse(), **migrations.steps()})


def _info(database: Database, path: Path) -> dict[str, str]:
    tables = {name for (name,) in database.rows("select table_name from duckdb_tables()")}
    if "warehouse_info" not in tables:
        if tables:
            raise WarehouseError(f"{path} is not a citemesh warehouse; choose another --warehouse")
        return {}
    info: dict[str, str] = dict(database.rows("select key, value from warehouse_info"))
    unknown_steps = set(info.get("migrations", "").split()) - migrations.steps().keys()
    if unknown_steps or int(info.get("format_version", FORMAT_VERSION)) > FORMAT_VERSION:
        raise _too_new(path)
    return info


def _is_absent(path: Path) -> bool:
    return not path.exists() or (path.is_file() and not path.stat().st_size)


def _create(path: Path) -> None:
    """DuckDB cannot open a file whose header it did not finish, so the header comes by rename."""
    draft = path.with_name(f".{path.name}.new")
    # A log without its database is left from a deleted warehouse, and must not be replayed here.
    for leftover in (draft, path.with_name(f"{path.name}.wal")):
        leftover.unlink(missing_ok=True)
    try:
        Database(draft).close()
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def _patiently(path: Path, connect: Callable[[], Database], waits: bool = True) -> Database:
    if path.is_dir():
        raise WarehouseError(f"{path} is a folder; give --warehouse a file, such as my.duckdb")
    deadline = time.monotonic() + LOCK_PATIENCE_SECONDS * waits
    while True:
        try:
            return connect()
        except duckdb.Error as error:
            message = one_line(error)
        if not _IN_USE.search(message) or time.monotonic() > deadline:
            raise _refusal(path, message)
        time.sleep(0.1)


def _refusal(path: Path, message: str) -> WarehouseError:
    if _IN_USE.search(message):
        holder = re.search(r"\S+ \(PID \d+\)", message)
        return WarehouseError(
            f"{path} is in use by {holder[0] if holder else 'another connection'}; "
            "close that or let it finish, then run this again"
        )
    if is_disk_full(message):
        return _disk_full(path)
    if re.search("newer version|version number", message):
        return _too_new(path)
    return WarehouseError(f"{path} cannot be opened as a warehouse ({message}); check --warehouse")


def _too_new(path: Path) -> WarehouseError:
    return WarehouseError(
        f"{path} was written by a newer citemesh or DuckDB; upgrade both to open it, "
        "or ingest your files into another --warehouse"
    )


def _disk_full(path: Path) -> WarehouseError:
    return WarehouseError(
        f"there is no room on the disk for {path}; what was loaded before is safe, "
        "so free some space and run this again"
    )
