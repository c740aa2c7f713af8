"""What `--embeddings` adds: neighbours by meaning, and the likeness of a text and a heading."""

from functools import partial
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from citemesh.features.annotators import embeddings, installed
from citemesh.features.matrices import row_numbers
from citemesh.indexer import label_flags
from citemesh.indexer.batches import Sample
from citemesh.indexer.training_run import Learner, TrainingRun
from citemesh.store import sql_files
from citemesh.store.database import Database
from citemesh.store.graph import Graph, Step

type Vectors = NDArray[np.float32]

SOURCES = ("dense_labels",)
SIGNALS = ("dense_votes", "label_likeness")
LEARNED = ("training_embeddings", "label_embeddings")

_NEIGHBOURS, _LIKEST_LABELS = 34, 12
_CELLS_AT_ONCE = 1 << 24


def graph(encoder: str) -> Graph:
    return {
        **sql_files.model("dense"),
        "source_warehouse": Step((), type(None)),  # Records that are only scored leave no vectors.
        "embeddings": Step(("paragraphs", "source_warehouse"), partial(_of_texts, encoder)),
        "label_embeddings": Step(("labels", "source_warehouse"), partial(_of_labels, encoder)),
        "label_matrix": Step(("label_embeddings",), _matrix),
        "training_matrix": Step(("training_embeddings",), _matrix),
        "dense_documents": Step(
            ("embeddings", "training_matrix"), partial(_nearest, "row_no", _NEIGHBOURS)
        ),
        "likest_labels": Step(
            ("embeddings", "label_matrix"), partial(_nearest, "label_id", _LIKEST_LABELS)
        ),
        "dense_neighbour_labels": Step(("dense_documents", "label_flags"), _labels_of),
        "label_likeness": Step(("shortlist", "embeddings", "label_matrix"), _likeness),
    }


def _fit(run: TrainingRun) -> None:
    rows = pl.DataFrame(run.values["training_documents"]).select("doc_id", "row_no")
    joined = rows.join(
        run.joined("embeddings", Sample.ALL), "doc_id", "left", maintain_order="left"
    )
    run.values.hand_on("training_embeddings", _stored(joined, "row_no"))


LEARNERS = {
    ("training_embeddings",): Learner(
        ("embeddings",), Sample.ALL, _fit, "Encoding the texts", until=0.1
    )
}


def _of_texts(encoder: str, paragraphs: pa.Table, warehouse: Database | None) -> pa.Table:
    options = {"encoder": encoder, "folder": _folder(warehouse)}
    return installed.annotated("embeddings", embeddings.annotate, paragraphs, **options)


def _of_labels(encoder: str, labels: pa.Table, warehouse: Database | None) -> pa.Table:
    rows = pl.DataFrame(labels).sort("label_id")
    vectors = embeddings.encode(rows["name"].to_list(), encoder, _folder(warehouse))
    return _stored(rows.with_columns(vector=vectors), "label_id")


def _folder(warehouse: Database | None) -> Path | None:
    return warehouse.path.parent / "embeddings" if warehouse and warehouse.path else None


def _stored(rows: pl.DataFrame, key: str) -> pa.Table:
    """In a byte for each number."""
    vectors = np.nan_to_num(rows["vector"].to_numpy())
    scaled = 127 * vectors / np.abs(vectors).max(axis=1, keepdims=True).clip(1e-9)
    return rows.select(key, vector=scaled.round().astype(np.int8)).to_arrow()


def _matrix(rows: pa.Table) -> Vectors:
    vectors: Vectors = pl.DataFrame(rows)["vector"].to_numpy().astype(np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-9)


def _nearest(column: str, count: int, texts: pa.Table, others: Vectors) -> pa.Table:
    vectors, count = _matrix(texts), min(count, len(others))
    numbers = np.empty((len(vectors), count), np.int32)
    similarities = np.empty(numbers.shape, np.float32)
    step = max(_CELLS_AT_ONCE // len(others), 1)
    for start in range(0, len(vectors), step):
        products = vectors[start : start + step] @ others.T
        best = np.argpartition(products, -count)[:, -count:]
        numbers[start : start + step] = best
        similarities[start : start + step] = np.take_along_axis(products, best, axis=1)
    return pa.table(
        {
            "doc_id": texts["doc_id"].to_numpy().repeat(count),
            column: numbers.ravel(),
            "similarity": similarities.ravel().round(4),  # BLAS's last digits vary with the batch.
        }
    )


def _labels_of(similar: pa.Table, flags: sparse.csr_array) -> pa.Table:
    row_nos = np.unique(similar["row_no"].to_numpy())
    return label_flags.unpacked(flags, row_nos, label_flags.OF_NEIGHBOURS)


def _likeness(shortlist: pa.Table, texts: pa.Table, labels: Vectors) -> pa.Table:
    pairs = pl.DataFrame(shortlist).join(pl.DataFrame(texts.select(["doc_id"])), "doc_id")
    rows, columns = row_numbers(pairs, texts["doc_id"].to_numpy()), pairs["label_id"].to_numpy()
    vectors, likeness = _matrix(texts), np.empty(len(pairs), np.float32)
    for start in range(0, len(pairs), 4096):
        some = slice(start, start + 4096)
        likeness[some] = np.einsum("ij,ij->i", vectors[rows[some]], labels[columns[some]])
    lead = pl.col("likeness") - pl.col("likeness").max().over("doc_id")
    return pairs.with_columns(likeness=likeness).with_columns(likeness_lead=lead).to_arrow()
