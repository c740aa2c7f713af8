"""The part of a warehouse that a model needs: its place, and SQL on it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citemesh.api.arguments import check_type, checked
from citemesh.store import sql_files, warehouse_file
from citemesh.store.outputs import may_read_outputs, show_outputs

if TYPE_CHECKING:
    import polars as pl


@dataclass(frozen=True)
class ReadableWarehouse:
    path: Path

    @checked
    def sql(self, query: str, parameters: Sequence[Any] | None = None) -> pl.DataFrame:
        """Run a read-only query. Files beside the warehouse, such as `runs`, appear as views.

        A repeated column name gets a number, and what polars cannot hold comes as text.
        """
        from citemesh.store.results import result_frame

        check_type("parameters", parameters, list | tuple | dict | None, "a list of values")
        with warehouse_file.reading(self.path) as database:
            if may_read_outputs(query):
                show_outputs(database)
            return result_frame(database, query, parameters)

    def status(self) -> dict[str, Any]:
        """Counts of what the warehouse holds."""
        return self.sql(sql_files.script("reports/status")).row(0, named=True)
