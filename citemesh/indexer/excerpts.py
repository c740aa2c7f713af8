"""Scoring parts of a full text as if each were an abstract. sql/model/scores says what they add."""

from collections.abc import Callable
from contextlib import AbstractContextManager

import pyarrow as pa

from citemesh.features.inputs import Documents, of_records
from citemesh.readers.batches import to_batch
from citemesh.readers.items import Record, plain_sections
from citemesh.store.sealed import Relations

NO_SCORES = pa.schema(
    {"doc_id": pa.int64(), "kind": pa.string(), "excerpt_no": pa.int64()}
    | {"label_id": pa.int32(), "score": pa.float32()}
).empty_table()


def scores(
    excerpts: pa.Table, new_batch: Callable[[Documents, str], AbstractContextManager[Relations]]
) -> pa.Table:
    if not len(excerpts):
        return NO_SCORES
    records = (Record("other", plain_sections(None, text)) for text in excerpts["text"].to_pylist())
    table = to_batch((0, record) for record in records)["record"]
    with new_batch(of_records(table, first_id=0), "excerpts") as batch:
        scored = batch.get("ranker_scores")
    owners = excerpts.take(scored["doc_id"])
    columns = [owners["doc_id"], owners["kind"], *scored.select(["doc_id", "label_id", "score"])]
    return pa.table(columns, NO_SCORES.column_names).cast(NO_SCORES.schema)
