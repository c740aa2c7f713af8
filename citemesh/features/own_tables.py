"""Which of a user's own tables a feature may read: lookup lists, and nothing about documents."""

import polars as pl
import pyarrow as pa

from citemesh.features.errors import FeatureError
from citemesh.store import sql_files
from citemesh.store.database import Database


def lookup_list(warehouse: Database, name: str) -> pa.Table:
    """The table, if its keys alone tell its rows apart and its other columns are plain values."""
    table = warehouse.arrow("from query_table(?)", [name])
    rows = pl.DataFrame(table)
    keys = []
    for column in rows:
        values = column
        while isinstance(values.dtype, pl.List | pl.Array):
            values = values.explode()
        kind = "other"
        if not values.dtype.is_nested() and values.dtype != pl.Binary:
            with warehouse.registered(own_values=values.cast(pl.String).to_frame("value")):
                kind = warehouse.value(sql_files.script("features/column_kind"))
        if kind == "other":
            raise _refusal(name, f"its column {column.name!r} may identify documents")
        if kind == "key":
            keys.append(column)
    if rows.n_unique() > (pl.DataFrame(keys).n_unique() if keys else 1):
        raise _refusal(name, "its words alone do not tell its rows apart")
    return table


def _refusal(name: str, cause: str) -> FeatureError:
    return FeatureError(
        f"the table {name} may hold rows about documents, which could be their labels ({cause}); "
        "use a view, or a list with one row per word, phrase, heading, journal or year"
    )
