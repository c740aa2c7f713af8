"""PubMed Related Citations: the headings of the training documents most similar by pmra.

Training labels stay in Python. SQL sees only the votes, and no text votes for itself.
"""

import numpy as np
import polars as pl
from scipy import sparse

from citemesh.learners.neighbours import nearest

COUNT_NEIGHBOURS = 10
_SPARE_NEIGHBOURS = 10  # For the text itself and its duplicates.
# A stem in more documents than this says little, and would make the search quadratic.
_MAX_POSTINGS = 5000


def learn(
    weights: pl.DataFrame, documents: pl.DataFrame, headings: pl.DataFrame
) -> dict[str, pl.DataFrame]:
    headings = headings.group_by("doc_id").agg(headings=pl.col("descriptor_ui").sort())
    documents = _numbered(documents.join(headings, on="doc_id"), "headings")
    weights = weights.join(documents.select("doc_id", "row_no"), on="doc_id")
    terms = (
        weights.group_by("stem")
        .len()
        .filter(pl.col("len") <= _MAX_POSTINGS)
        .sort("stem")
        .select("stem", idf=((len(documents) + 1) / pl.col("len")).log().cast(pl.Float32))
        .with_row_index("term_no")
    )
    postings = weights.join(terms, on="stem").select(
        "term_no", "row_no", weight=pl.col("weight") * pl.col("idf")
    )
    return {
        "related_postings": postings,
        "related_stems": terms.drop("idf"),
        "related_documents": documents.drop("doc_id"),
    }


def annotate(
    weights: pl.DataFrame,
    documents: pl.DataFrame,
    related_postings: pl.DataFrame,
    related_stems: pl.DataFrame,
    related_documents: pl.DataFrame,
) -> pl.DataFrame:
    """doc_id, descriptor_ui, count_votes."""
    documents = _numbered(documents)
    cells = weights.join(related_stems, on="stem").join(documents, on="doc_id")
    found = nearest(
        _matrix(cells, "row_no", "term_no", (len(documents), len(related_stems))),
        _matrix(
            related_postings, "term_no", "row_no", (len(related_stems), len(related_documents))
        ),
        COUNT_NEIGHBOURS + _SPARE_NEIGHBOURS,
    )
    return (
        documents[found.row]
        .select(
            "doc_id",
            own_key="text_key",
            row_no=pl.Series(found.col, dtype=pl.UInt32),
            similarity=pl.Series(found.data),
        )
        .join(related_documents, on="row_no")
        .filter(pl.col("own_key") != pl.col("text_key"))
        .sort("similarity", "row_no", descending=[True, False])
        .filter(pl.int_range(pl.len()).over("doc_id") < COUNT_NEIGHBOURS)
        .select("doc_id", descriptor_ui="headings")
        .explode("descriptor_ui")
        .group_by("doc_id", "descriptor_ui")
        .len("count_votes")
    )


def _numbered(documents: pl.DataFrame, *columns: str) -> pl.DataFrame:
    return documents.select("doc_id", "text_key", *columns).sort("doc_id").with_row_index("row_no")


def _matrix(cells: pl.DataFrame, row: str, column: str, shape: tuple[int, int]) -> sparse.csr_array:
    places = [cells[name].cast(pl.Int32).to_numpy() for name in (row, column)]
    return sparse.csr_array((cells["weight"].to_numpy().astype(np.float32), places), shape=shape)
