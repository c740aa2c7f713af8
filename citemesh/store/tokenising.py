"""Splitting records into words. It needs no warehouse, so the workers that parse also do this."""

import contextlib
from collections.abc import Iterator
from functools import cache

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from citemesh.readers.batches import Batch, to_batch
from citemesh.readers.items import MARKER_END, Record
from citemesh.runtime.errors import QueryError
from citemesh.store import sql_files
from citemesh.store.database import one_line
from citemesh.store.graph import in_creation_order, query_reads

_ADDED_COLUMNS = ["is_stub", "words", "piece_lengths"]
_SPACED = "select spaced_words(text) from texts"


def tokenised(batch: Batch, text_where: str | None = None) -> Batch:
    """The batch with the words of its records. Those outside `text_where` become stubs."""
    if "record" not in batch:
        return batch
    records = batch["record"]
    is_stub = np.full(len(records), text_where is not None)
    if text_where is not None:
        is_stub[_matching(records, text_where)] = False
    return batch | {"record": with_words(records, is_stub)}


def check_text_where(text_where: str) -> None:
    _matching(to_batch([(0, Record("other", ()))])["record"][:0], text_where)


def with_words(records: pa.Table, is_stub: NDArray[np.bool_]) -> pa.Table:
    """Adds `is_stub`, and two columns that hold a list for each paragraph of a record.

    `words` are dictionary-encoded. The dictionary also holds the words of the headings' names,
    which are the vocabulary to match when no MeSH file is loaded. A paragraph is cut after each
    citation marker, and `piece_lengths` counts the words of each piece.
    """
    records = records.drop_columns([*set(_ADDED_COLUMNS) & set(records.column_names)])
    sections = sections_of(records["sections"].combine_chunks(), is_stub)
    paragraphs = sections.flatten().field("paragraphs")
    pieces = pc.split_pattern(paragraphs.flatten(), MARKER_END)
    names = records["headings"].combine_chunks().flatten().field("name").unique().drop_null()
    words, piece_starts = _split(pa.concat_arrays([pieces.values, names]))

    piece_starts = piece_starts[: len(pieces.values) + 1]
    first_paragraphs = starts(paragraphs)[starts(sections)]
    added = [
        pa.array(is_stub),
        _nested(words, piece_starts[starts(pieces)], first_paragraphs),
        _nested(pa.array(np.diff(piece_starts)), starts(pieces), first_paragraphs),
    ]
    return pa.table(records.columns + added, records.column_names + _ADDED_COLUMNS)


def sections_of(sections: pa.ListArray, is_stub: NDArray[np.bool_]) -> pa.ListArray:
    """The records' sections, less those of stubs."""
    if not is_stub.any():
        return sections
    return sections.take(pa.array(np.arange(len(sections)), mask=is_stub))


def starts(lists: pa.ListArray) -> NDArray[np.int32]:
    """Where each list begins in `lists.flatten()`, and where the last one ends."""
    offsets: NDArray[np.int32] = lists.offsets.to_numpy()
    return offsets - offsets[0]


def _nested(values: pa.Array, inner: NDArray[np.int32], outer: NDArray[np.int32]) -> pa.ListArray:
    return pa.ListArray.from_arrays(outer, pa.ListArray.from_arrays(inner, values))


def _split(texts: pa.Array) -> tuple[pa.DictionaryArray, NDArray[np.int32]]:
    """The words of all the texts, and where each text's begin."""
    with _holding(texts=pa.table({"text": texts})) as connection:
        spaced = connection.sql(_SPACED).to_arrow_table()
    split = pc.split_pattern(spaced.column(0).combine_chunks(), " ")
    # Two spaces in a row leave an empty string between them. Put first, it gets the number 0.
    encoded = pa.chunked_array([[""], split.values]).dictionary_encode().chunks[-1]
    numbers = encoded.indices.to_numpy()
    offsets = starts(split)
    offsets -= np.flatnonzero(numbers == 0).searchsorted(offsets)
    words = numbers[numbers != 0] - 1
    return pa.DictionaryArray.from_arrays(words, encoded.dictionary[1:], safe=False), offsets


def _matching(records: pa.Table, text_where: str) -> NDArray[np.int64]:
    numbered = records.append_column("row_no", pa.array(np.arange(len(records))))
    with _holding(incoming_record=numbered) as connection:
        fields = connection.sql(sql_files.script("load/record_fields"))
        try:
            matching = fields.filter(duckdb.SQLExpression(text_where)).select("row_no")
            return np.asarray(matching.to_arrow_table().column(0))
        except duckdb.Error as error:
            columns = ", ".join(fields.columns[1:])
            raise QueryError(
                f"--text-where {text_where!r} is not a condition on a record ({one_line(error)}); "
                f'write one such as "year >= 2020", on the columns {columns}'
            ) from None


@contextlib.contextmanager
def _holding(**tables: pa.Table) -> Iterator[duckdb.DuckDBPyConnection]:
    """A connection for this thread alone."""
    with _engine().cursor() as connection:
        for name, table in tables.items():
            connection.register(name, table)
        yield connection


@cache
def _engine() -> duckdb.DuckDBPyConnection:
    """Not a `Database`, whose folder for spilling a killed worker would leave behind."""
    engine = duckdb.connect(
        config={
            "threads": 1,
            "temp_directory": "",
            "autoinstall_known_extensions": False,
            "python_enable_replacements": False,
        }
    )
    engine.execute("set enable_external_access = false")
    queries = (_SPACED, sql_files.script("load/record_fields"))
    text = sql_files.warehouse("text")
    for macro in in_creation_order(
        text, [n for query in queries for n in query_reads(text, query)]
    ):
        engine.execute(macro)
    return engine
