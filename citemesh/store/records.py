"""Storing tokenised records: numbering them and their words, and filling the `record_` tables."""

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.stems import stems_of
from citemesh.store.tokenising import sections_of, starts, with_words

# The script that stores each column of lists.
_SCRIPTS = {
    "headings": "load/load_record_headings",
    "authors": "load/load_record_authors",
    "reference_list": "load/load_record_references",
    "markers": "load/load_record_markers",
    "concepts": "load/load_record_concepts",
    "keywords": "load/load_record_keywords",
    "sections": "load/load_record_sections",
}


def store_records(database: Database, records: pa.Table) -> None:
    """`incoming_files` must be registered."""
    first_id = database.value("select coalesce(max(record_id), 0) + 1 from records")
    records = records.append_column("record_id", pa.array(first_id + np.arange(len(records))))
    with database.registered(incoming_record=records):
        database.run("load/load_record")
        if (is_stub := records["is_stub"].to_numpy()).any():
            with database.arguments(next_record_id=first_id):
                revived = database.arrow(sql_files.script("load/revive_stubs"))
            stays_stub = revived["is_stub"].to_numpy()
            if (stays_stub != is_stub).any():
                records = with_words(records, stays_stub)
    _store_parts(database, records)


def _store_parts(database: Database, records: pa.Table) -> None:
    """The text, headings, authors and references of numbered records."""
    paragraphs, tokens = _stored_text(database, records)
    with database.registered(
        incoming_record=records, incoming_paragraphs=paragraphs, incoming_tokens=tokens
    ):
        for column, script in _SCRIPTS.items():
            if any(starts(lists)[-1] for lists in records[column].chunks if len(lists)):
                database.run(script)


def number_words(database: Database, terms: pa.Array) -> NDArray[np.int32]:
    """The ids of distinct words. Those that the warehouse has not seen are stemmed and added."""
    words = pa.table({"term": terms, "row_no": np.arange(len(terms))})
    with database.registered(incoming_words=words):
        found = database.arrow(sql_files.script("load/find_words"))
    word_ids: NDArray[np.int32] = found["word_id"].fill_null(0).to_numpy().copy()
    is_new = word_ids == 0
    if is_new.any():
        first_id = database.value("select coalesce(max(word_id), 0) + 1 from words")
        word_ids[is_new] = first_id + np.arange(is_new.sum())
        new_words = {
            "word_id": word_ids[is_new],
            "term": terms.filter(is_new),
            "stem": stems_of(found["spelling"].filter(is_new)),
        }
        with database.registered(new_words=pa.table(new_words)):
            database.run("load/add_words")
    return word_ids


def _stored_text(database: Database, records: pa.Table) -> tuple[pa.Table, pa.Table]:
    parts = records.to_batches()  # Each has a dictionary of its own.
    dictionaries = [part["words"].values.values.dictionary for part in parts]
    terms = pa.concat_arrays(dictionaries).dictionary_encode()
    word_ids = number_words(database, terms.dictionary)[terms.indices.to_numpy()]
    ends = np.cumsum([len(dictionary) for dictionary in dictionaries])
    paragraphs, tokens = zip(
        *map(paragraphs_and_tokens, parts, np.split(word_ids, ends[:-1]), strict=True), strict=True
    )
    return pa.concat_tables(paragraphs), pa.concat_tables(tokens)


def paragraphs_and_tokens(
    records: pa.RecordBatch, word_ids: NDArray[np.int32]
) -> tuple[pa.Table, pa.Table]:
    sections = sections_of(records["sections"], records["is_stub"].to_numpy(False))
    texts, words = sections.flatten().field("paragraphs"), records["words"].flatten()
    record_ids = _spread(records["record_id"].to_numpy(), records["words"])
    paragraph_nos = _places(records["words"])
    paragraphs = {
        "record_id": record_ids,
        "section_no": _spread(_places(sections), texts),
        "paragraph_no": paragraph_nos,
        "count_words": np.diff(starts(words)),
        "marked_text": texts.flatten(),
        "piece_lengths": records["piece_lengths"].flatten(),
    }
    tokens = {
        "record_id": _spread(record_ids, words),
        "paragraph_no": _spread(paragraph_nos, words),
        "word_no": _places(words),
        "word_id": word_ids.take(words.flatten().indices.to_numpy()),
    }
    return pa.table(paragraphs), pa.table(tokens)


def _spread(values: NDArray[np.integer], lists: pa.ListArray) -> NDArray[np.integer]:
    """Each list's value, once for each of its elements."""
    return np.repeat(values, np.diff(starts(lists)))


def _places(lists: pa.ListArray) -> NDArray[np.integer]:
    """Each element's place in its list, from 1."""
    offsets = starts(lists)
    return np.arange(1, offsets[-1] + 1, dtype=np.int32) - _spread(offsets[:-1], lists)
