"""The steps between a text vector and a score that training and prediction share."""

import numpy as np
import polars as pl
from scipy import sparse

from citemesh.learners.neighbours import nearest
from citemesh.learners.ranker import Ranker
from citemesh.store.scratch import Scratch
from citemesh.store.selection import DocIds

KEYS = ["doc_id", "label_id"]


def store_neighbours(
    scratch: Scratch,
    doc_ids: DocIds,
    vectors: sparse.csr_array,
    index: sparse.csr_array,
    count: int,
) -> None:
    # A few spare ones, since training drops each document itself and its duplicates.
    found = nearest(vectors, index, count + 4)
    similar = {"doc_id": doc_ids[found.row], "row_no": found.col, "similarity": found.data}
    scratch.store("similar_documents", pl.DataFrame(similar))
    scratch.set_variable("count_neighbours", count)


def store_scores(scratch: Scratch, name: str, pairs: pl.DataFrame, **scores: np.ndarray) -> None:
    columns = [pl.Series(column, values, nan_to_null=True) for column, values in scores.items()]
    scratch.store(name, pairs.select(KEYS).with_columns(columns))


def signals(scratch: Scratch, name: str) -> pl.DataFrame:
    scratch.build(name)
    return scratch.frame("from query_table(?)", [name])


def finalist_signals(scratch: Scratch, first_ranker: Ranker) -> pl.DataFrame:
    first = signals(scratch, "first_signals")
    store_scores(scratch, "first_scores", first, first_score=first_ranker.score(first))
    del first
    return signals(scratch, "second_signals")
