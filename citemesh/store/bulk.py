"""Loading a hundred million rows in one transaction, in bounded memory."""

from __future__ import annotations

import contextlib
from collections.abc import Iterator
from typing import Any

import pyarrow as pa

from citemesh.store.database import Database

_BULK_TABLES = {
    f"incoming_{kind}" for kind in ("umls_name", "umls_relation", "umls_type", "citation_pair")
}


class _Loan:
    """DuckDB holds on to what was registered until the commit. This lets the rows go sooner."""

    def __init__(self, table: pa.Table) -> None:
        self.table = table

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        return self.table.__arrow_c_stream__(requested_schema)

    def __arrow_c_schema__(self) -> object:
        return self.table.schema.__arrow_c_schema__()


class BulkLoader(Database):
    """Another database's connection, for one unit of files. Closing it leaves that open."""

    def __init__(self, database: Database) -> None:
        self._connection = database._connection
        self._is_limited = False

    def close(self) -> None:
        if self._is_limited:
            self.execute("reset memory_limit")

    @contextlib.contextmanager
    def lend(self, **tables: Any) -> Iterator[None]:
        loans = {name: _Loan(tables.pop(name)) for name in _BULK_TABLES & tables.keys()}
        if loans and not self._is_limited:  # Or DuckDB caches all that it writes.
            self.execute("set memory_limit = '1GB'")
            self._is_limited = True
        for name, loan in loans.items():
            self._connection.register(name, loan)
        with super().lend(**tables):
            yield
        for name, loan in loans.items():
            self._connection.unregister(name)
            loan.table = loan.table.schema.empty_table()
