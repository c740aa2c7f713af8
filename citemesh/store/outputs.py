"""The outputs of other commands, shown as temporary views.

Only ingest writes to the warehouse. All else that is worth querying goes into Parquet files in a
folder beside it. `sql/warehouse/outputs/NAME.sql` defines the view NAME, and reads `NAME/*.parquet`
as `stored_NAME`. That has the further column `filename`, and no other while there are no files.
Reviews come from their SQLite file instead.
"""

import glob
import re
from pathlib import Path

from citemesh.runtime.errors import QueryError
from citemesh.store import sql_files
from citemesh.store.database import Database, quoted
from citemesh.store.finished_reviews import FinishedReviews
from citemesh.store.parsing import names_read
from citemesh.store.review_file import review_path


def output_folder(warehouse: Database, name: str) -> Path | None:
    """None for a warehouse in memory."""
    path = warehouse.value(
        "select path from duckdb_databases() where database_name = current_database()"
    )
    return Path(path).parent / name if path else None


def show_outputs(warehouse: Database) -> None:
    """Create the views. A relation of the user's own keeps its name."""
    taken = {name.lower() for (name,) in warehouse.rows("show tables")}
    for name, sql in sql_files.warehouse("outputs").items():
        if name not in taken:
            _show_stored(warehouse, name)
            warehouse.execute(sql)


def may_read_outputs(query: str) -> bool:
    """False if it plainly reads only the warehouse's relations, which saves making the views."""
    try:
        names = names_read(query)
    except QueryError:  # It is no single query, which DuckDB will run or explain.
        return True
    if names.table_functions or not names.tables:  # A function may be given a relation's name.
        return True
    macros = re.findall(r"temp macro (\w+)", "".join(sql_files.warehouse("outputs").values()))
    return bool(names.tables - sql_files.warehouse().keys() or names.functions & {*macros})


def _show_stored(warehouse: Database, name: str) -> None:
    if name == "reviews":
        path = warehouse.path and review_path(warehouse.path)
        warehouse.register("stored_reviews", FinishedReviews(path))
        return
    folder = output_folder(warehouse, name)
    files = sorted(folder.glob("[!.]*.parquet")) if folder else []  # Drafts start with a dot.
    view = f"create or replace temp view {quoted(f'stored_{name}')} as"
    variable = f"files_of_{name}"
    if not files:
        warehouse.execute(f"{view} select '' as filename limit 0")
        return
    warehouse.set_variable(variable, [glob.escape(str(file)) for file in files])
    try:
        warehouse.execute(
            f"{view} from read_parquet(getvariable('{variable}'), "
            "union_by_name = true, filename = true, hive_partitioning = false)"
        )
    except QueryError as error:
        # Only a query that reads these files need fail.
        warehouse.set_variable(variable, f"{error}; move that file out of {folder}")
        warehouse.execute(f"{view} select '' as filename where error(getvariable('{variable}'))")
