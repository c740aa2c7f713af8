"""The result of a user's own query as a frame, whatever its columns' names and types."""

from collections.abc import Iterator, Sequence
from typing import Any

import duckdb
import polars as pl
import pyarrow.compute as pc
from duckdb.sqltypes import VARCHAR, DuckDBPyType

from citemesh.store.database import Database

# Polars has no such types, or would get their raw bytes. DuckDB's text for them loses nothing.
_WITHOUT_EQUIVALENT = {
    *("interval", "time with time zone", "bit", "bignum"),
    *("union", "variant", "geometry", "type"),
}
# Of these types, only the values that match are past what polars and Python hold.
_WIDER = ("date", "time", "hugeint", "uhugeint")
_OUT_OF_RANGE = r"infinity|\(BC\)|\d{5}-\d\d-\d\d|24:00:00|\d{39}"


def result_frame(database: Database, query: str, parameters: Sequence[Any] | None) -> pl.DataFrame:
    """A repeated name gets a number, as in `doc_id_1`. What polars cannot hold comes as text."""
    with database.relation(query, parameters) as result:
        if result is None:  # A statement such as `set`.
            return pl.DataFrame()
        if len(set(result.columns)) < len(result.columns):
            result = result.select("*")
        names, values, texts = result.columns, [], {}
        for place, type_ in enumerate(result.types):
            column, kinds = duckdb.SQLExpression(f"#{place + 1}"), set(_kinds(type_))
            if kinds & _WITHOUT_EQUIVALENT:
                texts[place] = column = column.cast(VARCHAR)
            elif any(kind.startswith(_WIDER) for kind in kinds):
                texts[place] = column.cast(VARCHAR)
            values.append(column)
        table = (result.select(*values, *texts.values()) if texts else result).to_arrow_table()
    columns = table.columns[: len(names)]
    for place, text in zip(texts, table.columns[len(names) :], strict=True):
        if pc.any(pc.match_substring_regex(text, _OUT_OF_RANGE)).as_py():
            columns[place] = text
    return pl.DataFrame(table.from_arrays(columns, names))


def _kinds(type_: DuckDBPyType) -> Iterator[str]:
    """The kind of a type, and of all that is nested in it."""
    yield type_.id
    if type_.id in ("list", "array", "struct", "tuple", "map"):
        inner = [child for _, child in type_.children if isinstance(child, DuckDBPyType)]
        # Parquet has no struct without fields, and a dict no key that is itself nested.
        if not inner or (type_.id == "map" and len([*_kinds(inner[0])]) > 1):
            yield "variant"
        for child in inner:
            yield from _kinds(child)
