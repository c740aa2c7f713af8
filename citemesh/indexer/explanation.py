"""Why the default model suggested each heading, read from the signals that it scored."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from scipy import sparse

from citemesh.features.matrices import row_numbers
from citemesh.store.sealed import Relations
from citemesh.store.selection import DocIds

_BLOCK_DOCUMENTS = 32
_KEYS = ["doc_id", "descriptor_ui"]


def explain(batch: Relations, explained: pl.DataFrame) -> tuple[pl.DataFrame, pl.DataFrame]:
    """For rows of doc_id, descriptor_ui and label_id: reasons, and the texts they point into."""
    batch.give(explained=explained.sort("doc_id"))
    batch.build("explained", "paragraphs", "descriptor_matches")
    batch.database.run("training/drop_unexplained_text")
    headings = batch.frame("evidence").select(*_KEYS, evidence=pl.struct(pl.exclude(_KEYS)))
    reasons = pl.Series("reason", map(reason, headings["evidence"].to_list()), pl.String)
    return headings.insert_column(2, reasons), batch.frame("explained_texts")


def contributions(
    pairs: pl.DataFrame, doc_ids: DocIds, vectors: sparse.csr_array, weights: sparse.csr_array
) -> pl.DataFrame:
    """Each feature's value times its weight, for (doc_id, label_id) pairs in document order.

    With the heading's bias, a pair's rows add up to its SVM's score.
    """
    rows, labels = row_numbers(pairs, doc_ids), pairs["label_id"].to_numpy()
    cells = vectors[rows].tocoo()
    products = np.zeros(cells.nnz, np.float32)
    # Looking up single weights is slow, so each few documents get a dense corner of the matrix.
    bounds = np.searchsorted(
        rows[cells.row], range(_BLOCK_DOCUMENTS, len(doc_ids), _BLOCK_DOCUMENTS)
    )
    for block in np.split(np.arange(cells.nnz), bounds):
        features, feature_nos = np.unique(cells.col[block], return_inverse=True)
        wanted, label_nos = np.unique(labels[cells.row[block]], return_inverse=True)
        corner = weights[features][:, wanted].toarray()
        products[block] = cells.data[block] * corner[feature_nos, label_nos]
    return pl.DataFrame(
        {
            "doc_id": doc_ids[rows[cells.row]],
            "label_id": labels[cells.row],
            "column_no": cells.col,
            "weight": products,
        }
    ).filter(pl.col("weight") != 0)


def reason(evidence: Mapping[str, Any]) -> str:
    """The evidence in a line."""
    clauses = []
    if statement := evidence["statement"]:
        clauses.append(f"The text speaks of {statement}")
    if matches := evidence["matches"]:
        clauses.append(
            f"Named in the {_joined([m['part'] for m in matches])} as {_quoted(matches)}"
        )
    if words := evidence["scattered_words"]:
        clauses.append(f"Words of its name or a synonym: {_quoted(words, 6)}")
    if terms := evidence["terms"]:
        clauses.append(f"Weightiest terms: {', '.join(term['text'] for term in terms[:3])}")
    if count := evidence["count_similar_carrying"]:
        clauses.append(f"Given to {count} of the {evidence['count_similar']} most similar articles")
    if count := evidence["count_cited_carrying"]:
        clauses.append(f"Given to {count} of the papers it cites")
    if passages := evidence["citing_passages"]:
        clauses.append(f"A citing article uses “{'”, “'.join(passages[0]['words'])}”")
    fallback = (
        "Nothing in the text names it; in training it often went with such words and headings"
    )
    return ". ".join(clauses or [fallback]) + "."


def _quoted(places: list[dict[str, Any]], most: int = 3) -> str:
    spellings: dict[str, str] = {}
    for place in places:
        if not any(earlier in place["text"].lower() for earlier in spellings):
            spellings[place["text"].lower()] = place["text"]
    return ", ".join(f"“{text}”" for text in list(spellings.values())[:most])


def _joined(words: list[str]) -> str:
    *others, last = dict.fromkeys(words)
    return f"{', '.join(others)} and {last}" if others else last
