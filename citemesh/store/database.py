"""One DuckDB connection, with errors that fit on a line."""

import contextlib
import copy
import functools
import tempfile
import threading
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb
import pyarrow as pa

from citemesh.runtime.disk import is_disk_full
from citemesh.runtime.errors import QueryError
from citemesh.runtime.resources import count_cores, memory_bytes
from citemesh.store import sql_files

if TYPE_CHECKING:
    import polars as pl

_PIECE_ROWS = 1 << 20
_MAIN_OPTIMISERS = {
    *("expression_rewriter", "filter_pushdown", "join_order", "build_side_probe_side", "in_clause"),
    *("unused_columns", "column_lifetime", "join_filter_pushdown", "deliminator", "top_n"),
    *("cte_inlining", "materialized_cte", "unnest_rewriter"),
}
_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    # A join with up to this many rows on one side skips the row groups that hold none of its keys.
    "dynamic_or_filter_threshold": 1000,
    "python_enable_replacements": False,
    "storage_compatibility_version": "v1.4.0",
}


@functools.cache
def machine_memory_bytes() -> int:
    """As DuckDB finds it, which knows a container's limit and by default takes 80%."""
    with duckdb.connect(config={"threads": 1}) as connection:
        limit = connection.execute("select parse_formatted_bytes(current_setting('memory_limit'))")
        return int(limit.fetchall()[0][0] / 0.8)


def one_line(error: Exception) -> str:
    """DuckDB's message without its echo of the query."""
    return " ".join(str(error).split("\n\nLINE ")[0].split())


class _Loan:
    """DuckDB holds on to what was registered until the commit. This lets the rows go sooner."""

    def __init__(self, table: pa.Table | pl.DataFrame) -> None:
        self._table = table if isinstance(table, pa.Table) else table.to_arrow()

    def end(self) -> None:
        self._table = self._table.schema.empty_table()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self._table.__arrow_c_stream__(requested_schema)

    def __arrow_c_schema__(self) -> object:
        return self._table.schema.__arrow_c_schema__()


