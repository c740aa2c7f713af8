"""All that a model's SQL may know of documents, be they in a warehouse or fresh from a reader."""

from collections.abc import Iterator
from functools import cache, partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from citemesh.store import sql_files, warehouse_file
from citemesh.store.database import Database
from citemesh.store.graph import Graph, Step, query_reads
from citemesh.store.narrowing import narrowed
from citemesh.store.records import paragraphs_and_tokens
from citemesh.store.selection import DocIds
from citemesh.store.stems import stems_of
from citemesh.store.tokenising import with_words

# The thesaurus as training knew it. A model keeps what it needs of these, as files to be indexed
# bring no MeSH, and `descriptors` of the documents being scored would betray their headings.
THESAURUS = {"descriptors", "concept_terms", "concept_relations", "tree_numbers"}
THESAURUS |= {"descriptor_phrases"}
LABELS = "training_headings"  # For what learns from them. Never for a feature or a signal.

_DOCUMENTS_AT_ONCE = 20_000  # The rows of more are copied piece by piece.
_RECORD_FIELDS = [
    *("pmid", "pmcid", "doi", "own_id", "year", "journal", "journal_id"),
    *("sections", "authors", "reference_list", "record_id"),
]


class Documents(NamedTuple):
    """What a batch is given, and how its inputs differ from those of `stored_inputs`."""

    values: dict[str, Any]
    graph: Graph | None = None


def in_warehouse(warehouse: Database, doc_ids: DocIds) -> Documents:
    return Documents({"source_warehouse": warehouse, "doc_ids": doc_ids})


def of_records(records: pa.Table, first_id: int) -> Documents:
    """Each record is a document as it stands. They are numbered in the order given."""
    doc_ids = first_id + np.arange(len(records))
    records = with_words(records, is_stub=np.zeros(len(records), bool))
    (batch,) = records.append_column("record_id", pa.array(doc_ids)).combine_chunks().to_batches()
    terms = batch["words"].values.values.dictionary
    word_ids = np.arange(len(terms), dtype=np.int32)
    paragraphs, tokens = paragraphs_and_tokens(batch, word_ids)
    values = {
        "doc_ids": doc_ids,
        "incoming_record": pa.Table.from_batches([batch.select(_RECORD_FIELDS)]),
        "incoming_words": pa.table({"word_id": word_ids, "term": terms}),
        "record_paragraphs": paragraphs.drop_columns("piece_lengths"),
        "record_tokens": tokens,
    }
    return Documents(values, _record_inputs())


@cache
def stored_inputs() -> Graph:
    queries = {
        **sql_files.model("inputs"),
        LABELS: sql_files.script("evaluation/selected_headings"),
    }
    return {
        name: Step(("source_warehouse", "doc_ids"), partial(_copied, query))
        for name, query in queries.items()
    }


def _copied(query: str, warehouse: Database, doc_ids: DocIds) -> pa.Table | Iterator[pa.Table]:
    read = warehouse.stream if len(doc_ids) > _DOCUMENTS_AT_ONCE else warehouse.arrow
    return read(narrowed(warehouse, query), selected_documents=doc_ids)


@cache
def _record_inputs() -> Graph:
    """The warehouse's own views of the text, over tables that sql/model/records makes."""
    unknown = {**sql_files.model("inputs"), "section_rules": "from section_rules"}
    text = sql_files.warehouse("text")
    return {
        **{name: Step((), partial(_as_when_empty, query)) for name, query in unknown.items()},
        **{name: text[name] for name in ("tokens", "paragraphs", "sections")},
        **sql_files.model("records"),
        "stemmed_words": Step(("spellings",), _stemmed),
    }


def _stemmed(spellings: pa.Table) -> pa.Table:
    return spellings.append_column("stem", stems_of(spellings["spelling"]))


@cache
def _as_when_empty(query: str) -> pa.Table:
    """What only a warehouse could tell of a record, such as who cites it."""
    with warehouse_file.in_memory(query_reads(sql_files.warehouse(), query)) as empty:
        return empty.arrow(query, selected_documents=np.empty(0, np.int64))
