"""A database that holds only the rows that its SQL may see, and builds relations on demand."""

import contextlib
import threading
from collections import ChainMap
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self, cast

import polars as pl
import pyarrow as pa

from citemesh.runtime.errors import QueryError
from citemesh.store.database import Database, quoted
from citemesh.store.graph import Computed, Graph, Step, needed, query_reads, reads
from citemesh.store.parsing import parse_definition
from citemesh.store.statements import PlannedStatements, Statements

_MEMORY_SHARE = 0.3
_NEVER_STORED = {"word_runs"}  # Large and read once.


@dataclass(frozen=True)
class Script(Computed):
    """Fills its table by `append`, from relations that only the model's settings name."""

    run: Callable[[Relations], None]


class Relations:
    """The results of a graph on one connection. Each is made once, when first needed."""

    def __init__(
        self,
        statements: Statements,
        graph: Graph,
        values: Mapping[str, Any],
        shared: SealedDatabase | None = None,
    ) -> None:
        self.database, self.graph = statements.database, dict(graph)
        self._statements, self._shared = statements, shared
        self._values: ChainMap[str, Any] = ChainMap({}, cast(dict, values))
        self._built: set[str] = set()

    def give(self, **values: Any) -> None:
        """In place of whatever the graph would make."""
        self.forget(*values)
        self._values.update(values)

    def forget(self, *names: str) -> None:
        """These, and all that was made from them."""
        for made in [*self._built, *self._values.maps[0]]:
            if not set(names).isdisjoint(needed(self.graph, [made])):
                self._built.discard(made)
                self._values.maps[0].pop(made, None)
                self._statements.drop(made)

    def get(self, name: str) -> Any:
        """An Arrow table, or whatever else a step returns."""
        if name not in self._values:
            self._values[name] = self._evaluate(name)
        return self._values[name]

    def frame(self, name: str) -> pl.DataFrame:
        return pl.DataFrame(self.get(name))

    def query(self, sql: str, parameters: Sequence[Any] = ()) -> pl.DataFrame:
        self.build(*query_reads(self.graph, sql))
        return self.database.frame(sql, parameters)

    def build(self, *names: str, as_views: bool = False) -> None:
        """Show these to SQL. With `as_views`, those that are defined as views are not stored."""
        for name in names:
            if name not in self._built:
                self._build(name, as_views or name in _NEVER_STORED)
                self._built.add(name)

    def append(self, name: str, query: str, parameters: Sequence[Any]) -> None:
        self.build(*query_reads(self.graph, query))
        self._statements.insert(name, query, parameters)

    def _evaluate(self, name: str) -> Any:
        if self._shared and self._shared.has(name):
            return self._shared.get(name)
        node = self.graph[name]
        if name not in self._built:
            if isinstance(node, Step):
                value = node.function(*map(self.get, node.reads))
                return pa.concat_tables(value) if isinstance(value, Iterator) else value
            if isinstance(node, str) and parse_definition(node).kind == "view":
                self.build(*reads(self.graph, name))
                return self._statements.select(parse_definition(node).query)
            self.build(name)
        return self._statements.select(f"from {quoted(name)}")

    def _build(self, name: str, as_view: bool) -> None:
        node = self.graph.get(name)
        if name in self._values:
            self._store(name, self._values[name])
        elif self._shared and self._shared.has(name):
            self._shared.build(name)
        elif isinstance(node, Step):
            self._store(name, node.function(*map(self.get, node.reads)))
        elif isinstance(node, Script):
            node.run(self)
        elif isinstance(node, str):
            self.build(*reads(self.graph, name))
            kind, query, statement = parse_definition(node)
            if kind == "macro":
                self._statements.create_macro(name, statement)
            elif kind == "view" and as_view:
                self._statements.create_view(name, query)
            else:
                try:
                    self._statements.insert(name, query)
                except QueryError as error:
                    raise QueryError(f"the SQL of {name} fails ({error})") from error

    def _store(self, name: str, rows: pa.Table | pl.DataFrame | Iterator[pa.Table]) -> None:
        for piece in rows if isinstance(rows, Iterator) else [rows]:
            table = piece.to_arrow() if isinstance(piece, pl.DataFrame) else piece
            self._statements.insert_rows(name, table)


class SealedDatabase(Relations):
    """Its SQL reaches no file and no network. Threads share it through `batch`."""

    def __init__(
        self, graph: Graph, values: Mapping[str, Any] | None = None, is_for_batches: bool = False
    ) -> None:
        """A batch is small and has one thread, as batches side by side keep the cores busy."""
        database = Database()
        database.limit(_MEMORY_SHARE, count_threads=1 if is_for_batches else None)
        if is_for_batches:
            database.plan_briefly()
        database.seal()
        super().__init__(Statements(database, is_temporary=False), graph, values or {})
        self._turn = threading.RLock()
        self._has: dict[str, bool] = {}
        self._idle: dict[Hashable, list[PlannedStatements]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        self.database.close()

    def has(self, name: str) -> bool:
        """Whether it is the same for every batch, being made of this database's values alone."""
        if name not in self._has:
            self._has[name] = name in self._values or (
                name in self.graph and all(map(self.has, reads(self.graph, name)))
            )
        return self._has[name]

    def get(self, name: str) -> Any:
        with self._turn:
            return super().get(name)

    def build(self, *names: str, as_views: bool = False) -> None:
        with self._turn:
            super().build(*names, as_views=as_views)

    @contextlib.contextmanager
    def batch(
        self, values: Mapping[str, Any], graph: Graph | None = None, plan_key: Hashable = None
    ) -> Iterator[Relations]:
        """Relations of some documents, which no other batch sees and which end with the block.

        Batches with one `plan_key` run the same statements, which are then planned only once.
        """
        whole = {**self.graph, **(graph or {})}
        if plan_key is None:
            with self._connect() as database:
                yield Relations(Statements(database, is_temporary=True), whole, values, self)
            return
        with self._turn:
            idle = self._idle.setdefault(plan_key, [])
            statements = idle.pop() if idle else PlannedStatements(self._connect())
        with statements.batch(catalog_version=len(self._built)):
            yield Relations(statements, whole, values, self)
        idle.append(statements)  # Not after a failure, which may have left it half made.

    def _connect(self) -> Database:
        with self._turn:
            return self.database.connection()
