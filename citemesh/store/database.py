"""One DuckDB connection, with errors that fit on a line."""

import contextlib
import copy
import math
import tempfile
import threading
import warnings
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import duckdb
import numpy as np
import pyarrow as pa

from citemesh.runtime.errors import QueryError
from citemesh.runtime.files import is_disk_full
from citemesh.runtime.resources import count_cores, memory_bytes
from citemesh.store import sql_files

if TYPE_CHECKING:
    import polars as pl

# An array stands for a table with the one column doc_id.
type Table = pa.Table | pl.DataFrame | np.ndarray
type Parameters = Sequence[Any] | None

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

warnings.filterwarnings("ignore", "Arrow output on a DB-API result")  # See `small_arrow`.


def one_line(error: Exception) -> str:
    """DuckDB's message without its echo of the query."""
    return " ".join(str(error).split("\n\nLINE ")[0].split())


class Rows:
    """A table as DuckDB reads it. The table can be replaced, or let go before the commit."""

    def __init__(self, table: pa.Table | pl.DataFrame) -> None:
        self.table = table if isinstance(table, pa.Table) else table.to_arrow()

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__(requested_schema)

    def __arrow_c_schema__(self) -> object:
        return self.table.schema.__arrow_c_schema__()


class Database:
    """Keyword arguments of a query are tables, which its SQL sees under those names."""

    def __init__(self, path: Path | None = None, read_only: bool = False) -> None:
        """Open a file, or with no path a private database that spills to a temporary folder."""
        self._spill = None if path else tempfile.TemporaryDirectory(prefix="citemesh-")
        config = _CONFIG | ({"temp_directory": self._spill.name} if self._spill else {})
        self._connection = duckdb.connect(str(path or ":memory:"), read_only, config)
        # A connection serves one thread at a time. Threads that share one take turns by this.
        self._turn = threading.RLock()
        self.path = path
        self.execute("set enable_progress_bar = false")
        self.limit(count_threads=count_cores())

    def limit(
        self,
        memory_share: float = 0.5,
        count_threads: int | None = None,
        most_bytes: float = math.inf,
    ) -> None:
        """Keep to a share of the memory in use, and spill the rest to disk."""
        self.execute(f"set memory_limit = '{int(min(memory_share * memory_bytes(), most_bytes))}B'")
        if count_threads:
            self.execute(f"set threads = {count_threads:d}")

    def plan_briefly(self) -> None:
        """For many small statements, on which the other optimisers spend more than they save."""
        names = {name for (name,) in self.rows("select name from duckdb_optimizers()")}
        self.execute("set disabled_optimizers = ?", [",".join(names - _MAIN_OPTIMISERS)])

    def connection(self) -> Self:
        """Another connection to the same database, with temporary tables of its own."""
        other = copy.copy(self)
        with self._turn:
            other._connection = self._connection.cursor()
        other._spill, other._turn = None, threading.RLock()
        return other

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

    def execute(self, sql: str, parameters: Parameters = None, **tables: Table) -> None:
        with self.registered(**tables):
            self._connection.execute(sql, parameters or None)

    def rows(self, sql: str, parameters: Parameters = None, **tables: Table) -> list[Any]:
        with self.registered(**tables):
            return self._connection.execute(sql, parameters or None).fetchall()

    def value(self, sql: str, parameters: Parameters = None, **tables: Table) -> Any:
        return self.rows(sql, parameters, **tables)[0][0]

    def arrow(self, sql: str, parameters: Parameters = None, **tables: Table) -> pa.Table:
        with self.registered(**tables), self.relation(sql, parameters) as result:
            # A statement such as `set` has no result.
            return pa.table({}) if result is None else result.to_arrow_table()

    def small_arrow(self, sql: str) -> pa.Table:
        """It copies the rows once more than `arrow` does, and binds the statement once less."""
        with self.registered():
            return self._connection.execute(sql).to_arrow_table()

    @contextlib.contextmanager
    def relation(self, sql: str, parameters: Parameters) -> Iterator[duckdb.DuckDBPyRelation]:
        with self.registered():
            yield self._connection.sql(sql, params=parameters or None)

    def stream(self, sql: str, **tables: Table) -> Iterator[pa.Table]:
        """The result in pieces of bounded size: at least one, even if it has no rows."""
        with self.registered(**tables):
            reader = self._connection.sql(sql).to_arrow_reader(_PIECE_ROWS)
            is_empty = True
            for piece in reader:
                is_empty = False
                yield pa.Table.from_batches([piece])
            if is_empty:
                yield reader.schema.empty_table()

    def frame(self, sql: str, parameters: Parameters = None, **tables: Table) -> pl.DataFrame:
        import polars as pl  # Ingest does without it, and starts sooner.

        return pl.DataFrame(self.arrow(sql, parameters, **tables))

    def run(self, script: str, parameters: Parameters = None, **tables: Table) -> None:
        """Run a file under sql/scripts, such as "load/begin_unit"."""
        self.execute(sql_files.script(script), parameters, **tables)

    def set_variable(self, name: str, value: Any) -> None:
        self.execute(f"set variable {quoted(name)} = ?", [value])

    @contextlib.contextmanager
    def arguments(self, **values: Any) -> Iterator[None]:
        """For scripts of several statements, which take no parameters. They use `getvariable`."""
        for name, value in values.items():
            self.set_variable(name, value)
        yield
        self.execute("".join(f"reset variable {quoted(name)};" for name in values))

    def register(self, name: str, table: pa.Table | pl.DataFrame) -> Rows:
        rows = Rows(table)
        self._connection.register(name, rows)
        return rows

    @contextlib.contextmanager
    def registered(self, **tables: Table) -> Iterator[None]:
        """In this block SQL sees these tables, and no other thread uses the connection."""
        with self._turn, self._explained(), contextlib.ExitStack() as stack:
            for name in list(tables):
                stack.enter_context(self._showing(name, tables.pop(name)))
            yield

    @contextlib.contextmanager
    def _showing(self, name: str, table: Table) -> Iterator[None]:
        if isinstance(table, np.ndarray):  # Stored, so that the planner knows how few they are.
            create = f"create or replace temp table {quoted(name)} as from given_ids"
            self.execute(create, given_ids=pa.table({"doc_id": table}))
            yield
            self._connection.execute(f"drop table temp.{quoted(name)}")
            return
        rows = self.register(name, table)
        del table
        yield
        self._connection.unregister(name)
        rows.table = rows.table.schema.empty_table()

    def select_where(self, relation: str, condition: str, columns: str) -> pa.Table:
        """Apply a user's condition as one expression, so that it cannot add a statement."""
        with self._explained():
            matching = self._connection.table(relation).filter(duckdb.SQLExpression(condition))
            return matching.select(columns).to_arrow_table()

    def seal(self) -> None:
        """From here on, SQL reaches no file and no network, and cannot undo that."""
        self.execute(
            "set enable_external_access = false; set allowed_configs = ['enable_optimizer']"
        )
        self.execute("set lock_configuration = true")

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
