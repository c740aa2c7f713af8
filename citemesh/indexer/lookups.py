"""The steps that ask a warehouse about a document: who cites it, and what it cites."""

import pyarrow as pa

from citemesh.model.lookups import IDENTIFIERS, Lookups
from citemesh.store import sql_files
from citemesh.store.handle import WarehouseHandle

_PAPER = {"pmid": pa.int32(), "doi": pa.string(), "title": pa.string(), "year": pa.int32()}
_PASSAGE = {**_PAPER, "section": pa.string(), "text": pa.string(), "words": pa.list_(pa.string())}
_CITED_PAPERS = pa.schema(
    {"doc_id": pa.int64(), "cited_id": pa.int64(), **_PAPER}
    | {"reference_no": pa.int32(), "descriptor_uis": pa.list_(pa.string())}
)
_STEMS = pa.schema(
    {"doc_id": pa.int64(), "stem_key": pa.int64()}
    | {"share": pa.float32(), "count_markers": pa.float32()}
)
_PASSAGES = pa.schema(
    {"doc_id": pa.int64(), "label_id": pa.int32(), "citing_passages": pa.list_(pa.struct(_PASSAGE))}
)


def cited_papers(references: pa.Table, lookups: Lookups) -> pa.Table:
    """The indexed papers that the documents cite, with their headings."""
    if not lookups.cited_headings:
        return _CITED_PAPERS.empty_table()
    is_training = lookups.withheld is None
    with lookups.cited_headings.opened() as warehouse:
        return warehouse.arrow(
            sql_files.script("lookups/cited_headings"),
            [is_training],
            looked_up=references,
            withheld=IDENTIFIERS.empty_table() if is_training else lookups.withheld,
        )


def incoming_stems(documents: pa.Table, lookups: Lookups) -> pa.Table:
    """The words that other articles use where they cite the documents."""
    found = _from_contexts("incoming_stems", documents, lookups.contexts)
    return _STEMS.empty_table() if found is None else found


def citing_passages(stems: pa.Table, documents: pa.Table, lookups: Lookups) -> pa.Table:
    """Passages count as evidence only if the model read them."""
    contexts = lookups.contexts if len(stems) else None
    found = _from_contexts("passage_evidence", documents, contexts, supporting_stems=stems)
    return _PASSAGES.empty_table() if found is None else found


def _from_contexts(
    script: str, documents: pa.Table, contexts: WarehouseHandle | None, **tables: pa.Table
) -> pa.Table | None:
    if not contexts:
        return None
    looked_up = documents.select(["doc_id", *IDENTIFIERS.names])
    with contexts.opened() as warehouse, warehouse.registered(looked_up=looked_up):
        if not warehouse.value("select exists (from record_markers)"):
            return None
        warehouse.run("lookups/citing_words")
        return warehouse.arrow(sql_files.script(f"lookups/{script}"), **tables)
