"""What SQL cannot do between a text and its scores. pipeline.py says what each is given."""

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from citemesh.features.matrices import row_numbers, to_sparse
from citemesh.indexer import label_flags
from citemesh.learners.neighbours import nearest, thinned
from citemesh.learners.ranker import Ranker
from citemesh.learners.svm import Svms
from citemesh.store.selection import DocIds

KEYS = ["doc_id", "label_id"]

_SPARE_NEIGHBOURS = 4  # Training drops each document itself and its duplicates.


def vector_matrix(cells: pa.Table, doc_ids: DocIds, vocabulary: pa.Table) -> sparse.csr_array:
    return to_sparse(cells, doc_ids, len(vocabulary))


def similar_documents(
    vectors: sparse.csr_array, doc_ids: DocIds, index: sparse.csr_array, model_settings: pa.Table
) -> pa.Table:
    (settings,) = model_settings.to_pylist()
    queries = thinned(vectors, settings["max_search_features"])
    found = nearest(queries, index, settings["count_neighbours"] + _SPARE_NEIGHBOURS)
    return pa.table({"doc_id": doc_ids[found.row], "row_no": found.col, "similarity": found.data})


def neighbour_labels(
    similar: pa.Table, cited: pa.Table, added: pa.Table, flags: sparse.csr_array
) -> pa.Table:
    """What the similar and the cited documents carry and name."""
    row_nos = np.union1d(similar["row_no"].to_numpy(), cited["row_no"].to_numpy())
    stored = label_flags.unpacked(flags, row_nos[row_nos >= 0], label_flags.OF_NEIGHBOURS)
    return pa.concat_tables([stored, added])


def svm_scores(pool: pa.Table, vectors: sparse.csr_array, doc_ids: DocIds, svms: Svms) -> pa.Table:
    scores = svms.score(vectors, row_numbers(pool, doc_ids), pool["label_id"].to_numpy())
    return _with_svm_scores(pool, scores)


def held_out_svm_scores(rows: np.ndarray, doc_ids: DocIds, scores: sparse.csr_array) -> pa.Table:
    cells = scores[rows].tocoo()
    pool = pa.table({"doc_id": doc_ids[cells.row], "label_id": cells.col})
    return _with_svm_scores(pool, cells.data)


def ranked(column: str, signals: pa.Table, ranker: Ranker) -> pa.Table:
    return signals.select(KEYS).append_column(column, [ranker.score(signals)])


def joined_signals(rows: pa.Table, *signals: pa.Table) -> pa.Table:
    """The rows, with the other columns of each signal. Null where a signal has no row."""
    for signal in signals:
        keys = [key for key in KEYS if key in signal.column_names]
        values = signal.drop_columns(keys).take(
            pc.index_in(*(_key(t, keys) for t in (rows, signal)))
        )
        for name in values.column_names:
            rows = rows.append_column(name, values[name])
    return rows


def scored_candidates(shortlist: pa.Table, scores: pa.Table, labels: pa.Table) -> pl.DataFrame:
    """doc_id, descriptor_ui, name and score, which is null where the first ranker dropped it."""
    scored = joined_signals(shortlist, scores)
    named = labels.select(["descriptor_ui", "name"]).take(scored["label_id"])
    return pl.DataFrame(scored.select(["doc_id", "score"])).hstack(pl.DataFrame(named))


def _key(rows: pa.Table, keys: list[str]) -> pa.Array:
    """The keys as one value, for a join far cheaper than a frame's."""
    values = np.column_stack([rows[key].to_numpy() for key in keys]).astype(np.int64, copy=False)
    return pa.Array.from_buffers(pa.binary(8 * len(keys)), len(rows), [None, pa.py_buffer(values)])


def _with_svm_scores(pool: pa.Table, scores: np.ndarray) -> pa.Table:
    return pool.append_column("svm_score", [pa.array(scores, from_pandas=True)])  # NaN is null.
