"""What SQL cannot do between a text and its details. The graph says what each is given."""

import numpy as np
import polars as pl
import pyarrow as pa
from numpy.typing import NDArray
from scipy import sparse

from citemesh.indexer.steps import joined_signals
from citemesh.learners.ranker import Ranker
from citemesh.model.predictions import DETAILS
from citemesh.store.selection import DocIds
from citemesh.store.stems import stems_of

# How the names of each kind's relations begin.
PREFIXES = {
    "major": "major",
    "qualifiers": "qualifier",
    "publication_types": "type",
    "concepts": "concept",
}
# What turns a kind's numbers into names. Those of a heading also need its score.
NAMED_BY = {
    "major": ("labels", "likely_labels"),
    "qualifiers": ("labels", "likely_labels", "detail_classes"),
    "publication_types": ("detail_classes",),
    "concepts": (),
}
MAX_CLASSES = 128  # A matrix of flags has this many columns for each label.
_PHRASE_KEYS = ["stem_key", "second_key"]


def signals_of(kind: str) -> str:
    return "major_inputs" if kind == "major" else f"{PREFIXES[kind]}_signals"


def major_inputs(rows: pa.Table, second_signals: pa.Table) -> pa.Table:
    return joined_signals(rows, second_signals.drop_columns(["fold", "first_score"]))


def margins(
    count: int,
    doc_ids: DocIds,
    vectors: sparse.csr_array,
    weights: sparse.csr_array,
    biases: NDArray[np.float32],
) -> pa.Table:
    return _best(count, doc_ids, (vectors @ weights).toarray() + biases)


def held_out_margins(
    count: int, doc_ids: DocIds, rows: np.ndarray, scores: NDArray[np.float32]
) -> pa.Table:
    return _best(count, doc_ids, scores[rows])


def _best(count: int, doc_ids: DocIds, scores: NDArray[np.float32]) -> pa.Table:
    """doc_id, class_id, margin and margin_rank, for each document's best classes."""
    class_ids = np.argsort(-scores, axis=1, kind="stable")[:, :count].astype(np.int32)
    best = np.take_along_axis(scores, class_ids, axis=1)
    rows, ranks = np.nonzero(~np.isnan(best))
    columns = (doc_ids[rows], class_ids[rows, ranks], best[rows, ranks], ranks.astype(np.int32))
    return pa.table([*columns], ["doc_id", "class_id", "margin", "margin_rank"])


def neighbour_classes(similar: pa.Table, flags: sparse.csr_array) -> pa.Table:
    """The similar documents' rows of `training_classes`."""
    row_nos = np.unique(similar["row_no"].to_numpy())
    cells = flags[row_nos].tocoo()
    label_ids, class_ids = np.divmod(cells.col.astype(np.int32), MAX_CLASSES)
    return pa.table({"row_no": row_nos[cells.row], "label_id": label_ids, "class_id": class_ids})


def with_stems(spellings: pa.Table) -> pa.Table:
    return spellings.append_column("stem", stems_of(spellings["spelling"]))


class ConceptIndex:
    """There are too many phrases for SQL to read them all for each text."""

    def __init__(self, phrases: pa.Table, concepts: pa.Table) -> None:
        self._keys, self._second_keys = (phrases[name].to_numpy() for name in _PHRASE_KEYS)
        self._phrases = phrases.drop_columns(_PHRASE_KEYS).combine_chunks()
        self._concepts = concepts.drop_columns("concept_id").combine_chunks()

    def find(self, stems: pa.Table) -> pa.Table:
        """A row for each document and phrase whose two rarest stems it has."""
        keys, owners = stems["stem_key"].to_numpy(), stems["doc_id"].to_numpy()
        starts = np.searchsorted(self._keys, keys)
        counts = np.searchsorted(self._keys, keys, "right") - starts
        places = np.repeat(starts - counts.cumsum() + counts, counts) + np.arange(counts.sum())
        doc_ids = np.repeat(owners, counts)
        # Keys are random, so the sum tells a document's stem. SQL checks each phrase anyway.
        has_both = np.isin(self._second_keys[places] + doc_ids, keys + owners)
        phrases = self._phrases.take(places[has_both])
        concepts = self._concepts.take(phrases["concept_id"])
        names = ["doc_id", *phrases.column_names, *concepts.column_names]
        return pa.table([doc_ids[has_both], *phrases.columns, *concepts.columns], names)


def scored(kind: str, signals: pa.Table, ranker: Ranker, *naming: pa.Table) -> pl.DataFrame:
    """Rows of `DETAILS`, in the order of the signals. `naming` is what NAMED_BY lists."""
    return named(kind, signals, ranker.score(signals), *naming)


def named(kind: str, rows: pa.Table, chances: np.ndarray, *naming: pa.Table) -> pl.DataFrame:
    tables = dict(zip(NAMED_BY[kind], naming, strict=True))
    columns = {name: pa.nulls(len(rows), pa.string()) for name in DETAILS}
    columns |= {"doc_id": rows["doc_id"], "kind": pa.repeat(kind, len(rows)), "score": chances}
    if "labels" in tables:
        pairs = joined_signals(rows.select(["doc_id", "label_id"]), tables["likely_labels"])
        columns["score"] = chances * pairs["score"].fill_null(0).to_numpy()
        columns["descriptor_ui"] = tables["labels"]["descriptor_ui"].take(rows["label_id"])
    if kind == "major":
        columns["code"] = pa.repeat("*", len(rows))
    elif kind == "concepts":
        columns |= {"code": rows["concept_ui"], "ui": rows["concept_ui"], "name": rows["name"]}
    else:
        classes = tables["detail_classes"]
        first = classes["kind"].to_pylist().index(kind) if len(rows) else 0
        taken = classes.take(first + rows["class_id"].to_numpy())
        columns |= {name: taken[name] for name in ("code", "ui", "name")}
    return pl.DataFrame(pa.table(columns), DETAILS)
