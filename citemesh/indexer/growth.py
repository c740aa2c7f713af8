"""Whether a training differs from an earlier one only by a few added documents."""

import json
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

import polars as pl
import pyarrow as pa

from citemesh.features.inputs import THESAURUS
from citemesh.indexer.details import COPIED, details_of
from citemesh.indexer.model import Indexer
from citemesh.runtime.resources import memory_bytes
from citemesh.store import sql_files
from citemesh.store.database import Database, Table
from citemesh.store.selection import DocIds

MIN_DOCUMENTS = 10_000  # With fewer, a full training is quick enough, and it learns more.
_COPIES = 3  # Of the model, that an update holds in memory.
_MOST_ADDED, _MOST_ADDED_SHARE = 10_000, 0.1  # Since the last full training.


class Growth(NamedTuple):
    documents: pa.Table  # `training_documents`: the earlier ones, and then those added.
    counted: pa.Table  # Those of them that statistics count.
    details: pa.Table  # Their `training_details`.
    card: dict[str, Any]


def history(
    vocabulary: str, documents: Table, details: Table, count_added: int = 0
) -> dict[str, Any]:
    """The card's entries for this. The digest covers what `data_fingerprint` leaves out."""
    digest = _summed([pl.DataFrame(documents).drop("row_no", "fold"), pl.DataFrame(details)])
    return {"sources_digest": digest + vocabulary, "count_added_documents": count_added}


def may_have_grown(card: dict[str, Any], count_documents: int) -> bool:
    """By the card alone, so that no model is read in vain."""
    if not card.get("sources_digest"):  # It is of another kind or format, or was packed.
        return False
    if card["pipeline"]["annotators"] or card["pipeline"]["encoder"]:
        return False
    if _COPIES * sum(card["files"].values()) > memory_bytes():
        return False
    count_earlier = card["trained_on"]["count_documents"]
    count_first = count_earlier - card["count_added_documents"]
    most = count_first + min(_MOST_ADDED, _MOST_ADDED_SHARE * count_first)
    return bool(count_first >= MIN_DOCUMENTS and count_earlier < count_documents <= most)


def growth_of(
    earlier: Indexer, card: dict[str, Any], warehouse: Database, selected: pa.Table
) -> Growth | None:
    """None if the `card`, the vocabulary or any earlier document is not as it was."""
    if any(earlier.card[key] != value for key, value in json.loads(json.dumps(card)).items()):
        return None
    order = earlier.training_documents.select("doc_id", place="row_no")
    documents = (
        pl.DataFrame(selected)
        .join(order, "doc_id", "left")
        .sort("place", "row_no", nulls_last=True)
        .with_columns(row_no=pl.int_range(pl.len(), dtype=pl.Int32), fold=pl.lit(0, pl.Int8))
    )
    known = documents.drop_nulls("place").drop("place")
    documents, doc_ids = documents.drop("place"), documents["doc_id"].to_numpy()
    script = sql_files.script("training/data_fingerprint")
    fingerprint = warehouse.value(script, selected_documents=known["doc_id"].to_numpy())
    if fingerprint != earlier.card["data_fingerprint"]:
        return None

    settings, count_first = card["settings"], len(known) - earlier.card["count_added_documents"]
    is_left_out = pl.col("row_no").is_between(settings["statistics_documents"], count_first - 1)
    counted = documents.filter(~is_left_out)
    details = details_of(warehouse, counted["doc_id"].to_numpy(), settings["descriptors_only"])
    vocabulary = vocabulary_digest(warehouse, doc_ids, earlier.card["pipeline"]["details"])
    before = history(vocabulary, known, details.join(known, "doc_id", "semi"))
    if before["sources_digest"] != earlier.card["sources_digest"]:
        return None
    entries = history(vocabulary, documents, details, len(documents) - count_first)
    return Growth(documents.to_arrow(), counted.to_arrow(), details.to_arrow(), entries)


def vocabulary_digest(warehouse: Database, doc_ids: DocIds, kinds: Collection[str]) -> str:
    """Of all that a model with these kinds of details reads of the vocabulary."""
    queries = [sql for name, sql in sql_files.model("inputs").items() if name in THESAURUS]
    queries += [sql_files.script(f"training/{name}") for name in COPIED if kinds]
    return _summed(warehouse.frame(sql, selected_documents=doc_ids) for sql in queries)


def _summed(tables: Iterable[pl.DataFrame]) -> str:
    """In whatever order their rows come. Another polars may differ, which costs only time."""
    return "".join(f"{table.hash_rows().sum():016x}" for table in tables)