class Database:
    def __init__(self, path: Path | None = None, read_only: bool = False) -> None:
        """Open a file, or with no path a private database that spills to a temporary folder."""
        self._spill = None if path else tempfile.TemporaryDirectory(prefix="citemesh-")
        config = _CONFIG | ({"temp_directory": self._spill.name} if self._spill else {})
        self._connection = duckdb.connect(str(path or ":memory:"), read_only, config)
        # A connection serves one thread at a time. Threads that share one take turns by this.
        self._turn = threading.RLock()
        self._selected: object = None
        self.path = path
        self.execute("set enable_progress_bar = false")
        self.limit(memory_share=0.5, count_threads=count_cores())

    def limit(self, memory_share: float, count_threads: int | None = None) -> None:
        """Keep to a share of the memory in use, and spill the rest to disk."""
        self.execute(f"set memory_limit = '{int(memory_share * memory_bytes())}B'")
        if count_threads:
            self.execute(f"set threads = {count_threads:d}")

    def plan_briefly(self) -> None:
        """For many small statements, on which the other optimisers spend more than they save."""
        names = {name for (name,) in self.rows("select name from duckdb_optimizers()")}
        self.execute("set disabled_optimizers = ?", [",".join(names - _MAIN_OPTIMISERS)])

    @contextlib.contextmanager
    def twin(self) -> Iterator[Self]:
        """Another connection to the same database, with temp tables and variables of its own."""
        twin = copy.copy(self)
        with self._turn:
            twin._connection = self._connection.cursor()
        with twin._connection:
            yield twin

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()
        if self._spill:
            self._spill.cleanup()

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except duckdb.InterruptException:
            raise KeyboardInterrupt from None
        except duckdb.OutOfMemoryException as error:
            if is_disk_full(error):
                raise QueryError(one_line(error)) from error
            raise QueryError(
                f"a query does not fit in {memory_bytes() / 1e9:.1f} GB; "
                "give a larger --memory, or fewer --threads"
            ) from error
        except duckdb.Error as error:
            raise QueryError(one_line(error)) from error

    def execute(self, sql: str, parameters: Sequence[Any] | None = None) -> None:
        with self._explained():
            self._connection.execute(sql, parameters)

    def rows(self, sql: str, parameters: Sequence[Any] | None = None) -> list[tuple[Any, ...]]:
        with self._explained():
            return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Sequence[Any] | None = None) -> Any:
        return self.rows(sql, parameters)[0][0]

    def arrow(self, sql: str, parameters: Sequence[Any] | None = None) -> pa.Table:
        with self._explained():
            result = self._connection.sql(sql, params=parameters)
            # A statement such as `set` has no result.
            return pa.table({}) if result is None else result.to_arrow_table()

    def stream(self, sql: str, parameters: Sequence[Any] | None = None) -> Iterator[pa.Table]:
        """The result in pieces of bounded size: at least one, even if it has no rows."""
        with self._explained():
            reader = self._connection.sql(sql, params=parameters).to_arrow_reader(_PIECE_ROWS)
            is_empty = True
            for piece in reader:
                is_empty = False
                yield pa.Table.from_batches([piece])
            if is_empty:
                yield reader.schema.empty_table()

    def frame(self, sql: str, parameters: Sequence[Any] | None = None) -> pl.DataFrame:
        import polars as pl  # Ingest does without it, and starts sooner.

        return pl.DataFrame(self.arrow(sql, parameters))

    def run(self, script: str) -> None:
        """Run a file under sql/, such as "load/begin_unit"."""
        self.execute(sql_files.script(script))

    def set_variable(self, name: str, value: Any) -> None:
        self.execute(f"set variable {quoted(name)} = ?", [value])

    @contextlib.contextmanager
    def lend(self, **tables: pa.Table | pl.DataFrame) -> Iterator[None]:
        """Show tables to SQL under their keyword names, without copying them."""
        loans = {name: _Loan(tables.pop(name)) for name in list(tables)}
        with self._explained():
            for name, loan in loans.items():
                self._connection.register(name, loan)
        yield
        for name, loan in loans.items():
            self._connection.unregister(name)
            loan.end()

    def store(self, name: str, table: pa.Table | pl.DataFrame, temporary: bool = False) -> None:
        kind = "temp table" if temporary else "table"
        with self.registered(lent_rows=table):
            self.execute(f"create or replace {kind} {quoted(name)} as from lent_rows")

    def store_pieces(self, name: str, pieces: Iterable[pa.Table]) -> None:
        """As `store`, with one piece in memory at a time."""
        pieces = iter(pieces)
        self.store(name, next(pieces))
        for piece in pieces:
            with self.registered(lent_rows=piece):
                self.execute(f"insert into {quoted(name)} from lent_rows")

    def select(self, doc_ids: Collection[int]) -> None:
        """Fill `selected_documents`, to which the SQL of inputs and evaluation is restricted."""
        self.store("selected_documents", pa.table({"doc_id": doc_ids}), temporary=True)
        self._selected = doc_ids

    @contextlib.contextmanager
    def selecting(self, doc_ids: Collection[int]) -> Iterator[None]:
        """As `select`, and no other thread can change the selection meanwhile."""
        with self._turn:
            if self._selected is not doc_ids:
                self.select(doc_ids)
            yield

    def select_where(self, relation: str, condition: str, columns: str) -> pa.Table:
        """Apply a user's condition as one expression, so that it cannot add a statement."""
        with self._explained():
            matching = self._connection.table(relation).filter(duckdb.SQLExpression(condition))
            return matching.select(columns).to_arrow_table()

    def seal(self) -> None:
        """From here on, SQL reaches no file and no network, and cannot undo that."""
        self.execute("set enable_external_access = false; set lock_configuration = true")

    @contextlib.contextmanager
    def transaction(self, keep: bool = True) -> Iterator[None]:
        self.execute("begin")
        try:
            yield
            self.execute("commit" if keep else "rollback")
        except BaseException:
            with contextlib.suppress(duckdb.Error):  # A failed commit has rolled back already.
                self._connection.rollback()
            raise


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
