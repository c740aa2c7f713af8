"""How a sealed database runs its statements: planned each time, or once for many batches."""

import contextlib
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, override

import pyarrow as pa

from citemesh.runtime.errors import QueryError
from citemesh.store.database import Database, Rows, quoted


class Statements:
    def __init__(self, database: Database, is_temporary: bool) -> None:
        self.database = database
        self._create = "create temp" if is_temporary else "create"
        self.kinds: dict[str, str] = {}  # Of what it has created: table, view or macro.

    def select(self, query: str) -> pa.Table:
        return self.database.arrow(query)

    def insert(self, name: str, query: str, parameters: Sequence[Any] = ()) -> None:
        """The first rows create the table."""
        if name in self.kinds:
            self.database.execute(f"insert into {quoted(name)} {query}", parameters)
        else:
            self.database.execute(f"{self._create} table {quoted(name)} as {query}", parameters)
            self.kinds[name] = "table"

    def insert_rows(self, name: str, rows: pa.Table) -> None:
        with self.database.registered(given_rows=rows):
            self.insert(name, "from given_rows")

    def create_view(self, name: str, query: str) -> None:
        self._define(name, "view", f"{self._create} view {quoted(name)} as {query}")

    def create_macro(self, name: str, statement: str) -> None:
        self._define(name, "macro", statement.replace("create or replace", self._create, 1))

    def drop(self, name: str) -> None:
        if kind := self.kinds.pop(name, None):
            self.database.execute(f"drop {kind} {quoted(name)}")

    def _define(self, name: str, kind: str, statement: str) -> None:
        if name not in self.kinds:
            self.database.execute(statement)
            self.kinds[name] = kind


class _Query(NamedTuple):
    into: str | None
    sql: str
    parameters: tuple[Any, ...] = ()


class PlannedStatements(Statements):
    """For one small batch after another, which would otherwise cost little but their planning.

    DuckDB plans a prepared statement afresh at each use, unless its optimiser is off. So the first
    batch runs as usual. Then DuckDB writes out each optimised plan as SQL, and that is prepared
    with the optimiser off. Later batches fill the first one's tables, and are rolled back.
    """

    def __init__(self, database: Database) -> None:
        super().__init__(database, is_temporary=True)
        self._inputs: dict[str, Rows] = {}
        self._plans: dict[_Query, str] = {}
        self._prepared: dict[_Query, str] = {}
        self._count_batches = 0
        self._prepared_at: int | None = None

    @contextlib.contextmanager
    def batch(self, catalog_version: int) -> Iterator[None]:
        """A change to the shared tables, which raises `catalog_version`, voids what is prepared."""
        self._count_batches += 1
        if self._count_batches == 1:
            yield
            return
        if self._count_batches == 2:
            self._plans = {query: self._optimised(query) for query in self._plans}
            for name, kind in self.kinds.items():
                if kind == "table":
                    self.database.execute(f"truncate {quoted(name)}")
        if self._prepared_at != catalog_version:
            self._prepare()
            self._prepared_at = catalog_version
        kinds = dict(self.kinds)
        with self.database.transaction(keep=False):
            yield
        self.kinds = kinds

    @override
    def select(self, query: str) -> pa.Table:
        statement = self._prepared_form(_Query(None, query))
        return self.database.small_arrow(statement) if statement else super().select(query)

    @override
    def insert(self, name: str, query: str, parameters: Sequence[Any] = ()) -> None:
        if statement := self._prepared_form(_Query(name, query, tuple(parameters))):
            self.database.execute(statement)
        else:
            super().insert(name, query, parameters)

    @override
    def insert_rows(self, name: str, rows: pa.Table) -> None:
        source = f"rows_for_{name}"
        if self._count_batches == 1 and name not in self._inputs:
            self._inputs[name] = self.database.register(source, rows)
        if name in self._inputs:
            self._inputs[name].table = rows
            self.insert(name, f"from {quoted(source)}")
        else:
            with self.database.registered(given_rows=rows):
                super().insert(name, "from given_rows")

    def _prepared_form(self, query: _Query) -> str | None:
        if self._count_batches == 1:
            self._plans[query] = query.sql
        return self._prepared.get(query)

    def _optimised(self, query: _Query) -> str:
        """Empty for the few plans that have no form in SQL."""
        if query.into in self._inputs:
            return query.sql
        try:
            return str(self.database.rows(f"explain (sql) {query.sql}", query.parameters)[0][1])
        except QueryError:
            return ""

    def _prepare(self) -> None:
        self.database.execute("set session enable_optimizer = false")
        for number, (query, plan) in enumerate(self._plans.items()):
            if plan:
                target = f"insert into {quoted(query.into)}" if query.into else ""
                self.database.execute(f"prepare plan_{number} as {target} {plan}")
                self._prepared[query] = f"execute plan_{number}"
        self.database.execute("set session enable_optimizer = true")
